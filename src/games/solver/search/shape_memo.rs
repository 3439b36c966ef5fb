//! A second memo, through which symmetric sets share what is known of them.
//!
//! Its keys are those of renamed sets, from `shape.rs`. A set costs the same as its renamed image,
//! so a verdict holds for both. The verdict's guess is renamed when it is stored, and renamed back
//! when it is recalled.

use super::Search;
use super::bounds::Cap;
use super::memo::Verdict;
use super::node::Node;
use super::shape::SetShape;
use crate::games::rules::Code;

/// A set smaller than this is quicker to search than to rename. Tests use a size that the oracle can check.
const MIN_RENAMED_SIZE: usize = if cfg!(test) { 3 } else { 12 };

impl Search<'_> {
    pub(super) fn shape(&self, node: Node) -> Option<SetShape> {
        if node.set.len() < MIN_RENAMED_SIZE {
            return None;
        }
        let codes = node.set.iter().map(|member| &self.board.codes[member.code as usize]);
        self.board.shapes.map(|shapes| shapes.shape(codes))
    }

    pub(super) fn recall_shape(&self, shape: &SetShape, cap: Cap) -> Option<Verdict> {
        let known = self.shape_memo.recall(shape.key, cap)?;
        Some(self.renamed(known, |guess| shape.original(guess)))
    }

    pub(super) fn learn_shape(&self, shape: &SetShape, cap: Cap, verdict: Verdict) {
        self.shape_memo.learn(shape.key, cap, self.renamed(verdict, |guess| shape.image(guess)));
    }

    fn renamed(&self, verdict: Verdict, rename: impl Fn(Code) -> Code) -> Verdict {
        match verdict {
            Verdict::AtLeast(_) => verdict,
            Verdict::Exactly(cost, guess) => {
                Verdict::Exactly(cost, self.board.id(rename(self.board.code(guess))))
            }
        }
    }
}
