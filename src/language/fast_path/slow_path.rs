//! The slow path: Rhai's evaluator does one operation, or one construct, for compiled code.

use rhai::{Caches, Dynamic, EvalAltResult, EvalContext, Expr, Scope};
use scopeguard::guard;

use super::entry::{NamedSlot, copy_of_constant};
use super::machine::{JumpKind, Machine};
use super::slot::State;
use super::slots::Slots;
use super::term::{Evaluate, Flow};
use super::value::Value;
pub use crate::language::tree::Operands;

/// The syntax of one operation, with placeholders for the operands that are already evaluated.
pub struct SlowPath {
    pub code: Expr,
    pub operands: Operands,
    /// The variables that the code names. They move to Rhai's scope while it runs.
    pub variables: Vec<NamedSlot>,
    pub this: Option<usize>,
}

impl SlowPath {
    /// Makes a slow path for code that names no variable. If the code uses `this`, each run is given it as the target.
    pub fn on_target(code: Expr, operands: Operands) -> Self {
        Self { code, operands, variables: Vec::new(), this: None }
    }

    /// Sets the operands for the next run.
    pub fn fill(&self, values: impl IntoIterator<Item = Dynamic>) -> &Self {
        self.operands.fill(0, values);
        self
    }

    /// Moves the operands for the next run from the stack.
    pub fn fill_from(&self, slots: &mut Slots, place: usize) -> &Self {
        self.fill((place..place + self.operands.len()).map(|place| slots.at(place).take_value()))
    }

    pub fn run_on(&self, machine: &mut Machine, target: Option<&mut Dynamic>) -> Flow<Value> {
        let mut lookups = machine.runtime.lookups.take(machine.global());
        let result = self.run_with(machine, target, &mut lookups.caches);
        machine.runtime.lookups.give(lookups);
        result
    }

    pub fn run_with(
        &self,
        machine: &mut Machine,
        target: Option<&mut Dynamic>,
        caches: &mut Caches,
    ) -> Flow<Value> {
        machine.slots.copy_captured_borrows();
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
                // The value is moved in afterwards, because `Scope::push` would visit each of its items.
                *variable = slot.value.take();
            }
        }
        scope
    }
}

/// A slow path that is used as a term has no operands, and leaves a whole construct to Rhai.
impl Evaluate for SlowPath {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        self.run_on(machine, None)
    }
}
