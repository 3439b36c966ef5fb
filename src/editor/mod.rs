//! The language server. Its findings are those of `check`, and its completion and help those of the prompt.

mod answers;
mod definitions;
mod documents;
mod lines;
mod server;
mod symbols;

pub use server::serve;
