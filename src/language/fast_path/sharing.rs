//! Whether code can tell that a closure has captured one of its variables.
//!
//! Rhai shares a variable for good once a closure captures it, which makes every later use slower. A
//! [fold](super::nodes::fold_or_chain) makes no closure, and shares nothing unless that could be noticed.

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
    /// Whether variables have been shared for a closure, which Rhai's own call of `curry` then makes.
    awaits_closure: bool,
}

impl Visitor for Search<'_> {
    fn expression(&mut self, expression: &mut Expr) {
        self.is_found |= needs_whole_scope(expression) || node_in::<PassOn>(expression).is_some();
        self.is_found |= match expression {
            Expr::MethodCall(call, _) => call.name == "is_shared",
            Expr::FnCall(call, _) => match (&*call.name, &call.args[..]) {
                ("curry", _) if std::mem::take(&mut self.awaits_closure) => false,
                // These pass a shared variable on, and not its value.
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
