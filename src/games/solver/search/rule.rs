//! One-step rules, which choose a guess by the sizes of its cells and look no further.
//!
//! A rule proves nothing. It gives the search its first strategy and the order in which to try
//! guesses. The methods other than the exact one use nothing but a rule.

use super::Search;
use super::bounds::Cost;
use super::code_id::CodeId;
use super::effort::Stopped;
use super::node::Node;
use super::rated::{RatedGuess, Wanted};
use super::small_sets::SMALL;
use crate::games::solver::weights::{Pace, information};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    SmallestLargestCell,
    MostInformation,
    MostCells,
    SmallestExpectedCell,
    /// This rule prefers the least estimated total. It gives the order in which the exact search tries guesses.
    LeastEstimate,
}

impl Rule {
    /// Returns the weight of a cell of each size up to `largest`.
    pub fn weights(self, largest: usize) -> Vec<u64> {
        let weight = |size| match self {
            Self::SmallestLargestCell | Self::MostCells => 0,
            Self::MostInformation => information(size),
            Self::SmallestExpectedCell => (size as u64).pow(2),
            Self::LeastEstimate => Pace::USUAL.total(size),
        };
        (0..=largest).map(weight).collect()
    }

    /// Returns a sort key that is lower for a better guess. Ties go to a candidate, and then to the
    /// smallest guess, which is rated first.
    fn rank(self, rated: &RatedGuess) -> (u64, bool) {
        let score = match self {
            Self::SmallestLargestCell => rated.largest as u64,
            Self::MostCells => u64::MAX - rated.cells as u64,
            Self::SmallestExpectedCell => rated.weight + u64::from(rated.is_candidate),
            Self::MostInformation | Self::LeastEstimate => rated.weight,
        };
        (score, !rated.is_candidate)
    }
}

impl Search<'_> {
    /// Returns the guess that `rule` chooses, without regard to the cap. `weights` must be the
    /// rule's own.
    pub fn guess_by(&self, rule: Rule, weights: &[u64], node: Node) -> Result<CodeId, Stopped> {
        let size = node.set.len();
        if size <= 2 {
            return Ok(node.set[0].code);
        }
        let node = Node { cap: super::Cap::NONE, ..node };
        // Every rule would choose a candidate that separates all the others.
        if let Some(guess) = self.separating_candidate(node) {
            return Ok(guess);
        }
        let tried_candidates = node.table.is_some() && size <= SMALL;
        let mut best: Option<RatedGuess> = None;
        self.rate_guesses(node, weights, Wanted::ALL, |next, wanted| {
            if best.is_none_or(|best| rule.rank(&next) < rule.rank(&best)) {
                best = Some(next);
                if next.largest == 1 && (next.is_candidate || tried_candidates) {
                    *wanted = Wanted::NO_MORE;
                } else if rule == Rule::SmallestLargestCell {
                    wanted.largest_up_to = next.largest - usize::from(next.is_candidate);
                } else if rule == Rule::LeastEstimate {
                    // A guess whose bound is this far above the best guess's is assumed to have a worse estimate too.
                    wanted.bound_below = next.bound + 2 + size as Cost / 8;
                }
            }
        })?;
        Ok(best.expect("a candidate splits the set").guess)
    }
}
