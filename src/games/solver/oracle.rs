//! A plain exhaustive search, with no bounds, symmetry or fast scoring. The tests compare the
//! solver with it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::games::rules::{Clue, Code, Game, GuessRule, Move, Tile};

/// A set with one bit for each of a game's secrets, of which there may be at most 64.
type SecretBits = u64;

pub struct Oracle {
    game: Game,
    secrets: Vec<Code>,
    /// For each guess, the secrets that give each clue but the win.
    cells: BTreeMap<Code, Vec<(Clue, SecretBits)>>,
    /// The legal guesses in the position that was last set.
    legal: Vec<Code>,
    totals: Totals,
}

/// The least total for each set, cap and list of legal guesses. The list is empty in a game with no guess rule.
type Totals = FxHashMap<(SecretBits, Option<u32>, Vec<Code>), Option<u64>>;

impl Oracle {
    pub fn new(game: &Game) -> Self {
        let secrets = Vec::from_iter(game.secrets());
        let cells_of = |guess| {
            let mut cells = BTreeMap::<Clue, SecretBits>::new();
            for (bit, &secret) in secrets.iter().enumerate().filter(|&(_, &other)| other != guess) {
                *cells.entry(game.score(guess, secret)).or_default() |= 1 << bit;
            }
            (guess, cells.into_iter().collect())
        };
        let (cells, legal) = (game.guesses().map(cells_of).collect(), game.guesses().collect());
        Self { game: game.clone(), cells, secrets, legal, totals: Totals::default() }
    }

    /// Makes later questions refer to the position after these moves.
    pub fn set_moves(&mut self, moves: &[Move]) {
        let is_legal =
            |&guess: &Code| moves.iter().all(|&earlier| may_follow(&self.game, earlier, guess));
        self.legal = self.game.guesses().filter(is_legal).collect();
    }

    pub fn legal(&self) -> Vec<Code> {
        self.legal.clone()
    }

    /// Returns the least total within `cap` guesses, or `None` if no strategy meets the cap.
    pub fn total(&mut self, codes: &[Code], cap: Option<u32>) -> Option<u64> {
        let (set, legal) = (self.set_of(codes), self.legal());
        self.trial().best(set, &legal, cap)
    }

    pub fn total_after(&mut self, guess: Code, codes: &[Code], cap: Option<u32>) -> Option<u64> {
        let (set, legal) = (self.set_of(codes), self.legal());
        self.trial().after(guess, set, &legal, cap)
    }

    pub fn worst(&mut self, codes: &[Code]) -> u32 {
        (1..).find(|&cap| self.total(codes, Some(cap)).is_some()).unwrap()
    }

    fn trial(&mut self) -> Trial<'_> {
        Trial { game: &self.game, cells: &self.cells, totals: &mut self.totals }
    }

    fn set_of(&self, codes: &[Code]) -> SecretBits {
        codes.iter().map(|code| 1 << self.secrets.binary_search(code).unwrap()).sum()
    }
}

/// Checks the guess rule as the manual states it, independently of the implementation in `rules`.
fn may_follow(game: &Game, earlier: Move, guess: Code) -> bool {
    match (game.guess_rule(), earlier.clue) {
        (GuessRule::Consistent, clue) => game.score(earlier.guess, guess) == clue,
        (GuessRule::Hard, Clue::Tiles(tiles)) => {
            let marked = || earlier.guess.symbols().iter().zip(tiles.iter());
            marked().zip(guess.symbols()).all(|((letter, tile), own)| {
                let shown = marked().filter(|&(other, tile)| other == letter && tile != Tile::Grey);
                let used = guess.symbols().iter().filter(|&other| other == letter);
                (tile != Tile::Green || own == letter) && used.count() >= shown.count()
            })
        }
        _ => true,
    }
}

struct Trial<'a> {
    game: &'a Game,
    cells: &'a BTreeMap<Code, Vec<(Clue, SecretBits)>>,
    totals: &'a mut Totals,
}

impl Trial<'_> {
    fn best(&mut self, set: SecretBits, legal: &[Code], cap: Option<u32>) -> Option<u64> {
        let key =
            (set, cap, if self.game.guess_rule().is_any() { Vec::new() } else { legal.to_vec() });
        if let Some(&known) = self.totals.get(&key) {
            return known;
        }
        // A guess that does not split the set is skipped. It would lead back to the same set, and
        // make no new guess legal.
        let cells = self.cells;
        let telling =
            legal.iter().filter(|guess| cells[guess].iter().all(|(_, cell)| cell & set != set));
        let least = telling.filter_map(|&guess| self.after(guess, set, legal, cap)).min();
        self.totals.insert(key, least);
        least
    }

    fn after(
        &mut self,
        guess: Code,
        set: SecretBits,
        legal: &[Code],
        cap: Option<u32>,
    ) -> Option<u64> {
        let cap = match cap {
            Some(0) => return None,
            _ => cap.map(|guesses| guesses - 1),
        };
        let (game, cells) = (self.game, self.cells);
        let mut parts = cells[&guess].iter().filter(|(_, cell)| cell & set != 0);
        parts.try_fold(u64::from(set.count_ones()), |sum, &(clue, cell)| {
            if game.guess_rule().is_any() {
                return Some(sum + self.best(cell & set, legal, cap)?);
            }
            let left =
                legal.iter().copied().filter(|&next| may_follow(game, Move { guess, clue }, next));
            Some(sum + self.best(cell & set, &left.collect::<Vec<_>>(), cap)?)
        })
    }
}
