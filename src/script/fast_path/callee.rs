//! Calls of a script's function from native code.

use std::borrow::Cow;
use std::rc::Rc;

use rhai::{Dynamic, FnPtr, NativeCallContext};

use super::entry::Function;
use super::machine::{CalledBy, Global, Machine};
use super::runtime::{Binding, Definition, Runtime};
use super::slots::Slot;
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
        self.call_with_slice(context, this, arguments.as_mut())
    }

    fn call_with_slice(
        &self,
        context: &NativeCallContext,
        this: Option<&mut Dynamic>,
        arguments: &mut [Dynamic],
    ) -> Native<Dynamic> {
        let runtime = &*self.runtime;
        let Some(function) = compiled(runtime, self.binding, &self.pointer, arguments.len()) else {
            return self.pointer.call_raw(context, this, arguments);
        };
        let global = Global::CopiedOnChange(Cow::Borrowed(context.global_runtime_state()));
        let mut machine = Machine::new(context.engine(), runtime, global, runtime.take_slots());
        for captured in self.pointer.curry() {
            machine.slots.push(Slot::own(captured.clone()));
        }
        for argument in arguments {
            machine.slots.push(Slot::own(argument.take()));
        }
        let result = machine.call(&function, 0, this, CalledBy::Pointer, context.call_position());
        runtime.give_slots(std::mem::take(&mut machine.slots));
        result
    }
}

/// `None` for a pointer that Rhai treats as a call by name, or that holds a native function.
pub(super) fn binding_of(runtime: &Runtime, pointer: &FnPtr) -> Option<Binding> {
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
