//! Rates 32 guesses at a time, one in each lane of a vector, by sorting their clues. This suits
//! sets that have few candidates for each clue.
//!
//! Once a guess's clues are sorted, the number of them that equal the one `d` places earlier is the
//! sum over its cells of how far each exceeds `d`. The number of cells, the test against the cap
//! and the size bounds all follow from such sums. The capacities beyond three guesses are left out,
//! which only lowers a bound.

use super::board::ClueRows;
use super::bounds::{Branching, Cost, IMPOSSIBLE};
use super::code_id::CodeId;
use super::node::Node;
use super::rated::{RatedGuess, Rating, Wanted};
use crate::games::solver::scoring::LaneSorter;
use crate::games::solver::scoring::vector::{Bytes, Kernel, LANES, Vector};

/// The size of the largest set that can be rated here. Four times the size must fit a lane of
/// [`Counts`].
pub const MAX_SIZE: usize = 8192;

/// A number for each guess of a block.
type Counts = [u16; LANES];

/// The slack that marks a guess as unusable, because it does not split the set or cannot meet the cap.
const UNUSABLE: u16 = u16::MAX;

pub struct SortClues<'a, Listener> {
    pub node: Node<'a>,
    pub table: &'a ClueRows,
    pub win: u8,
    pub weights: &'a [u64],
    pub wanted: Wanted,
    pub listener: Listener,
}

/// How each guess of a block splits the set.
struct SortedBlock<'a> {
    rows: &'a [Bytes],
    /// The number of cells, counting the win.
    cells: Counts,
    /// The amount by which each guess's bound exceeds `2 * size - 1`.
    slacks: Counts,
}

impl<Listener: FnMut(RatedGuess, &mut Wanted)> Kernel for SortClues<'_, Listener> {
    type Output = Rating;

    #[inline(always)]
    fn run<V: Vector>(mut self) -> Rating {
        let Node { set, branching, cap, .. } = self.node;
        let (size, perfect) = (set.len(), 2 * set.len() as Cost - 1);
        // A guess that leaves the set whole is as useless as one that breaks the cap.
        let largest_usable = branching.capacity(cap.after_a_guess()).min(size - 1);
        let capacities =
            Vec::from_iter(branching.capacities().skip(1).take(2).filter(|&it| it < size));
        let starts = Vec::from_iter(set.iter().map(|member| member.row));
        let (mut sorter, mut ranks) = (LaneSorter::new(size), Vec::new());
        let (mut most_cells, mut most_misses, mut least_slacks) =
            ([0; LANES], [0; LANES], [UNUSABLE; LANES]);
        for block in 0..self.table.used_blocks() {
            if self.wanted.is_over() {
                break;
            }
            let rows = sorter.sort::<V>(&self.table.blocks[block..], &starts);
            let (repeats, too_many) = (excess::<V>(rows, 1), excess::<V>(rows, largest_usable));
            let (mut cells, mut slacks) = ([0; LANES], repeats);
            for &capacity in &capacities {
                let overflow = excess::<V>(rows, capacity);
                for lane in 0..LANES {
                    slacks[lane] += overflow[lane];
                }
            }
            let (last, mut least) = (rows[size - 1], UNUSABLE);
            for lane in 0..LANES {
                let wins = u16::from(last[lane] == self.win);
                cells[lane] = size as u16 - repeats[lane];
                slacks[lane] = if too_many[lane] == 0 { slacks[lane] + 1 - wins } else { UNUSABLE };
                most_cells[lane] = most_cells[lane].max(cells[lane]);
                most_misses[lane] = most_misses[lane].max(cells[lane] - wins);
                least_slacks[lane] = least_slacks[lane].min(slacks[lane]);
                least = least.min(slacks[lane]);
            }
            if least != UNUSABLE && perfect + Cost::from(least) < self.wanted.bound_below {
                self.report(block, &SortedBlock { rows, cells, slacks }, &mut ranks);
            }
        }
        let highest = |counts: Counts| counts.into_iter().fold(0, u16::max).into();
        let least_bound = match least_slacks.into_iter().fold(UNUSABLE, u16::min) {
            UNUSABLE => IMPOSSIBLE,
            slack => perfect + Cost::from(slack),
        };
        Rating {
            least_bound,
            branching: Branching { cells: highest(most_cells), misses: highest(most_misses) },
        }
    }
}

impl<Listener: FnMut(RatedGuess, &mut Wanted)> SortClues<'_, Listener> {
    /// Passes the wanted guesses of a block to the listener. `ranks` is scratch space: for each
    /// sorted clue, it gets the number of equal clues before it.
    #[inline(always)]
    fn report(&mut self, block: usize, sorted: &SortedBlock, ranks: &mut Vec<Counts>) {
        let (rows, size) = (sorted.rows, sorted.rows.len());
        ranks.resize(size, [0; LANES]);
        let (mut rank, mut highest) = ([0_u16; LANES], [0; LANES]);
        for (pair, slot) in rows.windows(2).zip(&mut ranks[1..]) {
            let (earlier, later) = (pair[0], pair[1]);
            for lane in 0..LANES {
                rank[lane] = if earlier[lane] == later[lane] { rank[lane] + 1 } else { 0 };
                highest[lane] = highest[lane].max(rank[lane]);
            }
            *slot = rank;
        }
        for lane in 0..LANES.min(self.table.guess_count - block * LANES) {
            let mut rated = RatedGuess {
                guess: (block * LANES + lane) as CodeId,
                is_candidate: rows[size - 1][lane] == self.win,
                cells: sorted.cells[lane].into(),
                largest: usize::from(highest[lane]) + 1,
                bound: 2 * size as Cost - 1 + Cost::from(sorted.slacks[lane]),
                weight: 0,
            };
            if sorted.slacks[lane] != UNUSABLE && self.wanted.takes(&rated) {
                // The cells are read from the end. The rank of a cell's last clue gives its size,
                // and so where the previous cell ends.
                let mut end = size - usize::from(rated.is_candidate);
                while end > 0 {
                    let cell = usize::from(ranks[end - 1][lane]) + 1;
                    rated.weight += self.weights[cell];
                    end -= cell;
                }
                (self.listener)(rated, &mut self.wanted);
            }
        }
    }
}

/// Returns, for each lane of the sorted `rows`, the sum over its cells of the number of candidates beyond `size`.
#[inline(always)]
fn excess<V: Vector>(rows: &[Bytes], size: usize) -> Counts {
    let mut sums = [0; LANES];
    for (later, earlier) in rows[size..].chunks(255).zip(rows.chunks(255)) {
        let mut count = V::splat(0);
        for (later, earlier) in later.iter().zip(earlier) {
            count = count.sub(V::load(later).equals(V::load(earlier)));
        }
        let count = count.bytes();
        for lane in 0..LANES {
            sums[lane] += u16::from(count[lane]);
        }
    }
    sums
}
