//! Calls a method on a value that is not an instance. The method is a native function, a script's function or a
//! closure.

use std::ops::Range;

use rhai::{Dynamic, FnPtr, Map};

use super::method::{MethodKind, MethodLink};
use crate::language::fast_path::containers::{
    changeable_array, has_int, holds_closure_named, map_item,
};
use crate::language::fast_path::entry::CompiledFunction;
use crate::language::fast_path::machine::{CalledBy, Machine};
use crate::language::fast_path::native::{Access, Arguments, Miss};
use crate::language::fast_path::nodes::calls::has_data_race;
use crate::language::fast_path::runtime::BoundFunction;
use crate::language::fast_path::slot::{Slot, State};
use crate::language::fast_path::term::Flow;
use crate::language::fast_path::value::{Value, is_in_use};

impl MethodLink {
    /// Handles the usual cases of a chain that is one method call on a variable. The arguments are
    /// the slots from `place` on. Returns `None` if it has done nothing.
    #[inline(always)]
    pub fn on_variable(
        &self,
        machine: &mut Machine,
        slot: usize,
        place: usize,
    ) -> Option<Flow<Value>> {
        if self.kind == MethodKind::Call {
            return None;
        }
        let variable = machine.slots.get(slot);
        match self.definition(machine) {
            BoundFunction::None
                if self.kind == MethodKind::Contains
                    && let Some(wanted) = machine.slots.get_at(place).as_int()
                    && let Some(found) = has_int(&variable.value, wanted) =>
            {
                Some(Ok(Value::bool(found)))
            }
            BoundFunction::None => self.on_native(machine, slot, place),
            BoundFunction::Compiled(function) => self.on_this(machine, &function, slot, place),
            BoundFunction::LeftToRhai => None,
        }
    }

    #[inline(never)]
    fn on_native(&self, machine: &mut Machine, slot: usize, place: usize) -> Option<Flow<Value>> {
        let variable = machine.slots.get(slot);
        let access = match variable.state {
            _ if variable.value.is_map() => return None,
            State::Own if variable.is_private() => Access::Place,
            State::Lent | State::Borrowed => Access::Borrowed,
            _ => return None,
        };
        let arguments = place..machine.slots.height();
        machine.with_value(slot, |machine, target| {
            self.call_native(machine, target, access, arguments).ok()
        })?
    }

    #[inline(never)]
    fn on_this(
        &self,
        machine: &mut Machine,
        function: &CompiledFunction,
        slot: usize,
        place: usize,
    ) -> Option<Flow<Value>> {
        let variable = machine.slots.get(slot);
        if !(variable.is_private() || (variable.is_on_loan() && !variable.value.is_locked()))
            || holds_closure_named(&variable.value, &self.name)
            || has_data_race(machine.slots.starting_at(place))
        {
            return None;
        }
        Some(machine.call_on_variable(function, place, slot, &self.position))
    }

    /// Works like [`Self::on_variable`] for `f.call(x)`.
    #[inline(always)]
    pub fn on_closure(
        &self,
        machine: &mut Machine,
        slot: usize,
        place: usize,
    ) -> Option<Flow<Value>> {
        let frame = machine.slots.height();
        let find = |machine: &mut Machine, target: &mut Dynamic| {
            self.closures.start_call(machine, &*target.read_lock::<FnPtr>()?, self.arguments.len())
        };
        // The variable is not locked during the call, so a closure can call itself through it.
        let function = machine.with_value(slot, find)??;
        (place..frame).for_each(|place| machine.slots.push_from(place));
        Some(machine.call(&function, frame, None, CalledBy::Pointer, self.position))
    }

    /// Calls the method. Returns `None` if the target is borrowed and the method may change it.
    pub fn call(
        &self,
        machine: &mut Machine,
        target: &mut Dynamic,
        access: Access,
        place: usize,
    ) -> Flow<Option<Value>> {
        let arguments = place + self.arguments.start..place + self.arguments.end;
        let is_borrowed = access.is_borrowed();
        let frame = machine.slots.height();
        let (definition, called_by) = self.find(machine, target);
        let miss = match definition {
            BoundFunction::None => {
                match self.call_native(machine, target, access, arguments.clone()) {
                    Ok(outcome) => return outcome.map(Some),
                    Err(miss) => miss,
                }
            }
            // A borrowed value may stay locked during the call, unless it belongs to a captured
            // variable.
            BoundFunction::Compiled(function)
                if !is_borrowed
                    || (access == Access::Borrowed
                        && (self.kind == MethodKind::Call || function.code.this.is_none())) =>
            {
                let values = &machine.slots.starting_at(arguments.start)[..arguments.len()];
                if called_by == CalledBy::Pointer || !has_data_race(values) {
                    let this = if self.kind == MethodKind::Call { None } else { Some(target) };
                    return self.call_script(machine, &function, frame, this, arguments, called_by);
                }
                Miss::LeftToRhai
            }
            _ => Miss::LeftToRhai,
        };
        machine.slots.truncate(frame);
        if is_borrowed {
            return Ok(None);
        }
        let slow_path = self.slow_path.fill_from(&mut machine.slots, arguments.start);
        self.site.ask_rhai(machine, miss, slow_path, Some(target)).map(Some)
    }

