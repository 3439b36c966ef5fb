//! What is known of a set, shared with its images under the game's symmetry.

use super::Search;
use super::bounds::Cap;
use super::memo::Verdict;
use super::node::Node;
use super::shape::SetShape;
use crate::games::rules::Code;

/// A smaller set is searched sooner than it is renamed. Tests rename sets that the oracle can check.
const RENAMED_SIZE: usize = if cfg!(test) { 3 } else { 12 };

impl Search<'_> {
    pub(super) fn shape(&self, node: Node) -> Option<SetShape> {
        if node.set.len() < RENAMED_SIZE {
            return None;
        }
        let codes = node.set.iter().map(|member| &self.board.codes[member.code as usize]);
        self.board.shapes.map(|shapes| shapes.shape(codes))
    }

    pub(super) fn recall_shape(&self, shape: &SetShape, cap: Cap) -> Option<Verdict> {
        let known = self.by_shape.recall(shape.key, cap)?;
        Some(self.renamed(known, |guess| shape.original(guess)))
    }

    pub(super) fn learn_shape(&self, shape: &SetShape, cap: Cap, verdict: Verdict) {
        self.by_shape.learn(shape.key, cap, self.renamed(verdict, |guess| shape.image(guess)));
    }

    fn renamed(&self, verdict: Verdict, rename: impl Fn(Code) -> Code) -> Verdict {
        let renamed = |guess| self.board.id(rename(self.board.code(guess)));
        verdict.guess().map_or(verdict, |guess| Verdict::Exactly(verdict.cost(), renamed(guess)))
    }
}
