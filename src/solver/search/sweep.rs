//! A survey with one guess in each lane of a vector, read from a table.

use super::board::{Board, CodeId, Member, Node, Table};
use super::bounds::{Branching, Cost, IMPOSSIBLE};
use super::survey::{Prospect, Survey, Wanted};
use crate::solver::scoring::vector::{Bytes, Kernel, LANES, Vector};

/// Every count must fit in a lane.
const MAX_SIZE: usize = 254;
/// With up to this many clues, one table look-up tells them apart.
const FEW_CLUES: usize = 16;
/// With up to this many, counting each clue beats comparing every two candidates of a large set.
const COUNTABLE_CLUES: usize = 48;

pub fn suits(board: &Board, size: usize) -> bool {
    size <= if board.scorer.clue_count() <= COUNTABLE_CLUES { MAX_SIZE } else { 160 }
}

pub fn steps(board: &Board, size: usize) -> usize {
    board.row_blocks() * (20 + size * size.min(2 * board.scorer.clue_count()) / 6)
}

pub struct Sweep<'a, Listener> {
    pub board: &'a Board,
    pub node: Node<'a>,
    pub table: &'a Table,
    pub weights: &'a [u64],
    pub wanted: Wanted,
    pub listener: Listener,
}

/// How each guess of a block splits the set.
#[derive(Clone, Copy)]
struct Shape<V> {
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

#[inline(always)]
fn at_most<V: Vector>(lanes: V, limit: V) -> V {
    lanes.min(limit).equals(lanes)
}

#[inline(always)]
fn highest<V: Vector>(lanes: V) -> usize {
    lanes.bytes().into_iter().max().map_or(0, usize::from)
}

impl<Listener: FnMut(Prospect, &mut Wanted)> Kernel for Sweep<'_, Listener> {
    type Output = Survey;

    /// A guess's bound is `2 * size - 1` plus its slack, which is what the lanes hold.
    #[inline(always)]
    fn run<V: Vector>(mut self) -> Survey {
        let (size, clue_count) = (self.node.set.len(), self.board.scorer.clue_count());
        let (zero, one, perfect) = (V::splat(0), V::splat(1), 2 * size as Cost - 1);
        let (mut branching, mut least_slack) = (self.node.branching, V::splat(u8::MAX));
        let mut rough_slacks = Vec::new();
        if clue_count <= FEW_CLUES {
            branching = self.count_cells::<V>(&mut rough_slacks);
        }
        let capacity = V::splat(lane(branching.capacity(self.node.cap.after_a_guess())));
        let mut capacities = branching.capacities().skip(1).map(lane);
        let (two, three) = (capacities.next().unwrap_or(0), capacities.next().unwrap_or(0));
        let capacities = [V::splat(two), V::splat(three)];
        let is_counted = clue_count <= COUNTABLE_CLUES && size > clue_count + 4;
        let (mut rows, mut tallies) = ([[0; LANES]; MAX_SIZE], [[0; LANES]; MAX_SIZE]);
        let (mut most_cells, mut most_misses) = (zero, zero);
        let mut least_so_far = u8::MAX;
        for block in 0..self.board.row_blocks() {
            let room = self.wanted.bound_below.saturating_sub(perfect);
            if let Some(rough) = rough_slacks.get(block) {
                let matters = lane(room).max(least_so_far).saturating_sub(1);
                if room < 255 && at_most(V::load(rough), V::splat(matters)).top_bits() == 0 {
                    continue;
                }
            }
            for (row, member) in rows.iter_mut().zip(self.node.set) {
                *row = self.table.blocks[member.row as usize + block];
            }
            let shape: Shape<V> = if is_counted {
                count_clues(&rows[..size], capacities, &mut tallies[..clue_count])
            } else {
                rank_members(&rows[..size], lane(clue_count - 1), capacities, &mut tallies[..size])
            };
            most_cells = most_cells.max(shape.cells);
            most_misses = most_misses.max(shape.cells.add(shape.wins));
            let usable = at_most(shape.largest, capacity).without(shape.cells.equals(one));
            let rough = V::splat(size as u8 + 1).sub(shape.cells).add(shape.wins);
            let slack = rough.saturating_add(shape.overflow);
            least_slack = least_slack.min(slack.or(usable.equals(zero)));
            if at_most(V::splat(least_so_far), least_slack).top_bits() != u32::MAX {
                least_so_far = u8::MAX - highest(V::splat(u8::MAX).sub(least_slack)) as u8;
            }
            if room > 0 {
                let small = at_most(shape.largest, V::splat(lane(self.wanted.largest_up_to)));
                let taken = at_most(slack, V::splat(lane(room - 1))).and(small).and(usable);
                let tallies = match is_counted {
                    true => Tallies::Sizes(&tallies[..clue_count - 1]),
                    false => Tallies::Ranks(&tallies[..size]),
                };
                self.report(block, taken.top_bits(), shape, slack, tallies);
            }
        }
        if rough_slacks.is_empty() {
            branching = Branching { cells: highest(most_cells), misses: highest(most_misses) };
        }
        let fits_no_cap = size > branching.capacity(self.node.cap);
        let least_bound = if fits_no_cap { IMPOSSIBLE } else { perfect + Cost::from(least_so_far) };
        Survey { least_bound, branching }
    }
}

