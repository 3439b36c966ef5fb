//! What the native functions need of the fast path, which is built on top of them.

use std::any::Any;

use rhai::{Dynamic, FnPtr, NativeCallContext};

use super::Native;

/// Stands for a name and a number of parameters, whatever function has them now or later.
#[derive(Debug, Clone, Copy)]
pub struct Binding(pub usize);

/// A function pointer, with what has been looked up about it.
#[derive(Clone)]
pub struct BoundPointer {
    pub pointer: FnPtr,
    pub binding: Option<Binding>,
}

pub type TakeResult<'a> = dyn FnMut(&Dynamic, Dynamic) -> Native<()> + 'a;

/// [`Callee`](super::callee::Callee) describes the calls.
pub trait DirectCalls: Any {
    /// `None` for a pointer that Rhai treats as a call by name, or that holds a native function.
    fn binding_of(&self, pointer: &FnPtr) -> Option<Binding>;

    fn compiled_parameters(&self, binding: Binding) -> Option<usize>;

    fn call(
        &self,
        context: &NativeCallContext,
        callee: &BoundPointer,
        this: Option<&mut Dynamic>,
        arguments: &mut [Dynamic],
    ) -> Native<Dynamic>;

    fn call_on_copy(
        &self,
        context: &NativeCallContext,
        callee: &BoundPointer,
        item: &Dynamic,
    ) -> Native<Dynamic>;

    fn call_on_pair(
        &self,
        context: &NativeCallContext,
        callee: &BoundPointer,
        items: [&Dynamic; 2],
    ) -> Native<Dynamic>;

    fn call_on_each(
        &self,
        context: &NativeCallContext,
        callee: &BoundPointer,
        items: &mut [Dynamic],
        take: &mut TakeResult,
    ) -> Native<()>;
}
