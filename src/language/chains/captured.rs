//! Whether a method's arguments could use its receiver, as in `a.filter(|x| x < a.max())`.
//!
//! Rhai locks a captured variable while one of its methods runs, so such a method needs a copy.

use rhai::{Array, Dynamic, FnPtr, Map};

use crate::language::names::MEMOIZED;
use crate::language::rhai_quirks::while_locked;
use crate::language::values::lazy::Lazy;
use crate::language::values::loans::BorrowedThis;

/// Only this many items are searched, since searching more could take longer than the call.
const MAX_ITEMS: usize = 32;
/// The search stops at this depth, since closures can capture each other in a circle.
const MAX_DEPTH: usize = 4;

/// Whether the value is a function, or a sequence that calls one.
#[inline]
pub fn may_hold_code(value: &Dynamic) -> bool {
    value.is_fnptr() || (value.is_variant() && value.is::<Lazy>())
}

/// Whether one of the arguments is a closure that has directly captured the shared value.
pub fn have_captured<'a>(
    arguments: impl IntoIterator<Item = &'a Dynamic>,
    shared: &Dynamic,
) -> bool {
    while_locked(shared, || arguments.into_iter().any(|it| it.is_fnptr() && it.is_locked()))
}

/// Whether one of the arguments may reach the shared value, directly or through other closures.
pub fn may_reach<'a>(arguments: impl IntoIterator<Item = &'a Dynamic>, shared: &Dynamic) -> bool {
    let mut code = arguments.into_iter().filter(|it| may_hold_code(it)).peekable();
    code.peek().is_some() && while_locked(shared, || code.any(|it| leads_to_lock(it, MAX_DEPTH)))
}

/// Whether a locked value may be reached from this one. It assumes so for a memoized function and
/// for a lazy sequence, whose captures cannot be seen.
fn leads_to_lock(value: &Dynamic, depth: usize) -> bool {
    let Some(value) = value.read_lock::<Dynamic>() else { return true };
    let leads = |inner: &Dynamic| depth > 0 && leads_to_lock(inner, depth - 1);
    if let Some(function) = value.read_lock::<FnPtr>() {
        return function.fn_name() == MEMOIZED || function.iter_curry().any(leads);
    }
    if let Some(array) = value.read_lock::<Array>() {
        return array.iter().take(MAX_ITEMS).filter(|item| item.is_fnptr()).any(leads);
    }
    if let Some(map) = value.read_lock::<Map>() {
        return map.values().take(MAX_ITEMS).filter(|item| item.is_fnptr()).any(leads);
    }
    value.is::<Lazy>() || BorrowedThis::value_in(&value).is_some_and(|this| this.is_locked())
}
