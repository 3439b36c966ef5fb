//! Rhai's syntax tree in a form that can be changed.

mod closures;
mod links;
mod node;
mod operands;
mod visit;
mod written;

use rhai::{AST, ASTNode, Expr, Module, Position, ScriptFuncDef, Stmt, StmtBlock};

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
    /// Closures too: Rhai makes each a function, whose first parameters are what it captures.
    pub functions: Vec<Function>,
}

#[derive(Clone)]
pub struct Function {
    /// Its own body is the one that was parsed, which still tells where the function is written.
    pub definition: ScriptFuncDef,
    pub body: Vec<Stmt>,
}

impl Program {
    pub fn of(ast: &AST) -> Self {
        let function = |definition: &rhai::Shared<ScriptFuncDef>| {
            // Rhai does not export the type of a function's body, so it is read by walking it.
            let mut alone = Module::new();
            alone.set_script_fn(definition.clone());
            let mut body = Vec::new();
            AST::new_from_module(alone).walk(&mut |path: &[ASTNode<'_>]| {
                if let [ASTNode::Stmt(statement)] = path {
                    body.push(Stmt::clone(statement));
                }
                true
            });
            Function { definition: ScriptFuncDef::clone(definition), body }
        };
        Self {
            statements: ast.statements().to_vec(),
            functions: ast.iter_fn_def().map(function).collect(),
        }
    }

    /// The statements outside functions, and then those of each function.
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

pub fn is_closure_name(name: &str) -> bool {
    name.starts_with("anon$")
}

pub fn block_of(statements: impl IntoIterator<Item = Stmt>) -> Expr {
    Expr::Stmt(StmtBlock::new(statements, Position::NONE, Position::NONE).into())
}

/// The same value, which Rhai can no longer take for a variable to use in place.
pub fn copy_of(expression: Expr) -> Expr {
    let position = expression.position();
    Expr::Stmt(StmtBlock::new([Stmt::Expr(expression.into())], position, position).into())
}

/// The name of a variable that no `let` or parameter of the same function has declared.
pub fn free_variable(expression: &Expr) -> Option<&rhai::ImmutableString> {
    match expression {
        Expr::Variable(variable, None, _) if variable.0.is_none() && variable.2.is_empty() => {
            Some(&variable.1)
        }
        _ => None,
    }
}
