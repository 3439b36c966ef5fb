//! Lets Rhai do one operation on operands that are already evaluated.

use std::cell::Cell;
use std::rc::Rc;

use rhai::{BinaryExpr, Dynamic, EvalContext, Expr, Expression, OpAssignment, Position, Stmt};

use super::block_of;
use super::node::{CustomNode, shared_node};
use crate::language::Native;

/// A placeholder in the syntax tree for an operand that has already been evaluated.
#[derive(Default)]
struct Operand(Cell<Dynamic>);

impl CustomNode for Operand {
    fn evaluate(&self, _: &mut EvalContext, _: &[Expression]) -> Native<Dynamic> {
        Ok(self.0.take())
    }
}

/// The placeholders for the operands of one operation. Rhai takes all their values before it calls
/// anything, so a recursive call cannot overwrite one that is still needed.
#[derive(Default, Clone)]
pub struct Operands(Vec<Rc<Operand>>);

impl Operands {
    /// Replaces an expression by the next placeholder, and returns the expression.
    pub fn replace(&mut self, expression: &mut Expr, position: Position) -> Expr {
        let operand = Rc::new(Operand::default());
        self.0.push(operand.clone());
        std::mem::replace(expression, shared_node(operand, [], position))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn part(&self, range: std::ops::Range<usize>) -> Self {
        Self(self.0[range].to_vec())
    }

    /// Sets the operands from the one numbered `first` on, for the next evaluation.
    pub fn fill(&self, first: usize, values: impl IntoIterator<Item = Dynamic>) {
        for (operand, value) in self.0[first..].iter().zip(values) {
            operand.0.set(value);
        }
    }
}

pub fn assignment_code(kind: &OpAssignment, lhs: Expr, rhs: Expr) -> Expr {
    block_of([Stmt::Assignment((kind.clone(), BinaryExpr { lhs, rhs }).into())])
}
