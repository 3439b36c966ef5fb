//! The lower bounds that stand when a search is not finished.

use super::Search;
use super::bounds::{Cost, IMPOSSIBLE};
use super::code_id::CodeId;
use super::effort::Stopped;
use super::gauge::Span;
use super::node::Node;
use super::rated::Wanted;

/// More openings than this would take too long to go through after a stop.
const MAX_OPENING_WORK: usize = 4_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Floor {
    pub total: Cost,
    pub worst: u32,
}

impl Search<'_> {
    /// From the sizes of the cells of every opening, or of `first` alone.
    pub fn floor(&self, root: Node, first: Option<CodeId>) -> Floor {
        let size = root.set.len();
        let mut floor = Floor {
            total: root.branching.least_total(size),
            worst: root.branching.least_worst(size),
        };
        let mut largest = usize::MAX;
        if let Some(guess) = first {
            let cells = self.board.partition(root, guess).cells;
            let below = cells.iter().map(|cell| root.branching.least_total(cell.size));
            floor.total = floor.total.max(size as Cost + below.sum::<Cost>());
            if let Some(cell) = cells.first() {
                floor.worst = floor.worst.max(1 + root.branching.least_worst(cell.size));
            }
        } else if size > 2
            && let Ok(rating) =
                self.rate_guesses(root, self.estimates, Wanted::ALL, |opening, _| {
                    largest = largest.min(opening.largest);
                })
        {
            floor.total = rating.branching.least_total(size).max(rating.least_bound);
            floor.worst = floor.worst.max(1 + rating.branching.least_worst(largest));
        }
        floor
    }

    /// Shows, if it can, that no strategy has a total under `budget`. Returns the bound that it has shown.
    pub fn floor_by_search(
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

    /// A total that no strategy goes below, by what an exact search has learnt so far.
    pub fn floor_from_memo(&self, root: Node, first: Option<CodeId>) -> Cost {
        let is_first = self.first_of_class(root);
        let openings: Vec<CodeId> = match first {
            Some(guess) => vec![guess],
            None => {
                (0..self.board.codes.len() as CodeId).filter(|&guess| is_first(guess)).collect()
            }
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
