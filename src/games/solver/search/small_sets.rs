//! Settles small sets by trying only their own candidates as the guess.
//!
//! The first guess finds at most one secret, so no set of `n` costs less than `2n - 1`. Only a
//! candidate that gives all the others different clues reaches that. If there is none, the set
//! costs at least `2n`, and a candidate that leaves a single pair reaches that.

use super::Search;
use super::bounds::{Cost, IMPOSSIBLE};
use super::code_id::CodeId;
use super::memo::Verdict;
use super::node::Node;

/// In a set of up to this size, a candidate often gives all the others different clues, so that no rating is needed.
pub const SMALL: usize = 24;

impl Search<'_> {
    /// Returns the exact total if guessing a candidate is provably best, and otherwise a lower bound.
    pub(super) fn by_candidates(&self, node: Node) -> Verdict {
        let size = node.set.len();
        if size > node.branching.capacity(node.cap) {
            return Verdict::AtLeast(IMPOSSIBLE);
        }
        let (by_size, twice) = (node.branching.least_total(size), 2 * size as Cost);
        let table = match node.table {
            Some(table) if by_size <= twice && size <= SMALL => table,
            _ => return Verdict::AtLeast(by_size),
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

    /// Returns the first candidate that gives all the others different clues. It returns `None` if
    /// there is none, or if the check would not be quick.
    pub(super) fn separating_candidate(&self, node: Node) -> Option<CodeId> {
        match self.by_candidates(node) {
            Verdict::Exactly(cost, guess) if cost < 2 * node.set.len() as Cost => Some(guess),
            _ => None,
        }
    }
}
