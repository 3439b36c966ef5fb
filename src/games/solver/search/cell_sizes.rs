//! Rates 32 guesses at a time, one in each lane of a vector, in a game with few clues.
//!
//! It counts how many candidates give each clue, and adds up the size bounds of those cells. The
//! sum leaves out the capacities beyond three guesses and saturates at 255. Both only lower it, so
//! it is still a lower bound.

use super::board::{Board, ClueRows};
use super::bounds::{Branching, Cost, IMPOSSIBLE};
use super::cell_counts::CellCounts;
use super::code_id::CodeId;
use super::node::Node;
use super::rated::{RatedGuess, Rating, Wanted};
use crate::games::solver::scoring::vector::{Bytes, Kernel, LANES, Vector};
use crate::games::solver::scoring::{COUNTABLE_CLUES, count_in_each_lane};

/// The size of the largest set that can be rated here, since every count must fit in a byte.
pub const MAX_SIZE: usize = 254;

/// Checks whether a set of `size` candidates is so large that most guesses will have a cell larger than `most`.
pub fn is_crowded(size: usize, most: usize) -> bool {
    size / 4 > most
}

pub struct CountCellSizes<'a, Listener> {
    pub board: &'a Board,
    pub node: Node<'a>,
    pub table: &'a ClueRows,
    pub cell_counts: Option<&'a CellCounts>,
    pub weights: &'a [u64],
    pub wanted: Wanted,
    pub listener: Listener,
}

/// How each guess of a block splits the set.
#[derive(Clone, Copy)]
struct BlockSplit<V> {
    /// Each lane is 255 if its guess is a candidate, and 0 if not.
    wins: V,
    /// The number of cells, counting the win.
    cells: V,
    largest: V,
    /// The number of candidates by which the cells exceed the capacity of two guesses, plus the
    /// number by which they exceed the capacity of three.
    overflow: V,
}

/// Converts a count to the value of a lane, saturating at 255.
fn lane(count: impl TryInto<u8>) -> u8 {
    count.try_into().unwrap_or(u8::MAX)
}

impl<Listener: FnMut(RatedGuess, &mut Wanted)> Kernel for CountCellSizes<'_, Listener> {
    type Output = Rating;

    /// Rates every guess. A guess's bound is `2 * size - 1` plus its slack, and the lanes hold the
    /// slacks.
    #[inline(always)]
    fn run<V: Vector>(mut self) -> Rating {
        let (size, clue_count) = (self.node.set.len(), self.board.scorer.clue_count());
        let (zero, one, perfect) = (V::splat(0), V::splat(1), 2 * size as Cost - 1);
        let branching =
            self.cell_counts.map_or(self.node.branching, |cell_counts| cell_counts.branching);
        let capacity = branching.capacity(self.node.cap.after_a_guess());
        let mut capacities = branching.capacities().skip(1).map(lane);
        let (two, three) = (capacities.next().unwrap_or(0), capacities.next().unwrap_or(0));
        let capacities = [V::splat(two), V::splat(three)];
        let (mut rows, mut sizes) = ([[0; LANES]; MAX_SIZE], [[0; LANES]; COUNTABLE_CLUES]);
        let (rows, sizes, blocks) =
            (&mut rows[..size], &mut sizes[..clue_count], &*self.table.blocks);
        let (mut most_cells, mut most_misses) = (zero, zero);
        let mut least_slack = u8::MAX;
        for block in 0..self.table.used_blocks() {
            if self.wanted.is_over() {
                break;
            }
            let room = self.wanted.bound_below.saturating_sub(perfect);
            if let Some(cell_counts) = self.cell_counts {
                // The block is skipped unless one of its guesses may be wanted, or may have the least slack so far.
                let matters = V::splat(lane(room).max(least_slack).saturating_sub(1));
                if V::load(&cell_counts.slacks[block]).at_most(matters).top_bits() == 0 {
                    continue;
                }
            }
            for (row, member) in rows.iter_mut().zip(self.node.set) {
                *row = blocks[member.row as usize + block];
            }
            let most = capacity.min(self.wanted.largest_up_to);
            if size > clue_count && is_crowded(size, most) && all_exceed(rows, V::splat(lane(most)))
            {
                // These guesses are skipped, so they must be assumed to split the set as finely as any guess can.
                most_cells = V::splat(lane(branching.cells));
                most_misses = V::splat(lane(branching.misses));
                continue;
            }
            let split = count_clues(rows, capacities, sizes);
            most_cells = most_cells.max(split.cells);
            most_misses = most_misses.max(split.cells.add(split.wins));
            let usable =
                split.largest.at_most(V::splat(lane(capacity))).without(split.cells.equals(one));
            let rough = V::splat(size as u8 + 1).sub(split.cells).add(split.wins);
            let slack = rough.saturating_add(split.overflow);
            let usable_slack = slack.or(usable.equals(zero));
            if V::splat(least_slack).at_most(usable_slack).top_bits() != u32::MAX {
                least_slack = usable_slack.lowest();
            }
            if room > 0 {
                let small = split.largest.at_most(V::splat(lane(self.wanted.largest_up_to)));
                let taken = slack.at_most(V::splat(lane(room - 1))).and(small).and(usable);
                self.report(block, taken.top_bits(), split, slack, &sizes[..clue_count - 1]);
            }
        }
        let (cells, misses) = (most_cells.highest().into(), most_misses.highest().into());
        let branching =
            if self.cell_counts.is_some() { branching } else { Branching { cells, misses } };
        let fits_no_cap = size > branching.capacity(self.node.cap);
        let least_bound = if fits_no_cap { IMPOSSIBLE } else { perfect + Cost::from(least_slack) };
        Rating { least_bound, branching }
    }
}

