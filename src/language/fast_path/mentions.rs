//! Which variables a piece of syntax can reach.

use rhai::{Engine, Expr, ImmutableString, Stmt};

use crate::language::catalog::Signature;
use crate::language::host::catalog_of;
use crate::language::rewrites::PassOn;
use crate::language::tree::{ScopeUse, Visitor, any_node_in, node_in, visit};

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
    /// Whether the code asks if a variable is shared, or passes a shared one on as `call(f, x)` does.
    uses_sharing: bool,
    /// The name and the number of arguments of each call whose first argument is a variable.
    calls_on_variables: Vec<(ImmutableString, usize)>,
    /// Whether variables have been shared for a closure, which Rhai's own call of `curry` then makes.
    awaits_closure: bool,
}

impl Mentioned {
    /// Collects the variables that the statements name, and clears the scope indices that the
    /// parser gave them. Rhai then finds each by its name, as it must, since the scope that it is
    /// given holds only these variables.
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

    /// Whether the code may do something else once a closure has captured one of its variables. For
    /// example, Rhai gives `pop(a)` a copy of a captured `a`.
    pub fn depends_on_sharing(&self, engine: &Engine) -> bool {
        // A closure can change each item, as its `this`.
        let may_change =
            |overload: &Signature| overload.facts.changes_receiver || overload.takes_function();
        let is_change = |(name, arguments): &(ImmutableString, usize)| {
            catalog_of(engine).callable(name, *arguments).any(may_change)
        };
        self.uses_sharing || self.calls_on_variables.iter().any(is_change)
    }

    fn add(&mut self, name: &str) {
        if self.names.iter().all(|known| known != name) {
            self.names.push(name.into());
        }
    }
}

impl Visitor for Mentioned {
    fn expression(&mut self, expression: &mut Expr) {
        self.uses_sharing |= node_in::<PassOn>(expression).is_some();
        match expression {
            Expr::Variable(variable, short_place, _) if variable.2.is_empty() => {
                (variable.0, *short_place) = (None, None);
                self.add(&variable.1);
            }
            Expr::ThisPtr(_) => self.add(THIS),
            Expr::FnCall(call, _) => {
                self.needs_whole_scope |=
                    call.capture_parent_scope || matches!(&*call.name, "eval" | "is_def_var");
                self.uses_sharing |= match &*call.name {
                    "call" | "is_shared" => true,
                    "curry" if std::mem::take(&mut self.awaits_closure) => false,
                    "curry" => call.args.iter().any(|it| matches!(it, Expr::Variable(..))),
                    _ => false,
                };
                if let [Expr::Variable(..), ..] = &call.args[..]
                    && !call.is_operator_call()
                {
                    self.calls_on_variables.push((call.name.clone(), call.args.len()));
                }
            }
            Expr::MethodCall(call, _) => self.uses_sharing |= call.name == "is_shared",
            _ => match any_node_in(expression).as_ref().map(|node| node.scope_use()) {
                Some(ScopeUse::Variables(names)) => names.iter().for_each(|name| self.add(name)),
                Some(ScopeUse::This) => self.add(THIS),
                Some(ScopeUse::Whole) => self.needs_whole_scope = true,
                Some(ScopeUse::None) | None => {}
            },
        }
    }

    fn statement(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::Assignment(assignment) => self.expression(&mut assignment.1.lhs),
            Stmt::Share(shared) => {
                self.awaits_closure = true;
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
