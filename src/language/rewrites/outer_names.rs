//! Lets a function use two kinds of names from outside it, which Rhai would not find: a `fn` sees
//! its script's top-level constants, and a closure captures the closures that it calls as `f(x)`.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use rhai::{
    ASTFlags, Dynamic, EvalContext, Expr, Expression, FnCallExpr, FnCallHashes, FnPtr, Ident,
    ImmutableString, Namespace, OpAssignment, Position, ScriptFuncDef, Stmt,
};

use super::closure_calls::{CaptureIfClosure, ClosureCalls};
use super::implicit_let::DeclareLocals;
use crate::language::Native;
use crate::language::globals::{Constant, Globals};
use crate::language::names::CAPTURES_SEPARATOR;
use crate::language::tree::{
    CustomNode, Function, Program, Visitor, assignment_code, closure_constant, closure_name,
    drop_unused_shares, free_variable, node, node_in, unfold_closures, visit,
};

pub fn apply(program: &mut Program, globals: &Globals, calls: &ClosureCalls<'_>) {
    let own_constants = publish_constants(&mut program.statements, globals);
    let (closures, mut functions): (Vec<_>, Vec<_>) =
        std::mem::take(&mut program.functions).into_iter().partition(Function::is_closure);
    let function_names: HashSet<_> =
        functions.iter().map(|it| it.definition.name.clone()).collect();
    let mut rewriter = Rewriter {
        globals,
        calls,
        waiting: closures.into_iter().map(|it| (it.definition.name.clone(), it)).collect(),
        done: HashMap::new(),
        own_names: HashMap::new(),
    };
    rewriter.body(&mut program.statements, &|_| false);
    for function in &mut functions {
        let is_constant = |name: &str| {
            (own_constants.contains(name) || globals.has_constant(name))
                && !function_names.contains(name)
        };
        let mut outer = rewriter.body(&mut function.body, &is_constant).free;
        outer.retain(|name| {
            !function_names.contains(name) && !function.definition.params.contains(name)
        });
        declare_constants(function, outer, globals);
    }
    functions.extend(rewriter.waiting.into_values());
    functions.extend(rewriter.done.into_values().map(|closure| closure.function));
    program.functions = functions;
}

/// Makes each top-level `const` store its value where functions can read it. Returns the names of these constants.
fn publish_constants(statements: &mut [Stmt], globals: &Globals) -> HashSet<ImmutableString> {
    let mut names = HashSet::new();
    for statement in statements {
        if let Stmt::Var(variable, flags, _) = statement
            && flags.contains(ASTFlags::CONSTANT)
        {
            let (Ident { name, .. }, value, _) = &mut **variable;
            let position = value.start_position();
            *value = node(Publish(globals.constant(name)), [std::mem::take(value)], position);
            names.insert(name.clone());
        }
    }
    names
}

fn declare_constants(function: &mut Function, names: BTreeSet<ImmutableString>, globals: &Globals) {
    if !names.is_empty() {
        let constants = names.iter().map(|name| globals.constant(name)).collect();
        let parameters = function.definition.params.to_vec();
        function.wrap_body(DeclareLocals { names: Vec::new(), constants, parameters });
    }
}

/// Wraps the value of a top-level `const`.
struct Publish(Rc<Constant>);

impl CustomNode for Publish {
    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        let value = context.eval_expression_tree(&inputs[0])?.flatten();
        // The top level of an `eval` may be inside a block or a function.
        let global = context.global_runtime_state();
        if global.scope_level == 0 {
            self.0.define(value.clone());
        }
        Ok(value)
    }
}

struct Rewriter<'a> {
    globals: &'a Globals,
    calls: &'a ClosureCalls<'a>,
    waiting: HashMap<ImmutableString, Function>,
    /// The closures that have been rewritten, by their old names. Rhai's optimiser may have copied a closure to several
    /// places.
    done: HashMap<ImmutableString, RewrittenClosure>,
    /// For each closure that is the value of a `let`, the name of that variable.
    own_names: HashMap<ImmutableString, ImmutableString>,
}

