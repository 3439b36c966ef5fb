//! The Rhai host: the language's additions, the native functions, and errors that teach.

pub mod bindings;
mod catalog;
mod compiler;
mod diagnostic;
mod fast_path;
mod hints;
mod host;
mod implicit_let;
mod imports;
mod inspect;
mod integers;
pub mod lexer;
mod readings;
mod session;
mod source;
mod syntax;
mod variables;
mod vocabulary;

pub use catalog::Signature;
pub use host::{Host, on_big_stack};
pub use inspect::Layout;
pub use session::{Ending, Failure, Session};
pub use source::Source;
pub use vocabulary::{Vocabulary, closest};

/// What a native function returns.
pub type Native<T> = Result<T, Box<rhai::EvalAltResult>>;
