//! The lower bounds on a whole game that can be reported when its search is not finished.
//!
//! Every strategy starts with some opening, so the least bound over all openings holds for the
//! game. An opening's bound is the size of the set plus the bounds of its cells, which come from
//! their sizes, from the memo, or from a search with a low budget.

use super::Search;
use super::bounds::{Cost, IMPOSSIBLE};
use super::code_id::CodeId;
use super::effort::Stopped;
use super::node::Node;
use super::progress_meter::Span;
use super::rated::Wanted;

/// If the number of openings times the number of candidates exceeds this, it would take too long to
/// bound each opening after the search has stopped.
const MAX_OPENING_WORK: usize = 4_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LowerBounds {
    pub total: Cost,
    pub worst: u32,
}

impl Search<'_> {
    /// Returns the bounds that follow from the sizes of the cells of every opening, or of `first`
    /// alone.
    pub fn lower_bounds(&self, root: Node, first: Option<CodeId>) -> LowerBounds {
        let size = root.set.len();
        let mut bounds = LowerBounds {
            total: root.branching.least_total(size),
            worst: root.branching.least_worst(size),
        };
        let mut largest = usize::MAX;
        if let Some(guess) = first {
            let cells = self.board.partition(root, guess).cells;
            let below = cells.iter().map(|cell| root.branching.least_total(cell.size));
            bounds.total = bounds.total.max(size as Cost + below.sum::<Cost>());
            if let Some(cell) = cells.first() {
                bounds.worst = bounds.worst.max(1 + root.branching.least_worst(cell.size));
            }
        } else if size > 2
            && let Ok(rating) =
                self.rate_guesses(root, self.estimates, Wanted::ALL, |opening, _| {
                    largest = largest.min(opening.largest);
                })
        {
            bounds.total = rating.branching.least_total(size).max(rating.least_bound);
            bounds.worst = bounds.worst.max(1 + rating.branching.least_worst(largest));
        }
        bounds
    }

    /// Searches with `budget`, and returns a lower bound on the total. The bound is at least
    /// `budget` if no strategy has a total under it.
    pub fn bound_by_search(
        &self,
        root: Node,
        first: Option<CodeId>,
        budget: Cost,
    ) -> Result<Cost, Stopped> {
        match first {
            Some(guess) => self.cost_of_guess(root, guess, budget, Span::NONE),
            None => Ok(self.least_total(root, budget, Span::NONE)?.cost()),
        }
    }

    /// Returns a lower bound on the total, from what an exact search has stored in the memo so far.
    pub fn bound_from_memo(&self, root: Node, first: Option<CodeId>) -> Cost {
        let is_representative = self.representatives(root);
        let openings: Vec<CodeId> = match first {
            Some(guess) => vec![guess],
            None => (0..self.board.codes.len() as CodeId)
                .filter(|&guess| is_representative(guess))
                .collect(),
        };
        if openings.len() * root.set.len() > MAX_OPENING_WORK {
            return 0;
        }
        let bound = |guess| {
            let cells = self.board.partition(root, guess).cells.into_iter().map(|cell| {
                let known = self.memo.recall(cell.key, root.cap.after_a_guess());
                known.map_or(0, |known| known.cost()).max(root.branching.least_total(cell.size))
            });
            root.set.len() as Cost + cells.sum::<Cost>()
        };
        openings.into_iter().map(bound).min().unwrap_or(IMPOSSIBLE)
    }
}
