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
use crate::language::catalog::Catalog;
use crate::language::host::catalog_of;
use crate::language::tree::{
    CustomNode, Program, Visitor, block_of, each_link, node, operand_before, visit,
};

/// What the code does with a variable.
#[derive(Clone, Default)]
pub struct Uses {
    is_changed: bool,
    /// Whether an array or a map in the variable must be its own, because its items may change. This
    /// does not matter for a scalar or an instance.
    pub needs_own_items: bool,
    /// Whether a method is called on one of its items, which could be a map with a closure of that name.
    pub has_item_methods: bool,
    /// The methods that are called on it or on its items. They change nothing, unless a script's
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
        self.has_item_methods |= other.has_item_methods;
        other.methods.iter().for_each(|(name, hashes)| self.add_method(name, *hashes));
    }

    fn add_method(&mut self, name: &ImmutableString, hashes: FnCallHashes) {
        if self.methods.iter().all(|(_, known)| *known != hashes) {
            self.methods.push((name.clone(), hashes));
        }
    }

    /// Notes a call that gets the variable first. That counts among the `arguments`.
    fn add_call(&mut self, catalog: &Catalog, name: &str, arguments: usize) {
        self.is_changed |= may_change(catalog, name, arguments);
        self.needs_own_items |= needs_own_items(catalog, name, arguments);
    }

    /// Works like [`Self::add_call`] for a method of an item.
    fn add_item_call(&mut self, catalog: &Catalog, name: &str, arguments: usize) {
        self.has_item_methods = true;
        self.needs_own_items |=
            may_change(catalog, name, arguments) || needs_own_items(catalog, name, arguments);
    }
}

fn may_change(catalog: &Catalog, name: &str, arguments: usize) -> bool {
    // `is_shared` changes nothing, but would show that the variable has not been shared.
    matches!(name, "call" | "is_shared") || catalog.may_change(name, arguments)
}

/// Whether the call may run a closure, which can change each item as its `this`, or may fail on an
/// array that is borrowed from a constant.
fn needs_own_items(catalog: &Catalog, name: &str, arguments: usize) -> bool {
    catalog.callable(name, arguments).any(|overload| {
        overload.takes_function()
            || (overload.facts.refuses_constant && overload.is_method_of("array"))
    })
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
                let add = if is_first_link { Uses::add_call } else { Uses::add_item_call };
                add(uses, &catalog_of(engine), &call.name, call.args.len() + 1);
                uses.add_method(&call.name, call.hashes);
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
