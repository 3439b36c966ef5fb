//! Finds out whether code could notice that one of its variables is shared with a closure.
//!
//! Once a closure captures a variable, Rhai keeps it shared for good, which makes every later use slower. A
//! [fold](super::nodes::fold_or_chain) makes no closure, so it leaves the variables unshared unless the script could
//! notice the difference.

use rhai::{Engine, Expr, Stmt};

use super::mentions::needs_whole_scope;
use crate::language::catalog::Signature;
use crate::language::host::catalog_of;
use crate::language::rewrites::PassOn;
use crate::language::tree::{Visitor, node_in, visit};

pub fn can_notice_sharing(engine: &Engine, statements: &mut [Stmt]) -> bool {
    let mut search = Search { engine, is_found: false, awaits_closure: false };
    visit(statements, &mut search);
    search.is_found
}

struct Search<'a> {
    engine: &'a Engine,
    is_found: bool,
    /// Whether a `Share` statement was just seen. If so, the next `curry` is the one that Rhai writes to make the
    /// closure.
    awaits_closure: bool,
}

impl Visitor for Search<'_> {
    fn expression(&mut self, expression: &mut Expr) {
        self.is_found |= needs_whole_scope(expression) || node_in::<PassOn>(expression).is_some();
        self.is_found |= match expression {
            Expr::MethodCall(call, _) => call.name == "is_shared",
            Expr::FnCall(call, _) => match (&*call.name, &call.args[..]) {
                ("curry", _) if std::mem::take(&mut self.awaits_closure) => false,
                // These calls are given the shared variable itself, not its value.
                ("curry", all) => all.iter().any(|it| matches!(it, Expr::Variable(..))),
                ("call" | "is_shared", _) => true,
                // In `map(a, || this += 1)`, the closure changes a copy if `a` is shared.
                (name, [Expr::Variable(..), ..]) if !call.is_operator_call() => {
                    catalog_of(self.engine)
                        .callable(name, call.args.len())
                        .any(Signature::takes_function)
                }
                _ => false,
            },
            _ => false,
        };
    }

    fn statement(&mut self, statement: &mut Stmt) {
        self.awaits_closure |= matches!(statement, Stmt::Share(_));
    }
}
