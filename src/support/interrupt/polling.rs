//! Polling for interrupts in a browser. No other thread can raise a flag there, so the work itself regularly calls the
//! web page.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use crate::support::platform::Browser;

/// The page is polled once in this many checks of the flag. A poll leaves WebAssembly, which costs
/// as much as several of a script's steps.
const CHECKS_PER_POLL: u32 = 64;

thread_local! {
    static CHECKS_LEFT: Cell<u32> = const { Cell::new(CHECKS_PER_POLL) };
    static WATCHERS: RefCell<Vec<Weak<dyn Fn()>>> = const { RefCell::new(Vec::new()) };
}

/// A function that is called at each poll, until this is dropped.
pub struct Watcher {
    _function: Rc<dyn Fn()>,
}

impl Watcher {
    pub fn start(function: impl Fn() + 'static) -> Self {
        let function: Rc<dyn Fn()> = Rc::new(function);
        WATCHERS.with_borrow_mut(|watchers| {
            watchers.retain(|watcher| watcher.strong_count() > 0);
            watchers.push(Rc::downgrade(&function));
        });
        Self { _function: function }
    }
}

#[inline]
pub fn count_check() {
    match CHECKS_LEFT.get() {
        0 => poll(Duration::ZERO),
        left => CHECKS_LEFT.set(left - 1),
    }
}

#[cold]
pub fn poll(wait: Duration) {
    CHECKS_LEFT.set(CHECKS_PER_POLL);
    (Browser::installed().poll)(wait);
    WATCHERS.with_borrow(|all| {
        for watcher in all.iter().filter_map(Weak::upgrade) {
            watcher();
        }
    });
}
