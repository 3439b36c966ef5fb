//! Whether a set can be solved within its cap.

use rayon::prelude::*;

use super::Search;
use super::bounds::{Cost, IMPOSSIBLE};
use super::code_id::CodeId;
use super::effort::Stopped;
use super::gauge::Span;
use super::journal::{Question, Visit};
use super::memo::Verdict;
use super::node::Node;
use super::rated::RatedGuess;

impl Search<'_> {
    /// The most promising guess that solves the set within its cap, whatever the threads do.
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
        if let Some(known) = self.feasible.recall(key, node.cap) {
            return Ok(known.guess());
        }
        let visit = self.visit(Question::WithinCap, node, key);
        if let Some(noted) = visit.as_ref().and_then(|it| it.verdict) {
            return Ok(self.feasible.learn(key, node.cap, noted).guess());
        }
        let found = self
            .board
            .with_table(node, |node| self.first_within_cap(node, span, visit.as_ref()))?;
        // The size stands in for a cost, so that the memo keeps the large sets.
        let worth = size as Cost;
        let verdict = found.map_or(Verdict::AtLeast(worth), |guess| Verdict::Exactly(worth, guess));
        visit.into_iter().for_each(|visit| visit.close(verdict));
        Ok(self.feasible.learn(key, node.cap, verdict).guess())
    }

    fn first_within_cap(
        &self,
        node: Node,
        span: Span,
        visit: Option<&Visit<'_>>,
    ) -> Result<Option<CodeId>, Stopped> {
        let (size, mut budget) = (node.set.len(), IMPOSSIBLE);
        if !node.cap.allows(3) {
            // The next guess must separate all, which costs twice the size at most.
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
            if let Some(visit) = visit.filter(|_| !has_failed && works == Ok(false)) {
                visit.note_guess(rated.guess, Verdict::AtLeast(IMPOSSIBLE));
            }
            self.gauge.finish(span);
            works.map(|works| works.then_some(rated.guess)).transpose()
        };
        let mut untried = rated_guesses.iter().enumerate();
        let favourite = untried.next().and_then(attempt);
        let rest = || match self.shares_out(node) {
            true => rated_guesses
                .par_iter()
                .enumerate()
                .skip(1)
                .by_exponential_blocks()
                .find_map_first(attempt),
            false => untried.find_map(attempt),
        };
        favourite.or_else(rest).transpose()
    }

    pub fn guess_meets_cap(&self, node: Node, guess: CodeId, span: Span) -> Result<bool, Stopped> {
        self.effort.spend(200 + 20 * node.set.len())?;
        let partition = self.board.partition(node, guess);
        let symmetry = &node.symmetry.after(self.board.code(guess));
        for cell in &partition.cells {
            let search = |child: Node| self.within_cap(child, partition.share(cell, span));
            if self.board.with_child(node, (&partition, cell), symmetry, search)?.is_none() {
                return Ok(false);
            }
        }
        Ok(node.cap.allows(1))
    }
}
