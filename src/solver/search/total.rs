//! The least total, by depth-first branch and bound.

use std::sync::Mutex;

use rayon::prelude::*;

use super::board::CodeId;
use super::bounds::{Cost, IMPOSSIBLE};
use super::effort::Stopped;
use super::gauge::Span;
use super::journal::Visit;
use super::memo::Verdict;
use super::node::Node;
use super::rated::RatedGuess;
use super::set_key::SetKey;
use super::{Search, cell_sizes};

/// Up to this size a candidate may well split a set perfectly, which saves a rating.
pub const SMALL: usize = 24;
/// Up to this size, trying the candidates is quicker than asking the memo.
const TINY: usize = 7;

impl Search<'_> {
    /// The least total if it is under `budget`; if not, perhaps only a bound that is not under it.
    pub fn least_total(&self, node: Node, budget: Cost, span: Span) -> Result<Verdict, Stopped> {
        let key = self.board.node_key(node);
        let mut known = self.known(node, key).unwrap_or_else(|| self.by_candidates(node));
        if known.settles(budget) {
            return Ok(known);
        }
        let visit = self.visit(self.total_question(), node, key);
        if let Some(noted) =
            visit.as_ref().and_then(|it| it.verdict).filter(|it| it.settles(budget))
        {
            return Ok(self.memo.learn(key, node.cap, noted));
        }
        let try_all = |node: Node, known, budget| {
            self.try_guesses(node, known, budget, span, visit.as_ref(), |_, _| true)
        };
        let verdict = self.board.with_table(node, |node| {
            // A small set often meets its bound, and few guesses are in the running for that.
            if node.set.len() <= SMALL && known.cost() + 1 < budget {
                known = try_all(node, known, known.cost() + 1)?;
            }
            if known.settles(budget) { Ok(known) } else { try_all(node, known, budget) }
        })?;
        visit.into_iter().for_each(|visit| visit.close(verdict));
        Ok(self.memo.learn(key, node.cap, verdict))
    }

    fn known(&self, node: Node, key: SetKey) -> Option<Verdict> {
        match node.set.len() {
            size if size > node.branching.capacity(node.cap) => Some(Verdict::AtLeast(IMPOSSIBLE)),
            size @ ..=2 => Some(Verdict::Exactly(2 * size as Cost - 1, node.set[0].code)),
            _ => self.memo.recall(key, node.cap),
        }
    }

    /// A candidate that separates all the others is best. Failing that no guess costs under twice
    /// the size, so one that leaves a single pair is best.
    fn by_candidates(&self, node: Node) -> Verdict {
        let size = node.set.len();
        if size > node.branching.capacity(node.cap) {
            return Verdict::AtLeast(IMPOSSIBLE);
        }
        let (by_size, twice) = (node.branching.least_total(size), 2 * size as Cost);
        let Some(table) = node.table.filter(|_| by_size <= twice && size <= SMALL) else {
            return Verdict::AtLeast(by_size);
        };
        let mut verdict = Verdict::AtLeast(twice);
        for guess in node.set {
            let (mut seen, mut repeats) = ([0_u64; 4], 0);
            for &secret in node.set {
                let clue = table.clue(secret, guess.code);
                let word = &mut seen[usize::from(clue / 64)];
                repeats += *word >> (clue % 64) & 1;
                *word |= 1 << (clue % 64);
                if repeats > 1 {
                    break;
                }
            }
            if repeats == 0 {
                return Verdict::Exactly(twice - 1, guess.code);
            } else if repeats == 1 && node.cap.allows(3) && verdict.guess().is_none() {
                verdict = Verdict::Exactly(twice, guess.code);
            }
        }
        verdict
    }

    /// The first candidate that separates all the others, where that is quick to tell.
    pub(super) fn separating_candidate(&self, node: Node) -> Option<CodeId> {
        let verdict = self.by_candidates(node);
        verdict.guess().filter(|_| verdict.cost() < 2 * node.set.len() as Cost)
    }

    /// What can be learnt about a set without trying any guess.
    fn quick_bound(&self, node: Node, key: SetKey, budget: Cost) -> Result<Verdict, Stopped> {
        let (size, mut verdict) = (node.set.len(), self.by_candidates(node));
        if size <= TINY {
            if verdict.settles(budget) {
                return Ok(verdict);
            } else if let Some(known) = self.memo.recall(key, node.cap) {
                return Ok(known);
            }
        }
        if verdict.guess().is_none() {
            if verdict.cost() >= budget {
                return Ok(verdict);
            }
            let rating = self.quick_rating(node)?;
            let by_size = rating.branching.least_total(size);
            verdict = Verdict::AtLeast(verdict.cost().max(rating.least_bound).max(by_size));
        }
        Ok(self.memo.learn(key, node.cap, verdict))
    }

    /// `is_wanted` gets each guess with its rank. Unless it takes all, the result is no fact about the set.
    pub(super) fn try_guesses(
        &self,
        node: Node,
        known: Verdict,
        budget: Cost,
        span: Span,
        visit: Option<&Visit<'_>>,
        is_wanted: impl Fn(usize, CodeId) -> bool + Sync,
    ) -> Result<Verdict, Stopped> {
        let (rated_guesses, rating) = self.best_rated(node, budget)?;
        let node = Node { branching: rating.branching, ..node };
        let floor = known.cost().max(rating.least_bound);
        let floor = floor.max(node.branching.least_total(node.set.len()));
        let noted = visit.iter().flat_map(|it| it.guesses.values().copied());
        let cheapest = noted
            .filter(|it| it.guess().is_some() && it.cost() < budget)
            .min_by_key(|it| (it.cost(), it.guess()));
        let best = Mutex::new(cheapest.unwrap_or(Verdict::AtLeast(budget)));
        let best = || best.lock().expect("no holder panics");
        let enter = |(index, rated): (usize, &RatedGuess)| {
            let (to_beat, span) = (best().cost(), span.part(index..index + 1, rated_guesses.len()));
            let noted = visit.and_then(|it| it.guesses.get(&rated.guess)).map_or(0, |it| it.cost());
            if rated.bound.max(floor).max(noted) < to_beat && is_wanted(index, rated.guess) {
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

    /// The least total that starts with `guess` if it is under `budget`, or a bound that is not.
    pub fn cost_of_guess(
        &self,
        node: Node,
        guess: CodeId,
        budget: Cost,
        span: Span,
    ) -> Result<Cost, Stopped> {
        self.effort.spend(200 + 20 * node.set.len())?;
        let partition = self.board.partition(node, guess);
        // The cells' symmetry is worked out only for a full search, which few guesses get.
        let plain = Default::default();
        let child = |cell| node.child(partition.members(cell), &plain);
        let mut sum = node.set.len() as Cost;
        let mut open = Vec::with_capacity(partition.cells.len());
        for cell in &partition.cells {
            let is_tiny = (3..=TINY).contains(&cell.size) && node.table.is_some();
            let known = if is_tiny { None } else { self.known(child(cell), cell.key) };
            let by_size = node.branching.least_total(cell.size);
            let bound = known.map_or(by_size, |known| known.cost().max(by_size));
            sum += bound;
            if known.and_then(Verdict::guess).is_none() {
                open.push((cell, bound, known));
            }
        }
        if sum >= budget {
            return Ok(sum);
        }
        // A quick bound tells most, for its price, about a set with as many members as cells.
        open.sort_by_key(|(cell, ..)| cell.size.abs_diff(node.branching.cells + 2));
        for (cell, bound, known) in &mut open {
            if sum >= budget {
                return Ok(sum);
            }
            if known.is_none() && node.table.is_some() && cell_sizes::suits(self.board, cell.size) {
                let verdict = self.quick_bound(child(cell), cell.key, budget - (sum - *bound))?;
                sum += verdict.cost().saturating_sub(*bound);
                (*bound, *known) = (verdict.cost().max(*bound), Some(verdict));
            }
        }
        if sum >= budget {
            return Ok(sum);
        }
        open.sort_by_key(|(cell, ..)| std::cmp::Reverse(cell.size));
        let symmetry = node.symmetry.after(self.board.code(guess));
        for (cell, bound, known) in open {
            if sum < budget && known.and_then(Verdict::guess).is_none() {
                let span = partition.share(cell, span);
                let search = |child: Node| self.least_total(child, budget - (sum - bound), span);
                let cost =
                    self.board.with_child(node, (&partition, cell), &symmetry, search)?.cost();
                sum += cost.saturating_sub(bound);
            }
        }
        Ok(sum)
    }
}
