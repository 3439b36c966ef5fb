//! The interface through which a [`Callback`](super::callback::Callback) calls compiled functions.
//! It is a trait because the fast path depends on this part of the host, and not the other way
//! round.

use std::any::Any;
use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::BTreeMap;

use rhai::{Dynamic, FnPtr, NativeCallContext};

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

    /// Prepares many calls of a compiled function that takes one argument.
    fn item_calls<'a>(
        &'a self,
        context: &'a NativeCallContext,
        binding: Binding,
        pointer: &'a FnPtr,
    ) -> Option<Box<dyn DirectItemCalls + 'a>>;
}

pub trait DirectItemCalls {
    /// Calls the function with an item, which it only borrows.
    fn call(&mut self, item: &mut Dynamic) -> Native<Dynamic>;
}

/// A quick version of a native function for its commonest case. The fast path uses it instead of a call, unless a
/// script has defined a function of the same name.
#[derive(Debug, Clone, Copy)]
pub enum ShortCut {
    /// A function of one or two small integers. A single argument is passed twice. It returns `None` if the native
    /// function must be called after all.
    Integer(fn(i64, i64) -> Option<i64>),
    /// A test of two small integers.
    Test(fn(i64, i64) -> bool),
    /// A method that gives the same result as indexing, on a `Hash` and within the bounds of an array.
    Index,
    /// A method that gives the item at this index of an array, if there is one.
    Item(i8),
    /// A method that calls a closure with each item of an array or a range.
    Fold(Fold),
}

/// How a method combines the results of its closure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    All,
    Any,
    Count,
    Each,
    /// Gives the first item with the least result (for `Less`) or the greatest result (for `Greater`).
    Extreme(Ordering),
    Find,
    /// Keeps the items for which the closure gives this result: `true` for `filter`, and `false` for `reject`.
    Keep(bool),
    Map,
    Sum,
}

/// The short cuts by the function's name and its number of arguments, counting a method's receiver.
#[derive(Debug, Default)]
pub struct ShortCuts(RefCell<BTreeMap<(&'static str, usize), ShortCut>>);

impl ShortCuts {
    pub fn add(&self, name: &'static str, arguments: usize, short_cut: ShortCut) {
        self.0.borrow_mut().insert((name, arguments), short_cut);
    }

    pub fn find(&self, name: &str, arguments: usize) -> Option<ShortCut> {
        self.0.borrow().get(&(name, arguments)).copied()
    }
}
