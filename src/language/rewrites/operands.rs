//! Keeps operands in their written order. With its fast operators off, Rhai would read the `x` of
//! `x + f()` only after it has called `f`.

use rhai::Expr;

use crate::language::tree::copy_of;

pub fn keep_order(expression: &mut Expr) {
    if let Expr::FnCall(call, _) = expression
        && call.is_operator_call()
        && let [left @ (Expr::Variable(..) | Expr::ThisPtr(_)), right] = &mut call.args[..]
        && !right.is_constant()
        && !matches!(right, Expr::Variable(..))
    {
        *left = copy_of(std::mem::take(left));
    }
}
