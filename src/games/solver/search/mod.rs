//! The search for the best guess. `docs/solver-method.md` explains it, and why it is sound.

mod board;
mod bounds;
mod cell_counts;
mod cell_sizes;
mod code_id;
mod effort;
mod floor;
mod gauge;
mod guess_cost;
mod hints;
mod journal;
mod legal;
mod memo;
mod node;
mod plan;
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
pub use gauge::{Gauge, Span};
pub use journal::{Journal, JournalEntry, Share};
use journal::{Question, Visit};
pub use legal::Legal;
use memo::Memo;
pub use node::Node;
pub use plan::{Opening, Plan};
pub use rule::Rule;
use set_key::SetKey;
pub use symmetry::Symmetry;

/// A smaller set is not worth handing to another thread. Tests share sets that the oracle can check.
const SHARED_SIZE: usize = if cfg!(test) { 8 } else { 100 };

/// A smaller set never takes long enough for a journal. Tests note sets that the oracle can check.
const JOURNALED_SIZE: usize = if cfg!(test) { 4 } else { 25 };

pub struct Search<'a> {
    pub board: &'a Board,
    pub effort: &'a Effort,
    gauge: &'a Gauge,
    /// The weights of [`Rule::LeastEstimate`].
    estimates: &'a [u64],
    /// How many guesses are tried for each set. With a limit, no verdict is a proof.
    width: Option<usize>,
    is_parallel: bool,
    memo: Memo,
    feasible: Memo,
    /// By the keys of [`shape::SetShape`], with guesses under its renaming.
    by_shape: Memo,
    journal: Option<&'a Journal>,
}

impl<'a> Search<'a> {
    /// An exact search on the calling thread.
    pub fn new(
        board: &'a Board,
        effort: &'a Effort,
        gauge: &'a Gauge,
        estimates: &'a [u64],
    ) -> Self {
        let (memo, feasible) = (Memo::new(), Memo::new());
        Self {
            board,
            effort,
            gauge,
            estimates,
            width: None,
            is_parallel: false,
            memo,
            feasible,
            by_shape: Memo::new(),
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
        let journal = self.journal.filter(|_| node.set.len() >= JOURNALED_SIZE)?;
        Some(journal.visit(question, key.under(node.cap)))
    }

    fn total_question(&self) -> Question {
        self.width.map_or(Question::Total, Question::NarrowTotal)
    }

    /// Uses the threads of the pool that it is called in.
    pub fn in_parallel(self) -> Self {
        Self { is_parallel: rayon::current_num_threads() > 1, ..self }
    }

    fn shares_out(&self, node: Node) -> bool {
        !IS_BROWSER && self.is_parallel && node.set.len() >= SHARED_SIZE
    }
}
