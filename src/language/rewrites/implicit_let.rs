//! Lets a script write `x = 0` without `let`.
//!
//! A variable whose first mention is a plain assignment belongs to the script, `fn` or closure that
//! mentions it, unless the closure can capture one of that name. A variable that is read first stays
//! undeclared, so a typo is still an error.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use rhai::{Dynamic, EvalContext, Expr, Expression, ImmutableString, Stmt};

use crate::language::Native;
use crate::language::globals::Constant;
use crate::language::tree::{
    CustomNode, Program, ScopeUse, Visitor, closure_name, drop_unused_shares, free_variable, node,
    visit,
};

/// Declares the implicit variables of each function, and returns those that the caller must declare
/// for the code outside functions.
pub fn apply(program: &mut Program, has_variable: &dyn Fn(&str) -> bool) -> Vec<ImmutableString> {
    let mut closures = Closures::default();
    for function in program.functions.iter_mut().filter(|function| function.is_closure()) {
        closures
            .bodies
            .insert(function.definition.name.clone(), std::mem::take(&mut function.body));
    }
    let mut outermost = Mentions::scan_and_fix_captures(
        &mut program.statements,
        &mut closures,
        Enclosure::Outside(has_variable),
    )
    .assigned;
    outermost.retain(|name| !has_variable(name));
    for function in program.functions.iter_mut().filter(|function| !function.is_closure()) {
        let names = Mentions::scan_and_fix_captures(
            &mut function.body,
            &mut closures,
            Enclosure::Outside(&|_| false),
        )
        .assigned;
        if !names.is_empty() {
            let parameters = function.definition.params.to_vec();
            function.wrap_body(DeclareLocals { names, constants: Vec::new(), parameters });
        }
    }
    for function in program.functions.iter_mut().filter(|function| function.is_closure()) {
        function.body = closures.bodies.remove(&function.definition.name).unwrap_or_default();
    }
    outermost
}

#[derive(Default)]
struct Closures {
    bodies: HashMap<ImmutableString, Vec<Stmt>>,
    /// The variables that each closure sets before it reads them.
    locals: HashMap<ImmutableString, Vec<ImmutableString>>,
}

impl Closures {
    fn locals_of(&mut self, closure: &ImmutableString) -> Vec<ImmutableString> {
        if !self.locals.contains_key(closure) {
            let mut body = self.bodies.remove(closure).unwrap_or_default();
            let Mentions { assigned, passed_on, .. } =
                Mentions::scan_and_fix_captures(&mut body, self, Enclosure::Closure);
            self.bodies.insert(closure.clone(), body);
            self.locals.insert(closure.clone(), [assigned, passed_on].concat());
        }
        self.locals[closure].clone()
    }
}

#[derive(Clone, Copy)]
enum Enclosure<'a> {
    /// The code is a script or a `fn`. The function tells whether a variable already exists when that code starts.
    Outside(&'a dyn Fn(&str) -> bool),
    Closure,
}

struct Mentions<'a> {
    closures: &'a mut Closures,
    place: Enclosure<'a>,
    seen: HashSet<ImmutableString>,
    /// The variables whose first mention is as the target of an assignment.
    assigned: Vec<ImmutableString>,
    /// The variables whose first mention is in an inner closure that sets them.
    passed_on: Vec<ImmutableString>,
    /// Whether an `eval` came earlier, which may have declared any variable.
    follows_eval: bool,
}

impl<'a> Mentions<'a> {
    fn scan_and_fix_captures(
        body: &mut [Stmt],
        closures: &'a mut Closures,
        place: Enclosure<'a>,
    ) -> Self {
        let (seen, assigned, passed_on) = Default::default();
        let mut mentions = Self { closures, place, seen, assigned, passed_on, follows_eval: false };
        visit(body, &mut mentions);
        mentions
    }
}

impl Visitor for Mentions<'_> {
    /// Keeps a closure from capturing a variable that is its own.
    fn enter(&mut self, expression: &mut Expr) {
        let Expr::FnCall(call, _) = expression else { return };
        self.follows_eval |= call.name == "eval";
        if call.name != "curry" || self.follows_eval {
            return;
        }
        let Some(closure) = call.args.first().and_then(closure_name) else { return };
        let locals = self.closures.locals_of(&closure);
        for captured in &mut call.args[1..] {
            let is_own =
                |name: &&ImmutableString| locals.contains(name) && !self.seen.contains(*name);
            let Some(name) = free_variable(captured).filter(is_own).cloned() else { continue };
            match self.place {
                Enclosure::Outside(has_variable) if has_variable(&name) => {}
                Enclosure::Outside(_) => *captured = Expr::Unit(captured.position()),
                Enclosure::Closure => {
                    *captured = node(PassOn(name.clone()), [], captured.position());
                    self.passed_on.push(name);
                }
            }
        }
    }

    fn expression(&mut self, expression: &mut Expr) {
        if let Some(name) = free_variable(expression) {
            self.seen.insert(name.clone());
        }
    }

    fn statement(&mut self, statement: &mut Stmt) {
        if let Stmt::Assignment(assignment) = statement
            && let Some(name) = free_variable(&assignment.1.lhs)
            && self.seen.insert(name.clone())
            && !assignment.0.is_op_assignment()
        {
            self.assigned.push(name.clone());
        }
    }

    fn block(&mut self, statements: &mut [Stmt]) {
        drop_unused_shares(statements);
    }
}

/// Passes a variable on to an inner closure if the outer closure has captured it, and passes `nil` otherwise. A
/// variable counts as captured if its value is shared.
pub struct PassOn(ImmutableString);

impl CustomNode for PassOn {
    fn scope_use(&self) -> ScopeUse<'_> {
        ScopeUse::Variables(std::slice::from_ref(&self.0))
    }

    fn evaluate(&self, context: &mut EvalContext, _: &[Expression]) -> Native<Dynamic> {
        Ok(context
            .scope()
            .get(&self.0)
            .filter(|value| value.is_shared())
            .cloned()
            .unwrap_or_default())
    }
}

/// Wraps the body of a function, and declares the variables that it has no `let` for.
pub struct DeclareLocals {
    /// The variables that the function assigns without `let`. They start as `nil`.
    pub names: Vec<ImmutableString>,
    /// The top-level constants that the function may use. A constant that is not defined is skipped.
    pub constants: Vec<Rc<Constant>>,
    pub parameters: Vec<ImmutableString>,
}

impl CustomNode for DeclareLocals {
    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        // Rhai finds a parameter by its distance from the last variable, so the parameters stay last.
        let scope = context.scope_mut();
        let mut arguments = Vec::with_capacity(self.parameters.len());
        for name in &self.parameters {
            let taken = scope.get_mut(name).map(Dynamic::take);
            arguments.push(taken.or_else(|| scope.get(name).cloned()).unwrap_or_default());
        }
        scope.rewind(scope.len() - arguments.len());
        for name in &self.names {
            // A call written `f!()` runs among its caller's variables. Such a variable is shared, so that
            // `LostAssignment` knows that an assignment to it is kept.
            if let Some(callers) = scope.get_mut(name) {
                *callers = callers.take().into_shared();
            } else if !scope.contains(name) {
                scope.push_dynamic(name.as_str(), Dynamic::UNIT);
            }
        }
        for constant in &self.constants {
            if !scope.contains(&constant.name)
                && let Some(value) = constant.copy()
            {
                scope.push_constant_dynamic(constant.name.as_str(), value);
            }
        }
        for (name, argument) in self.parameters.iter().zip(arguments) {
            scope.push_dynamic(name.as_str(), argument);
        }
        context.eval_expression_tree(&inputs[0])
    }
}
