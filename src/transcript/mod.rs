//! Terminal logs as tests: reading them, replaying them, updating them and recording them.

mod document;
mod fault;
mod loosening;
mod markdown;
mod marks;
mod matching;
#[cfg(feature = "cli")]
mod near_match;
#[cfg(feature = "cli")]
mod program;
mod record;
#[cfg(feature = "cli")]
mod record_program;
mod replay;
mod replayer;
mod timed_interrupt;

pub use document::{Document, NOTHING_TO_RUN, Run, is_document};
pub use fault::Fault;
pub use marks::{Commands, DEFAULT_TIME_LIMIT};
#[cfg(feature = "cli")]
pub use near_match::nearly_follows;
#[cfg(feature = "cli")]
pub use program::check_program;
pub use record::Recorder;
#[cfg(feature = "cli")]
pub use record_program::record_program;
pub use replay::Replay;
