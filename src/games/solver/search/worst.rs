//! Finds out whether a set can be solved within its cap, whatever the total.
//!
//! A guess succeeds if each of its cells can be solved with one guess fewer. The search ends at the
//! first guess that does. It skips only symmetric guesses, those that leave the set whole, and
//! those with a cell too large for the guesses left, so a failure proves that the cap cannot be
//! met.

use rayon::prelude::*;

use super::Search;
use super::bounds::{Cost, IMPOSSIBLE};
use super::code_id::CodeId;
use super::effort::Stopped;
use super::journal::{Question, Visit};
use super::memo::Verdict;
use super::node::Node;
use super::progress_meter::Span;
use super::rated::RatedGuess;

impl Search<'_> {
    /// Returns the most promising guess that solves the set within its cap, if there is one. The
    /// choice does not depend on the timing of threads.
    pub fn within_cap(&self, node: Node, span: Span) -> Result<Option<CodeId>, Stopped> {
        let size = node.set.len();
        if size > node.branching.capacity(node.cap) {
            return Ok(None);
        } else if size <= 2 {
            return Ok(Some(node.set[0].code));
        }
        if let Some(guess) = self.separating_candidate(node) {
            return Ok(Some(guess));
        }
        let key = self.board.node_key(node);
        if let Some(known) = self.cap_memo.recall(key, node.cap) {
            return Ok(known.guess());
        }
        let visit = self.visit(Question::WithinCap, node, key);
        if let Some(noted) = visit.as_ref().and_then(|it| it.verdict) {
            return Ok(self.cap_memo.learn(key, node.cap, noted).guess());
        }
        let found = self
            .board
            .with_table(node, |node| self.first_within_cap(node, span, visit.as_ref()))?;
        // The set's size is stored as its cost, so that a full memo keeps the large sets.
        let worth = size as Cost;
        let verdict = found.map_or(Verdict::AtLeast(worth), |guess| Verdict::Exactly(worth, guess));
        if let Some(visit) = visit {
            visit.close(verdict);
        }
        Ok(self.cap_memo.learn(key, node.cap, verdict).guess())
    }

    fn first_within_cap(
        &self,
        node: Node,
        span: Span,
        visit: Option<&Visit<'_>>,
    ) -> Result<Option<CodeId>, Stopped> {
        let (size, mut budget) = (node.set.len(), IMPOSSIBLE);
        if !node.cap.allows(3) {
            // With at most two guesses left, the next one must give every candidate a different
            // clue. Such a guess has a total of at most twice the set's size.
            budget = 2 * size as Cost + 1;
            if self.rating_from_cell_counts(node)?.is_some_and(|brief| brief.branching.cells < size)
            {
                return Ok(None);
            }
        }
        let (rated_guesses, rating) = self.best_rated(node, budget)?;
        let node = Node { branching: rating.branching, ..node };
        let attempt = |(index, rated): (usize, &RatedGuess)| {
            let span = span.part(index..index + 1, rated_guesses.len());
            let has_failed = visit.is_some_and(|it| it.guesses.contains_key(&rated.guess));
            let works =
                if has_failed { Ok(false) } else { self.guess_meets_cap(node, rated.guess, span) };
            if let Some(visit) = visit
                && !has_failed
                && works == Ok(false)
            {
                visit.note_guess(rated.guess, Verdict::AtLeast(IMPOSSIBLE));
            }
            self.meter.finish(span);
            match works {
                Ok(true) => Some(Ok(rated.guess)),
                Ok(false) => None,
                Err(stopped) => Some(Err(stopped)),
            }
        };
        let mut untried = rated_guesses.iter().enumerate();
        let favourite = untried.next().and_then(attempt);
        let rest = || {
            if self.uses_threads(node) {
                rated_guesses
                    .par_iter()
                    .enumerate()
                    .skip(1)
                    .by_exponential_blocks()
                    .find_map_first(attempt)
            } else {
                untried.find_map(attempt)
            }
        };
        favourite.or_else(rest).transpose()
    }

    pub fn guess_meets_cap(&self, node: Node, guess: CodeId, span: Span) -> Result<bool, Stopped> {
        self.effort.spend(200 + 20 * node.set.len())?;
        let partition = self.board.partition(node, guess);
        let symmetry = &node.symmetry.after(self.board.code(guess));
        for cell in &partition.cells {
            let search = |child: Node| self.within_cap(child, partition.span_of(cell, span));
            if self.board.with_child(node, (&partition, cell), symmetry, search)?.is_none() {
                return Ok(false);
            }
        }
        Ok(node.cap.allows(1))
    }
}
