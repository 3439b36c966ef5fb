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
use crate::rules::{BadGame, Letters, Pairs, pairs};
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
    #[error("the limit for scoring is {0} symbols")]
    TooLong(usize),
}

/// The most symbols in a secret of Bagels, or in text that a script has scored.
const MAX_SYMBOLS: usize = 10_000;

/// Scores two typed rows of any symbols, ignoring letter case and spaces around them.
fn score_typed(guess: &str, secret: &str) -> Result<Pairs, DialogueError> {
    let letters = Letters::of([guess, secret].into_iter());
    let [guess, secret] =
        [guess, secret].map(|text| letters.fold(text).chars().collect::<Vec<char>>());
    if guess.len().max(secret.len()) > MAX_SYMBOLS {
        return Err(DialogueError::TooLong(MAX_SYMBOLS));
    }
    Ok(pairs(&guess, &secret))
}
