//! The keeper that holds out longest.

use super::Keeper;
use crate::interrupt::{Interrupt, Interrupted};
use crate::rules::{Clue, Code, Game};
use crate::solver::{Candidates, Move, TooManyCodes};

/// Fixes no secret, yet gives only clues that some secret fits. Uses no chance.
#[derive(Debug, Clone)]
pub struct FabulousKeeper {
    candidates: Candidates,
}

impl FabulousKeeper {
    pub fn new(game: &Game) -> Result<Self, TooManyCodes> {
        Ok(Self { candidates: Candidates::all(game)? })
    }

    pub fn candidates(&self) -> &Candidates {
        &self.candidates
    }
}

impl Keeper for FabulousKeeper {
    fn respond(&mut self, guess: Code, interrupt: &Interrupt) -> Result<Clue, Interrupted> {
        interrupt.check()?;
        let win = self.candidates.game().winning_clue();
        let counts = self.candidates.counts(guess).into_iter();
        let (clue, _) =
            counts.max_by_key(|&(clue, size)| (clue != win, size)).expect("a candidate");
        self.candidates = self.candidates.after(Move { guess, clue });
        Ok(clue)
    }

    fn reveal(&self) -> Code {
        self.candidates.get(0)
    }
}
