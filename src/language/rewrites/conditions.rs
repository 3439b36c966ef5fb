//! Gives a clear error for a condition that is not a `bool`. Rhai's own error names a Rust type,
//! which for a captured variable is not even the value's type.

use rhai::{Dynamic, EvalContext, Expr, Expression};

use crate::language::Native;
use crate::language::integers::{Comparison, mismatch};
use crate::language::tree::{CustomNode, node, node_in, only_input};

pub fn check(condition: &mut Expr) {
    let is_certain = match &*condition {
        Expr::FnCall(call, _) => {
            call.name == "!" || Comparison::SYMBOLS.iter().any(|(_, symbol)| call.name == *symbol)
        }
        // `loop` is a `while` whose condition is `()`.
        other => {
            matches!(other, Expr::And(..) | Expr::Or(..) | Expr::BoolConstant(..) | Expr::Unit(_))
        }
    };
    if !is_certain {
        let position = condition.position();
        *condition = node(Checked, [std::mem::take(condition)], position);
    }
}

pub fn without_condition_check(condition: Expr) -> Expr {
    if node_in::<Checked>(&condition).is_some() { only_input(condition) } else { condition }
}

struct Checked;

impl CustomNode for Checked {
    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        let value = context.eval_expression_tree(&inputs[0])?.flatten();
        if value.is_bool() {
            return Ok(value);
        }
        let mut error = mismatch(context.engine(), "bool", &value);
        error.set_position(inputs[0].position());
        Err(error)
    }
}
