//! Tells what a variable becomes a copy of, and which outer name it may be mistaken for.

use std::collections::HashSet;
use std::rc::Rc;

use rhai::{Expr, ImmutableString, Stmt, StmtBlock};

use super::hints::Origin;
use super::methods::{Gives, Method, Methods};
use crate::language::names::{CLASS_SEPARATOR, PART};
use crate::language::tree::{Link, Program, is_chain, split_chain, written};

/// Returns the text of an expression, if it is a variable or an item of one.
pub fn source_of(expression: &Expr) -> Option<String> {
    let (root, links) = split_chain(expression.clone());
    let is_place = matches!(root, Expr::Variable(..) | Expr::ThisPtr(_));
    let has_no_method = links.iter().all(|link| link.method().is_none());
    if is_place && has_no_method { Some(written(expression)) } else { None }
}

/// Whether the value is one part of what a pattern takes apart.
pub fn is_part(value: &Expr) -> bool {
    matches!(value, Expr::FnCall(call, _) if call.name == PART)
}

/// Returns what a variable is a copy of once it is given this value, or `None` if the value is new.
pub fn origin_of(methods: Methods<'_>, value: &Expr) -> Option<Rc<Origin>> {
    let some_item = || Some(Origin::Value { source: None }.into());
    match value {
        Expr::Coalesce(choices, _) => choices.iter().find_map(|it| origin_of(methods, it)),
        Expr::Stmt(block) if gives_copy(methods, block) => some_item(),
        _ if is_part(value) => some_item(),
        _ if let Some(source) = source_of(value) => {
            Some(Origin::Value { source: Some(source) }.into())
        }
        _ if is_chain(value) => {
            let (_, links) = split_chain(value.clone());
            match methods.called_by(links.iter().rev().find_map(Link::method)?) {
                Method::Native { gives: Gives::Item, .. } => some_item(),
                _ => None,
            }
        }
        _ => None,
    }
}

/// Whether the block is an `if` with a branch that is only a copy of another value, or is such a branch.
fn gives_copy(methods: Methods<'_>, block: &StmtBlock) -> bool {
    match block.statements() {
        [Stmt::If(parts, _)] => {
            gives_copy(methods, &parts.body) || gives_copy(methods, &parts.branch)
        }
        [Stmt::Expr(value)] => origin_of(methods, value).is_some(),
        _ => false,
    }
}

/// The names that a function cannot assign to, though its author may think so.
pub struct OuterNames<'a> {
    variables: HashSet<ImmutableString>,
    has_variable: &'a dyn Fn(&str) -> bool,
    fields: HashSet<ImmutableString>,
}

impl<'a> OuterNames<'a> {
    /// `has_variable` tells the variables that the program's own `let` does not declare.
    pub fn of(program: &Program, has_variable: &'a dyn Fn(&str) -> bool) -> Self {
        let declared = |statement: &Stmt| match statement {
            Stmt::Var(variable, ..) => Some(variable.0.name.clone()),
            _ => None,
        };
        Self {
            variables: program.statements.iter().filter_map(declared).collect(),
            has_variable,
            fields: program.classes.iter().flat_map(|class| class.fields.clone()).collect(),
        }
    }

    /// Returns what a variable that `function` declares without `let` may be mistaken for.
    pub fn namesake(&self, function: &str, name: &str) -> Option<Rc<Origin>> {
        if name.starts_with('_') {
            None
        } else if function.contains(CLASS_SEPARATOR) && self.fields.contains(name) {
            Some(Origin::FieldNamesake.into())
        } else if self.variables.contains(name) || (self.has_variable)(name) {
            Some(Origin::OuterNamesake.into())
        } else {
            None
        }
    }
}
