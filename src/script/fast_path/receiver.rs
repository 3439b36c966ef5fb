//! Lets `n.factors(|d| puts n / d)` work.
//!
//! Rhai locks a variable while one of its methods runs, and calls a closure that uses it a data
//! race. guesswork's own iterating methods never change their receiver, so they can have a copy.

use rhai::{ASTNode, BinaryExpr, Expr, Stmt};

use super::block_of;

const READING_METHODS: [&str; 2] = ["factors", "each"];

/// Changes only calls that would have failed.
pub fn copy_if_captured(chain: &mut BinaryExpr) {
    let (Expr::Variable(variable, ..), Expr::MethodCall(call, _)) = (&chain.lhs, &chain.rhs) else {
        return;
    };
    let is_capture = |node: Option<&ASTNode<'_>>| matches!(node, Some(ASTNode::Stmt(Stmt::Share(names))) if names.iter().any(|(it, _)| it.name == variable.1));
    let captures = |closure: &Expr| {
        !closure.walk(&mut Vec::new(), &mut |path: &[ASTNode<'_>]| !is_capture(path.last()))
    };
    if READING_METHODS.contains(&call.name.as_str()) && call.args.iter().any(captures) {
        chain.lhs = block_of([Stmt::Expr(std::mem::take(&mut chain.lhs).into())]);
    }
}
