//! The search for the best guess, by depth-first branch and bound.
//!
//! The total of a set is its size plus the least, over all guesses, of the totals of the guess's
//! cells. Each call gets a *budget*. It returns the exact total if that is under the budget, and
//! otherwise a lower bound of at least the budget. Guesses are cut off only by lower bounds and by
//! symmetry, so the result of a search without a width is a proof. `docs/solver-method.md` explains
//! why each bound is sound.
//!
//! Start with `total.rs` and `guess_cost.rs`, which call each other. `rating.rs` gives them the
//! guesses to try, `worst.rs` searches for a strategy within a cap, and `plan.rs` builds whole
//! strategies.

mod board;
mod bounds;
mod cell_counts;
mod cell_sizes;
mod code_id;
mod effort;
mod guess_cost;
mod hints;
mod journal;
mod legal;
mod lower_bounds;
mod memo;
mod node;
mod plan;
mod progress_meter;
mod rated;
mod rating;
mod rule;
mod set_key;
mod shape;
mod shape_memo;
mod sharing;
mod small_sets;
mod sorted_clues;
mod symmetry;
mod total;
mod worst;

use crate::support::platform::IS_BROWSER;
pub use board::{Board, Member};
pub use bounds::{Cap, Cost, IMPOSSIBLE};
pub use code_id::CodeId;
pub use effort::{Effort, Stopped};
pub use journal::{Journal, JournalEntry, Share};
use journal::{Question, Visit};
pub use legal::Legal;
use memo::Memo;
pub use node::Node;
pub use plan::{Opening, Plan};
pub use progress_meter::{ProgressMeter, Span};
pub use rule::Rule;
use set_key::SetKey;
pub use symmetry::Symmetry;

/// A set smaller than this is not worth handing to other threads. Tests use a size that the oracle can check.
const MIN_PARALLEL_SIZE: usize = if cfg!(test) { 8 } else { 100 };

/// A set smaller than this never takes long enough to be worth a journal entry. Tests use a size
/// that the oracle can check.
const MIN_JOURNALED_SIZE: usize = if cfg!(test) { 4 } else { 25 };

pub struct Search<'a> {
    pub board: &'a Board,
    pub effort: &'a Effort,
    meter: &'a ProgressMeter,
    /// The weight of a cell of each size, by [`Rule::LeastEstimate`].
    estimates: &'a [u64],
    /// How many guesses are tried for each set, if not all. A search with a width is *narrow*, and
    /// none of its verdicts is a proof.
    width: Option<usize>,
    is_parallel: bool,
    /// What is known of the totals of sets.
    memo: Memo,
    /// What is known about whether sets can be solved within their caps.
    cap_memo: Memo,
    /// What is known of the totals of renamed sets, by the keys of [`shape::SetShape`]. The guesses
    /// in it are renamed too.
    shape_memo: Memo,
    journal: Option<&'a Journal>,
}

impl<'a> Search<'a> {
    /// Makes an exact search that runs on the calling thread.
    pub fn new(
        board: &'a Board,
        effort: &'a Effort,
        meter: &'a ProgressMeter,
        estimates: &'a [u64],
    ) -> Self {
        Self {
            board,
            effort,
            meter,
            estimates,
            width: None,
            is_parallel: false,
            memo: Memo::new(),
            cap_memo: Memo::new(),
            shape_memo: Memo::new(),
            journal: None,
        }
    }

    pub fn of_width(self, width: Option<usize>) -> Self {
        Self { width, ..self }
    }

    pub fn with_journal(self, journal: Option<&'a Journal>) -> Self {
        Self { journal, ..self }
    }

    fn visit(&self, question: Question, node: Node, key: SetKey) -> Option<Visit<'a>> {
        if node.set.len() < MIN_JOURNALED_SIZE {
            return None;
        }
        Some(self.journal?.visit(question, key.under(node.cap)))
    }

    fn total_question(&self) -> Question {
        self.width.map_or(Question::Total, Question::NarrowTotal)
    }

    /// Makes the search use the threads of the current pool.
    pub fn in_parallel(self) -> Self {
        Self { is_parallel: rayon::current_num_threads() > 1, ..self }
    }

    fn uses_threads(&self, node: Node) -> bool {
        !IS_BROWSER && self.is_parallel && node.set.len() >= MIN_PARALLEL_SIZE
    }
}
