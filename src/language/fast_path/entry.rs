//! Compiled code, and the entry points through which Rhai's evaluator runs it.

use std::rc::Rc;

use rhai::{Dynamic, EvalContext, Expression, ImmutableString};
use scopeguard::guard;

use super::machine::{Global, Machine};
use super::mentions::THIS;
use super::runtime::Runtime;
use super::slot::Slot;
use super::slots::Slots;
use super::term::Node;
use crate::language::backtrace::Argument;
use crate::language::tree::CustomNode;
use crate::language::{Host, Native};

#[derive(Clone)]
pub struct NamedSlot {
    pub name: ImmutableString,
    pub slot: usize,
}

pub struct CompiledCode {
    pub body: Node,
    pub slot_count: usize,
    /// The variables that the code uses and does not declare, including the parameters.
    pub outside: Vec<NamedSlot>,
    pub this: Option<usize>,
}

pub struct CompiledFunction {
    pub name: ImmutableString,
    /// The number of parameters, which have the first slots.
    pub parameters: usize,
    /// How many of a closure's parameters are captured variables.
    pub captured: usize,
    /// Whether the body [can notice sharing](super::sharing).
    pub notices_sharing: bool,
    pub code: CompiledCode,
}

/// What Rhai runs when it calls a function, whether that is compiled or not.
pub struct FunctionBody {
    pub name: ImmutableString,
    pub parameters: Vec<ImmutableString>,
    pub code: Rc<dyn CustomNode>,
}

impl CustomNode for FunctionBody {
    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        self.code.evaluate(context, inputs).inspect_err(|error| {
            let arguments = || {
                let this = context.this_ptr().map(|this| Argument::new(THIS, this));
                let argument =
                    |name: &ImmutableString| Some(Argument::new(name, context.scope().get(name)?));
                this.into_iter().chain(self.parameters.iter().filter_map(argument)).collect()
            };
            Host::of(context.engine()).backtrace.record(&self.name, error, arguments);
        })
    }
}

impl CustomNode for CompiledFunction {
    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        self.code.evaluate(context, inputs)
    }
}

impl CustomNode for CompiledCode {
    fn evaluate(&self, context: &mut EvalContext, _: &[Expression]) -> Native<Dynamic> {
        let engine = context.engine();
        let runtime = Runtime::of(engine);
        let slots = self.take_variables(context, runtime.take_slots());
        let mut taken = guard((context, slots), |(context, mut slots)| {
            self.give_variables(context, &mut slots);
            runtime.give_slots(&mut slots);
        });
        let (context, slots) = &mut *taken;
        let global = Global::Changeable(context.global_runtime_state_mut());
        let machine = Machine::new(engine, &runtime, global, std::mem::take(slots));
        let mut machine = guard(machine, |machine| *slots = machine.slots);
        let result = self.body.value(&mut machine);
        machine.finish(result)
    }
}

impl CompiledCode {
    fn take_variables(&self, context: &mut EvalContext, mut slots: Slots) -> Slots {
        slots.grow(self.slot_count);
        let scope = context.scope_mut();
        for NamedSlot { name, slot } in &self.outside {
            // Rhai does not let a constant be moved out of its scope, so a constant is copied.
            let value = scope.get_mut(name).map(Dynamic::take);
            let value = value.or_else(|| scope.get(name).map(copy_of_constant));
            *slots.at(*slot) = value.map_or(Slot::MISSING, Slot::own);
        }
        if let Some((slot, this)) = self.this.zip(context.this_ptr_mut()) {
            *slots.at(slot) = Slot::own(this.take());
        }
        slots
    }

    fn give_variables(&self, context: &mut EvalContext, slots: &mut Slots) {
        slots.truncate(self.slot_count);
        for NamedSlot { name, slot } in &self.outside {
            if let Some(variable) = context.scope_mut().get_mut(name) {
                *variable = slots.at(*slot).take_value();
            }
        }
        if let Some((slot, this)) = self.this.zip(context.this_ptr_mut()) {
            *this = slots.take_this(0, slot);
        }
    }
}

pub fn copy_of_constant(constant: &Dynamic) -> Dynamic {
    constant.clone().into_read_only()
}
