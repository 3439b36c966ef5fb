//! Makes `global::NAME` and `module::NAME` give an ordinary copy. Rhai marks such a value as constant, down to its
//! items. The marks would follow it into an array, a `Hash` or a loop's variable, which could then not be changed.

use rhai::{Dynamic, EvalContext, Expr, Expression, Stmt};

use crate::language::Native;
use crate::language::tree::{
    CustomNode, Visitor, node, node_in, only_input, operand_before, visit,
};

pub fn apply(body: &mut [Stmt]) {
    visit(body, &mut CopyConstants);
}

struct CopyConstants;

impl Visitor for CopyConstants {
    fn expression(&mut self, expression: &mut Expr) {
        if matches!(expression, Expr::Variable(variable, ..) if !variable.2.is_empty()) {
            let position = expression.position();
            *expression = node(ConstantCopy, [std::mem::take(expression)], position);
        }
        keep_constant_root(expression);
    }

    fn statement(&mut self, statement: &mut Stmt) {
        if let Stmt::Assignment(assignment) = statement {
            keep_constant_root(&mut assignment.1.lhs);
        }
    }
}

/// Removes the copy from the root of a chain, because `global::TABLE.push(1)` must be an error and
/// not change a copy.
fn keep_constant_root(chain: &mut Expr) {
    if let Some(root) = operand_before(chain)
        && node_in::<ConstantCopy>(root).is_some()
    {
        *root = only_input(std::mem::take(root));
    }
}

pub struct ConstantCopy;

impl CustomNode for ConstantCopy {
    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        context.eval_expression_tree(&inputs[0]).map(|constant| constant.flatten_clone())
    }
}
