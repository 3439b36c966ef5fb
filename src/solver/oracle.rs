//! A plain exhaustive search to hold the solver to: no bounds, no symmetry and no fast scoring.

use std::collections::{BTreeMap, HashMap};

use crate::rules::{Clue, Code, Game};

pub struct Oracle<'a> {
    game: &'a Game,
    totals: HashMap<(Vec<Code>, Option<u32>), Option<u64>>,
}

impl<'a> Oracle<'a> {
    pub fn new(game: &'a Game) -> Self {
        Self { game, totals: HashMap::new() }
    }

    /// The least total within `cap` guesses, if there is a strategy within them.
    pub fn total(&mut self, set: &[Code], cap: Option<u32>) -> Option<u64> {
        if let Some(&known) = self.totals.get(&(set.to_vec(), cap)) {
            return known;
        }
        let game = self.game;
        // A guess that tells nothing would lead back to this very question.
        let tells = |&guess: &Code| {
            set == [guess]
                || set.iter().any(|&one| game.score(guess, one) != game.score(guess, set[0]))
        };
        let least = game
            .guesses()
            .filter(tells)
            .filter_map(|guess| self.total_after(guess, set, cap))
            .min();
        self.totals.insert((set.to_vec(), cap), least);
        least
    }

    pub fn total_after(&mut self, guess: Code, set: &[Code], cap: Option<u32>) -> Option<u64> {
        let cap = match cap {
            Some(0) => return None,
            _ => cap.map(|guesses| guesses - 1),
        };
        let mut cells = BTreeMap::<Clue, Vec<Code>>::new();
        for &secret in set.iter().filter(|&&secret| secret != guess) {
            cells.entry(self.game.score(guess, secret)).or_default().push(secret);
        }
        cells.values().try_fold(set.len() as u64, |sum, cell| Some(sum + self.total(cell, cap)?))
    }

    pub fn worst(&mut self, set: &[Code]) -> u32 {
        (1..).find(|&cap| self.total(set, Some(cap)).is_some()).unwrap()
    }
}
