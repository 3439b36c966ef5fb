//! The language and its library.

mod fast_path;
mod library;
mod limits;
mod modules;
mod rhai;
mod ruby;
mod scripts;