struct RewrittenClosure {
    function: Function,
    /// The names that the closure now captures in addition, in the order of their parameters.
    added: Vec<ImmutableString>,
}

impl Rewriter<'_> {
    /// Rewrites the closures in a body. `is_constant` tells which free variables are constants.
    fn body(&mut self, body: &mut [Stmt], is_constant: &dyn Fn(&str) -> bool) -> OuterNames {
        let mut scan =
            Scan { rewriter: self, is_constant, names: OuterNames::default(), locals: Vec::new() };
        visit(body, &mut scan);
        let Scan { mut names, locals, .. } = scan;
        names.free.retain(|name| !locals.contains(name));
        names
    }

    /// Rewrites a closure that no longer captures `constants`.
    fn closure(
        &mut self,
        mut function: Function,
        constants: BTreeSet<ImmutableString>,
        captures: CaptureCounts,
    ) {
        let old_name = function.definition.name.clone();
        let mut called = self.body(&mut function.body, &|name| constants.contains(name)).called;
        let parameters = &mut function.definition.params;
        called.retain(|name| !parameters.contains(name));
        let own_name = self.own_names.get(&old_name).and_then(|name| called.take(name));
        let added = Vec::from_iter(called);
        parameters.retain(|name| !constants.contains(name));
        for name in added.iter().rev() {
            parameters.insert(captures.in_pointer, name.clone());
        }
        // Rhai names a closure after its text, and the same text may appear elsewhere with other captures. So the
        // rewritten closure needs a new name.
        if !added.is_empty() || !constants.is_empty() || own_name.is_some() {
            function.definition.name +=
                format!("{CAPTURES_SEPARATOR}{added:?}{constants:?}{own_name:?}");
        }
        if let Some(name) = own_name {
            declare_itself(
                &mut function,
                name,
                captures.in_pointer + added.len() + captures.at_run_time,
            );
        }
        declare_constants(&mut function, constants, self.globals);
        self.done.insert(old_name, RewrittenClosure { function, added });
    }
}

/// How many values a closure captures, not counting the captures that this rewrite adds.
#[derive(Clone, Copy)]
struct CaptureCounts {
    /// The number of captured constants that Rhai's optimiser has already put into the function pointer.
    in_pointer: usize,
    at_run_time: usize,
}

/// Gives a closure a local variable that holds the closure itself, so that it can recurse. The value is rebuilt in each
/// call, since a closure that captured itself would never be freed.
fn declare_itself(closure: &mut Function, name: ImmutableString, captures: usize) {
    let variable = |name: &ImmutableString| {
        Expr::Variable((None, name.clone(), Namespace::NONE, 0).into(), None, Position::NONE)
    };
    let parameters = closure.definition.params.to_vec();
    let pointer = FnPtr::from(closure.definition.clone());
    let constant = Expr::DynamicConstant(Box::new(pointer.into()), Position::NONE);
    let itself =
        curry(constant, parameters[..captures].iter().map(variable).collect(), Position::NONE);
    let assignment =
        assignment_code(&OpAssignment::new_assignment(Position::NONE), variable(&name), itself);
    closure.body.insert(0, Stmt::Expr(assignment.into()));
    closure.wrap_body(DeclareLocals { names: vec![name], constants: Vec::new(), parameters });
}

#[derive(Default)]
struct OuterNames {
    /// The names that may be variables or constants from outside.
    free: BTreeSet<ImmutableString>,
    /// The names that are called, and that may be closures.
    called: BTreeSet<ImmutableString>,
}

struct Scan<'a, 'b> {
    rewriter: &'a mut Rewriter<'b>,
    is_constant: &'a dyn Fn(&str) -> bool,
    names: OuterNames,
    /// The variables that the function assigns without `let`.
    locals: Vec<ImmutableString>,
}

