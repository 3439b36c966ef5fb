//! A plain exhaustive search to hold the solver to: no bounds, no symmetry and no fast scoring.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::rules::{Clue, Code, Game};

/// One bit for each of a game's secrets, of which there may be 64.
type Set = u64;

pub struct Oracle {
    secrets: Vec<Code>,
    /// For each guess, the secrets that give each clue but the win.
    cells: BTreeMap<Code, Vec<Set>>,
    totals: FxHashMap<(Set, Option<u32>), Option<u64>>,
}

impl Oracle {
    pub fn new(game: &Game) -> Self {
        let secrets = Vec::from_iter(game.secrets());
        let cells_of = |guess| {
            let mut cells = BTreeMap::<Clue, Set>::new();
            for (bit, &secret) in secrets.iter().enumerate().filter(|&(_, &other)| other != guess) {
                *cells.entry(game.score(guess, secret)).or_default() |= 1 << bit;
            }
            (guess, cells.into_values().collect())
        };
        Self { cells: game.guesses().map(cells_of).collect(), secrets, totals: Default::default() }
    }

    /// The least total within `cap` guesses, if there is a strategy within them.
    pub fn total(&mut self, codes: &[Code], cap: Option<u32>) -> Option<u64> {
        let set = self.set_of(codes);
        Trial { cells: &self.cells, totals: &mut self.totals }.best(set, cap)
    }

    pub fn total_after(&mut self, guess: Code, codes: &[Code], cap: Option<u32>) -> Option<u64> {
        let set = self.set_of(codes);
        Trial { cells: &self.cells, totals: &mut self.totals }.after(&self.cells[&guess], set, cap)
    }

    pub fn worst(&mut self, codes: &[Code]) -> u32 {
        (1..).find(|&cap| self.total(codes, Some(cap)).is_some()).unwrap()
    }

    fn set_of(&self, codes: &[Code]) -> Set {
        codes.iter().map(|code| 1 << self.secrets.binary_search(code).unwrap()).sum()
    }
}

struct Trial<'a> {
    cells: &'a BTreeMap<Code, Vec<Set>>,
    totals: &'a mut FxHashMap<(Set, Option<u32>), Option<u64>>,
}

impl Trial<'_> {
    fn best(&mut self, set: Set, cap: Option<u32>) -> Option<u64> {
        if set == 0 {
            return Some(0);
        } else if let Some(&known) = self.totals.get(&(set, cap)) {
            return known;
        }
        // A guess that leaves the set whole would lead back to this very question.
        let telling =
            self.cells.values().filter(|cells| cells.iter().all(|cell| cell & set != set));
        let least = telling.filter_map(|cells| self.after(cells, set, cap)).min();
        self.totals.insert((set, cap), least);
        least
    }

    fn after(&mut self, cells: &[Set], set: Set, cap: Option<u32>) -> Option<u64> {
        let cap = match cap {
            Some(0) => return None,
            _ => cap.map(|guesses| guesses - 1),
        };
        let size = u64::from(set.count_ones());
        cells.iter().try_fold(size, |sum, cell| Some(sum + self.best(cell & set, cap)?))
    }
}
