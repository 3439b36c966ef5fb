//! Plans: whole strategies in the form in which the search builds and improves them.
//!
//! A plan is improved from its leaves up. The total of each subtree is the budget for the search
//! that might replace it, and a subtree is replaced only by a cheaper one. So the plan is a
//! complete strategy whenever the search stops, and it has the least total once an exact search has
//! finished.

use std::sync::Mutex;

use rayon::prelude::*;

use super::board::Board;
use super::bounds::{Cost, IMPOSSIBLE};
use super::code_id::CodeId;
use super::effort::Stopped;
use super::memo::Verdict;
use super::node::{Cell, Node};
use super::progress_meter::Span;
use super::total::Hooks;
use super::{Rule, Search};
use crate::games::solver::{Histogram, Tree};

/// The share of the progress bar for a plan's own branches. Proving the branches of a good guess
/// takes about as long as ruling out this many other guesses.
const BRANCHES_SHARE: usize = 5;

#[derive(Debug, Clone)]
pub struct Plan {
    pub guess: CodeId,
    pub total: Cost,
    pub worst: u32,
    size: usize,
    /// Any one of the candidates, from which the clue that leads here can be worked out.
    witness: CodeId,
    /// The plan for each cell, in the order of the partition's cells.
    branches: Vec<Plan>,
}

impl Plan {
    fn new(node: Node, guess: CodeId, branches: Vec<Self>) -> Self {
        let (size, witness) = (node.set.len(), node.set[0].code);
        let mut plan = Self { guess, total: 0, worst: 0, size, witness, branches };
        plan.add_up();
        plan
    }

    fn add_up(&mut self) {
        self.total = self.size as Cost + self.branches.iter().map(|next| next.total).sum::<Cost>();
        self.worst = 1 + self.branches.iter().map(|next| next.worst).max().unwrap_or(0);
    }

    /// Yields the total of each branch, in the order of the partition's cells.
    pub(super) fn branch_totals(&self) -> impl Iterator<Item = Cost> {
        self.branches.iter().map(|next| next.total)
    }

    pub fn histogram(&self) -> Histogram {
        let (mut histogram, mut unvisited) = (Histogram::default(), vec![(self, 1)]);
        while let Some((plan, guesses)) = unvisited.pop() {
            if plan.size > plan.branches.iter().map(|next| next.size).sum() {
                histogram.add(guesses);
            }
            unvisited.extend(plan.branches.iter().map(|next| (next, guesses + 1)));
        }
        histogram
    }

    pub fn tree(&self, board: &Board) -> Tree {
        let guess = board.code(self.guess);
        let branch =
            |next: &Self| (board.game.score(guess, board.code(next.witness)), next.tree(board));
        Tree::new(guess, self.branches.iter().map(branch).collect())
    }
}

/// Whether a plan's first guess may be changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opening {
    Fixed,
    Free,
}

