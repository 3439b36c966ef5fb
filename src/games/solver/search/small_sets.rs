//! Sets whose best guess is one of their own candidates.

use super::Search;
use super::bounds::{Cost, IMPOSSIBLE};
use super::code_id::CodeId;
use super::memo::Verdict;
use super::node::Node;

/// Up to this size a candidate may well split a set perfectly, which saves a rating.
pub const SMALL: usize = 24;

impl Search<'_> {
    /// A candidate that separates all the others is best. Failing that no guess costs under twice
    /// the size, so one that leaves a single pair is best.
    pub(super) fn by_candidates(&self, node: Node) -> Verdict {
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
}
