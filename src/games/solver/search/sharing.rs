//! Does one share of a proof that is split between several runs.
//!
//! A share tries only some of the guesses, so it concludes nothing about their sets. It records the
//! verdict of each guess in the journal. A whole search with the journals of all shares then finds
//! little left to do, and does any work that is missing.

use super::Search;
use super::bounds::Cost;
use super::code_id::CodeId;
use super::effort::Stopped;
use super::journal::{Question, Share};
use super::memo::Verdict;
use super::node::Node;
use super::plan::{Opening, Plan};
use super::progress_meter::Span;
use super::total::Hooks;

impl Search<'_> {
    /// Looks for a better strategy than `plan` among the guesses that belong to `share`. It tries that share of the
    /// second guesses after each clue to the plan's opening and, unless the opening is fixed, of the other openings.
    pub fn prove_share(
        &self,
        root: Node,
        plan: &Plan,
        opening: Opening,
        share: Share,
    ) -> Result<(), Stopped> {
        let spans = 1 + usize::from(opening == Opening::Free);
        let partition = self.board.partition(root, plan.guess);
        let symmetry = &root.symmetry.after(self.board.code(plan.guess));
        for (turn, (cell, total)) in partition.cells.iter().zip(plan.branch_totals()).enumerate() {
            // The most promising guess takes the most work, so each cell gives it to a different
            // share.
            let is_ours = |rank: usize, _| (rank + turn) % share.count + 1 == share.number;
            let span = partition.span_of(cell, Span::ALL.part(0..1, spans));
            self.board.with_child(root, (&partition, cell), symmetry, |child| {
                self.try_some(child, total, span, is_ours)
            })?;
        }
        let is_ours =
            |rank: usize, guess| rank % share.count + 1 == share.number && guess != plan.guess;
        match opening {
            Opening::Free => self.try_some(root, plan.total, Span::ALL.part(1..2, 2), is_ours),
            Opening::Fixed => Ok(()),
        }
    }

    /// Tries the guesses that `is_wanted` accepts by their rank and id, and records their verdicts
    /// in the journal.
    fn try_some(
        &self,
        node: Node,
        budget: Cost,
        span: Span,
        is_wanted: impl Fn(usize, CodeId) -> bool + Sync,
    ) -> Result<(), Stopped> {
        let Some(mut visit) = self.visit(Question::Total, node, self.board.node_key(node)) else {
            return Ok(());
        };
        visit.is_notable = true;
        let hooks = Hooks { is_wanted: &is_wanted, ..Hooks::NONE };
        let try_them = |node: Node| {
            self.try_guesses(node, Verdict::AtLeast(0), budget, span, Some(&visit), hooks)
        };
        self.board.with_table(node, try_them).map(drop)
    }
}
