//! The liar is a keeper whose clues together soon fit no secret, though each one alone could be true.

use crate::games::rules::{Clue, Code};
use crate::games::solver::{Candidates, Move};

pub struct Liar<'a> {
    all: &'a Candidates,
    left: Candidates,
}

impl<'a> Liar<'a> {
    pub fn new(all: &'a Candidates) -> Self {
        Self { all, left: all.clone() }
    }

    pub fn has_lied(&self) -> bool {
        self.left.is_empty()
    }

    /// Returns the clue that leaves the fewest candidates, or `None` if the game's only secret was
    /// guessed.
    pub fn respond(&mut self, guess: Code) -> Option<Clue> {
        let win = self.all.game().winning_clue();
        let counts = self.left.counts(guess);
        let leaves =
            |clue: &Clue| counts.iter().find(|(other, _)| other == clue).map(|cell| cell.1);
        let possible = self.all.counts(guess).into_iter().map(|(clue, _)| clue);
        let clue = possible.filter(|&clue| clue != win).min_by_key(leaves)?;
        self.left = self.left.after(Move { guess, clue });
        Some(clue)
    }
}
