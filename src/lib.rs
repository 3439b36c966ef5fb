//! A scriptable REPL for numbers and code-breaking games.
//!
//! The crate's product is the `guesswork` command. Its Rust API is kept to the function that
//! runs it, and its allocator; `docs/architecture.md` is the map of the rest.

mod arena;
mod bars;
mod chance;
mod cli;
mod console;
mod files;
#[cfg(any(test, fuzzing))]
pub mod fuzz_targets;
mod games;
mod interrupt;
mod memory;
mod numbers;
mod process;
mod repl;
mod report;
mod rules;
mod script;
mod solver;
#[cfg(test)]
mod testing;
mod transcript;

pub use cli::main;
pub use memory::CountingAllocator;
