//! Lets `f(x)` call the closure in the variable `f`, if no function of that name takes the
//! arguments.

use std::collections::HashSet;
use std::slice;

use rhai::{
    Dynamic, Engine, EvalAltResult, EvalContext, Expr, Expression, FnCallExpr, FnPtr,
    ImmutableString, NativeCallContext, Stmt,
};

use crate::language::Native;
use crate::language::facts::is_keyword_function;
use crate::language::host::catalog_of;
use crate::language::lookups::is_script_function;
use crate::language::names::written_name;
use crate::language::tree::{
    CustomNode, FunctionNames, Program, ScopeUse, Visitor, each_expression, node, visit,
};

/// Finds the calls that could mean a closure. Whether such a call really does is decided at run time.
pub struct ClosureCalls<'a> {
    engine: &'a Engine,
    has_variable: &'a dyn Fn(&str) -> bool,
    /// The names of all variables and parameters in the source.
    variables: HashSet<ImmutableString>,
    functions: FunctionNames,
}

impl<'a> ClosureCalls<'a> {
    pub fn of(
        program: &mut Program,
        engine: &'a Engine,
        has_variable: &'a dyn Fn(&str) -> bool,
    ) -> Self {
        let functions = program.function_names();
        let mut calls = Self { engine, has_variable, variables: HashSet::new(), functions };
        let parameters = program.functions.iter().flat_map(|function| &function.definition.params);
        calls.variables.extend(parameters.cloned());
        for body in program.bodies() {
            visit(body, &mut calls);
        }
        calls
    }

    pub fn may_be_closure(&self, call: &FnCallExpr) -> bool {
        let (name, count) = (&call.name, call.args.len());
        let is_plain =
            !call.is_operator_call() && !call.is_qualified() && !call.capture_parent_scope;
        is_plain
            && (self.variables.contains(name) || (self.has_variable)(name))
            && !self.functions.defines(call)
            && !is_keyword_function(written_name(name))
            // A function that changes its first argument needs it in place, so it cannot be tried on a copy of the
            // arguments.
            && !catalog_of(self.engine).may_change(name, count)
    }

    pub fn apply(&self, body: &mut [Stmt]) {
        each_expression(body, |expression| {
            if let Expr::FnCall(call, position) = expression
                && self.may_be_closure(call)
            {
                let is_built_in =
                    catalog_of(self.engine).callable(&call.name, call.args.len()).next().is_some();
                let (either, position) =
                    (CallOrClosure { name: call.name.clone(), is_built_in }, *position);
                *expression = node(either, [std::mem::take(expression)], position);
            }
        });
    }
}

impl Visitor for ClosureCalls<'_> {
    fn statement(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::Var(variable, ..) => self.variables.extend([variable.0.name.clone()]),
            Stmt::For(parts, _) => {
                self.variables.extend(parts.1.iter().chain([&parts.0]).map(|it| it.name.clone()));
            }
            Stmt::Assignment(assignment)
                if let Expr::Variable(variable, ..) = &assignment.1.lhs =>
            {
                self.variables.insert(variable.1.clone());
            }
            _ => {}
        }
    }
}

/// Wraps a call whose name is also that of a variable.
pub struct CallOrClosure {
    pub name: ImmutableString,
    /// Whether a built-in function has this name and as many parameters.
    pub is_built_in: bool,
}

impl CallOrClosure {
    /// Calls the closure, unless a built-in function takes these arguments.
    pub fn call(
        &self,
        context: &NativeCallContext,
        closure: &FnPtr,
        arguments: &mut [Dynamic],
    ) -> Native<Dynamic> {
        if self.is_built_in {
            let mut copies = arguments.to_vec();
            let result =
                context.call_native_fn_raw(&self.name, false, &mut Vec::from_iter(&mut copies));
            let is_refused = |error: &EvalAltResult| {
                matches!(
                    error,
                    EvalAltResult::ErrorFunctionNotFound(..)
                        | EvalAltResult::ErrorMismatchDataType(..)
                )
            };
            if !result.as_ref().is_err_and(|error| is_refused(error)) {
                return result.map_err(|mut error| {
                    error.set_position(context.call_position());
                    error
                });
            }
        }
        closure.call_raw(context, None, arguments).map(Dynamic::flatten)
    }
}

impl CustomNode for CallOrClosure {
    fn scope_use(&self) -> ScopeUse<'_> {
        ScopeUse::Variables(slice::from_ref(&self.name))
    }

    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        let Expr::FnCall(call, position) = &*inputs[0] else { unreachable!("it wraps a call") };
        let variable = context.scope().get(&self.name);
        let closure = match variable.and_then(|it| Some(it.read_lock::<FnPtr>()?.clone())) {
            Some(closure) if !is_script_function(context, call.hashes.script()) => closure,
            _ => return context.eval_expression_tree(&inputs[0]),
        };
        let values = call
            .args
            .iter()
            .map(|it| context.eval_expression_tree(&it.into()).map(Dynamic::flatten));
        let mut arguments = values.collect::<Native<Vec<_>>>()?;
        let (engine, global) = (context.engine(), context.global_runtime_state());
        self.call(&(engine, &*self.name, None, global, *position).into(), &closure, &mut arguments)
    }
}

/// Captures the variable of this name for a closure, if it exists and [may hold a closure](Self::is_wanted). Otherwise
/// it gives `nil`.
pub struct CaptureIfClosure(pub ImmutableString);

impl CaptureIfClosure {
    /// Whether the value is a closure or may become one. A shared or `nil` variable may be assigned a closure later, as
    /// the variable of a recursive closure is.
    pub fn is_wanted(value: &Dynamic) -> bool {
        value.is_shared() || value.is_fnptr() || value.is_unit()
    }
}

impl CustomNode for CaptureIfClosure {
    fn scope_use(&self) -> ScopeUse<'_> {
        ScopeUse::Variables(slice::from_ref(&self.0))
    }

    fn evaluate(&self, context: &mut EvalContext, _: &[Expression]) -> Native<Dynamic> {
        let scope = context.scope_mut();
        if !scope.get(&self.0).is_some_and(Self::is_wanted) {
            return Ok(Dynamic::UNIT);
        }
        if let Some(variable) = scope.get_mut(&self.0) {
            *variable = variable.take().into_shared();
        }
        Ok(scope.get(&self.0).cloned().unwrap_or_default())
    }
}
