//! Calls through a function pointer, above all those that native functions make.

use std::cell::OnceCell;
use std::rc::Rc;

use rhai::{Dynamic, FnPtr, NativeCallContext};

use super::entry::CompiledFunction;
use super::item_loans::{LentItem, is_lendable, push_borrower};
use super::machine::{CalledBy, Global, Machine};
use super::runtime::{BoundFunction, Runtime};
use super::slots::Slots;
use super::value::{Value, fill, transfer};
use crate::script::Native;
use crate::script::direct_calls::{Binding, BoundPointer, DirectCalls, TakeResult};

impl DirectCalls for Runtime {
    fn binding_of(&self, pointer: &FnPtr) -> Option<Binding> {
        // Only its debug form tells whether a pointer is tied to a script's function.
        let is_tied = || {
            pointer.is_anonymous()
                || (!pointer.is_curried() && format!("{pointer:?}").starts_with("Fn*"))
        };
        self.binding_named(pointer.fn_name()).filter(|_| is_tied())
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
        BoundPointer { pointer, binding }: &BoundPointer,
        this: Option<&mut Dynamic>,
        arguments: &mut [Dynamic],
    ) -> Native<Dynamic> {
        match compiled(self, *binding, pointer, arguments.len()) {
            Some(function) => self.call_once(context, pointer, &function, this, |machine| {
                arguments.iter_mut().for_each(|it| transfer(it, machine.slots.push_own()));
            }),
            None => pointer.call_raw(context, this, arguments),
        }
    }

    fn call_on_copy(
        &self,
        context: &NativeCallContext,
        BoundPointer { pointer, binding }: &BoundPointer,
        item: &Dynamic,
    ) -> Native<Dynamic> {
        match compiled(self, *binding, pointer, 1) {
            Some(function) => self
                .call_once(context, pointer, &function, None, |machine| push_copy(machine, item)),
            None => pointer.call_raw(context, None, [item.clone()]),
        }
    }

    fn call_on_pair(
        &self,
        context: &NativeCallContext,
        BoundPointer { pointer, binding }: &BoundPointer,
        items: [&Dynamic; 2],
    ) -> Native<Dynamic> {
        let Some(function) = compiled(self, *binding, pointer, 2) else {
            return pointer.call_raw(context, None, items.map(Dynamic::flatten_clone));
        };
        self.call_once(context, pointer, &function, None, |machine| {
            for item in items {
                match item.is_shared() {
                    true => push_borrower(&mut machine.slots, &mut item.clone()),
                    false => push_copy(machine, item),
                }
            }
        })
    }

    fn call_on_each(
        &self,
        context: &NativeCallContext,
        callee: &BoundPointer,
        items: &mut [Dynamic],
        take: &mut TakeResult,
    ) -> Native<()> {
        let Some(function) = compiled(self, callee.binding, &callee.pointer, 1) else {
            return items
                .iter()
                .try_for_each(|item| take(item, self.call_on_copy(context, callee, item)?));
        };
        let mut machine = self.machine_for(context);
        let call = |machine: &mut Machine| {
            machine.call(&function, 0, None, CalledBy::Pointer, context.call_position())
        };
        for item in items {
            push_captured(&mut machine.slots, &callee.pointer);
            let result = if is_lendable(item) {
                let lent = LentItem(item);
                push_borrower(&mut machine.slots, lent.0);
                call(&mut machine)
            } else {
                push_copy(&mut machine, item);
                call(&mut machine)
            };
            take(item, machine.finish(result)?)?;
        }
        self.give_slots(&mut machine.slots);
        Ok(())
    }
}

impl Runtime {
    #[inline(always)]
    fn machine_for<'a>(&'a self, context: &'a NativeCallContext) -> Machine<'a> {
        let global = Global::CopiedOnChange(context.global_runtime_state(), None);
        Machine::new(context.engine(), self, global, self.take_slots())
    }

    #[inline(always)]
    fn call_once(
        &self,
        context: &NativeCallContext,
        pointer: &FnPtr,
        function: &CompiledFunction,
        this: Option<&mut Dynamic>,
        push_arguments: impl FnOnce(&mut Machine),
    ) -> Native<Dynamic> {
        let mut machine = self.machine_for(context);
        push_captured(&mut machine.slots, pointer);
        push_arguments(&mut machine);
        let result = machine.call(function, 0, this, CalledBy::Pointer, context.call_position());
        self.give_slots(&mut machine.slots);
        machine.finish(result)
    }
}

#[inline(always)]
fn push_copy(machine: &mut Machine, item: &Dynamic) {
    match Value::of(item) {
        Some(scalar) => machine.push(scalar),
        None => fill(machine.slots.push_own(), item.clone()),
    }
}

/// The closures that one call in the text has met.
#[derive(Default)]
pub(super) struct KnownClosures([OnceCell<KnownClosure>; 4]);

struct KnownClosure {
    /// Copies of a closure have their name at the same address.
    address: usize,
    binding: Binding,
    /// Keeps the address in use.
    _pointer: FnPtr,
}

impl KnownClosures {
    #[inline(always)]
    pub fn binding_of(&self, runtime: &Runtime, pointer: &FnPtr) -> Option<Binding> {
        let address = pointer.fn_name().as_ptr().addr();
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
            let address = copy.fn_name().as_ptr().addr();
            free.get_or_init(|| KnownClosure { address, binding, _pointer: copy });
        }
        Some(binding)
    }
}

#[inline(always)]
pub(super) fn push_captured(slots: &mut Slots, pointer: &FnPtr) {
    for captured in pointer.curry() {
        fill(slots.push_own(), captured.clone());
    }
}

#[inline]
pub(super) fn compiled(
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
