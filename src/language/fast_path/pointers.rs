//! Calls through a function pointer, mainly a native function's calls of a closure.

use std::cell::OnceCell;
use std::rc::Rc;

use rhai::{Dynamic, FnPtr, NativeCallContext, Position};

use super::entry::CompiledFunction;
use super::machine::{CalledBy, Global, Machine};
use super::runtime::{BoundFunction, Runtime};
use super::slot::{Slot, State};
use super::slots::Slots;
use crate::language::Native;
use crate::language::direct_calls::{Binding, DirectCalls, DirectItemCalls};
use crate::language::rhai_quirks::{is_tied_to_script, name_address};
use crate::language::values::loans::BorrowedItem;

impl DirectCalls for Runtime {
    fn binding_of(&self, pointer: &FnPtr) -> Option<Binding> {
        let binding = self.binding_named(pointer.fn_name())?;
        let is_tied =
            pointer.is_anonymous() || (!pointer.is_curried() && is_tied_to_script(pointer));
        if is_tied { Some(binding) } else { None }
    }

    fn compiled_parameters(&self, binding: Binding) -> Option<usize> {
        match self.function(binding) {
            BoundFunction::Compiled(function) => Some(function.parameters),
            _ => None,
        }
    }

    fn call(
        &self,
        context: &NativeCallContext,
        binding: Binding,
        pointer: &FnPtr,
        this: Option<&mut Dynamic>,
        arguments: &mut [Dynamic],
    ) -> Option<Native<Dynamic>> {
        let function = compiled(self, Some(binding), pointer, arguments.len())?;
        let mut machine = machine_for(self, context);
        push_captured(&mut machine.slots, pointer);
        for argument in arguments {
            push_argument(&mut machine.slots, argument);
        }
        let result = machine.call(&function, 0, this, CalledBy::Pointer, context.call_position());
        self.give_slots(&mut machine.slots);
        Some(machine.finish(result))
    }

    fn item_calls<'a>(
        &'a self,
        context: &'a NativeCallContext,
        binding: Binding,
        pointer: &'a FnPtr,
    ) -> Option<Box<dyn DirectItemCalls + 'a>> {
        let function = compiled(self, Some(binding), pointer, 1)?;
        let (machine, position) = (machine_for(self, context), context.call_position());
        Some(Box::new(CallsOnOneMachine { machine, function, pointer, position }))
    }
}

#[inline(always)]
fn machine_for<'a>(runtime: &'a Runtime, context: &'a NativeCallContext) -> Machine<'a> {
    let global = Global::CopiedOnChange(context.global_runtime_state(), None);
    Machine::new(context.engine(), runtime, global, runtime.take_slots())
}

struct CallsOnOneMachine<'a> {
    machine: Machine<'a>,
    function: Rc<CompiledFunction>,
    pointer: &'a FnPtr,
    position: Position,
}

impl DirectItemCalls for CallsOnOneMachine<'_> {
    fn call(&mut self, item: &mut Dynamic) -> Native<Dynamic> {
        let machine = &mut self.machine;
        push_captured(&mut machine.slots, self.pointer);
        let item = BorrowedItem::new(item);
        machine.slots.push_copy(item.value(), State::Borrowed);
        let result = machine.call(&self.function, 0, None, CalledBy::Pointer, self.position);
        machine.finish(result)
    }
}

impl Drop for CallsOnOneMachine<'_> {
    fn drop(&mut self) {
        self.machine.runtime.give_slots(&mut self.machine.slots);
    }
}

#[inline(always)]
fn push_argument(slots: &mut Slots, argument: &mut Dynamic) {
    if argument.is_shared() {
        *slots.push() = Slot::new(argument.take(), State::Borrowed);
    } else {
        slots.push_own(argument);
    }
}

/// A cache of the closures that one call site has called.
#[derive(Default)]
pub(super) struct KnownClosures([OnceCell<KnownClosure>; 4]);

struct KnownClosure {
    /// The address of the closure's name, which all its copies share.
    address: usize,
    binding: Binding,
    /// This copy keeps the name alive, so that no other name can get its address.
    _pointer: FnPtr,
}

impl KnownClosures {
    /// If the pointer's function is compiled and takes this many arguments, pushes its captured values and returns the
    /// function.
    #[inline(always)]
    pub fn start_call(
        &self,
        machine: &mut Machine,
        pointer: &FnPtr,
        arguments: usize,
    ) -> Option<Rc<CompiledFunction>> {
        let binding = self.binding_of(machine.runtime, pointer);
        let function = compiled(machine.runtime, binding, pointer, arguments)?;
        push_captured(&mut machine.slots, pointer);
        Some(function)
    }

    #[inline(always)]
    pub fn binding_of(&self, runtime: &Runtime, pointer: &FnPtr) -> Option<Binding> {
        let address = name_address(pointer);
        let found = self.0.iter().map_while(OnceCell::get).find(|known| known.address == address);
        found.map(|known| known.binding).or_else(|| self.learn(runtime, pointer))
    }

    #[cold]
    fn learn(&self, runtime: &Runtime, pointer: &FnPtr) -> Option<Binding> {
        let binding = runtime.binding_of(pointer)?;
        if pointer.is_anonymous()
            && let Some(free) = self.0.iter().find(|known| known.get().is_none())
        {
            let mut copy = pointer.clone();
            copy.set_curry([]);
            let address = name_address(&copy);
            free.get_or_init(|| KnownClosure { address, binding, _pointer: copy });
        }
        Some(binding)
    }
}

#[inline(always)]
fn push_captured(slots: &mut Slots, pointer: &FnPtr) {
    for captured in pointer.curry() {
        slots.push_copy(captured, State::Own);
    }
}

#[inline]
fn compiled(
    runtime: &Runtime,
    binding: Option<Binding>,
    pointer: &FnPtr,
    arguments: usize,
) -> Option<Rc<CompiledFunction>> {
    match runtime.function(binding?) {
        BoundFunction::Compiled(function)
            if function.parameters == pointer.curry().len() + arguments =>
        {
            Some(function)
        }
        _ => None,
    }
}
