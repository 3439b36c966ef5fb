//! Compiled code, and the way into it from Rhai's evaluator.

use rhai::{Dynamic, EvalContext, Expression, ImmutableString};
use scopeguard::guard;

use super::machine::{Global, Machine};
use super::runtime::Runtime;
use super::slots::{Slot, Slots};
use super::term::Term;
use crate::language::Native;
use crate::language::tree::CustomNode;

#[derive(Clone)]
pub struct NamedSlot {
    pub name: ImmutableString,
    pub slot: usize,
}

pub struct CompiledCode {
    pub body: Term,
    pub slot_count: usize,
    /// The variables that the code uses and does not declare, including the parameters.
    pub outside: Vec<NamedSlot>,
    pub this: Option<usize>,
}

pub struct CompiledFunction {
    pub name: ImmutableString,
    /// The number of parameters, which have the first slots.
    pub parameters: usize,
    pub code: CompiledCode,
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
            // Rhai lets no constant be moved.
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
            *this = slots.at(slot).take_value();
        }
    }
}

pub fn copy_of_constant(constant: &Dynamic) -> Dynamic {
    constant.clone().into_read_only()
}
