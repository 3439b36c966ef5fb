//! Works out what a call may do, from its name and its number of arguments.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use rhai::{Engine, Expr, FnCallExpr, ImmutableString, Stmt};

use crate::language::catalog::Signature;
use crate::language::host::catalog_of;
use crate::language::names::{TYPE_OF, class_number, written_name};
use crate::language::tree::{FunctionNames, Program, Visitor, each_link, operand_before, visit};

/// The names of the script functions in the session.
#[derive(Debug, Default)]
pub struct ScriptMethods {
    /// For each name, whether a function of that name may change its `this`.
    functions: RefCell<HashMap<ImmutableString, bool>>,
    /// The names of the methods of classes. They change only instances, which are shared.
    of_classes: RefCell<HashSet<ImmutableString>>,
}

impl ScriptMethods {
    pub fn has(&self, name: &str) -> bool {
        self.functions.borrow().contains_key(name) || self.of_classes.borrow().contains(name)
    }

    /// Adds a program's functions. One may change `this` by calling another that does, so the
    /// search repeats until it finds no more.
    pub fn learn(&self, program: &mut Program, engine: &Engine) {
        let mut uses = Vec::new();
        for function in &mut program.functions {
            if class_number(&function.definition.name).is_some() {
                self.of_classes.borrow_mut().insert(written_name(&function.definition.name).into());
                continue;
            }
            let mut found =
                UsesOfThis { engine, is_changed: false, methods: Vec::new(), has_closure: false };
            visit(&mut function.body, &mut found);
            uses.push((function.definition.name.clone(), function.is_closure(), found));
        }
        // A closure may change the `this` of the function that contains it. If any closure does, every function that
        // contains a closure is assumed to change `this`.
        let (closures, functions): (Vec<_>, Vec<_>) =
            uses.iter().partition(|(_, is_closure, _)| *is_closure);
        let mut known = self.functions.borrow_mut();
        for (name, ..) in &functions {
            known.entry(name.clone()).or_default();
        }
        loop {
            let changes = |uses: &UsesOfThis| {
                let may_change = |(name, arguments): &(ImmutableString, usize)| match known
                    .get(name)
                {
                    Some(true) => true,
                    _ if catalog_of(engine).may_change(name, arguments + 1) => true,
                    known => known.is_none() && !catalog_of(engine).only_reads(name, arguments + 1),
                };
                uses.is_changed || uses.methods.iter().any(may_change)
            };
            let is_changed_by_closure = closures.iter().any(|(.., uses)| changes(uses));
            let newly_found = functions.iter().filter(|(name, _, uses)| {
                !known[name] && (changes(uses) || (is_changed_by_closure && uses.has_closure))
            });
            let newly_found: Vec<_> = newly_found.map(|(name, ..)| (name.clone(), true)).collect();
            if newly_found.is_empty() {
                return;
            }
            known.extend(newly_found);
        }
    }
}

struct UsesOfThis<'a> {
    engine: &'a Engine,
    /// Whether an assignment or a call such as `push(this.items, x)` changes `this`.
    is_changed: bool,
    /// The first method of each chain that starts at `this`, with its number of arguments.
    methods: Vec<(ImmutableString, usize)>,
    has_closure: bool,
}

impl Visitor for UsesOfThis<'_> {
    fn expression(&mut self, expression: &mut Expr) {
        self.has_closure |=
            matches!(expression, Expr::DynamicConstant(value, _) if value.is_fnptr());
        if let Expr::FnCall(call, _) = expression
            && !call.is_operator_call()
            && call.args.first_mut().is_some_and(starts_at_this)
        {
            self.is_changed |= catalog_of(self.engine).may_change(&call.name, call.args.len());
        }
        if matches!(operand_before(expression), Some(Expr::ThisPtr(_))) {
            let mut first = None;
            each_link(expression, &mut |operand| {
                if let Expr::MethodCall(call, _) = operand {
                    first.get_or_insert((call.name.clone(), call.args.len()));
                }
            });
            self.methods.extend(first);
        }
    }

    fn statement(&mut self, statement: &mut Stmt) {
        if let Stmt::Assignment(assignment) = statement {
            self.is_changed |= starts_at_this(&mut assignment.1.lhs);
        }
    }
}

/// Whether the expression is `this`, or a chain whose root is `this`.
fn starts_at_this(expression: &mut Expr) -> bool {
    matches!(expression, Expr::ThisPtr(_))
        || matches!(operand_before(expression), Some(Expr::ThisPtr(_)))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// Only native functions have the name. The fields sum up all the overloads that the call may
    /// mean.
    Native {
        changes_receiver: bool,
        has_effects: bool,
        gives: Gives,
    },
    Script {
        changes_this: bool,
    },
    /// No known function has the name. It may be a closure in a map, or a function that is defined later.
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gives {
    Nil,
    /// The result is an item of the receiver, of any type, as with `last` and `fetch`.
    Item,
    NewValue,
}

#[derive(Clone, Copy)]
pub struct Methods<'a> {
    pub engine: &'a Engine,
    pub script_methods: &'a ScriptMethods,
    /// The functions of the source that is being lowered.
    pub own_functions: &'a FunctionNames,
}

impl Methods<'_> {
    /// Returns what a call of this name may do. A method's receiver counts among the `arguments`.
    pub fn named(self, name: &str, arguments: usize) -> Method {
        match self.script_methods.functions.borrow().get(name) {
            Some(&changes_this) => Method::Script { changes_this },
            None => self.native(name, arguments),
        }
    }

    /// Returns what a method call may do.
    pub fn called_by(self, call: &FnCallExpr) -> Method {
        match call.hashes.is_native_only() {
            true => self.native(&call.name, call.args.len() + 1),
            false => self.named(&call.name, call.args.len() + 1),
        }
    }

    /// Whether a call such as `f(x)` means a native function that may change `x`, as far as this source
    /// tells.
    pub fn changes_first_argument(self, call: &FnCallExpr) -> bool {
        !call.is_qualified()
            && !self.own_functions.defines(call)
            && catalog_of(self.engine).may_change(&call.name, call.args.len())
    }

    /// Works like [`Self::named`] for a call that cannot mean a script's function.
    fn native(self, name: &str, arguments: usize) -> Method {
        let catalog = catalog_of(self.engine);
        let name = if name == TYPE_OF { "type_of" } else { name };
        let overloads: Vec<&Signature> = catalog.callable(name, arguments).collect();
        if overloads.is_empty() || name == "call" {
            return Method::Unknown;
        }
        let changes_receiver = overloads.iter().any(|it| it.facts.changes_receiver);
        let gives = if overloads.iter().all(|it| it.returns.is_none()) {
            Gives::Nil
        } else if !changes_receiver
            && overloads.iter().any(|it| it.returns.as_deref() == Some("any"))
        {
            Gives::Item
        } else {
            Gives::NewValue
        };
        // Taking an object counts as an effect only if every overload does. A function that plain values have too, such
        // as `len`, only reads the object.
        let has_effects = overloads.iter().any(|it| it.facts.has_effects)
            || overloads.iter().all(|it| it.facts.takes_object)
            || self.script_methods.of_classes.borrow().contains(name);
        Method::Native { changes_receiver, has_effects, gives }
    }
}
