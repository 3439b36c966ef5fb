//! The public API. Its types wrap the crate's own types of the same names, which are then free to
//! change.

mod board;
mod check;
mod daily;
mod game;
mod prompt;
mod prompt_options;
mod replay;
mod session;
mod solving;
mod value;

pub use board::Board;
pub use check::{Finding, check};
pub use daily::DailyResults;
pub use game::{Game, GameBuilder};
pub use prompt::{Completions, NextEntry, Prompt};
pub use prompt_options::PromptOptions;
pub use replay::{ReplayedRun, replay, replay_script};
pub use session::{Console, Session, SessionBuilder, TextKind};
pub use solving::{Solution, SolveOptions, Strategy, solve};
pub use value::Value;

/// What can go wrong. Each text is a message for a person, and may change between releases.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An entry is not valid, or threw. The text shows the place and any hints.
    #[error("{0}")]
    Script(String),
    /// An entry called `exit` with this status.
    #[error("the script called exit({0})")]
    Exit(u8),
    /// The [`Interrupt`](crate::Interrupt) was raised.
    #[error("interrupted")]
    Interrupted,
    /// The console failed, or its input ended while a question was open.
    #[error("{0}")]
    Console(String),
    /// There is no game with these options.
    #[error("{0}")]
    Game(String),
    /// A text is not a code of the game.
    #[error("{0}")]
    Code(String),
    /// The game is too large, or no strategy meets the options.
    #[error("{0}")]
    Solve(String),
    /// A strategy cannot be read or written, or fails on some secret.
    #[error("{0}")]
    Strategy(String),
    /// The text of daily results cannot be read, or holds a game that the board cannot play.
    #[error("{0}")]
    Daily(String),
    /// A log has no run, or a session does not replay.
    #[error("{0}")]
    Transcript(String),
}
