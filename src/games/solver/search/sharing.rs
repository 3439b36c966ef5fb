//! One share of a proof. It leaves its results in the journal, and concludes nothing: a search with
//! the journals of all shares then finds that little is left to do.

use super::Search;
use super::bounds::Cost;
use super::code_id::CodeId;
use super::effort::Stopped;
use super::gauge::Span;
use super::journal::{Question, Share};
use super::memo::Verdict;
use super::node::Node;
use super::plan::{Opening, Plan};
use super::total::Hooks;

impl Search<'_> {
    /// Tries to beat `plan` with this share of the second guesses after each clue to its opening, and
    /// of the other openings.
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
            // The favourite costs most, so each cell gives it to another share.
            let is_ours = |rank: usize, _| (rank + turn) % share.count + 1 == share.number;
            let span = partition.share(cell, Span::ALL.part(0..1, spans));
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
