//! The least total, by depth-first branch and bound.

use std::sync::Mutex;

use rayon::prelude::*;

use super::Search;
use super::bounds::{Cost, IMPOSSIBLE};
use super::code_id::CodeId;
use super::effort::Stopped;
use super::gauge::Span;
use super::journal::Visit;
use super::memo::Verdict;
use super::node::Node;
use super::rated::RatedGuess;
use super::set_key::SetKey;
use super::small_sets::SMALL;

/// How the caller of a position's search takes part in it.
#[derive(Clone, Copy)]
pub(super) struct Hooks<'a> {
    /// Gets each guess with its rank. Unless it takes all, the result is no fact about the set.
    pub is_wanted: &'a (dyn Fn(usize, CodeId) -> bool + Sync),
    /// Gets each guess that is the best so far.
    pub on_better: &'a (dyn Fn(Node, CodeId) -> Result<(), Stopped> + Sync),
}

impl Hooks<'_> {
    pub const NONE: Self = Self { is_wanted: &|_, _| true, on_better: &|_, _| Ok(()) };
}

impl Search<'_> {
    /// The least total if it is under `budget`; if not, perhaps only a bound that is not under it.
    pub fn least_total(&self, node: Node, budget: Cost, span: Span) -> Result<Verdict, Stopped> {
        self.least_total_with(node, budget, span, Hooks::NONE)
    }

    /// `hooks` must want every guess.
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
        if let Some(noted) =
            visit.as_ref().and_then(|it| it.verdict).filter(|it| it.settles(budget))
        {
            return Ok(self.memo.learn(key, node.cap, noted));
        }
        let try_all = |node: Node, known, budget| {
            self.try_guesses(node, known, budget, span, visit.as_ref(), hooks)
        };
        let verdict = self.board.with_table(node, |node| {
            // A small set often meets its bound, and few guesses are in the running for that.
            if node.set.len() <= SMALL && known.cost() + 1 < budget {
                known = try_all(node, known, known.cost() + 1)?;
            }
            if known.settles(budget) { Ok(known) } else { try_all(node, known, budget) }
        })?;
        visit.into_iter().for_each(|visit| visit.close(verdict));
        shape.inspect(|shape| self.learn_shape(shape, node.cap, verdict));
        Ok(self.memo.learn(key, node.cap, verdict))
    }

    pub(super) fn known(&self, node: Node, key: SetKey) -> Option<Verdict> {
        match node.set.len() {
            size if size > node.branching.capacity(node.cap) => Some(Verdict::AtLeast(IMPOSSIBLE)),
            size @ ..=2 => Some(Verdict::Exactly(2 * size as Cost - 1, node.set[0].code)),
            _ => self.memo.recall(key, node.cap),
        }
    }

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
            self.gauge.finish(span);
            Ok(())
        };
        let mut untried = rated_guesses.iter().enumerate();
        if self.shares_out(node) {
            // The favourite goes first and alone, to leave the others a tight budget.
            untried.next().map(enter).transpose()?;
            untried.par_bridge().try_for_each(enter)?;
        } else {
            untried.try_for_each(enter)?;
        }
        let best = *best();
        Ok(if best.guess().is_some() { best } else { Verdict::AtLeast(budget.max(floor)) })
    }
}
