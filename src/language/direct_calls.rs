//! What a [`Callback`](super::callback::Callback) needs of the fast path, which is built on top of it.

use std::any::Any;

use rhai::{Array, Dynamic, FnPtr, NativeCallContext};

use super::Native;

/// Stands for a name and a number of parameters, whatever function has them now or later.
#[derive(Debug, Clone, Copy)]
pub struct Binding(pub usize);

pub trait DirectCalls: Any {
    /// Gives `None` for a pointer that Rhai treats as a call by name, or that holds a native function.
    fn binding_of(&self, pointer: &FnPtr) -> Option<Binding>;

    /// The number of parameters of a compiled function, with those for what it has captured.
    fn compiled_parameters(&self, binding: Binding) -> Option<usize>;

    /// Gives `None`, and leaves the arguments, unless a compiled function takes them.
    /// An argument that is a shared value is lent: the function copies it before any change.
    fn call(
        &self,
        context: &NativeCallContext,
        binding: Binding,
        pointer: &FnPtr,
        this: Option<&mut Dynamic>,
        arguments: &mut [Dynamic],
    ) -> Option<Native<Dynamic>>;

    /// Like [`Self::call`] with each item in turn, which is lent, but it sets up only once.
    fn call_on_each(
        &self,
        context: &NativeCallContext,
        binding: Binding,
        pointer: &FnPtr,
        items: &mut [Dynamic],
    ) -> Option<Native<Array>>;
}
