//! The dialogues of the games, each over a console.

pub mod assist;
mod bagels;
mod jotto;
pub mod play;
mod review;
mod situation;
pub mod wording;

pub use bagels::{Bagels, bagels_clue};
pub use jotto::{Jotto, jots};
pub use review::{Reviewed, review};
pub use situation::{BadMove, Situation, Suspect};

use crate::chance::BadPick;
use crate::console::ConsoleError;
use crate::interrupt::Interrupted;
use crate::rules::{BadGame, TooLong};
use crate::solver::{PlayError, TooManyCodes};

#[derive(Debug, thiserror::Error)]
pub enum DialogueError {
    #[error(transparent)]
    Console(#[from] ConsoleError),
    #[error(transparent)]
    Pick(#[from] BadPick),
    #[error(transparent)]
    Game(#[from] BadGame),
    #[error(transparent)]
    Move(#[from] BadMove),
    #[error(transparent)]
    Play(#[from] PlayError),
    #[error(transparent)]
    TooManyCodes(#[from] TooManyCodes),
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
    #[error(transparent)]
    TooLong(#[from] TooLong),
}
