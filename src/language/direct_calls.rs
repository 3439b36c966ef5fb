//! The interface through which a [`Callback`](super::callback::Callback) calls compiled functions.
//! It is a trait because the fast path depends on this part of the host, and not the other way
//! round.

use std::any::Any;

use rhai::{Array, Dynamic, FnPtr, NativeCallContext};

use super::Native;

/// An id for a function name and a number of parameters. It stays valid when the function is
/// redefined.
#[derive(Debug, Clone, Copy)]
pub struct Binding(pub usize);

pub trait DirectCalls: Any {
    /// Returns `None` for a pointer that Rhai treats as a call by name, or that holds a native
    /// function.
    fn binding_of(&self, pointer: &FnPtr) -> Option<Binding>;

    /// Returns the number of parameters of a compiled function, including those for captured
    /// variables.
    fn compiled_parameters(&self, binding: Binding) -> Option<usize>;

    /// Calls the compiled function. If there is none for these arguments, it returns `None` and
    /// leaves them untouched. An argument that is a shared value is borrowed: the function copies
    /// it before any change.
    fn call(
        &self,
        context: &NativeCallContext,
        binding: Binding,
        pointer: &FnPtr,
        this: Option<&mut Dynamic>,
        arguments: &mut [Dynamic],
    ) -> Option<Native<Dynamic>>;

    /// Works like [`Self::call`] on each item in turn, but sets up the machine only once. The items
    /// are borrowed.
    fn call_on_each(
        &self,
        context: &NativeCallContext,
        binding: Binding,
        pointer: &FnPtr,
        items: &mut [Dynamic],
    ) -> Option<Native<Array>>;
}
