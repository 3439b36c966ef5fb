//! The Rhai host: what guesswork adds to the language, its errors, and the session that runs it.

pub mod backtrace;
pub mod callback;
pub mod catalog;
pub mod chains;
pub mod check;
pub mod classes;
pub mod compiler;
pub mod diagnostics;
pub mod direct_calls;
pub mod dropping;
pub mod explained;
pub mod facts;
pub mod fast_path;
pub mod globals;
pub mod host;
pub mod imports;
pub mod integers;
pub mod lookups;
pub mod module;
pub mod names;
pub mod natives;
pub mod panics;
pub mod rewrites;
pub mod rhai_quirks;
pub mod scalar;
pub mod session;
pub mod source;
pub mod syntax;
pub mod tree;
pub mod values;
pub mod variables;
pub mod vocabulary;

pub use callback::Callback;
pub use catalog::Signature;
pub use compiler::EntryState;
pub use diagnostics::Diagnostic;
pub use host::{Host, on_big_stack, thrown};
pub use integers::{Int, integer, mismatch, to_float};
pub use names::closest;
pub use panics::hide_contained_panics;
pub use session::{Ending, RunError, Session};
pub use source::{Language, Source};
pub use values::inspect::{Layout, as_text};
pub use vocabulary::Vocabulary;

/// What a native function returns.
pub type Native<T> = Result<T, Box<rhai::EvalAltResult>>;
