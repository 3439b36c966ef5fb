//! Other programs: starting them, talking to them within limits, and leaving none of them behind.

#[cfg(unix)]
mod child;
#[cfg(not(unix))]
#[path = "unsupported.rs"]
mod child;
mod command;
mod conversation;
#[cfg(unix)]
mod family;
mod lines;
mod terminal;

use std::fmt;
use std::time::{Duration, Instant};

use crate::interrupt::Interrupted;
pub use child::{end_all, run_unwatched};
pub use command::{BadCommand, Command, DEFAULT_MEMORY_MIB};
pub use conversation::Conversation;
pub use lines::LineProgram;
pub use terminal::{Decision, Keystroke, TerminalProgram};

/// How a program ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Status(u8),
    Signal(u8),
}

impl Exit {
    /// As a shell reports it.
    pub fn status(self) -> u8 {
        match self {
            Self::Status(status) => status,
            Self::Signal(signal) => signal | 128,
        }
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(status) => write!(f, "ended with status {status}"),
            Self::Signal(signal) => write!(f, "was ended by signal {signal}"),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ProcessError {
    #[error("cannot start {program}: {cause}")]
    Start { program: String, cause: String },
    #[error("the program was silent for the time limit of {} s", .0.as_secs_f64())]
    Silent(Duration),
    #[error("the program did not read its input within the time limit of {} s", .0.as_secs_f64())]
    Deaf(Duration),
    #[error("the program used more than the memory limit of {0} MiB")]
    Memory(u64),
    #[error("the program flooded its output: the limit is {0}")]
    Flood(&'static str),
    #[error("the program {exit}{}", after_colon(.last_words))]
    Ended { exit: Exit, last_words: String },
    #[error("a terminal takes one line at a time, of at most {0} bytes and with no control keys")]
    Untypable(usize),
    #[error("cannot talk to the program: {0}")]
    Broken(String),
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

fn after_colon(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!(":\n{text}") }
}

/// The end of a wait, which remembers its length for the message that says it has passed.
#[derive(Debug, Clone, Copy)]
pub struct Deadline {
    started: Instant,
    pub limit: Duration,
}

impl Deadline {
    pub fn after(limit: Duration) -> Self {
        Self { started: Instant::now(), limit }
    }

    pub fn left(self) -> Duration {
        self.limit.saturating_sub(self.started.elapsed())
    }

    pub fn has_passed(self) -> bool {
        self.left().is_zero()
    }
}

/// What a child's standard streams lead to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Wiring {
    Pipes,
    Terminal,
}

/// What came of waiting for a child.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Received<'a> {
    Output(&'a [u8]),
    /// On a terminal, errors are output too.
    Errors(&'a [u8]),
    /// It has ended, and all that it wrote has been received.
    End(Exit),
    Nothing,
}
