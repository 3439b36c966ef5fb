//! Finds the closures that have no side effects. The prompt may run those on its own, to show the first items of a lazy
//! sequence.

use rhai::{Engine, Expr, Stmt};

use super::lost_changes::ScriptMethods;
use crate::language::host::{EngineTag, catalog_of};
use crate::language::rhai_quirks::is_closure_name;
use crate::language::tree::{Program, Visitor, visit};

pub fn record(program: &mut Program, engine: &Engine, script_methods: &ScriptMethods) {
    for closure in program.functions.iter_mut().filter(|it| is_closure_name(&it.definition.name)) {
        let mut purity = Purity { engine, script_methods, is_pure: true };
        visit(&mut closure.body, &mut purity);
        let tag = EngineTag::of(engine);
        let mut pure = tag.pure_closures.borrow_mut();
        if purity.is_pure {
            pure.insert(closure.definition.name.clone());
        } else {
            pure.remove(&closure.definition.name);
        }
    }
}

struct Purity<'a> {
    engine: &'a Engine,
    script_methods: &'a ScriptMethods,
    is_pure: bool,
}

impl Purity<'_> {
    /// Whether every function of this name is built in, has no side effects, and leaves its receiver unchanged.
    fn only_calculates(&self, name: &str) -> bool {
        let catalog = catalog_of(self.engine);
        let overloads = catalog.named(name);
        !overloads.is_empty()
            && !self.script_methods.has(name)
            && overloads.iter().all(|it| !it.facts.has_effects && !it.facts.changes_receiver)
    }
}

impl Visitor for Purity<'_> {
    fn expression(&mut self, expression: &mut Expr) {
        self.is_pure = self.is_pure
            && match expression {
                Expr::FnCall(call, _) if call.is_operator_call() => true,
                Expr::FnCall(call, _) | Expr::MethodCall(call, _) => {
                    !call.is_qualified() && self.only_calculates(&call.name)
                }
                Expr::Property(property, _) => self.only_calculates(&property.2),
                Expr::DynamicConstant(value, _) => !value.is_fnptr(),
                Expr::Custom(..) => false,
                _ => true,
            };
    }

    fn statement(&mut self, statement: &mut Stmt) {
        use Stmt::{Block, If, Noop, Return, Switch, Var};
        self.is_pure &= matches!(
            statement,
            Stmt::Expr(_) | Block(_) | If(..) | Noop(_) | Return(..) | Switch(..) | Var(..)
        );
    }
}
