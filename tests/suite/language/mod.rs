//! The language and its library.

mod border;
mod comparisons;
mod fast_path;
mod library;
mod limits;
mod lost_changes;
mod modules;
mod rhai;
mod ruby;
mod scripts;