impl Search<'_> {
    /// Builds the plan that starts with `first`, if that is given, and leaves every other guess to
    /// `choose`.
    pub fn plan<E: Send>(
        &self,
        node: Node,
        first: Option<CodeId>,
        span: Span,
        choose: &(impl Fn(Node) -> Result<CodeId, E> + Sync),
    ) -> Result<Plan, E> {
        let grow = |node: Node| {
            let guess = first.map_or_else(|| choose(node), Ok)?;
            if node.set.len() == 1 && node.set[0].code == guess {
                return Ok(Plan::new(node, guess, Vec::new()));
            }
            let partition = self.board.partition(node, guess);
            let symmetry = &node.symmetry.after(self.board.code(guess));
            let branch = |cell: &Cell| {
                let plan =
                    |child: Node| self.plan(child, None, partition.span_of(cell, span), choose);
                self.board.with_child(node, (&partition, cell), symmetry, plan)
            };
            let branches: Result<_, E> = if self.uses_threads(node) {
                partition.cells.par_iter().map(branch).collect()
            } else {
                partition.cells.iter().map(branch).collect()
            };
            self.meter.finish(span);
            Ok(Plan::new(node, guess, branches?))
        };
        self.with_table_if_small(node, grow)
    }

    /// Returns the total if `first` is followed by the most promising guess in every position.
    pub fn play_out(&self, node: Node, first: CodeId) -> Result<Cost, Stopped> {
        let choose = |node: Node| self.guess_by(Rule::LeastEstimate, self.estimates, node);
        Ok(self.plan(node, Some(first), Span::NONE, &choose)?.total)
    }

    /// Builds the plan for a total that [`Self::least_total`] has found. Most of its guesses come from the memo.
    pub fn cheapest_plan(&self, node: Node, first: CodeId) -> Result<Plan, Stopped> {
        self.plan(node, Some(first), Span::NONE, &|node| {
            self.least_total(node, IMPOSSIBLE, Span::NONE)?.guess().ok_or(Stopped)
        })
    }

    /// Improves `plan` to the best that this search can find. It works from the leaves up, so that
    /// every budget is tight and little is lost if the search is stopped.
    pub fn improve(
        &self,
        node: Node,
        plan: &mut Plan,
        opening: Opening,
        span: Span,
    ) -> Result<(), Stopped> {
        if opening == Opening::Free && plan.total < 2 * plan.size as Cost {
            return Ok(());
        }
        let work = |node: Node| {
            let whole = BRANCHES_SHARE + self.share_of_other_guesses(node, opening, span);
            let below = self.improve_branches(node, plan, span.part(0..BRANCHES_SHARE, whole));
            plan.add_up();
            below?;
            if opening == Opening::Free {
                self.improve_opening(node, plan, span.part(BRANCHES_SHARE..whole, whole))?;
            }
            self.meter.finish(span);
            Ok(())
        };
        self.with_table_if_small(node, work)
    }

    /// Returns the share of the progress bar for trying other guesses, on a scale on which the plan's own branches get
    /// [`BRANCHES_SHARE`]. The guesses are counted only at the root, and estimated elsewhere.
    fn share_of_other_guesses(&self, node: Node, opening: Opening, span: Span) -> usize {
        match (opening, self.width) {
            (Opening::Fixed, _) => 0,
            (Opening::Free, Some(width)) => width.saturating_mul(2).min(self.board.codes.len()),
            (Opening::Free, None) if span == Span::ALL => {
                let is_representative = self.representatives(node);
                (1..self.board.codes.len() as CodeId)
                    .filter(|&guess| is_representative(guess))
                    .count()
            }
            (Opening::Free, None) => 7 * BRANCHES_SHARE,
        }
    }

    /// Replaces `plan` if a search of this `width` finds a better one among the `count` most
    /// promising openings.
    pub fn try_openings(
        self,
        root: Node,
        plan: &mut Plan,
        count: usize,
        width: usize,
    ) -> Result<(), Stopped> {
        let openings = self.best_rated(root, plan.total)?.0;
        let narrow = self.of_width(Some(width));
        narrow.board.with_table(root, |root| {
            for (index, opening) in openings.iter().take(count).enumerate() {
                let span = Span::ALL.part(index..index + 1, count);
                if narrow.cost_of_guess(root, opening.guess, plan.total, span)? < plan.total {
                    let better = narrow.cheapest_plan(root, opening.guess)?;
                    narrow.meter.record_improvement(plan.total.saturating_sub(better.total));
                    *plan = std::cmp::min_by_key(plan.clone(), better, |it| it.total);
                }
                narrow.meter.finish(span);
            }
            Ok(())
        })
    }

    fn improve_opening(&self, node: Node, plan: &mut Plan, span: Span) -> Result<(), Stopped> {
        let (budget, plan) = (plan.total, Mutex::new(plan));
        let plan = || plan.lock().expect("no holder panics");
        let adopt = |node: Node, guess| {
            let (better, mut plan) = (self.cheapest_plan(node, guess)?, plan());
            if better.total < plan.total {
                self.meter.record_improvement(plan.total - better.total);
                **plan = better;
            }
            Ok(())
        };
        // An exact search can go on for hours after it has found a better guess, so the guess is
        // adopted at once, in case the search is stopped.
        let hooks = if self.width.is_none() {
            Hooks { on_better: &adopt, ..Hooks::NONE }
        } else {
            Hooks::NONE
        };
        let verdict = self.least_total_with(node, budget, span, hooks)?;
        let is_better = verdict.cost() < plan().total;
        match verdict.guess() {
            Some(guess) if is_better => adopt(node, guess),
            _ => Ok(()),
        }
    }

    fn improve_branches(&self, node: Node, plan: &mut Plan, span: Span) -> Result<(), Stopped> {
        let partition = self.board.partition(node, plan.guess);
        let symmetry = &node.symmetry.after(self.board.code(plan.guess));
        let mut branches = partition.cells.iter().zip(&mut plan.branches);
        let improve = |(cell, branch): (&Cell, &mut Plan)| {
            self.board.with_child(node, (&partition, cell), symmetry, |child| {
                self.improve(child, branch, Opening::Free, partition.span_of(cell, span))
            })?;
            self.memo.learn(
                cell.key,
                node.cap.after_a_guess(),
                Verdict::Exactly(branch.total, branch.guess),
            );
            Ok(())
        };
        if self.uses_threads(node) {
            branches.par_bridge().try_for_each(improve)
        } else {
            branches.try_for_each(improve)
        }
    }

    /// Calls `work` with `node`. The node gets a table of clues only if its guesses can be rated in
    /// vector lanes, since otherwise the table is not worth building for a single rating.
    fn with_table_if_small<T>(&self, node: Node, work: impl FnOnce(Node) -> T) -> T {
        let size = node.set.len();
        if size > 2 && self.fits_lanes(size) && self.effort.spend(0).is_ok() {
            self.board.with_table(node, work)
        } else {
            work(node)
        }
    }
}
