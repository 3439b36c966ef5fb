//! Finds the variables that a piece of syntax can use.

use rhai::{Expr, ImmutableString, Stmt};

use crate::language::tree::{ScopeUse, Visitor, any_node_in, visit};

/// The name of the slot that holds `this`. It is a keyword, so no variable has it.
pub const THIS: &str = "this";

#[derive(Default)]
pub struct Mentioned {
    /// The names of the variables, without repeats.
    pub names: Vec<ImmutableString>,
    /// Whether the code may use or declare variables that it does not name, as `eval` and `import`
    /// do.
    pub needs_whole_scope: bool,
    /// Whether the code has a `break` or a `continue`.
    pub has_loop_jump: bool,
}

impl Mentioned {
    /// Collects the variables that the statements name, and clears the scope indices that the parser gave them, so that
    /// Rhai looks each one up by name. The indices would be wrong, because the scope that Rhai is given holds only
    /// these variables.
    pub fn collect_and_unindex(statements: &mut [Stmt]) -> Self {
        let mut mentions = Self::default();
        visit(statements, &mut mentions);
        mentions
    }

    /// Does what [`Self::collect_and_unindex`] does, for expressions.
    pub fn collect_and_unindex_in<'a>(expressions: impl IntoIterator<Item = &'a mut Expr>) -> Self {
        let mut mentions = Self::default();
        for expression in expressions {
            let mut statements = [Stmt::Expr(std::mem::take(expression).into())];
            visit(&mut statements, &mut mentions);
            let [Stmt::Expr(visited)] = statements else { unreachable!("it is only read") };
            *expression = *visited;
        }
        mentions
    }

    fn add(&mut self, name: &str) {
        if self.names.iter().all(|known| known != name) {
            self.names.push(name.into());
        }
    }
}

/// Whether the expression itself may use or declare variables that it does not name.
pub fn needs_whole_scope(expression: &Expr) -> bool {
    match expression {
        Expr::FnCall(call, _) => {
            call.capture_parent_scope || matches!(&*call.name, "eval" | "is_def_var")
        }
        _ => {
            any_node_in(expression).is_some_and(|node| matches!(node.scope_use(), ScopeUse::Whole))
        }
    }
}

impl Visitor for Mentioned {
    fn expression(&mut self, expression: &mut Expr) {
        self.needs_whole_scope |= needs_whole_scope(expression);
        match expression {
            Expr::Variable(variable, short_place, _) if variable.2.is_empty() => {
                (variable.0, *short_place) = (None, None);
                self.add(&variable.1);
            }
            Expr::ThisPtr(_) => self.add(THIS),
            _ => match any_node_in(expression).as_ref().map(|node| node.scope_use()) {
                Some(ScopeUse::Variables(names)) => names.iter().for_each(|name| self.add(name)),
                Some(ScopeUse::This) => self.add(THIS),
                Some(ScopeUse::Whole | ScopeUse::None) | None => {}
            },
        }
    }

    fn statement(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::Assignment(assignment) => self.expression(&mut assignment.1.lhs),
            Stmt::Share(shared) => {
                for (variable, place) in shared.iter_mut() {
                    *place = None;
                    self.add(&variable.name);
                }
            }
            Stmt::BreakLoop(..) => self.has_loop_jump = true,
            Stmt::Import(..) | Stmt::Export(..) => self.needs_whole_scope = true,
            _ => {}
        }
    }
}
