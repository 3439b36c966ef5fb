//! Calls of a script's function from native code.

use std::cell::OnceCell;
use std::rc::Rc;

use rhai::{Dynamic, FnPtr, NativeCallContext};
use scopeguard::guard;

use super::entry::Function;
use super::machine::{CalledBy, Global, Machine};
use super::runtime::{Binding, Definition, Runtime};
use super::slots::{Slot, Slots};
use super::value::{Value, fill, transfer};
use crate::script::Native;

/// A function pointer, looked up once for many calls.
#[derive(Clone)]
pub struct Callee {
    pub pointer: FnPtr,
    runtime: Rc<Runtime>,
    binding: Option<Binding>,
}

impl Callee {
    pub fn new(context: &NativeCallContext, pointer: FnPtr) -> Self {
        let runtime = Runtime::of(context.engine());
        Self { binding: binding_of(&runtime, &pointer), pointer, runtime }
    }

    /// Means the same as [`FnPtr::call_raw`].
    #[inline]
    pub fn call(
        &self,
        context: &NativeCallContext,
        this: Option<&mut Dynamic>,
        mut arguments: impl AsMut<[Dynamic]>,
    ) -> Native<Dynamic> {
        let arguments = arguments.as_mut();
        match compiled(&self.runtime, self.binding, &self.pointer, arguments.len()) {
            Some(function) => self.run(context, &function, this, |machine| {
                arguments.iter_mut().for_each(|it| transfer(it, machine.slots.push_own()));
            }),
            None => self.pointer.call_raw(context, this, arguments),
        }
    }

    /// With one argument.
    #[inline]
    pub fn call_on_copy(&self, context: &NativeCallContext, item: &Dynamic) -> Native<Dynamic> {
        match compiled(&self.runtime, self.binding, &self.pointer, 1) {
            Some(function) => self.run(context, &function, None, |machine| match Value::of(item) {
                Some(scalar) => machine.push(scalar),
                None => fill(machine.slots.push_own(), item.clone()),
            }),
            None => self.pointer.call_raw(context, None, [item.clone()]),
        }
    }

    /// Calls it with each item in turn, and gives `take` the item and the result. Arrays and maps are lent.
    #[inline]
    pub fn call_on_each(
        &self,
        context: &NativeCallContext,
        items: &mut [Dynamic],
        mut take: impl FnMut(&Dynamic, Dynamic) -> Native<()>,
    ) -> Native<()> {
        let runtime = &*self.runtime;
        let Some(function) = compiled(runtime, self.binding, &self.pointer, 1) else {
            return items.iter().try_for_each(|item| take(item, self.call_on_copy(context, item)?));
        };
        let global = Global::CopiedOnChange(context.global_runtime_state(), None);
        let mut machine = Machine::new(context.engine(), runtime, global, runtime.take_slots());
        let lender = machine.slots.push_missing();
        let call = |machine: &mut Machine| {
            machine.call(&function, lender + 1, None, CalledBy::Pointer, context.call_position())
        };
        for item in items {
            push_captured(&mut machine.slots, &self.pointer);
            let result = if let Some(scalar) = Value::of(item) {
                machine.push(scalar);
                call(&mut machine)
            } else if !item.is_shared() && (item.is_array() || item.is_map()) {
                *machine.slots.at(lender) = Slot::own(item.take());
                let mut machine = guard(&mut machine, |machine| {
                    *item = machine.slots.at(lender).take_value();
                });
                let argument = machine.slots.push_missing();
                machine.slots.lend(lender, argument);
                call(&mut machine)
            } else {
                fill(machine.slots.push_own(), item.clone());
                call(&mut machine)
            };
            take(item, machine.finish(result)?)?;
        }
        runtime.give_slots(&mut machine.slots);
        Ok(())
    }

    /// With those that it has captured. `None` unless it is a compiled closure.
    pub fn closure_parameters(&self) -> Option<usize> {
        match self.runtime.function(self.binding.filter(|_| self.pointer.is_anonymous())?) {
            Definition::Compiled(function) => Some(function.parameters),
            _ => None,
        }
    }

    #[inline(always)]
    fn run(
        &self,
        context: &NativeCallContext,
        function: &Function,
        this: Option<&mut Dynamic>,
        push_arguments: impl FnOnce(&mut Machine),
    ) -> Native<Dynamic> {
        let runtime = &*self.runtime;
        let global = Global::CopiedOnChange(context.global_runtime_state(), None);
        let mut machine = Machine::new(context.engine(), runtime, global, runtime.take_slots());
        push_captured(&mut machine.slots, &self.pointer);
        push_arguments(&mut machine);
        let result = machine.call(function, 0, this, CalledBy::Pointer, context.call_position());
        runtime.give_slots(&mut machine.slots);
        machine.finish(result)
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
        let binding = binding_of(runtime, pointer)?;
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

/// `None` for a pointer that Rhai treats as a call by name, or that holds a native function.
fn binding_of(runtime: &Runtime, pointer: &FnPtr) -> Option<Binding> {
    // Only its debug form tells whether a pointer is tied to a script's function.
    let is_tied = || {
        pointer.is_anonymous()
            || (!pointer.is_curried() && format!("{pointer:?}").starts_with("Fn*"))
    };
    runtime.binding_named(pointer.fn_name()).filter(|_| is_tied())
}

#[inline]
pub(super) fn compiled(
    runtime: &Runtime,
    binding: Option<Binding>,
    pointer: &FnPtr,
    arguments: usize,
) -> Option<Rc<Function>> {
    match runtime.function(binding?) {
        Definition::Compiled(function)
            if function.parameters == pointer.curry().len() + arguments =>
        {
            Some(function)
        }
        _ => None,
    }
}
