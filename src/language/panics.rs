//! Turns a panic in a native function, Rhai's or ours, into an error of the script that called it.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use super::Native;
use super::host::thrown;

thread_local! {
    static IS_CONTAINED: Cell<bool> = const { Cell::new(false) };
}

/// Keeps Rust from printing the panics that become errors. It affects the whole process.
pub fn hide_contained_panics() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !IS_CONTAINED.get() {
            report(panic);
        }
    }));
}

/// Runs `work`, and turns a panic into an error. The caller must restore whatever `work` leaves
/// half changed.
pub fn contain<T>(work: impl FnOnce() -> Native<T>) -> Native<T> {
    let was_contained = IS_CONTAINED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CONTAINED.set(was_contained);
    result.unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let reason = text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no reason");
        Err(thrown(format!("a built-in operation failed: {reason}")))
    })
}
