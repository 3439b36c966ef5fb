//! Finds the least total that starts with one given guess.
//!
//! That total is the size of the set plus the totals of the guess's cells. Each cell starts with a
//! lower bound, and four passes raise the bounds, the quickest pass first:
//!
//! 1. the cell's size, and the memo;
//! 2. a rating of the guesses in the cell;
//! 3. a search of the cell for its share of what the sum still lacks of the budget;
//! 4. a full search of the cell, with all the budget that the other cells leave.
//!
//! The sum is a lower bound throughout, so the guess is dropped as soon as it reaches the budget.

use std::cmp::Reverse;

use super::Search;
use super::bounds::Cost;
use super::code_id::CodeId;
use super::effort::Stopped;
use super::memo::Verdict;
use super::node::{Cell, Node, Partition};
use super::progress_meter::Span;
use super::symmetry::Symmetry;

/// For a cell of up to this size, trying its candidates is quicker than asking the memo.
const TINY: usize = 7;

/// A cell whose total is not yet known.
struct OpenCell<'a> {
    cell: &'a Cell,
    bound: Cost,
    /// Whether the bound comes only from the cell's size, and not from the memo.
    is_new: bool,
    is_exact: bool,
}

impl OpenCell<'_> {
    /// Raises the bound to that of `verdict`, and returns by how much it rose.
    fn raise(&mut self, verdict: Verdict) -> Cost {
        let gain = verdict.cost().saturating_sub(self.bound);
        self.bound += gain;
        self.is_exact = verdict.guess().is_some();
        gain
    }
}

impl Search<'_> {
    /// Returns the least total that starts with `guess` if that is under `budget`. Otherwise it
    /// returns a lower bound of at least `budget`.
    pub fn cost_of_guess(
        &self,
        node: Node,
        guess: CodeId,
        budget: Cost,
        span: Span,
    ) -> Result<Cost, Stopped> {
        self.effort.spend(200 + 20 * node.set.len())?;
        let partition = self.board.partition(node, guess);
        let (mut sum, mut open) = self.recall_cells(node, &partition);
        if sum >= budget {
            return Ok(sum);
        }
        // Quick bounds gain the most for their work on cells with about as many candidates as a
        // guess has cells, so those cells go first.
        open.sort_by_key(|it| it.cell.size.abs_diff(node.branching.cells + 2));
        for it in &mut open {
            if it.is_new && node.table.is_some() && self.fits_lanes(it.cell.size) {
                let room = budget - (sum - it.bound);
                sum += it.raise(self.quick_bound(node, (&partition, it.cell), room)?);
            }
            if sum >= budget {
                return Ok(sum);
            }
        }
        open.retain(|it| !it.is_exact);
        open.sort_by_key(|it| Reverse(it.cell.size));
        let symmetry = node.symmetry.after(self.board.code(guess));
        let search = |it: &OpenCell, gain: Cost, span| {
            let search = |child: Node| self.least_total(child, it.bound + gain, span);
            self.board.with_child(node, (&partition, it.cell), &symmetry, search)
        };
        sum += raise_in_shares(&mut open, budget - sum, search)?;
        for it in &mut open {
            if sum < budget && !it.is_exact {
                sum += it.raise(search(it, budget - sum, partition.span_of(it.cell, span))?);
            }
        }
        Ok(sum)
    }

    /// Returns a lower bound for the guess, from the sizes of its cells and the memo. It also
    /// returns the cells whose totals are still unknown.
    fn recall_cells<'a>(&self, node: Node, partition: &'a Partition) -> (Cost, Vec<OpenCell<'a>>) {
        // The cells' symmetry is worked out only for a full search, which few guesses get.
        let plain = Symmetry::default();
        let mut sum = node.set.len() as Cost;
        let mut open = Vec::with_capacity(partition.cells.len());
        for cell in &partition.cells {
            let is_tiny = (3..=TINY).contains(&cell.size) && node.table.is_some();
            let child = node.child(partition.members(cell), &plain);
            let known = if is_tiny { None } else { self.known(child, cell.key) };
            let by_size = node.branching.least_total(cell.size);
            let bound = known.map_or(by_size, |known| known.cost().max(by_size));
            sum += bound;
            if known.and_then(Verdict::guess).is_none() {
                open.push(OpenCell { cell, bound, is_new: known.is_none(), is_exact: false });
            }
        }
        (sum, open)
    }

    /// Returns the total of a cell, or a lower bound, from its candidates, the memos and a rating
    /// of its guesses. It does not search any deeper.
    fn quick_bound(
        &self,
        parent: Node,
        (partition, cell): (&Partition, &Cell),
        budget: Cost,
    ) -> Result<Verdict, Stopped> {
        let plain = Symmetry::default();
        let node = parent.child(partition.members(cell), &plain);
        let mut verdict = self.by_candidates(node);
        if cell.size <= TINY {
            if verdict.settles(budget) {
                return Ok(verdict);
            } else if let Some(known) = self.memo.recall(cell.key, node.cap) {
                return Ok(known);
            }
        }
        if verdict.guess().is_none() {
            if verdict.cost() >= budget {
                return Ok(verdict);
            }
            let shape = self.shape(node);
            if let Some(alike) = shape.as_ref().and_then(|it| self.recall_shape(it, node.cap)) {
                return Ok(self.memo.learn(cell.key, node.cap, alike));
            }
            let rate = |child: Node| self.quick_rating(child);
            let rating = self.board.with_child(parent, (partition, cell), &plain, rate)?;
            let by_size = rating.branching.least_total(cell.size);
            verdict = Verdict::AtLeast(verdict.cost().max(rating.least_bound).max(by_size));
            if let Some(shape) = &shape {
                self.learn_shape(shape, node.cap, verdict);
            }
        }
        Ok(self.memo.learn(cell.key, node.cap, verdict))
    }
}

/// Raises the bounds of the cells by short searches, and returns by how much their sum rose. `lacking` is how far that
/// sum is below the guess's budget. Each cell, from the smallest up, is asked for a share of `lacking` in proportion to
/// its size. The work on a cell grows steeply with its budget, so this is quicker than asking one cell for all of it.
fn raise_in_shares(
    open: &mut [OpenCell],
    lacking: Cost,
    search: impl Fn(&OpenCell, Cost, Span) -> Result<Verdict, Stopped>,
) -> Result<Cost, Stopped> {
    let mut members: Cost = open.iter().map(|it| it.cell.size as Cost).sum();
    let mut gained = 0;
    for it in open.iter_mut().rev() {
        let (left, size) = (lacking.saturating_sub(gained), it.cell.size as Cost);
        // A guess this far below its budget is likely to stay under it, and then needs exact totals anyway.
        if left == 0 || left > 4 * members {
            break;
        }
        // Each cell is asked for a seventh more than its share, to make up for the cells that fall
        // short.
        let share = (8 * left * size).div_ceil(7 * members).min(left);
        gained += it.raise(search(it, share, Span::NONE)?);
        members -= size;
    }
    Ok(gained)
}
