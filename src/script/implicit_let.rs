//! `x = 0` without `let`, outside functions.

use std::collections::HashSet;

use rhai::{ASTNode, Expr, ImmutableString, Scope, Stmt};

/// Declares, as `nil`, each variable whose first mention is a plain assignment, and returns them.
///
/// A variable that is read first stays undeclared, so a typo is still an error.
pub fn declare(statements: &[Stmt], scope: &mut Scope<'_>) -> Vec<ImmutableString> {
    let mut mentioned = HashSet::new();
    let mut declared = Vec::new();
    for statement in statements {
        statement.walk(&mut Vec::new(), &mut |path: &[ASTNode<'_>]| {
            match path.last() {
                Some(ASTNode::Stmt(Stmt::Assignment(assignment)))
                    if !assignment.0.is_op_assignment() =>
                {
                    let sides = &assignment.1;
                    if let Some(name) = free_variable(&sides.lhs)
                        && !mentioned.contains(name)
                        && !reads(&sides.rhs, name)
                        && !scope.contains(name)
                    {
                        scope.push(name.as_str(), ());
                        declared.push(name.clone());
                    }
                }
                Some(ASTNode::Expr(expression)) => {
                    mentioned.extend(free_variable(expression).cloned())
                }
                _ => {}
            }
            true
        });
    }
    declared
}

/// The name of a variable that no `let` in the same text has declared.
fn free_variable(expression: &Expr) -> Option<&ImmutableString> {
    match expression {
        Expr::Variable(variable, None, _) if variable.0.is_none() && variable.2.is_empty() => {
            Some(&variable.1)
        }
        _ => None,
    }
}

fn reads(expression: &Expr, name: &ImmutableString) -> bool {
    !expression.walk(&mut Vec::new(), &mut |path: &[ASTNode<'_>]| {
        !matches!(path.last(), Some(ASTNode::Expr(inner)) if free_variable(inner) == Some(name))
    })
}
