//! `breakpoint()`, which hands the variables of the running code to a prompt.

use std::rc::Rc;

use rhai::{
    Dynamic, EvalAltResult, EvalContext, Expr, Expression, GlobalRuntimeState, Position, Scope,
};

use super::Compiler;
use crate::language::host::thrown;
use crate::language::lookups::is_script_function;
use crate::language::names::{BREAKPOINT, INSTANCE};
use crate::language::rewrites::{ModuleNames, Surroundings};
use crate::language::tree::{CustomNode, ScopeUse, node};
use crate::language::{Host, Native, Source};
use crate::support::console::ConsoleError;

/// Code that is stopped at a breakpoint.
pub struct Pause {
    pub host: Rc<Host>,
    pub compiler: Rc<Compiler>,
    pub module: Option<Rc<ModuleNames>>,
    pub source: Source,
    pub position: Position,
    /// Copies of the variables that the code can see. Changes to them are copied back when the code continues.
    pub scope: Scope<'static>,
    pub global: GlobalRuntimeState,
}

/// How paused code goes on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Resumption {
    Continue,
    Exit(u8),
}

pub type BreakpointHandler = Rc<dyn Fn(&mut Pause) -> Result<Resumption, ConsoleError>>;

pub fn apply(compiler: &Rc<Compiler>, surroundings: &Surroundings<'_>, expression: &mut Expr) {
    if let Expr::FnCall(call, position) = expression
        && call.name == BREAKPOINT
        && call.args.is_empty()
        && !call.is_qualified()
    {
        let (compiler, module, position) =
            (compiler.clone(), surroundings.module.cloned(), *position);
        let breakpoint = Breakpoint {
            compiler,
            module,
            source: surroundings.source.clone(),
            position,
            hash: call.hashes.script(),
        };
        *expression = node(breakpoint, [std::mem::take(expression)], position);
    }
}

/// A call of `breakpoint()`. The node's input is the call as it is written, which runs instead if a script has its own
/// function of that name.
struct Breakpoint {
    compiler: Rc<Compiler>,
    module: Option<Rc<ModuleNames>>,
    source: Source,
    position: Position,
    hash: u64,
}

impl CustomNode for Breakpoint {
    fn scope_use(&self) -> ScopeUse<'_> {
        ScopeUse::Whole
    }

    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        if is_script_function(context, self.hash) {
            return context.eval_expression_tree(&inputs[0]);
        }
        let Some(handler) = self.compiler.breakpoint_handler.borrow().clone() else {
            let mut error = thrown(
                "there is no prompt here for `breakpoint()` to open; run the script with `guesswork FILE`",
            );
            error.set_position(self.position);
            return Err(error);
        };
        let mut pause = self.pause(context);
        let was_variable =
            self.compiler.parser.reads_this_as_variable.replace(pause.scope.contains(INSTANCE));
        let resumption = handler(&mut pause);
        self.compiler.parser.reads_this_as_variable.set(was_variable);
        take_changes(&pause, context);
        match pause.host.talk(|_| resumption)? {
            Resumption::Continue => Ok(Dynamic::UNIT),
            Resumption::Exit(status) => {
                Err(EvalAltResult::Exit(i64::from(status).into(), self.position).into())
            }
        }
    }
}

impl Breakpoint {
    fn pause(&self, context: &EvalContext) -> Pause {
        let globals =
            self.module.as_ref().map_or(self.compiler.globals(), |module| &module.globals);
        let mut scope = Scope::new();
        // The newest variables come first, and hide the older ones of their names.
        for (name, is_constant, value) in context.scope().iter_raw() {
            if !scope.contains(name) {
                scope.push_dynamic(
                    name,
                    if is_constant { value.clone().into_read_only() } else { value.clone() },
                );
            }
        }
        for (name, value) in globals.defined_constants() {
            if !scope.contains(&name) {
                scope.push_constant_dynamic(name.as_str(), value);
            }
        }
        if !scope.contains(INSTANCE)
            && let Some(this) = context.this_ptr()
        {
            scope.push_dynamic(INSTANCE, this.clone());
        }
        Pause {
            host: Host::of(context.engine()),
            compiler: self.compiler.clone(),
            module: self.module.clone(),
            source: self.source.clone(),
            position: self.position,
            scope,
            global: context.global_runtime_state().clone(),
        }
    }
}

/// Gives the running code the new values of its variables, and the functions that were defined during the pause. New
/// variables are not added, since Rhai finds the existing ones by their indices in the scope.
fn take_changes(pause: &Pause, context: &mut EvalContext) {
    for (name, _, value) in pause.scope.iter_raw() {
        if let Some(variable) = context.scope_mut().get_mut(name) {
            *variable = value.clone();
        } else if name == INSTANCE
            && let Some(this) = context.this_ptr_mut().filter(|this| !this.is_read_only())
        {
            *this = value.flatten_clone();
        }
    }
    context.global_runtime_state_mut().lib.clone_from(&pause.global.lib);
    pause.host.remember_definitions(context.global_runtime_state());
}
