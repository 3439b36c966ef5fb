//! Tells what a variable becomes a copy of, and which outer name it may be mistaken for.

use std::collections::HashSet;
use std::rc::Rc;

use rhai::{Expr, ImmutableString, Stmt, StmtBlock};

use super::hints::Origin;
use super::methods::{Gives, Method, Methods};
use crate::language::names::{PART, class_number};
use crate::language::tree::{Link, Program, each_expression, is_chain, split_chain, written};

/// Returns the text of an expression, if it is a variable or an item of one.
pub fn source_of(expression: &Expr) -> Option<String> {
    if is_place(expression) { Some(written(expression)) } else { None }
}

/// Whether the expression is a variable or an item of one.
pub fn is_place(expression: &Expr) -> bool {
    if !is_chain(expression) {
        return matches!(expression, Expr::Variable(..) | Expr::ThisPtr(_));
    }
    let (root, links) = split_chain(expression.clone());
    matches!(root, Expr::Variable(..) | Expr::ThisPtr(_))
        && links.iter().all(|link| link.method().is_none())
}

/// Whether the value is a part that a pattern extracts, such as the value of `a` in `let [a, b] = pair`.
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

/// Whether the block's value may be a copy, directly or through an `if`.
fn gives_copy(methods: Methods<'_>, block: &StmtBlock) -> bool {
    match block.statements() {
        [Stmt::If(parts, _)] => {
            gives_copy(methods, &parts.body) || gives_copy(methods, &parts.branch)
        }
        [Stmt::Expr(value)] => origin_of(methods, value).is_some(),
        _ => false,
    }
}

/// The outer variables and fields that a function's author may think that `x = 1` assigns to, though it makes a new
/// variable.
pub struct OuterNames<'a> {
    variables: HashSet<ImmutableString>,
    has_variable: &'a dyn Fn(&str) -> bool,
    /// The fields of the program's classes, each with the number of its class.
    fields: HashSet<(usize, ImmutableString)>,
    /// The names that closures call. A call such as `f(x)` may read the variable `f`, which is not yet among the
    /// closure's captures.
    called: HashSet<ImmutableString>,
}

impl<'a> OuterNames<'a> {
    /// `has_variable` says whether a name is an outer variable that has no `let` in the program.
    pub fn of(program: &mut Program, has_variable: &'a dyn Fn(&str) -> bool) -> Self {
        let declared = |statement: &Stmt| match statement {
            Stmt::Var(variable, ..) => Some(variable.0.name.clone()),
            _ => None,
        };
        let variables = program.statements.iter().filter_map(declared).collect();
        let (mut fields, mut called) = (HashSet::new(), HashSet::new());
        for class in &program.classes {
            fields.extend(class.fields.iter().map(|field| (class.number, field.clone())));
        }
        for closure in program.functions.iter_mut().filter(|function| function.is_closure()) {
            each_expression(&mut closure.body, |expression| {
                if let Expr::FnCall(call, _) = expression {
                    called.insert(call.name.clone());
                }
            });
        }
        Self { variables, has_variable, fields, called }
    }

    /// Returns what a variable that `function` declares without `let` may be mistaken for.
    pub fn namesake(&self, function: &str, name: &ImmutableString) -> Option<Rc<Origin>> {
        if name.starts_with('_') || self.called.contains(name) {
            None
        } else if class_number(function)
            .is_some_and(|class| self.fields.contains(&(class, name.clone())))
        {
            Some(Origin::FieldNamesake.into())
        } else if self.variables.contains(name) || (self.has_variable)(name) {
            Some(Origin::OuterNamesake.into())
        } else {
            None
        }
    }
}
