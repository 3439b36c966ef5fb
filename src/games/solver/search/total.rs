//! Finds the least total of a set, by depth-first branch and bound.
//!
//! The memos and the journal are asked first. If they do not settle the set, its guesses are rated
//! and tried, the most promising first. The best total so far is the budget for the next guess, and
//! a guess whose lower bound is not under it is skipped, since it cannot do better. If no guess
//! comes in under the caller's budget, that budget is a lower bound for the set.

use std::sync::Mutex;

use rayon::prelude::*;

use super::Search;
use super::bounds::{Cost, IMPOSSIBLE};
use super::code_id::CodeId;
use super::effort::Stopped;
use super::journal::Visit;
use super::memo::Verdict;
use super::node::Node;
use super::progress_meter::Span;
use super::rated::RatedGuess;
use super::set_key::SetKey;
use super::small_sets::SMALL;

/// The callbacks with which a caller filters and watches the search of one position.
#[derive(Clone, Copy)]
pub(super) struct Hooks<'a> {
    /// Decides from a guess's rank and id whether it is tried. Unless it accepts all guesses, the
    /// result is not a fact about the set.
    pub is_wanted: &'a (dyn Fn(usize, CodeId) -> bool + Sync),
    /// The search calls this with each guess that is the best so far.
    pub on_better: &'a (dyn Fn(Node, CodeId) -> Result<(), Stopped> + Sync),
}

impl Hooks<'_> {
    pub const NONE: Self = Self { is_wanted: &|_, _| true, on_better: &|_, _| Ok(()) };
}

impl Search<'_> {
    /// Returns the least total if it is under `budget`. Otherwise the result may be only a lower
    /// bound of at least `budget`.
    pub fn least_total(&self, node: Node, budget: Cost, span: Span) -> Result<Verdict, Stopped> {
        self.least_total_with(node, budget, span, Hooks::NONE)
    }

    /// Does the work of [`Self::least_total`], with `hooks` that must accept every guess.
    pub(super) fn least_total_with(
        &self,
        node: Node,
        budget: Cost,
        span: Span,
        hooks: Hooks,
    ) -> Result<Verdict, Stopped> {
        let key = self.board.node_key(node);
        let mut known = self.known(node, key).unwrap_or_else(|| self.by_candidates(node));
        if known.settles(budget) {
            return Ok(known);
        }
        let shape = self.shape(node);
        if let Some(alike) = shape.as_ref().and_then(|it| self.recall_shape(it, node.cap)) {
            known = known.or_stronger(alike);
            if known.settles(budget) {
                return Ok(self.memo.learn(key, node.cap, known));
            }
        }
        let visit = self.visit(self.total_question(), node, key);
        if let Some(noted) = visit.as_ref().and_then(|it| it.verdict)
            && noted.settles(budget)
        {
            return Ok(self.memo.learn(key, node.cap, noted));
        }
        let try_all = |node: Node, known, budget| {
            self.try_guesses(node, known, budget, span, visit.as_ref(), hooks)
        };
        let verdict = self.board.with_table(node, |node| {
            // A small set often costs exactly its lower bound. Few guesses can reach that bound, so
            // a search with that tight budget goes first.
            if node.set.len() <= SMALL && known.cost() + 1 < budget {
                known = try_all(node, known, known.cost() + 1)?;
            }
            if known.settles(budget) { Ok(known) } else { try_all(node, known, budget) }
        })?;
        if let Some(visit) = visit {
            visit.close(verdict);
        }
        if let Some(shape) = &shape {
            self.learn_shape(shape, node.cap, verdict);
        }
        Ok(self.memo.learn(key, node.cap, verdict))
    }

    /// Returns what the size of the set or the memo says about its total.
    pub(super) fn known(&self, node: Node, key: SetKey) -> Option<Verdict> {
        match node.set.len() {
            size if size > node.branching.capacity(node.cap) => Some(Verdict::AtLeast(IMPOSSIBLE)),
            size @ ..=2 => Some(Verdict::Exactly(2 * size as Cost - 1, node.set[0].code)),
            _ => self.memo.recall(key, node.cap),
        }
    }

    /// Tries each guess that might cost less than `budget`, and returns the best of them or a lower
    /// bound. `known` is a lower bound that holds already.
    pub(super) fn try_guesses(
        &self,
        node: Node,
        known: Verdict,
        budget: Cost,
        span: Span,
        visit: Option<&Visit<'_>>,
        hooks: Hooks,
    ) -> Result<Verdict, Stopped> {
        let (rated_guesses, rating) = self.best_rated(node, budget)?;
        let node = Node { branching: rating.branching, ..node };
        let floor = known.cost().max(rating.least_bound);
        let floor = floor.max(node.branching.least_total(node.set.len()));
        let noted = visit.iter().flat_map(|it| it.guesses.values().copied());
        let cheapest = noted
            .filter(|it| it.guess().is_some() && it.cost() < budget)
            .min_by_key(|it| (it.cost(), it.guess()));
        if let Some(guess) = cheapest.and_then(Verdict::guess) {
            (hooks.on_better)(node, guess)?;
        }
        let best = Mutex::new(cheapest.unwrap_or(Verdict::AtLeast(budget)));
        let best = || best.lock().expect("no holder panics");
        let enter = |(index, rated): (usize, &RatedGuess)| {
            let (to_beat, span) = (best().cost(), span.part(index..index + 1, rated_guesses.len()));
            let noted = visit.and_then(|it| it.guesses.get(&rated.guess)).map_or(0, |it| it.cost());
            if rated.bound.max(floor).max(noted) < to_beat && (hooks.is_wanted)(index, rated.guess)
            {
                let cost = self.cost_of_guess(node, rated.guess, to_beat, span)?;
                if let Some(visit) = visit {
                    let is_exact = cost < to_beat;
                    visit.note_guess(
                        rated.guess,
                        if is_exact {
                            Verdict::Exactly(cost, rated.guess)
                        } else {
                            Verdict::AtLeast(cost)
                        },
                    );
                }
                let mut best = best();
                if cost < best.cost() {
                    *best = Verdict::Exactly(cost, rated.guess);
                    drop(best);
                    (hooks.on_better)(node, rated.guess)?;
                }
            }
            self.meter.finish(span);
            Ok(())
        };
        let mut untried = rated_guesses.iter().enumerate();
        if self.uses_threads(node) {
            // The most promising guess goes first and alone, to leave the others a tight budget.
            if let Some(favourite) = untried.next() {
                enter(favourite)?;
            }
            untried.par_bridge().try_for_each(enter)?;
        } else {
            untried.try_for_each(enter)?;
        }
        let best = *best();
        Ok(if best.guess().is_some() { best } else { Verdict::AtLeast(budget.max(floor)) })
    }
}
