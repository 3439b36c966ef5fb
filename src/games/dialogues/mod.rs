//! The dialogues of the games, which talk to the player through a console.

pub mod assist;
mod bagels;
mod coaching;
pub mod daily;
mod data;
mod jotto;
mod painting;
pub mod play;
mod review;
mod round;
mod situation;
mod typed_moves;
mod verdicts;
pub mod wording;

pub use bagels::{Bagels, bagels_clue};
pub use coaching::Coaching;
pub use jotto::{Jotto, jots};
pub use painting::{Painter, Palette, known_letters};
pub use review::{BadReview, GameReview, Reviewed, review};
pub use round::{Round, RoundEnd, Secret};
pub use situation::{BadMove, Situation, Suspect};
pub use typed_moves::TypedMove;

use super::rules::{BadGame, TooLong};
use super::solver::{PlayError, TooManyCodes};
use crate::support::chance::BadPick;
use crate::support::console::ConsoleError;
use crate::support::interrupt::Interrupted;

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
    Review(#[from] BadReview),
    #[error(transparent)]
    Play(#[from] PlayError),
    #[error(transparent)]
    TooManyCodes(#[from] TooManyCodes),
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
    #[error(transparent)]
    TooLong(#[from] TooLong),
}
