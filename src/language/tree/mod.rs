//! Rhai's syntax tree in a form that can be changed.

mod closures;
mod links;
mod node;
mod operands;
mod visit;
mod written;

use std::collections::{HashMap, HashSet};

use rhai::{
    AST, BinaryExpr, Expr, FnCallExpr, Ident, ImmutableString, Position, ScriptFuncDef, Stmt,
    StmtBlock,
};

use super::names::{CLASS_SEPARATOR, CONSTRUCTOR_MARK, DEFINE_CLASS, extended_types};
use super::rhai_quirks::{is_closure_name, statements_of};
pub use closures::{closure_constant, closure_name, drop_unused_shares, unfold_closures};
pub use links::{Link, is_chain, join_chain, split_chain};
pub use node::{
    Body, CustomNode, Nodes, ScopeUse, any_node_in, node, node_in, only_input, shared_node,
};
pub use operands::{Operands, assignment_code};
pub use visit::{Visitor, each_expression, each_link, operand_before, visit};
pub use written::{written, written_links};

#[derive(Default)]
pub struct Program {
    pub statements: Vec<Stmt>,
    /// The functions include closures. Rhai makes each closure a function whose first parameters
    /// are what it captures.
    pub functions: Vec<Function>,
    pub classes: Vec<WrittenClass>,
}

/// A class without its methods, which are among the program's functions.
#[derive(Debug, Clone)]
pub struct WrittenClass {
    /// The number is unique in the session, and ends the name of each method.
    pub number: usize,
    pub name: Ident,
    /// The parent's name, preceded by its module's name if one is written. It is empty if there is no parent.
    pub parent: Vec<Ident>,
    pub doc: Vec<String>,
    /// The names that a method assigns to, as in `this.name = 1`.
    pub fields: Vec<ImmutableString>,
}

#[derive(Clone)]
pub struct Function {
    /// The function's name, parameters and other details. The body inside it is unused; `body` replaces it.
    pub definition: ScriptFuncDef,
    pub body: Vec<Stmt>,
    /// The positions at which the body starts and ends.
    pub span: [Position; 2],
    /// For a method that is added to a built-in class, the types that it applies to.
    pub extends: Option<&'static [&'static str]>,
}

/// The names of a program's functions, each with its number of parameters.
pub struct FunctionNames(HashSet<(ImmutableString, usize)>);

impl FunctionNames {
    /// Whether one of the functions has the name of this call, and takes as many arguments.
    pub fn defines(&self, call: &FnCallExpr) -> bool {
        self.0.contains(&(call.name.clone(), call.args.len()))
    }
}

impl Program {
    pub fn of(ast: &AST, classes: Vec<WrittenClass>) -> Self {
        let functions = ast.iter_fn_def().map(Function::of).collect();
        Self { statements: ast.statements().to_vec(), functions, classes }
    }

    /// Returns a program that defines the same names and imports the same files, but does nothing else. Its functions
    /// are empty, and its variables are `nil`.
    pub fn declarations(&self) -> Self {
        let empty = |function: &Function| Function {
            definition: function.definition.clone(),
            body: Vec::new(),
            ..*function
        };
        Self {
            statements: self.statements.iter().filter_map(declaration).collect(),
            functions: self.functions.iter().map(empty).collect(),
            classes: self.classes.clone(),
        }
    }

    /// Returns the names of the program's functions, without the methods that are added to built-in classes.
    pub fn function_names(&self) -> FunctionNames {
        let plain = self.functions.iter().filter(|function| function.extends.is_none());
        FunctionNames(
            plain.map(|it| (it.definition.name.clone(), it.definition.params.len())).collect(),
        )
    }

    /// Returns how many variables each closure captures, by its name. One that captures none is left out.
    pub fn capture_counts(&mut self) -> HashMap<ImmutableString, usize> {
        let mut counts = HashMap::new();
        for body in self.bodies() {
            each_expression(body, |expression| {
                if let Expr::FnCall(call, _) = expression
                    && call.name == "curry"
                    && let Some(closure) = call.args.first().and_then(closure_name)
                {
                    counts.insert(closure, call.args.len() - 1);
                }
            });
        }
        counts
    }

    /// Returns the statements outside functions, and then those of each function.
    pub fn bodies(&mut self) -> impl Iterator<Item = &mut Vec<Stmt>> {
        let functions = self.functions.iter_mut().map(|function| &mut function.body);
        std::iter::once(&mut self.statements).chain(functions)
    }
}

fn declaration(statement: &Stmt) -> Option<Stmt> {
    let nil = Expr::Unit(statement.position());
    match statement {
        Stmt::Var(variable, flags, position) => {
            Some(Stmt::Var((variable.0.clone(), nil, variable.2).into(), *flags, *position))
        }
        Stmt::Assignment(assignment)
            if free_variable(&assignment.1.lhs).is_some() && !assignment.0.is_op_assignment() =>
        {
            Some(Stmt::Assignment(
                (assignment.0.clone(), BinaryExpr { lhs: assignment.1.lhs.clone(), rhs: nil })
                    .into(),
            ))
        }
        Stmt::Import(import, _) if matches!(import.0, Expr::StringConstant(..)) => {
            Some(statement.clone())
        }
        _ if defines_class(statement) || matches!(statement, Stmt::Export(..)) => {
            Some(statement.clone())
        }
        _ => None,
    }
}

pub fn defines_class(statement: &Stmt) -> bool {
    match statement {
        Stmt::FnCall(call, _) => call.name == DEFINE_CLASS,
        Stmt::Expr(expression) => {
            matches!(&**expression, Expr::FnCall(call, _) if call.name == DEFINE_CLASS)
        }
        _ => false,
    }
}

impl Function {
    fn of(parsed: &rhai::Shared<ScriptFuncDef>) -> Self {
        let mut definition = ScriptFuncDef::clone(parsed);
        let mut extends = None;
        if let Some((name, class)) = parsed.name.split_once(CLASS_SEPARATOR)
            && let Some(types) = extended_types(class)
        {
            (definition.name, extends) = (name.into(), Some(types));
        }
        let span = [parsed.body.start_position(), parsed.body.end_position()];
        Self { definition, body: statements_of(parsed), span, extends }
    }

    pub fn is_closure(&self) -> bool {
        is_closure_name(&self.definition.name)
    }

    /// Wraps the function's body in a custom node, which has the body as its only input.
    pub fn wrap_body(&mut self, wrapper: impl CustomNode) {
        let body = block_of(std::mem::take(&mut self.body));
        self.body = vec![Stmt::Expr(node(wrapper, [body], Position::NONE).into())];
    }
}

/// Whether this is a function that the front end has written, to make an instance of a class.
pub fn is_constructor(definition: &ScriptFuncDef) -> bool {
    definition.comments.first().is_some_and(|comment| comment == CONSTRUCTOR_MARK)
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
