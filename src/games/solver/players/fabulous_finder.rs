//! The finder that needs the fewest guesses.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::{Finder, narrowed};
use crate::games::rules::{Code, Game};
use crate::games::solver::{
    Advice, Candidates, Move, NoSecretFits, PlayError, TooManyCodes, Tree, book,
};
use crate::support::chance::Chance;
use crate::support::interrupt::Interrupt;

/// A finder that follows a stored strategy or the best advice. It uses no randomness, so the same
/// moves always get the same guess.
#[derive(Debug, Clone)]
pub struct FabulousFinder {
    candidates: Candidates,
    moves: Vec<Move>,
    /// The rest of a stored strategy, for as long as the game follows it.
    stored: Option<&'static Tree>,
    /// The guess that was chosen after each list of moves. Clones share it, so that playing every
    /// secret works out each position once.
    decided: Arc<Mutex<FxHashMap<Vec<Move>, Code>>>,
}

impl FabulousFinder {
    pub fn new(game: &Game) -> Result<Self, TooManyCodes> {
        let (candidates, stored) = (Candidates::all(game)?, book::strategy(game));
        Ok(Self { candidates, moves: Vec::new(), stored, decided: Arc::default() })
    }

    pub fn candidates(&self) -> &Candidates {
        &self.candidates
    }
}

impl Finder for FabulousFinder {
    fn guess(&mut self, _: &mut Chance, interrupt: &Interrupt) -> Result<Code, PlayError> {
        if let Some(stored) = self.stored {
            return Ok(stored.guess);
        }
        let decided = || self.decided.lock().expect("no holder panics");
        if let Some(&guess) = decided().get(&self.moves) {
            return Ok(guess);
        }
        let guess = Advice::new(&self.candidates, &self.moves, 1, interrupt)?.best()[0].guess;
        decided().insert(self.moves.clone(), guess);
        Ok(guess)
    }

    fn learn(&mut self, played: Move) -> Result<(), NoSecretFits> {
        self.candidates = narrowed(&self.candidates, played)?;
        self.moves.push(played);
        let followed = self.stored.filter(|stored| stored.guess == played.guess);
        self.stored = followed.and_then(|stored| stored.after(played.clue));
        Ok(())
    }
}
