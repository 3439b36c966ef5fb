//! Other programs: starting them, talking to them within limits, and leaving none of them behind.

mod batch;
#[cfg(unix)]
mod child;
#[cfg(not(unix))]
#[path = "unsupported.rs"]
mod child;
mod command;
mod conversation;
#[cfg(unix)]
mod family;
mod java;
mod lines;
#[cfg(unix)]
mod load;
mod private_folder;
mod sandbox;
mod seeders;
mod terminal;
mod turns;

use std::fmt;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::support::files::FileError;
use crate::support::interrupt::Interrupted;
pub use batch::run_to_end;
pub use child::{end_all, run_unwatched};
pub use command::{Command, DEFAULT_MEMORY_MIB, NotInstalled, SEED_VARIABLE};
pub use conversation::Conversation;
pub use lines::LineProgram;
pub use private_folder::{
    Allowance, CopyError, PrivateFolder, copy_tree, file_name, is_hidden, make_parent,
    visible_entries, visible_files,
};
pub use sandbox::Sandbox;
pub use seeders::{SeederError, Seeders};
pub use terminal::{Decision, Keystroke, TerminalProgram};
pub use turns::{KnownPrompts, TimeBudget, TurnProgram, last_line};

/// However busy the machine, a wait lasts at most this many times its limit.
const MAX_STRETCH: u32 = 10;

/// How a program ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Status(u8),
    Signal(u8),
}

impl Exit {
    /// Returns the exit status as a shell reports it.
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
    InputNotRead(Duration),
    #[error("the program neither asked for input nor ended within the time limit of {} s", .0.as_secs_f64())]
    Unanswered(Duration),
    #[error("the program did not end within the time limit of {} s", .0.as_secs_f64())]
    Unfinished(Duration),
    #[error("the program's answers took longer than the time limit of {} s in all", .0.as_secs_f64())]
    Slow(Duration),
    #[error("the time for the whole submission has run out")]
    Overdue,
    #[error("the program used more than the memory limit of {0} MiB")]
    Memory(u64),
    #[error("the program {0}")]
    LimitExceeded(#[from] sandbox::LimitExceeded),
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

pub fn temporary_folder() -> Result<TempDir, FileError> {
    TempDir::with_prefix("guesswork-").map_err(FileError::writing(&std::env::temp_dir()))
}

/// Returns a colon and then `text` on a new line, or nothing if `text` is empty. It ends a message
/// that may quote a program.
pub fn after_colon(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!(":\n{text}") }
}

/// The end of a wait. It keeps the wait's length, for the message that reports a timeout.
#[derive(Debug, Clone, Copy)]
pub struct Deadline {
    started: Instant,
    pub limit: Duration,
    /// How long the program had waited for a core when this wait began. If it is `None`, time spent
    /// waiting for a core counts against the program too.
    starved_before: Option<Duration>,
}

impl Deadline {
    pub fn after(limit: Duration) -> Self {
        Self { started: Instant::now(), limit, starved_before: None }
    }

    pub fn left(self) -> Duration {
        self.limit.saturating_sub(self.started.elapsed())
    }

    pub fn has_passed(self) -> bool {
        self.left().is_zero()
    }

    /// Returns the time that counts against the program. `starved` is how long it has waited for a
    /// core since it started.
    fn used(self, starved: Duration) -> Duration {
        let excused = self.starved_before.map(|before| starved.saturating_sub(before));
        let elapsed = self.started.elapsed();
        elapsed.saturating_sub(excused.unwrap_or_default()).max(elapsed / MAX_STRETCH)
    }
}

impl child::Child {
    /// Returns a deadline that leaves out the time in which the program waits for a core.
    fn deadline(&self, limit: Duration) -> Deadline {
        Deadline { starved_before: Some(self.starved()), ..Deadline::after(limit) }
    }

    fn is_past(&self, deadline: Deadline) -> bool {
        deadline.used(self.starved()) >= deadline.limit
    }
}

/// What a child's standard streams lead to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Wiring {
    Pipes,
    Terminal,
}

/// The result of waiting for a child.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Received<'a> {
    Output(&'a [u8]),
    /// Bytes from stderr. On a terminal, these arrive as `Output` instead.
    Errors(&'a [u8]),
    /// The child has ended, and all that it wrote has been received.
    End(Exit),
    Nothing,
}
