//! Calls of a script's function from native code.

use std::rc::Rc;

use rhai::{Dynamic, FnPtr, NativeCallContext};

use super::Native;
use super::direct_calls::{BoundPointer, DirectCalls};
use super::host::EngineTag;

/// A function pointer, looked up once for many calls.
#[derive(Clone)]
pub struct Callee {
    bound: BoundPointer,
    calls: Rc<dyn DirectCalls>,
}

impl Callee {
    pub fn new(context: &NativeCallContext, pointer: FnPtr) -> Self {
        let calls = EngineTag::of(context.engine()).direct_calls.clone();
        Self { bound: BoundPointer { binding: calls.binding_of(&pointer), pointer }, calls }
    }

    pub fn pointer(&self) -> &FnPtr {
        &self.bound.pointer
    }

    /// Means the same as [`FnPtr::call_raw`].
    #[inline]
    pub fn call(
        &self,
        context: &NativeCallContext,
        this: Option<&mut Dynamic>,
        mut arguments: impl AsMut<[Dynamic]>,
    ) -> Native<Dynamic> {
        self.calls.call(context, &self.bound, this, arguments.as_mut())
    }

    /// With one argument.
    #[inline]
    pub fn call_on_copy(&self, context: &NativeCallContext, item: &Dynamic) -> Native<Dynamic> {
        self.calls.call_on_copy(context, &self.bound, item)
    }

    /// With two arguments that it cannot change. Those from [`lendable_copy`] are not copied again.
    #[inline]
    pub fn call_on_pair(
        &self,
        context: &NativeCallContext,
        items: [&Dynamic; 2],
    ) -> Native<Dynamic> {
        self.calls.call_on_pair(context, &self.bound, items)
    }

    /// Calls it with each item in turn, and gives `take` the item and the result. Arrays and maps are lent.
    pub fn call_on_each(
        &self,
        context: &NativeCallContext,
        items: &mut [Dynamic],
        mut take: impl FnMut(&Dynamic, Dynamic) -> Native<()>,
    ) -> Native<()> {
        self.calls.call_on_each(context, &self.bound, items, &mut take)
    }

    /// With those that it has captured. `None` unless it is a compiled closure.
    pub fn closure_parameters(&self) -> Option<usize> {
        let binding = self.bound.binding.filter(|_| self.pointer().is_anonymous())?;
        self.calls.compiled_parameters(binding)
    }
}

/// An array or a map comes as a shared value, which must be flattened before a script gets it.
pub fn lendable_copy(item: &Dynamic) -> Dynamic {
    let copy = item.flatten_clone();
    if copy.is_array() || copy.is_map() { copy.into_shared() } else { copy }
}
