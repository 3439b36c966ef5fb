//! Has Rhai evaluate some links of a chain.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use rhai::{Dynamic, EvalContext, Expr, Scope};

use super::Chain;
use crate::language::Native;
use crate::language::host::EngineTag;
use crate::language::tree::{assignment_code, join_chain};

/// What a piece starts from.
pub enum Target<'a> {
    /// The chain's own variable, or `this`.
    Variable,
    Value(&'a mut Dynamic),
}

/// Identifies a piece by its range of links, and by whether it starts at the variable.
type PieceKey = (Range<usize>, bool);

/// A cache of the syntax trees of pieces.
#[derive(Default)]
pub struct Pieces(RefCell<Vec<(PieceKey, Rc<Expr>)>>);

impl Chain {
    /// Evaluates some links, and the assignment too if they are the last. Their arguments are moved
    /// out of `operands`, and their indexes are copied.
    pub(super) fn evaluate_piece(
        &self,
        context: &mut EvalContext,
        target: &mut Target<'_>,
        links: Range<usize>,
        operands: &mut [Dynamic],
    ) -> Native<Dynamic> {
        let code = self.piece(links.clone(), matches!(target, Target::Variable));
        for (link, numbers) in self.links[links.clone()].iter().zip(&self.operands[links.clone()]) {
            let give = |operand: &mut Dynamic| {
                if link.is_index { operand.clone() } else { operand.take() }
            };
            self.cells.fill(numbers.start, operands[numbers.clone()].iter_mut().map(give));
        }
        if links.end == self.links.len() && self.assignment.is_some() {
            self.cells.fill(0, [operands[0].take()]);
        }
        let Target::Value(value) = target else {
            return context.eval_expression_tree(&(&*code).into());
        };
        let engine = context.engine();
        let spare = EngineTag::of(engine).lookups.clone();
        let global = context.global_runtime_state_mut();
        let mut lookups = spare.take(global);
        let result =
            EvalContext::new(engine, global, &mut lookups.caches, &mut Scope::new(), Some(value))
                .eval_expression_tree(&(&*code).into());
        spare.give(lookups);
        result
    }

    fn piece(&self, links: Range<usize>, starts_at_variable: bool) -> Rc<Expr> {
        let key = (links.clone(), starts_at_variable);
        let mut known = self.pieces.0.borrow_mut();
        if let Some((_, code)) = known.iter().find(|(known, _)| *known == key) {
            return code.clone();
        }
        let root = match &self.variable {
            Some(variable) if starts_at_variable => variable.clone(),
            Some(variable) => Expr::ThisPtr(variable.position()),
            None => Expr::ThisPtr(self.links[0].position),
        };
        let mut code = join_chain(root, &self.links[links.clone()]);
        if let Some((kind, value)) = &self.assignment
            && links.end == self.links.len()
        {
            code = assignment_code(kind, code, value.clone());
        }
        known.push_mut((key, Rc::new(code))).1.clone()
    }
}
