//! Calls such as `f(x, y)`.

use rhai::{Dynamic, Expr, FnCallExpr, FnCallHashes, Position};

use super::variables::Variable;
use crate::script::fast_path::builder::Builder;
use crate::script::fast_path::machine::{CalledBy, Machine};
use crate::script::fast_path::native::{Access, Arguments, Miss, NativeSite, Outcome, Purpose};
use crate::script::fast_path::runtime::{Binding, Definition};
use crate::script::fast_path::slots::{Slot, State};
use crate::script::fast_path::template::{Operands, Template};
use crate::script::fast_path::term::{Flow, Node, Term};
use crate::script::fast_path::value::{Value, is_scalar};

/// The script's function that a call may mean, in place of a native one.
pub struct ScriptName {
    binding: Binding,
    hash: u64,
}

impl ScriptName {
    pub fn of(builder: &Builder, hashes: FnCallHashes) -> Option<Self> {
        let hash = (!hashes.is_native_only()).then(|| hashes.script())?;
        Some(Self { binding: builder.runtime.binding(hash), hash })
    }

    #[inline(always)]
    pub fn function(&self, machine: &Machine) -> Definition {
        self.or_imported(machine, machine.runtime.function(self.binding))
    }

    #[inline(always)]
    pub fn method(&self, machine: &Machine) -> Definition {
        self.or_imported(machine, machine.runtime.method(self.binding))
    }

    #[inline(always)]
    fn or_imported(&self, machine: &Machine, own: Definition) -> Definition {
        match own {
            Definition::None if machine.global().contains_qualified_fn(self.hash) => {
                Definition::LeftToRhai
            }
            own => own,
        }
    }
}

/// Whether an argument holds a captured variable that is in use, which Rhai calls a data race.
#[inline(always)]
pub fn has_race(arguments: &[Slot]) -> bool {
    arguments.iter().any(|slot| !is_scalar(&slot.value) && slot.value.is_locked())
}

pub fn function_call(builder: &mut Builder, call: FnCallExpr, position: Position) -> Term {
    let is_qualified = call.is_qualified();
    let name = ScriptName::of(builder, call.hashes);
    let (call, arguments) = NativeCall::new(builder, call, position);
    FunctionCall { name, is_qualified, call, arguments, position }.into()
}

struct FunctionCall {
    name: Option<ScriptName>,
    is_qualified: bool,
    call: NativeCall,
    /// Without the first, if that is a variable.
    arguments: Vec<Term>,
    position: Position,
}

impl Node for FunctionCall {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let function = match &self.name {
            _ if self.is_qualified => Definition::LeftToRhai,
            Some(name) => name.function(machine),
            None => Definition::None,
        };
        let Definition::Compiled(function) = function else {
            return self.call_other(machine, matches!(function, Definition::None));
        };
        let frame = machine.slots.height();
        if self.call.variable.is_some() {
            machine.slots.push_missing();
        }
        for argument in &self.arguments {
            argument.push(machine)?;
        }
        if let Some(variable) = &self.call.variable {
            variable.pass(machine, frame)?;
        }
        if has_race(machine.slots.from(frame)) {
            return self.report_race(machine, frame);
        }
        machine.call(&function, frame, None, CalledBy::Name, self.position)
    }
}

impl FunctionCall {
    #[inline(never)]
    fn call_other(&self, machine: &mut Machine, is_native: bool) -> Flow<Value> {
        let mut arguments = Arguments::new();
        for argument in &self.arguments {
            let value = argument.value(machine)?;
            arguments.push(machine.held.take(value));
        }
        match is_native {
            true => self.call.finish(machine, &mut arguments),
            false => self.call.template.fill(arguments).value(machine),
        }
    }

    #[cold]
    fn report_race(&self, machine: &mut Machine, frame: usize) -> Flow<Value> {
        let first_operand = frame + usize::from(self.call.variable.is_some());
        self.call.template.fill_from(&mut machine.slots, first_operand);
        machine.slots.truncate(frame);
        self.call.template.value(machine)
    }
}

/// A call of a native function or an operator.
pub struct NativeCall {
    /// Rhai reads a first argument that is a variable after the others, and passes it in place.
    pub variable: Option<Variable>,
    site: NativeSite,
    template: Template,
}

impl NativeCall {
    /// Also gives the arguments that the caller must evaluate.
    pub fn new(
        builder: &mut Builder,
        mut call: FnCallExpr,
        position: Position,
    ) -> (Self, Vec<Term>) {
        let variable = call.args.first().and_then(|first| builder.variable(first));
        let mut operands = Operands::default();
        let others = call.args.iter_mut().skip(usize::from(variable.is_some()));
        let arguments = others.map(|argument| builder.operand(&mut operands, argument)).collect();
        let site = NativeSite::new(call.name.clone(), position, Purpose::Call);
        let template = builder.template(Expr::FnCall(call.into(), position), operands);
        (Self { variable, site, template }, arguments)
    }

    pub fn finish(&self, machine: &mut Machine, arguments: &mut [Dynamic]) -> Flow<Value> {
        let outcome = match (&self.variable, &mut *arguments) {
            (Some(variable), rest) => self.on_variable(machine, variable.slot, rest),
            (None, [first, rest @ ..]) => {
                self.site.attempt(machine, Some(first), rest, Access::Temporary)
            }
            (None, []) => self.site.attempt(machine, None, &mut [], Access::Temporary),
        };
        let outcome = outcome.unwrap_or_else(|miss| {
            let template = self.template.fill(arguments.iter_mut().map(Dynamic::take));
            self.site.ask_rhai(machine, miss, template, None)
        });
        outcome.map(|outcome| outcome.value)
    }

    fn on_variable(
        &self,
        machine: &mut Machine,
        slot: usize,
        rest: &mut [Dynamic],
    ) -> Result<Flow<Outcome>, Miss> {
        let mut in_place = |machine: &mut Machine, access| {
            let attempt = |machine: &mut Machine, first: &mut Dynamic| {
                self.site.attempt(machine, Some(first), rest, access)
            };
            machine.with_value(slot, attempt).unwrap_or(Err(Miss::LeftToRhai))
        };
        let variable = machine.slots.get(slot);
        let access = match variable.state {
            State::Missing => return Err(Miss::LeftToRhai),
            State::Own if variable.is_private() => Access::Place,
            State::Lender | State::Borrower => Access::Lent,
            State::Own | State::Viewer => Access::Viewed,
        };
        match in_place(machine, access) {
            Err(Miss::NeedsOwnValue) => machine.slots.make_own(slot),
            outcome => return outcome,
        }
        if machine.slots.get(slot).is_private() {
            return in_place(machine, Access::Place);
        }
        // Rhai passes a copy of a constant, and of a captured variable.
        let mut copy = machine.slots.get(slot).value.flatten_clone();
        self.site.attempt(machine, Some(&mut copy), rest, Access::Temporary)
    }
}