#[derive(Clone, Copy)]
enum Tallies<'a> {
    /// For each clue but the win, the size of its cell.
    Sizes(&'a [Bytes]),
    /// For each member, how many before it are in its cell.
    Ranks(&'a [Bytes]),
}

impl<Listener: FnMut(Prospect, &mut Wanted)> Sweep<'_, Listener> {
    /// A quick first look: the slack of each guess from its number of cells alone.
    #[inline(always)]
    fn count_cells<V: Vector>(&self, slacks: &mut Vec<Bytes>) -> Branching {
        const LOW: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
        const HIGH: [u8; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128];
        let (set, win) = (self.node.set, usize::from(self.board.scorer.win()));
        let (zero, width) = (V::splat(0), self.board.row_blocks());
        let (mut most_cells, mut most_misses) = (zero, zero);
        slacks.reserve(width);
        for block in 0..width {
            let (mut low, mut high) = (zero, zero);
            for &Member { row, .. } in set {
                let clues = V::load(&self.table.blocks[row as usize + block]);
                low = low.or(clues.look_up(&LOW));
                high = high.or(clues.look_up(&HIGH));
            }
            let wins = low.and(V::splat(LOW[win])).or(high.and(V::splat(HIGH[win])));
            let (cells, wins) = (bit_counts(low).add(bit_counts(high)), wins.min(V::splat(1)));
            most_cells = most_cells.max(cells);
            most_misses = most_misses.max(cells.sub(wins));
            slacks.push(V::splat(set.len() as u8 + 1).sub(cells).sub(wins).bytes());
        }
        Branching { cells: highest(most_cells), misses: highest(most_misses) }
    }

    #[inline(always)]
    fn report<V: Vector>(
        &mut self,
        block: usize,
        mut lanes: u32,
        shape: Shape<V>,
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
            let prospect = Prospect {
                guess: guess as CodeId,
                is_candidate,
                cells: cells[lane].into(),
                largest: largest[lane].into(),
                bound: 2 * self.node.set.len() as Cost - 1 + Cost::from(slack[lane]),
                weight,
            };
            if guess < self.board.codes.len() && self.wanted.takes(&prospect) {
                (self.listener)(prospect, &mut self.wanted);
            }
        }
    }
}

#[inline(always)]
fn bit_counts<V: Vector>(lanes: V) -> V {
    const BITS: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
    lanes.and(V::splat(15)).look_up(&BITS).add(lanes.high_nibbles().look_up(&BITS))
}

#[inline(always)]
fn count_clues<V: Vector>(rows: &[Bytes], capacities: [V; 2], sizes: &mut [Bytes]) -> Shape<V> {
    // As many counts as stay in registers beside their clues.
    const AT_ONCE: usize = 5;
    let zero = V::splat(0);
    let mut shape = Shape { wins: zero, cells: zero, largest: zero, overflow: zero };
    for (group, sizes) in sizes.chunks_mut(AT_ONCE).enumerate() {
        let mut counts = [zero; AT_ONCE];
        for row in rows {
            for (offset, count) in counts.iter_mut().enumerate() {
                *count = count.sub(V::load(row).equals(V::splat((group * AT_ONCE + offset) as u8)));
            }
        }
        for (size, count) in sizes.iter_mut().zip(counts) {
            *size = count.bytes();
            shape.wins = zero.sub(count);
            shape.cells = shape.cells.add(count.min(V::splat(1)));
            shape.largest = shape.largest.max(count);
            for capacity in capacities {
                shape.overflow = shape.overflow.saturating_add(count.saturating_sub(capacity));
            }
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
) -> Shape<V> {
    let zero = V::splat(0);
    let mut shape = Shape { wins: zero, cells: zero, largest: zero, overflow: zero };
    for (index, (row, slot)) in rows.iter().zip(ranks).enumerate() {
        let (clues, mut rank) = (V::load(row), zero);
        for earlier in &rows[..index] {
            rank = rank.sub(clues.equals(V::load(earlier)));
        }
        *slot = rank.bytes();
        shape.wins = shape.wins.or(clues.equals(V::splat(win)));
        shape.cells = shape.cells.sub(rank.equals(zero));
        shape.largest = shape.largest.max(rank);
        shape.overflow = shape.overflow.sub(at_most(capacities[0], rank));
    }
    Shape { largest: shape.largest.add(V::splat(1)), ..shape }
}
