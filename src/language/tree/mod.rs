//! Rhai's syntax tree in a form that can be changed.

mod closures;
mod links;
mod node;
mod operands;
mod visit;
mod written;

use rhai::{AST, Expr, Position, ScriptFuncDef, Stmt, StmtBlock};

use super::rhai_quirks::{is_closure_name, statements_of};
pub use closures::{closure_constant, closure_name};
pub use links::{Link, is_chain, join_chain, split_chain};
pub use node::{
    Body, CustomNode, Nodes, ScopeUse, any_node_in, node, node_in, only_input, shared_node,
};
pub use operands::{Operands, assignment_code};
pub use visit::{Visitor, each_expression, each_link, operand_before, visit};
pub use written::{written, written_links};

pub struct Program {
    pub statements: Vec<Stmt>,
    /// The functions include closures. Rhai makes each closure a function whose first parameters
    /// are what it captures.
    pub functions: Vec<Function>,
}

#[derive(Clone)]
pub struct Function {
    /// The body inside this definition stays as it was parsed, and so still tells where the
    /// function is written.
    pub definition: ScriptFuncDef,
    pub body: Vec<Stmt>,
}

impl Program {
    pub fn of(ast: &AST) -> Self {
        let function = |definition: &rhai::Shared<ScriptFuncDef>| Function {
            definition: ScriptFuncDef::clone(definition),
            body: statements_of(definition),
        };
        Self {
            statements: ast.statements().to_vec(),
            functions: ast.iter_fn_def().map(function).collect(),
        }
    }

    /// Returns the statements outside functions, and then those of each function.
    pub fn bodies(&mut self) -> impl Iterator<Item = &mut Vec<Stmt>> {
        let functions = self.functions.iter_mut().map(|function| &mut function.body);
        std::iter::once(&mut self.statements).chain(functions)
    }
}

impl Function {
    pub fn is_closure(&self) -> bool {
        is_closure_name(&self.definition.name)
    }

    /// Makes the body the one input of a node.
    pub fn wrap_body(&mut self, wrapper: impl CustomNode) {
        let body = block_of(std::mem::take(&mut self.body));
        self.body = vec![Stmt::Expr(node(wrapper, [body], Position::NONE).into())];
    }
}

pub fn block_of(statements: impl IntoIterator<Item = Stmt>) -> Expr {
    Expr::Stmt(StmtBlock::new(statements, Position::NONE, Position::NONE).into())
}

/// Wraps an expression in a block, so that Rhai copies a variable's value and does not use it in
/// place.
pub fn copy_of(expression: Expr) -> Expr {
    let position = expression.position();
    Expr::Stmt(StmtBlock::new([Stmt::Expr(expression.into())], position, position).into())
}

/// Returns the name of a variable, if no `let` or parameter of the same function has declared it.
pub fn free_variable(expression: &Expr) -> Option<&rhai::ImmutableString> {
    match expression {
        Expr::Variable(variable, None, _) if variable.0.is_none() && variable.2.is_empty() => {
            Some(&variable.1)
        }
        _ => None,
    }
}
