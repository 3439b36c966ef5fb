//! The built-in finders and keepers, for every game.
//!
//! Each finder or keeper plays one game. To play many games, clone a fresh one, which is cheap.

mod fabulous_finder;
mod fabulous_keeper;
mod simple;

pub use fabulous_finder::FabulousFinder;
pub use fabulous_keeper::FabulousKeeper;
pub use simple::{NaiveFinder, NaiveKeeper, RandomFinder};

use super::{Candidates, Move, NoSecretFits, PlayError};
use crate::games::rules::{Clue, Code};
use crate::support::chance::Chance;
use crate::support::interrupt::{Interrupt, Interrupted};

pub trait Finder: Send {
    fn guess(&mut self, chance: &mut Chance, interrupt: &Interrupt) -> Result<Code, PlayError>;

    /// Records a move, whoever chose its guess. If the move is refused, the finder is unchanged.
    fn learn(&mut self, played: Move) -> Result<(), NoSecretFits>;
}

pub trait Keeper: Send {
    /// Gives the clue for `guess`, which must be legal in the keeper's game. An interrupted call
    /// changes nothing.
    fn respond(&mut self, guess: Code, interrupt: &Interrupt) -> Result<Clue, Interrupted>;

    /// Returns a secret that fits every clue given so far.
    fn reveal(&self) -> Code;
}

fn narrowed(candidates: &Candidates, played: Move) -> Result<Candidates, NoSecretFits> {
    let left = candidates.after(played);
    if left.is_empty() { Err(NoSecretFits) } else { Ok(left) }
}
