//! Drops long chains of shared values without deep recursion.

use std::any::Any;
use std::cell::{Cell, RefCell};

/// A drop that is nested in this many others waits until those have ended.
const MAX_DEPTH: usize = 50;

thread_local! {
    static DEPTH: Cell<usize> = const { Cell::new(0) };
    static HAS_POSTPONED: Cell<bool> = const { Cell::new(false) };
    static POSTPONED: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

/// Drops the contents of a field or a `List`, which may hold the next link of a chain.
#[inline]
pub fn drop_contents<T: 'static>(contents: T) {
    let depth = DEPTH.get();
    if depth == MAX_DEPTH {
        HAS_POSTPONED.set(true);
        return POSTPONED.with_borrow_mut(|postponed| postponed.push(Box::new(contents)));
    }
    DEPTH.set(depth + 1);
    drop(contents);
    if depth == 0 && HAS_POSTPONED.get() {
        while let Some(next) = POSTPONED.with_borrow_mut(Vec::pop) {
            drop(next);
        }
        HAS_POSTPONED.set(false);
    }
    DEPTH.set(depth);
}
