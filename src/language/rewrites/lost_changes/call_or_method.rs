//! Runs a call such as `pop(rows[i])` as the method `rows[i].pop()`.
//!
//! Rhai would give the function a copy of an item, of a field and of a captured variable, and so lose
//! its change.

use rhai::{Dynamic, EvalContext, Expr, Expression, FnCallExpr, FnCallHashes, Position};

use crate::language::Native;
use crate::language::lookups::is_script_function;
use crate::language::tree::{CustomNode, Link, join_chain, split_chain};

/// Returns the call as a native method of its first argument.
pub fn as_method(call: &FnCallExpr, position: Position) -> Expr {
    let mut call = call.clone();
    let (root, mut links) = split_chain(call.args.remove(0));
    call.hashes = FnCallHashes::from_native_only(call.hashes.native());
    links.push(Link {
        operand: Expr::MethodCall(call.into(), position),
        is_index: false,
        skips_nil: false,
        position,
    });
    join_chain(root, &links)
}

/// Chooses between its two inputs: the call as it is written, and the call [as a method](as_method). The first runs
/// only if another source or an imported module has defined the function.
pub struct CallOrMethod {
    /// These are the hashes of the call as it is written.
    pub hashes: FnCallHashes,
}

impl CustomNode for CallOrMethod {
    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        let [as_written, as_method] = inputs else { unreachable!("the node has two inputs") };
        let is_defined = is_script_function(context, self.hashes.script());
        context.eval_expression_tree(if is_defined { as_written } else { as_method })
    }
}
