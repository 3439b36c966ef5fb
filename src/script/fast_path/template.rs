//! The way back to Rhai's evaluator, for one operation or one construct.

use std::cell::Cell;
use std::rc::Rc;

use rhai::{Caches, Dynamic, EvalAltResult, EvalContext, Expr, Expression, Position, Scope};
use scopeguard::guard;

use super::entry::{NamedSlot, copy_of_constant};
use super::machine::{JumpKind, Machine};
use super::slots::{Slots, State};
use super::term::{Evaluate, Flow};
use super::value::Value;
use crate::script::Native;
use crate::script::tree::{CustomNode, shared_node};

/// Stands in a template for an operand that has been evaluated.
#[derive(Default)]
struct Operand(Cell<Dynamic>);

impl CustomNode for Operand {
    fn evaluate(&self, _: &mut EvalContext, _: &[Expression]) -> Native<Dynamic> {
        Ok(self.0.take())
    }
}

/// Rhai takes all of an operation's operands before it calls anything, so recursion cannot mix them.
#[derive(Default, Clone)]
pub struct Operands(Vec<Rc<Operand>>);

impl Operands {
    /// Puts the next operand in place of an expression, which it gives.
    pub fn replace(&mut self, expression: &mut Expr, position: Position) -> Expr {
        let operand = Rc::new(Operand::default());
        self.0.push(operand.clone());
        std::mem::replace(expression, shared_node(operand, [], position))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn part(&self, range: std::ops::Range<usize>) -> Self {
        Self(self.0[range].to_vec())
    }
}

pub struct Template {
    pub code: Expr,
    pub operands: Operands,
    /// They move to Rhai's scope while the code runs.
    pub variables: Vec<NamedSlot>,
    pub this: Option<usize>,
}

impl Template {
    /// For code that names no variable, and whose `this` is given with each run.
    pub fn on_target(code: Expr, operands: Operands) -> Self {
        Self { code, operands, variables: Vec::new(), this: None }
    }

    /// Sets the operands for the next run.
    pub fn fill(&self, values: impl IntoIterator<Item = Dynamic>) -> &Self {
        self.operands.0.iter().zip(values).for_each(|(operand, value)| operand.0.set(value));
        self
    }

    /// Takes the operands from the stack.
    pub fn fill_from(&self, slots: &mut Slots, place: usize) -> &Self {
        self.fill((place..place + self.operands.len()).map(|place| slots.at(place).take_value()))
    }

    pub fn run_on(&self, machine: &mut Machine, target: Option<&mut Dynamic>) -> Flow<Value> {
        let mut lookups = machine.runtime.take_lookups(machine.global());
        let result = self.run_with(machine, target, &mut lookups.caches);
        machine.runtime.give_lookups(lookups);
        result
    }

    pub fn run_with(
        &self,
        machine: &mut Machine,
        target: Option<&mut Dynamic>,
        caches: &mut Caches,
    ) -> Flow<Value> {
        machine.slots.settle();
        let (engine, frame) = (machine.engine, machine.slots.frame);
        let scope = self.take_variables(&mut machine.slots);
        let this_slot = self.this.filter(|&slot| machine.slots.get(slot).state != State::Missing);
        let this = this_slot.map(|slot| machine.slots.get_mut(slot).take_value());
        let mut taken = guard((machine, scope, this), |(machine, mut scope, this)| {
            for NamedSlot { name, slot } in &self.variables {
                if let Some(variable) = scope.get_mut(name) {
                    machine.slots.at(frame + slot).value = variable.take();
                }
            }
            if let Some((slot, this)) = this_slot.zip(this) {
                machine.slots.at(frame + slot).value = this;
            }
        });
        let (machine, scope, this) = &mut *taken;
        let result = machine.call_out(0, |global| {
            EvalContext::new(engine, global, caches, scope, target.or(this.as_mut()))
                .eval_expression_tree(&(&self.code).into())
        });
        let (jump, value) = match result.map(Dynamic::flatten).map_err(|error| *error) {
            Ok(value) if value.is_read_only() => return Ok(machine.held.keep(value.clone())),
            Ok(value) => return Ok(machine.held.keep(value)),
            Err(EvalAltResult::Return(value, _)) => (JumpKind::Return, value),
            Err(EvalAltResult::LoopBreak(true, value, _)) => (JumpKind::Break, value.flatten()),
            Err(EvalAltResult::LoopBreak(false, ..)) => (JumpKind::Continue, Dynamic::UNIT),
            Err(error) => return Err(machine.fail(error.into())),
        };
        Err(machine.start_jump(jump, machine.held.keep(value)))
    }

    fn take_variables(&self, slots: &mut Slots) -> Scope<'static> {
        let mut scope = Scope::new();
        for NamedSlot { name, slot } in &self.variables {
            slots.make_own(*slot);
            let slot = slots.get_mut(*slot);
            if slot.state == State::Missing {
                continue;
            }
            if slot.value.is_read_only() {
                scope.push_dynamic(name.as_str(), copy_of_constant(&slot.value));
            } else if let Some(variable) = scope.push(name.as_str(), ()).get_mut(name) {
                // Pushing the value itself would visit each of its items.
                *variable = slot.value.take();
            }
        }
        scope
    }
}

/// A template without operands is a construct that is left to Rhai as a whole.
impl Evaluate for Template {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        self.run_on(machine, None)
    }
}
