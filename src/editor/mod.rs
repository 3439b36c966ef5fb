//! The language server. It reports the same findings as `check`, and offers the same completion and help as the prompt.

mod answers;
mod definitions;
mod documents;
mod lines;
mod server;
mod symbols;

pub use server::serve;
