//! Lets `n.factors(|d| puts n / d)` work.
//!
//! Rhai locks a variable while one of its methods runs, and calls a closure that uses it a data
//! race. guesswork's own iterating methods never change their receiver, so they can have a copy.

use rhai::{ASTNode, BinaryExpr, Expr, Position, Stmt, StmtBlock};

const READING_METHODS: [&str; 2] = ["factors", "each"];

/// Changes only calls that would have failed, and returns whether this was one.
pub fn copy_if_captured(chain: &mut BinaryExpr) -> bool {
    let (Expr::Variable(variable, ..), Expr::MethodCall(call, _)) = (&chain.lhs, &chain.rhs) else {
        return false;
    };
    let is_capture = |node: Option<&ASTNode<'_>>| matches!(node, Some(ASTNode::Stmt(Stmt::Share(names))) if names.iter().any(|(it, _)| it.name == variable.1));
    let captures = |closure: &Expr| {
        !closure.walk(&mut Vec::new(), &mut |path: &[ASTNode<'_>]| !is_capture(path.last()))
    };
    let is_race = READING_METHODS.contains(&call.name.as_str()) && call.args.iter().any(captures);
    if is_race {
        let value = Stmt::Expr(std::mem::take(&mut chain.lhs).into());
        chain.lhs = Expr::Stmt(StmtBlock::new([value], Position::NONE, Position::NONE).into());
    }
    is_race
}