    /// Finds the function to call. For a function pointer, it also pushes the captured values.
    #[inline(always)]
    fn find(&self, machine: &mut Machine, target: &Dynamic) -> (BoundFunction, CalledBy) {
        let mut by_pointer = |pointer: Option<&FnPtr>| {
            let function =
                pointer.and_then(|it| self.closures.start_call(machine, it, self.arguments.len()));
            (function.map_or(BoundFunction::LeftToRhai, BoundFunction::Compiled), CalledBy::Pointer)
        };
        if self.kind == MethodKind::Call {
            return by_pointer(target.read_lock::<FnPtr>().as_deref());
        }
        let Some(map) = target.read_lock::<Map>() else {
            return (self.definition(machine), CalledBy::Name);
        };
        if let Some(pointer) = map_item(&map, &self.name).and_then(Dynamic::read_lock::<FnPtr>) {
            return by_pointer(if self.name == "curry" { None } else { Some(&pointer) });
        }
        match self.definition(machine) {
            // If the native function fails, an imported module may have the method.
            BoundFunction::None if machine.global().num_imports() > 0 => {
                (BoundFunction::LeftToRhai, CalledBy::Name)
            }
            definition => (definition, CalledBy::Name),
        }
    }

    fn call_script(
        &self,
        machine: &mut Machine,
        function: &CompiledFunction,
        frame: usize,
        this: Option<&mut Dynamic>,
        arguments: Range<usize>,
        called_by: CalledBy,
    ) -> Flow<Option<Value>> {
        arguments.for_each(|place| machine.slots.push_from(place));
        machine.call(function, frame, this, called_by, self.position).map(Some)
    }

    #[inline(always)]
    pub fn call_native(
        &self,
        machine: &mut Machine,
        target: &mut Dynamic,
        access: Access,
        arguments: Range<usize>,
    ) -> Result<Flow<Value>, Miss> {
        if access == Access::Place
            && let Some(result) = self.push_or_pop_from_stack(machine, target, arguments.start)
        {
            return Ok(machine.check(self.position).map(|()| result));
        }
        // An argument may be borrowed from the target, which is locked.
        let is_locked = |slot: &Slot| slot.is_on_loan() && slot.value.is_locked();
        if machine.slots.starting_at(arguments.start)[..arguments.len()].iter().any(is_locked) {
            return Err(Miss::NeedsOwnValue);
        }
        // A closure cannot reach a borrowed value, unless it is borrowed from a constant. So the value may stay locked
        // while the closure runs.
        let has_closure =
            || machine.slots.starting_at(arguments.start).iter().any(|it| it.value.is_fnptr());
        let is_private = access == Access::Borrowed
            && has_closure()
            && !target.is_read_only()
            && self.only_reads(machine, arguments.start);
        let access = if is_private { Access::Place } else { access };
        let mut attempt = |machine: &mut Machine, values: &mut [Dynamic]| {
            let outcome = self.site.attempt(machine, Some(target), values, access);
            if outcome.is_err() {
                for (place, value) in arguments.clone().zip(values) {
                    machine.slots.at(place).value = value.take();
                }
            }
            outcome
        };
        let mut take = |place| machine.slots.at(place).take_value();
        match arguments.len() {
            0 => attempt(machine, &mut []),
            1 => {
                let mut values = [take(arguments.start)];
                attempt(machine, &mut values)
            }
            _ => {
                let mut values: Arguments = arguments.clone().map(take).collect();
                attempt(machine, &mut values)
            }
        }
    }

    /// Works like [`Self::push_or_pop`], with the item at `place` on the stack.
    #[inline(always)]
    fn push_or_pop_from_stack(
        &self,
        machine: &mut Machine,
        target: &mut Dynamic,
        place: usize,
    ) -> Option<Value> {
        if self.is_pop() {
            return self.push_or_pop(&machine.held, target, Value::NIL);
        }
        if !self.is_push() || changeable_array(target).is_none() {
            return None;
        }
        let item = machine.slots.at(place);
        if is_in_use(&item.value) {
            return None;
        }
        let item = machine.held.keep(item.take_value());
        self.push_or_pop(&machine.held, target, item)
    }
}
