//! Terminal logs as tests: reading them, replaying them, updating them and recording them.

mod document;
mod fault;
mod loosening;
mod markdown;
mod marks;
mod matching;
mod program;
mod record;
mod record_program;
mod replay;
mod replayer;
mod timed_interrupt;

pub use document::{Document, Run, find_files};
pub use fault::Fault;
pub use marks::{Commands, DEFAULT_TIME_LIMIT};
pub use program::check_program;
pub use record::Recorder;
pub use record_program::record_program;
pub use replay::Replay;