impl Scan<'_, '_> {
    /// Rewrites the closure whose function pointer is in `constant`, and returns the values that it now captures.
    fn closure(&mut self, constant: &mut Expr, mut captured: Vec<Expr>) -> Option<Vec<Expr>> {
        let (name, position) = (closure_name(constant)?, constant.position());
        let Expr::DynamicConstant(value, _) = constant else { return None };
        let mut pointer = value.write_lock::<FnPtr>()?;
        let is_constant =
            |name: &ImmutableString| (self.is_constant)(name) && !self.locals.contains(name);
        let constants = captured.extract_if(.., |it| free_variable(it).is_some_and(is_constant));
        let constants = constants.filter_map(|it| free_variable(&it).cloned()).collect();
        if let Some(function) = self.rewriter.waiting.remove(&name) {
            let counts =
                CaptureCounts { in_pointer: pointer.curry().len(), at_run_time: captured.len() };
            self.rewriter.closure(function, constants, counts);
        }
        let Some(RewrittenClosure { function, added }) = self.rewriter.done.get(&name) else {
            return Some(captured);
        };
        if function.definition.name != name {
            let mut renamed = FnPtr::from(ScriptFuncDef::clone(&function.definition));
            renamed.set_curry(pointer.iter_curry().cloned());
            *pointer = renamed;
            let capture =
                |name: &ImmutableString| node(CaptureIfClosure(name.clone()), [], position);
            captured.splice(0..0, added.iter().map(capture));
            self.names.called.extend(added.iter().cloned());
            self.names.free.extend(added.iter().cloned());
        }
        Some(captured)
    }
}

impl Visitor for Scan<'_, '_> {
    fn enter(&mut self, expression: &mut Expr) {
        if let Some(declared) = node_in::<DeclareLocals>(expression) {
            self.locals.extend(declared.names.iter().cloned());
        }
        unfold_closures(expression);
        let position = expression.position();
        let (mut constant, captured) = match expression {
            // Rhai gives the `curry` that it writes for a closure the position of that closure.
            Expr::FnCall(call, _)
                if call.name == "curry"
                    && call.args.first().is_some_and(|it| {
                        it.position() == position && closure_name(it).is_some()
                    }) =>
            {
                (call.args[0].clone(), call.args[1..].to_vec())
            }
            _ if closure_name(expression).is_some() => (expression.clone(), Vec::new()),
            _ => return,
        };
        if let Some(captured) = self.closure(&mut constant, captured) {
            *expression = curry(constant, captured, position);
        }
    }

    fn expression(&mut self, expression: &mut Expr) {
        self.names.free.extend(free_variable(expression).cloned());
        if let Expr::FnCall(call, _) = expression
            && self.rewriter.calls.may_be_closure(call)
        {
            self.names.called.insert(call.name.clone());
            self.names.free.insert(call.name.clone());
        }
    }

    fn enter_statement(&mut self, statement: &mut Stmt) {
        if let Stmt::Var(variable, ..) = statement
            && let Some(closure) = closure_constant(&mut variable.1).and_then(|it| closure_name(it))
        {
            self.rewriter.own_names.insert(closure, variable.0.name.clone());
        }
    }

    fn statement(&mut self, statement: &mut Stmt) {
        if let Stmt::Assignment(assignment) = statement {
            self.names.free.extend(free_variable(&assignment.1.lhs).cloned());
        }
    }

    fn block(&mut self, statements: &mut [Stmt]) {
        drop_unused_shares(statements);
    }
}

fn curry(constant: Expr, captured: Vec<Expr>, position: Position) -> Expr {
    if captured.is_empty() {
        return constant;
    }
    let call = FnCallExpr {
        namespace: Namespace::NONE,
        name: "curry".into(),
        // Rhai knows `curry` by its name, and never looks at the hash.
        hashes: FnCallHashes::from_native_only(0),
        args: std::iter::once(constant).chain(captured).collect(),
        capture_parent_scope: false,
        op_token: None,
    };
    Expr::FnCall(call.into(), position)
}
