//! A rating with one guess in each lane of a vector, read from a table.

use super::board::{Board, ClueRows, CodeId, row_blocks};
use super::bounds::{Branching, Cost, IMPOSSIBLE};
use super::cell_counts::CellCounts;
use super::node::Node;
use super::rated::{RatedGuess, Rating, Wanted};
use crate::solver::scoring::vector::{Bytes, Kernel, LANES, Vector};
use crate::solver::scoring::{COUNTABLE_CLUES, count_in_each_lane};

/// Every count must fit in a lane.
const MAX_SIZE: usize = 254;

pub fn suits(board: &Board, size: usize) -> bool {
    size <= if board.scorer.clue_count() <= COUNTABLE_CLUES { MAX_SIZE } else { 160 }
}

/// Whether few guesses are likely to keep every cell of a set this large within `most`.
pub fn is_crowded(size: usize, most: usize) -> bool {
    size / 4 > most
}

pub fn steps(board: &Board, size: usize, guess_count: usize) -> usize {
    row_blocks(guess_count) * (20 + size * size.min(board.scorer.clue_count()) / 3)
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
    /// 255 for a candidate.
    wins: V,
    /// Counting the win.
    cells: V,
    largest: V,
    /// The secrets that their cells cannot find with two more guesses, plus those with three.
    overflow: V,
}

fn lane(count: impl TryInto<u8>) -> u8 {
    count.try_into().unwrap_or(u8::MAX)
}

impl<Listener: FnMut(RatedGuess, &mut Wanted)> Kernel for CountCellSizes<'_, Listener> {
    type Output = Rating;

    /// A guess's bound is `2 * size - 1` plus its slack, which is what the lanes hold.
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
        let is_counted = clue_count <= COUNTABLE_CLUES && size > clue_count;
        let (mut rows, mut tallies) = ([[0; LANES]; MAX_SIZE], [[0; LANES]; MAX_SIZE]);
        let (mut most_cells, mut most_misses) = (zero, zero);
        let mut least_slack = u8::MAX;
        for block in 0..self.table.used_blocks() {
            if self.wanted.is_over() {
                break;
            }
            let room = self.wanted.bound_below.saturating_sub(perfect);
            if let Some(cell_counts) = self.cell_counts {
                // Only a wanted guess matters, or one that might have the least slack.
                let matters = V::splat(lane(room).max(least_slack).saturating_sub(1));
                if V::load(&cell_counts.slacks[block]).at_most(matters).top_bits() == 0 {
                    continue;
                }
            }
            for (row, member) in rows.iter_mut().zip(self.node.set) {
                *row = self.table.blocks[member.row as usize + block];
            }
            let most = capacity.min(self.wanted.largest_up_to);
            if is_counted
                && is_crowded(size, most)
                && all_exceed(&rows[..size], V::splat(lane(most)))
            {
                // These guesses go unmeasured, so they may split the set as well as any.
                most_cells = V::splat(lane(branching.cells));
                most_misses = V::splat(lane(branching.misses));
                continue;
            }
            let shape: BlockSplit<V> = if is_counted {
                count_clues(&rows[..size], capacities, &mut tallies[..clue_count])
            } else {
                rank_members(&rows[..size], lane(clue_count - 1), capacities, &mut tallies[..size])
            };
            most_cells = most_cells.max(shape.cells);
            most_misses = most_misses.max(shape.cells.add(shape.wins));
            let usable =
                shape.largest.at_most(V::splat(lane(capacity))).without(shape.cells.equals(one));
            let rough = V::splat(size as u8 + 1).sub(shape.cells).add(shape.wins);
            let slack = rough.saturating_add(shape.overflow);
            let usable_slack = slack.or(usable.equals(zero));
            if V::splat(least_slack).at_most(usable_slack).top_bits() != u32::MAX {
                least_slack = usable_slack.lowest();
            }
            if room > 0 {
                let small = shape.largest.at_most(V::splat(lane(self.wanted.largest_up_to)));
                let taken = slack.at_most(V::splat(lane(room - 1))).and(small).and(usable);
                let tallies = match is_counted {
                    true => Tallies::Sizes(&tallies[..clue_count - 1]),
                    false => Tallies::Ranks(&tallies[..size]),
                };
                self.report(block, taken.top_bits(), shape, slack, tallies);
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

#[derive(Clone, Copy)]
enum Tallies<'a> {
    /// For each clue but the win, the size of its cell.
    Sizes(&'a [Bytes]),
    /// For each member, how many before it are in its cell.
    Ranks(&'a [Bytes]),
}

impl<Listener: FnMut(RatedGuess, &mut Wanted)> CountCellSizes<'_, Listener> {
    #[inline(always)]
    fn report<V: Vector>(
        &mut self,
        block: usize,
        mut lanes: u32,
        shape: BlockSplit<V>,
        slack: V,
        tallies: Tallies,
    ) {
        let (wins, cells, largest) =
            (shape.wins.bytes(), shape.cells.bytes(), shape.largest.bytes());
        let (slack, weights) = (slack.bytes(), self.weights);
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            lanes &= lanes - 1;
            let (guess, is_candidate) = (block * LANES + lane, wins[lane] != 0);
            let weight = match tallies {
                Tallies::Sizes(sizes) => {
                    sizes.iter().map(|of| weights[usize::from(of[lane])]).sum()
                }
                Tallies::Ranks(ranks) => {
                    let ranks = ranks.iter().map(|of| usize::from(of[lane]));
                    let all: u64 = ranks.map(|rank| weights[rank + 1] - weights[rank]).sum();
                    all - u64::from(is_candidate) * weights[1]
                }
            };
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

/// Whether every guess of a block has a cell of more than `most` among the first eight clues, which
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
    let mut shape = BlockSplit { wins, cells: zero, largest: zero, overflow: zero };
    for size in sizes {
        let size = V::load(size);
        shape.cells = shape.cells.add(size.min(V::splat(1)));
        shape.largest = shape.largest.max(size);
        for capacity in capacities {
            shape.overflow = shape.overflow.saturating_add(size.saturating_sub(capacity));
        }
    }
    shape
}

#[inline(always)]
fn rank_members<V: Vector>(
    rows: &[Bytes],
    win: u8,
    capacities: [V; 2],
    ranks: &mut [Bytes],
) -> BlockSplit<V> {
    let zero = V::splat(0);
    let mut shape = BlockSplit { wins: zero, cells: zero, largest: zero, overflow: zero };
    for (index, (row, slot)) in rows.iter().zip(ranks).enumerate() {
        let (clues, mut rank) = (V::load(row), zero);
        for earlier in &rows[..index] {
            rank = rank.sub(clues.equals(V::load(earlier)));
        }
        *slot = rank.bytes();
        shape.wins = shape.wins.or(clues.equals(V::splat(win)));
        shape.cells = shape.cells.sub(rank.equals(zero));
        shape.largest = shape.largest.max(rank);
        shape.overflow = shape.overflow.sub(capacities[0].at_most(rank));
    }
    BlockSplit { largest: shape.largest.add(V::splat(1)), ..shape }
}
