//! The changes to the syntax tree that give guesswork's additions their meaning.
//!
//! Unlike the fast path they are not optional. Each makes code work that would fail in plain Rhai, or
//! undoes a side effect of growing integers.

mod eval;
mod implicit_let;
mod lent_this;
mod module_names;
mod operands;
mod receivers;
mod slices;

use std::rc::Rc;

use rhai::{Engine, Expr, ImmutableString, Stmt};

use super::compiler::Compiler;
use super::imports;
use super::library::bind_for_loop;
use super::library::collections::mark_property;
use super::tree::{Program, Visitor, each_link, visit};
pub use module_names::{ModuleNames, install, module_number, written_name};
pub use slices::is_in_place_method;

/// What a program is compiled among.
pub struct Surroundings<'a> {
    pub engine: &'a Engine,
    pub compiler: &'a Rc<Compiler>,
    pub has_variable: &'a dyn Fn(&str) -> bool,
    /// Of the module that the program is, or is part of.
    pub module: Option<&'a Rc<ModuleNames>>,
}

/// Gives the variables that the caller must declare before the program runs.
pub fn apply(program: &mut Program, surroundings: &Surroundings<'_>) -> Vec<ImmutableString> {
    let undeclared = implicit_let::apply(program, surroundings.has_variable);
    receivers::apply(program);
    if let Some(module) = surroundings.module {
        module.apply(program, &undeclared);
    }
    lent_this::apply(program);
    for body in program.bodies() {
        visit(body, &mut Local(surroundings));
    }
    undeclared
}

/// The rewrites that look at one expression or statement.
struct Local<'a>(&'a Surroundings<'a>);

impl Visitor for Local<'_> {
    fn expression(&mut self, expression: &mut Expr) {
        operands::keep_order(expression);
        slices::apply(self.0.engine, expression);
        each_link(expression, &mut mark_property);
        eval::apply(self.0, expression);
    }

    fn statement(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::Assignment(assignment) => each_link(&mut assignment.1.lhs, &mut mark_property),
            Stmt::For(inner, _) => bind_for_loop(&mut inner.2.expr),
            Stmt::Import(import, _) if import.1.is_empty() => imports::mark_unnamed(&mut import.0),
            _ => {}
        }
    }
}
