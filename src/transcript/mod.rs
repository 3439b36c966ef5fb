//! Terminal logs as tests: reading them, replaying them, updating them and recording them.

mod document;
mod fault;
mod marks;
mod matching;
mod record;
mod replay;
mod replayer;

pub use document::{Document, Run, find_files};
pub use fault::Fault;
pub use record::Recorder;
pub use replay::{Replay, Runner};
