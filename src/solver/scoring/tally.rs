//! The sizes of the cells that one guess makes.

use super::{ClueId, Columns, Scorer};
use crate::rules::Code;

/// Counts go to several tables in turn, so that equal clues in a row do not wait for each other.
const TABLES: usize = 4;

/// Room to count in, kept from guess to guess.
pub struct Tally {
    scorer: Scorer,
    clues: Vec<ClueId>,
    counts: Vec<[u32; TABLES]>,
    misses: Vec<usize>,
}

pub struct Split<'a> {
    pub wins: bool,
    /// The sizes of the other cells.
    pub misses: &'a [usize],
}

impl Scorer {
    pub fn tally(self) -> Tally {
        let counts = vec![[0; TABLES]; self.clue_count()];
        Tally { scorer: self, clues: Vec::new(), counts, misses: Vec::new() }
    }
}

impl Tally {
    pub fn split(&mut self, guess: Code, secrets: &Columns) -> Split<'_> {
        self.scorer.score_secrets(guess, secrets, &mut self.clues);
        let (groups, rest) = self.clues.as_chunks::<TABLES>();
        for group in groups {
            for table in 0..TABLES {
                self.counts[usize::from(group[table])][table] += 1;
            }
        }
        rest.iter().for_each(|&clue| self.counts[usize::from(clue)][0] += 1);
        let clue_count = self.counts.len();
        let mut take = |clue: usize| {
            let [a, b, c, d] = std::mem::take(&mut self.counts[clue]);
            (a + b + c + d) as usize
        };
        let wins = take(self.scorer.win().into()) > 0;
        self.misses.clear();
        if clue_count <= self.clues.len() {
            self.misses.extend((0..clue_count).map(take).filter(|&size| size > 0));
        } else {
            let sizes = self.clues.iter().map(|&clue| take(clue.into()));
            self.misses.extend(sizes.filter(|&size| size > 0));
        }
        Split { wins, misses: &self.misses }
    }
}
