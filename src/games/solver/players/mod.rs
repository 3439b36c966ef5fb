//! The built-in finders and keepers, for every game.
//!
//! Each plays one game. A clone of a fresh one is cheap, and is the way to play many.

pub(super) mod book;
mod fabulous_finder;
mod fabulous_keeper;
mod simple;

pub use fabulous_finder::FabulousFinder;
pub use fabulous_keeper::FabulousKeeper;
pub use simple::{NaiveFinder, NaiveKeeper, RandomFinder};

use super::{Candidates, Move};
use crate::games::rules::{Clue, Code};
use crate::support::chance::{BadPick, Chance};
use crate::support::interrupt::{Interrupt, Interrupted};

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("no secret fits the clues")]
pub struct NoSecretFits;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PlayError {
    #[error(transparent)]
    NoSecretFits(#[from] NoSecretFits),
    #[error(transparent)]
    Pick(#[from] BadPick),
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

pub trait Finder: Send {
    fn guess(&mut self, chance: &mut Chance, interrupt: &Interrupt) -> Result<Code, PlayError>;

    /// Takes in a move, whoever chose its guess. One that is refused changes nothing.
    fn learn(&mut self, played: Move) -> Result<(), NoSecretFits>;
}

pub trait Keeper: Send {
    /// `guess` must be legal in the keeper's game. An interrupted call changes nothing.
    fn respond(&mut self, guess: Code, interrupt: &Interrupt) -> Result<Clue, Interrupted>;

    /// A secret that fits every clue given so far.
    fn reveal(&self) -> Code;
}

fn narrowed(candidates: &Candidates, played: Move) -> Result<Candidates, NoSecretFits> {
    Some(candidates.after(played)).filter(|left| !left.is_empty()).ok_or(NoSecretFits)
}
