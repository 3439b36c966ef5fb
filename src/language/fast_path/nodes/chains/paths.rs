//! The terms for chains on a variable that call no method. Each tries [`peek`](super::peek) or
//! [`in_place`](super::in_place), and leaves all else to the general chain.

use std::rc::Rc;

use rhai::{DynamicReadLock, Map};

use super::Chain;
use super::in_place::assign_to_field;
use super::peek::{Wanted, read_other_field};
use super::property::PropertyLink;
use crate::language::fast_path::containers::map_item;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::term::{Evaluate, Flow};
use crate::language::fast_path::value::Value;

/// A chain such as `a.b`.
pub(super) struct ReadField {
    pub slot: usize,
    pub property: Rc<PropertyLink>,
    pub chain: Chain,
}

impl Evaluate for ReadField {
    // The common cases call no function, so the machine code need not save registers.
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        if let Some(instance) = &machine.slots.get(self.slot).instance
            && let Some(field) = self.property.cached_field(instance)
            && let Some(value) = self.chain.read_plain_field(machine, field)
        {
            return Ok(value);
        }
        self.of_other(machine)
    }
}

impl ReadField {
    #[inline(never)]
    fn of_other(&self, machine: &mut Machine) -> Flow<Value> {
        let variable = &machine.slots.get(self.slot).value;
        let read = |map: DynamicReadLock<Map>| match map_item(&map, &self.property.text) {
            Some(item) => self.chain.result(machine, item, Wanted::CopyUnlessClaimed),
            None => Some(Value::NIL),
        };
        let Some(value) = variable.read_lock().map(read) else { return self.of_no_map(machine) };
        match value.or_else(|| self.chain.without_copy(machine, self.slot, machine.slots.height()))
        {
            Some(value) => Ok(value),
            None => self.chain.after_miss(machine, self.slot, machine.slots.height()),
        }
    }

    #[inline(never)]
    fn of_no_map(&self, machine: &mut Machine) -> Flow<Value> {
        if let Some(instance) = &machine.slots.get(self.slot).instance
            && let Some(field) = self.property.cached_field(instance)
            && let Some(value) = read_other_field(machine, field)
        {
            return Ok(value);
        }
        machine.slots.get_mut(self.slot).unbox();
        match self.chain.read_or_move(machine, self.slot, machine.slots.height()) {
            Some(value) => Ok(value),
            None => self.chain.after_miss(machine, self.slot, machine.slots.height()),
        }
    }
}

/// A chain such as `a.b[i].c`.
pub(super) struct ReadPath {
    pub slot: usize,
    pub chain: Chain,
}

impl Evaluate for ReadPath {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let (chain, place) = (&self.chain, machine.slots.height());
        machine.push_all(&chain.operands[..chain.computed])?;
        let Some(value) = chain.read_or_move(machine, self.slot, place) else {
            return chain.after_miss(machine, self.slot, place);
        };
        if chain.computed > 0 {
            chain.remove_operands(machine, place);
        }
        Ok(value)
    }
}

/// An assignment such as `a.b = c`.
pub(super) struct ChangeField {
    pub slot: usize,
    pub property: Rc<PropertyLink>,
    pub chain: Chain,
}

impl Evaluate for ChangeField {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let value = self.chain.operands[0].value(machine)?;
        if let Some(instance) = &machine.slots.get(self.slot).instance
            && let Some(field) = self.property.cached_field(instance)
            && let Some(assignment) = &self.chain.assignment
            && let Some(done) =
                assign_to_field(&machine.held, &assignment.change, instance, field, value)
        {
            return Ok(done);
        }
        self.chain.assign(machine, self.slot, value)
    }
}

/// An assignment such as `a.b[i].c += d`.
pub(super) struct ChangePath {
    pub slot: usize,
    pub chain: Chain,
}

impl Evaluate for ChangePath {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let value = self.chain.operands[0].value(machine)?;
        self.chain.assign(machine, self.slot, value)
    }
}

impl Chain {
    /// Finishes an assignment whose value has been evaluated, but whose indices have not.
    #[inline(never)]
    pub(super) fn assign(&self, machine: &mut Machine, slot: usize, value: Value) -> Flow<Value> {
        let place = machine.slots.height();
        if self.computed > 1 {
            machine.push(value);
            return self.resume(machine, place);
        }
        if let Some(done) = self.change_variable(machine, &self.links, slot, value, place) {
            return Ok(done);
        }
        machine.push(value);
        self.after_miss(machine, slot, place)
    }
}
