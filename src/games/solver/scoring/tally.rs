//! Counts the sizes of the cells into which one guess splits a set.

use super::vector::{Bytes, Kernel, LANES, Vector};
use super::{ClueId, Columns, Scorer, Scoring, Side};
use crate::games::rules::Code;

/// Counts go to this many tables in turn, so that the increments for a run of equal clues do not
/// wait for each other.
const TABLES: usize = 4;

/// With up to this many clues, it is faster to count each clue with vector instructions.
pub const COUNTABLE_CLUES: usize = 48;

/// Counts the sizes of a guess's cells. It keeps its buffers from one guess to the next.
pub struct SizeCounter<'a> {
    scorer: &'a Scorer,
    clues: Vec<ClueId>,
    rows: Vec<Bytes>,
    counts: Vec<[u32; TABLES]>,
    misses: Vec<usize>,
}

/// How one guess splits a set of secrets.
pub struct Split<'a> {
    /// Whether the guess is one of the secrets.
    pub wins: bool,
    /// The sizes of the cells other than the win.
    pub misses: &'a [usize],
}

impl Scorer {
    /// Returns roughly how many nanoseconds it takes to split this many secrets.
    pub fn steps(&self, secrets: usize) -> usize {
        100 + if self.clue_count() <= COUNTABLE_CLUES {
            secrets * self.length / 7
        } else {
            2 * secrets
        }
    }

    pub fn size_counter(&self) -> SizeCounter<'_> {
        let counts = vec![[0; TABLES]; self.clue_count()];
        SizeCounter {
            scorer: self,
            clues: Vec::new(),
            rows: Vec::new(),
            counts,
            misses: Vec::new(),
        }
    }
}

impl SizeCounter<'_> {
    pub fn split(&mut self, guess: Code, secrets: &Columns) -> Split<'_> {
        if self.counts.len() <= COUNTABLE_CLUES && secrets.len() >= 4 * LANES {
            self.count_in_lanes(guess, secrets);
        } else {
            self.count_one_by_one(guess, secrets);
        }
        let clue_count = self.counts.len();
        let mut take = |clue: usize| {
            let [a, b, c, d] = std::mem::take(&mut self.counts[clue]);
            (a + b + c + d) as usize
        };
        let wins = take(self.scorer.win().into()) > 0;
        self.misses.clear();
        if clue_count <= secrets.len() {
            self.misses.extend((0..clue_count).map(take).filter(|&size| size > 0));
        } else {
            let sizes = self.clues.iter().map(|&clue| take(clue.into()));
            self.misses.extend(sizes.filter(|&size| size > 0));
        }
        Split { wins, misses: &self.misses }
    }

    fn count_one_by_one(&mut self, guess: Code, secrets: &Columns) {
        self.scorer.score_secrets(guess, secrets, &mut self.clues);
        let (groups, rest) = self.clues.as_chunks::<TABLES>();
        for group in groups {
            for (table, &clue) in group.iter().enumerate() {
                self.counts[usize::from(clue)][table] += 1;
            }
        }
        for &clue in rest {
            self.counts[usize::from(clue)][0] += 1;
        }
    }

    fn count_in_lanes(&mut self, guess: Code, secrets: &Columns) {
        self.rows.resize(secrets.blocks().len(), [0; LANES]);
        let (scorer, blocks) = (self.scorer, &mut self.rows[..]);
        Scoring { scorer, one: guess, side: Side::Guess, many: secrets, blocks }.dispatch();
        self.rows.as_flattened_mut()[secrets.len()..].fill(u8::MAX);
        Counting { rows: &self.rows, counts: &mut self.counts }.dispatch();
    }
}

struct Counting<'a> {
    rows: &'a [Bytes],
    counts: &'a mut [[u32; TABLES]],
}

impl Kernel for Counting<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let mut lanes = [[0; LANES]; COUNTABLE_CLUES];
        for rows in self.rows.chunks(u8::MAX.into()) {
            count_in_each_lane::<V>(rows, &mut lanes[..self.counts.len()]);
            for (count, lanes) in self.counts.iter_mut().zip(&lanes) {
                count[0] += V::load(lanes).sum();
            }
        }
    }
}

/// Sets `counts[clue]` to how often each lane has that clue in `rows`, of which there are at most
/// 255. Eight clues are counted at a time, two to a byte.
#[inline(always)]
pub fn count_in_each_lane<V: Vector>(rows: &[Bytes], counts: &mut [Bytes]) {
    const NIBBLES: [[u8; 16]; 4] = [
        [1, 16, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
        [0, 0, 1, 16, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
        [0, 0, 0, 0, 1, 16, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
        [0, 0, 0, 0, 0, 0, 1, 16, 0, 0, 0, 0, 0, 0, 0, 0],
    ];
    let zero = V::splat(0);
    for (group, counts) in counts.chunks_mut(8).enumerate() {
        let mut sums = [zero; 8];
        for rows in rows.chunks(15) {
            let mut pairs = [zero; 4];
            for row in rows {
                let index = V::load(row).sixteen_from(8 * group as u8);
                for pair in 0..4 {
                    pairs[pair] = pairs[pair].add(index.look_up(&NIBBLES[pair]));
                }
            }
            for pair in 0..4 {
                sums[2 * pair] = sums[2 * pair].add(pairs[pair].and(V::splat(15)));
                sums[2 * pair + 1] = sums[2 * pair + 1].add(pairs[pair].high_nibbles());
            }
        }
        for (count, sum) in counts.iter_mut().zip(sums) {
            *count = sum.bytes();
        }
    }
}
