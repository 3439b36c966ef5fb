//! Finds the variables that a closure captures, and that no code changes.
//!
//! Rhai shares each captured variable, so that the closure and its function see each other's changes.
//! That makes a scalar slow to read, and a borrowed array must be copied for it. If there are no
//! changes to see, neither is needed. Variables are told apart only by their names, which can only
//! make one seem to change.

use std::collections::HashMap;

use rhai::{
    Dynamic, Engine, EvalContext, Expr, Expression, FnCallExpr, FnCallHashes, ImmutableString, Stmt,
};

use super::mentions::Mentioned;
use crate::language::Native;
use crate::language::catalog::{Catalog, Signature};
use crate::language::host::catalog_of;
use crate::language::tree::{
    CustomNode, Program, Visitor, block_of, each_link, node, operand_before, visit,
};

/// What the code does with a variable.
#[derive(Clone, Default)]
pub struct Uses {
    is_changed: bool,
    /// Whether a method may change one of its items, or cannot work on a constant. This does not
    /// matter if the variable holds an instance.
    pub needs_own_items: bool,
    /// The methods that are called on the variable itself. They leave it as it is, unless a script's
    /// function or a closure in a map has the same name, which shows only when the code runs.
    pub methods: Vec<(ImmutableString, FnCallHashes)>,
}

/// Wraps the statement with which Rhai shares the variables of a closure, and lists those of them
/// that are only read.
pub struct ReadOnlyCaptures(pub HashMap<ImmutableString, Uses>);

impl CustomNode for ReadOnlyCaptures {
    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        context.eval_expression_tree(&inputs[0])
    }
}

pub fn mark(program: &mut Program, engine: &Engine) {
    let mut in_closures = Scan::new(engine);
    let mut has_closure = false;
    for closure in program.functions.iter_mut().filter(|function| function.is_closure()) {
        if Mentioned::collect_and_unindex(&mut closure.body).needs_whole_scope {
            return;
        }
        // What a closure captures is among its parameters.
        let mut own = Scan::new(engine);
        visit(&mut closure.body, &mut own);
        own.variables.retain(|name, _| closure.definition.params.contains(name));
        own.variables.into_iter().for_each(|(name, uses)| in_closures.uses_of(&name).add(&uses));
        has_closure = true;
    }
    if !has_closure {
        return;
    }
    for body in program.bodies() {
        let mut own = Scan::new(engine);
        visit(body, &mut own);
        visit(body, &mut Mark([&own, &in_closures]));
    }
}

impl Uses {
    fn add(&mut self, other: &Self) {
        self.is_changed |= other.is_changed;
        self.needs_own_items |= other.needs_own_items;
        other.methods.iter().for_each(|(name, hashes)| self.add_method(name, *hashes));
    }

    fn add_method(&mut self, name: &ImmutableString, hashes: FnCallHashes) {
        if self.methods.iter().all(|(_, known)| *known != hashes) {
            self.methods.push((name.clone(), hashes));
        }
    }

    /// Notes a call that gets the variable first. It counts among the `arguments`.
    fn add_call(&mut self, catalog: &Catalog, name: &str, arguments: usize) {
        self.is_changed |=
            matches!(name, "call" | "is_shared") || catalog.may_change(name, arguments);
        // A closure can change each item that it is given, as its `this`.
        let needs_own_items = |overload: &Signature| {
            overload.takes_function()
                || (overload.facts.refuses_constant && overload.is_method_of("array"))
        };
        self.needs_own_items |= catalog.callable(name, arguments).any(needs_own_items);
    }
}

struct Scan<'a> {
    engine: &'a Engine,
    variables: HashMap<ImmutableString, Uses>,
    /// Whether variables have just been shared. A `curry` is then Rhai's own, which makes a closure.
    follows_sharing: bool,
}

impl<'a> Scan<'a> {
    fn new(engine: &'a Engine) -> Self {
        Self { engine, variables: HashMap::new(), follows_sharing: false }
    }

    fn uses_of(&mut self, name: &ImmutableString) -> &mut Uses {
        self.variables.entry(name.clone()).or_default()
    }

    fn uses_at(&mut self, expression: &Expr) -> Option<&mut Uses> {
        let Expr::Variable(variable, ..) = expression else { return None };
        Some(self.uses_of(&variable.1))
    }

    fn note_change(&mut self, target: &Expr) {
        if let Some(uses) = self.uses_at(target) {
            uses.is_changed = true;
        }
    }

    fn function_call(&mut self, call: &FnCallExpr) {
        let engine = self.engine;
        if call.name == "curry" {
            // It passes a shared variable on, under a name that is not known.
            call.args.iter().for_each(|argument| self.note_change(argument));
        } else if let Some(uses) = call.args.first().and_then(|first| self.uses_at(first)) {
            uses.add_call(&catalog_of(engine), &call.name, call.args.len());
        }
    }

    fn chain(&mut self, chain: &mut Expr) {
        let engine = self.engine;
        let Some(uses) = operand_before(chain).and_then(|root| self.uses_at(root)) else { return };
        let (mut is_first_link, mut has_met_method) = (true, false);
        each_link(chain, &mut |link| {
            // The links after a method work on its result.
            if let Expr::MethodCall(call, _) = link
                && !std::mem::replace(&mut has_met_method, true)
            {
                if is_first_link {
                    uses.add_call(&catalog_of(engine), &call.name, call.args.len() + 1);
                    uses.add_method(&call.name, call.hashes);
                } else {
                    uses.needs_own_items |= call.name != "len";
                }
            }
            is_first_link = false;
        });
    }
}

impl Visitor for Scan<'_> {
    fn enter(&mut self, expression: &mut Expr) {
        let makes_closure = std::mem::take(&mut self.follows_sharing);
        match expression {
            Expr::FnCall(call, _) if call.is_operator_call() => {}
            Expr::FnCall(call, _) if call.name == "curry" && makes_closure => {}
            Expr::FnCall(call, _) => self.function_call(call),
            other => self.chain(other),
        }
    }

    fn enter_statement(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::Share(_) => self.follows_sharing = true,
            Stmt::Assignment(assignment) => {
                let target = &mut assignment.1.lhs;
                self.note_change(target);
                operand_before(target).inspect(|root| self.note_change(root));
            }
            // All rounds of a loop share its variables.
            Stmt::For(parts, _) => {
                for variable in parts.1.iter().chain([&parts.0]) {
                    self.uses_of(&variable.name).is_changed = true;
                }
            }
            _ => {}
        }
    }
}

/// Wraps each statement that shares variables, going by the uses that these scans have found.
struct Mark<'a>([&'a Scan<'a>; 2]);

impl Visitor for Mark<'_> {
    fn statement(&mut self, statement: &mut Stmt) {
        let Stmt::Share(shared) = statement else { return };
        let mut read_only = HashMap::new();
        for (variable, _) in shared.iter() {
            let mut uses = Uses::default();
            for scan in self.0 {
                scan.variables.get(&variable.name).inspect(|more| uses.add(more));
            }
            if !uses.is_changed {
                read_only.insert(variable.name.clone(), uses);
            }
        }
        let position = statement.position();
        let sharing = block_of([std::mem::take(statement)]);
        *statement = Stmt::Expr(node(ReadOnlyCaptures(read_only), [sharing], position).into());
    }
}