impl<Listener: FnMut(RatedGuess, &mut Wanted)> CountCellSizes<'_, Listener> {
    /// Passes to the listener each wanted guess whose bit is set in `lanes`. `sizes` has the size
    /// of the cell for each clue except the win.
    #[inline(always)]
    fn report<V: Vector>(
        &mut self,
        block: usize,
        mut lanes: u32,
        split: BlockSplit<V>,
        slack: V,
        sizes: &[Bytes],
    ) {
        let (wins, cells, largest) =
            (split.wins.bytes(), split.cells.bytes(), split.largest.bytes());
        let (slack, weights) = (slack.bytes(), self.weights);
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            lanes &= lanes - 1;
            let (guess, is_candidate) = (block * LANES + lane, wins[lane] != 0);
            let weight = sizes.iter().map(|of| weights[usize::from(of[lane])]).sum();
            let rated = RatedGuess {
                guess: guess as CodeId,
                is_candidate,
                cells: cells[lane].into(),
                largest: largest[lane].into(),
                bound: 2 * self.node.set.len() as Cost - 1 + Cost::from(slack[lane]),
                weight,
            };
            if guess < self.table.guess_count && self.wanted.takes(&rated) {
                (self.listener)(rated, &mut self.wanted);
            }
        }
    }
}

/// Checks whether every guess of a block has a cell of more than `most` among the first eight clues, which
/// are the common ones.
#[inline(always)]
fn all_exceed<V: Vector>(rows: &[Bytes], most: V) -> bool {
    let (mut sizes, mut largest) = ([[0; LANES]; 8], V::splat(0));
    count_in_each_lane::<V>(rows, &mut sizes);
    for size in &sizes {
        largest = largest.max(V::load(size));
    }
    largest.at_most(most).top_bits() == 0
}

#[inline(always)]
fn count_clues<V: Vector>(
    rows: &[Bytes],
    capacities: [V; 2],
    sizes: &mut [Bytes],
) -> BlockSplit<V> {
    count_in_each_lane::<V>(rows, sizes);
    let zero = V::splat(0);
    let wins = zero.sub(V::load(&sizes[sizes.len() - 1]));
    let mut split = BlockSplit { wins, cells: zero, largest: zero, overflow: zero };
    for size in sizes {
        let size = V::load(size);
        split.cells = split.cells.add(size.min(V::splat(1)));
        split.largest = split.largest.max(size);
        for capacity in capacities {
            split.overflow = split.overflow.saturating_add(size.saturating_sub(capacity));
        }
    }
    split
}
