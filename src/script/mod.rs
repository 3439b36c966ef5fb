//! The Rhai host: the language's additions, the native functions, and errors that teach.

mod callback;
mod catalog;
mod chains;
mod compiler;
mod diagnostic;
mod direct_calls;
mod explained;
mod facts;
mod fast_path;
#[cfg(any(test, fuzzing))]
pub mod fuzz_targets;
mod hints;
mod host;
mod imports;
mod integers;
mod languages;
pub mod lexer;
pub mod library;
mod look_alikes;
mod lookups;
mod module;
mod names;
mod natives;
pub mod outline;
mod panics;
mod place;
mod readings;
mod rewrites;
mod ruby;
mod session;
mod source;
mod syntax;
mod tokens;
mod translating;
mod tree;
mod values;
mod variables;
mod vocabulary;
mod warnings;

pub use callback::Callback;
pub use catalog::Signature;
pub use compiler::EntryState;
use diagnostic::Diagnostic;
pub use host::{Host, on_big_stack, thrown};
pub use integers::{Int, integer, mismatch, to_float};
pub use languages::SourceKind;
pub use panics::hide_contained_panics;
pub use ruby::Outline as RubyOutline;
pub use session::{Ending, RunError, Session};
pub use source::{Language, Source};
pub use values::inspect::{Layout, as_text};
pub use vocabulary::{Vocabulary, closest};

/// What a native function returns.
pub type Native<T> = Result<T, Box<rhai::EvalAltResult>>;
