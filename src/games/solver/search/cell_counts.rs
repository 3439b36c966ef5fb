//! The quickest rating of every guess, for games with few clues: it counts only how many cells the
//! guess makes.
//!
//! Each clue becomes a bit, and the OR of a set's rows has a bit for each cell. A cell of `k`
//! candidates costs at least `2k - 1`, so the number of cells gives a lower bound for the guess.
//! That bound alone settles most small sets.

use super::board::{Board, ClueRows, Member, STRIP, row_blocks};
use super::bounds::Branching;
use crate::games::solver::scoring::vector::{Bytes, Kernel, Vector};

/// With more clues than this, counting cells is no quicker than counting their sizes.
pub const MAX_CLUES: usize = 32;

/// These two tables map each of sixteen clues to its own bit, in a low byte and a high byte.
const LOW: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
const HIGH: [u8; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128];

pub struct CountCells<'a> {
    pub board: &'a Board,
    /// The candidates, of which there must be at most 254.
    pub set: &'a [Member],
    pub table: &'a ClueRows,
}

/// The result of [`CountCells`]. A guess's *slack* is how much more than `2 * size - 1` it must
/// cost.
pub struct CellCounts {
    pub branching: Branching,
    pub slacks: Vec<Bytes>,
    pub least_slack: u8,
}

impl Kernel for CountCells<'_> {
    type Output = CellCounts;

    #[inline(always)]
    fn run<V: Vector>(self) -> CellCounts {
        let (zero, win) = (V::splat(0), usize::from(self.board.scorer.win()));
        let (mut most_cells, mut most_misses, mut least_slack) = (zero, zero, V::splat(u8::MAX));
        let strip_count = row_blocks(self.table.guess_count) / STRIP;
        let mut slacks = Vec::with_capacity(strip_count);
        for strip in 0..strip_count {
            let (mut cells, mut wins) = ([zero; STRIP], [zero; STRIP]);
            for first in (0..=win).step_by(16) {
                let (low, high) = match win {
                    ..16 => self.clues_seen::<V>(strip, None),
                    _ => self.clues_seen::<V>(strip, Some(first as u8)),
                };
                for block in 0..STRIP {
                    let (low, high) = (low[block], high[block]);
                    cells[block] = cells[block].add(bit_counts(low)).add(bit_counts(high));
                    // The win is the highest clue, so `wins` ends with the right value after the last pass.
                    let won =
                        low.and(V::splat(LOW[win % 16])).or(high.and(V::splat(HIGH[win % 16])));
                    wins[block] = won.min(V::splat(1));
                }
            }
            let mut found = [zero.bytes(); STRIP];
            for block in 0..STRIP {
                let (cells, wins) = (cells[block], wins[block]);
                let slack = V::splat(self.set.len() as u8 + 1).sub(cells).sub(wins);
                most_cells = most_cells.max(cells);
                most_misses = most_misses.max(cells.sub(wins));
                least_slack = least_slack.min(slack);
                found[block] = slack.bytes();
            }
            slacks.push(found);
        }
        let branching =
            Branching { cells: most_cells.highest().into(), misses: most_misses.highest().into() };
        CellCounts { branching, slacks: slacks.into_flattened(), least_slack: least_slack.lowest() }
    }
}

impl CountCells<'_> {
    /// Returns a 16-bit mask for each guess of a strip, as a low byte and a high byte. A bit is set
    /// for each of the sixteen clues from `first` that some candidate gives to the guess. `first`
    /// is `None` in a game with at most sixteen clues.
    #[inline(always)]
    fn clues_seen<V: Vector>(&self, strip: usize, first: Option<u8>) -> ([V; STRIP], [V; STRIP]) {
        let strips = self.table.blocks.as_chunks::<STRIP>().0;
        let (mut low, mut high) = ([V::splat(0); STRIP], [V::splat(0); STRIP]);
        for member in self.set {
            let blocks = &strips[member.row as usize / STRIP + strip];
            for block in 0..STRIP {
                let mut clues = V::load(&blocks[block]);
                if let Some(first) = first {
                    clues = clues.sixteen_from(first);
                }
                low[block] = low[block].or(clues.look_up(&LOW));
                high[block] = high[block].or(clues.look_up(&HIGH));
            }
        }
        (low, high)
    }
}

#[inline(always)]
fn bit_counts<V: Vector>(lanes: V) -> V {
    const BITS: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
    lanes.and(V::splat(15)).look_up(&BITS).add(lanes.high_nibbles().look_up(&BITS))
}
