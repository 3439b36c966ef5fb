//! An assignment or op-assignment to a variable, such as `total += n`.

use std::rc::Rc;

use rhai::{BinaryExpr, Dynamic, EvalContext, Expr, ImmutableString, OpAssignment, Stmt};

use super::term::{Term, on_floats};
use crate::numbers::Operator;
use crate::script::Native;
use crate::script::tree::block_of;

#[derive(Debug)]
pub struct Update {
    name: ImmutableString,
    /// `None` for `=`.
    operator: Option<Operator>,
    amount: Rc<Term>,
    assignment: (OpAssignment, BinaryExpr),
    /// The assignment as an expression, for a variable that holds no plain number.
    ordinary: Expr,
}

impl Update {
    pub fn new(
        name: ImmutableString,
        operator: Option<Operator>,
        amount: Rc<Term>,
        assignment: &(OpAssignment, BinaryExpr),
    ) -> Self {
        let ordinary = block_of([Stmt::Assignment(assignment.clone().into())]);
        Self { name, operator, amount, assignment: assignment.clone(), ordinary }
    }

    pub fn run(&self, context: &mut EvalContext) -> Native<Dynamic> {
        let is_plain = |target: &Dynamic| target.is_int() || target.is_float();
        if !context.scope().get(&self.name).is_some_and(is_plain) {
            return context.eval_expression_tree(&(&self.ordinary).into());
        }
        let amount = self.amount.run(context)?;
        // There is no target for a constant, nor for a captured variable that is in use.
        if let Some(mut target) =
            context.scope_mut().get_mut(&self.name).and_then(Dynamic::write_lock::<Dynamic>)
            && !target.is_read_only()
        {
            let result = match (self.operator, target.as_int(), amount.as_int()) {
                (None, ..) => is_plain(&amount).then(|| amount.flatten_clone()),
                (Some(operator), Ok(left), Ok(right)) => {
                    operator.on_small(left, right).map(Into::into)
                }
                (Some(operator), ..) => {
                    on_floats(operator, &target, &amount).filter(|_| target.is_float())
                }
            };
            if let Some(result) = result {
                *target = result;
                return Ok(Dynamic::UNIT);
            }
        }
        // The amount must not be evaluated a second time.
        let (operator, sides) = &self.assignment;
        let rhs = Expr::DynamicConstant(amount.into(), sides.rhs.position());
        let assignment = (operator.clone(), BinaryExpr { lhs: sides.lhs.clone(), rhs });
        context.eval_expression_tree(&(&block_of([Stmt::Assignment(assignment.into())])).into())
    }
}
