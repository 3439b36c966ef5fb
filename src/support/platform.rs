//! What differs in a browser, where there is one thread with a small stack, and no file.

use std::cell::Cell;
use std::io;
use std::sync::OnceLock;
use std::time::Duration;
#[cfg(not(target_family = "wasm"))]
pub use std::time::Instant;

#[cfg(target_family = "wasm")]
pub use web_time::Instant;

pub const IS_BROWSER: bool = cfg!(target_family = "wasm");

const STACK_STEP_BYTES: usize = 8 << 10;
/// Every browser's stack has room for this many steps of `STACK_STEP_BYTES`, so shallow recursions skip the check.
const FIRST_STACK_STEP: usize = 4;

static BROWSER: OnceLock<Browser> = OnceLock::new();

thread_local! {
    static HAS_DIFFERED: Cell<bool> = const { Cell::new(false) };
    static TRIED_STACK_STEP: Cell<usize> = const { Cell::new(FIRST_STACK_STEP) };
}

/// The functions that a web page provides to the library, which in WebAssembly has neither threads nor the files of
/// `data/`.
#[derive(Debug, Clone, Copy)]
pub struct Browser {
    /// The library calls this very often during long work, so that the page can raise an
    /// [`Interrupt`](crate::Interrupt). It may wait for as long as its argument says.
    pub poll: fn(Duration),
    /// Gives the text of a file of the project's `data/`, such as `words/5.txt`.
    pub data: fn(&str) -> String,
    /// Tells whether the browser's own stack has room for about 100 KiB more.
    pub has_stack_left: fn() -> bool,
}

impl Browser {
    /// Installs these functions. This must come before any other use of the library, and only the
    /// first call counts.
    #[cfg(target_family = "wasm")]
    pub fn install(self) {
        BROWSER.get_or_init(|| self);
    }

    pub(crate) fn installed() -> &'static Self {
        BROWSER.get().expect("the page has called Browser::install")
    }
}

/// Gives the text of a file of `data/`. It is built in, except in a browser, where each use loads
/// it.
macro_rules! data_file {
    ($path:literal) => {
        match $crate::support::platform::IS_BROWSER {
            true => &*($crate::support::platform::Browser::installed().data)($path).leak(),
            false => include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/", $path)),
        }
    };
}
pub(crate) use data_file;

/// Notes that the running entry's result would be different on the command line, so that a transcript leaves the entry
/// out.
pub fn mark_entry_unrepeatable() {
    HAS_DIFFERED.set(true);
}

/// Returns whether [`mark_entry_unrepeatable`] has been called since the last call of this function.
pub fn take_difference() -> bool {
    HAS_DIFFERED.take()
}

/// Returns the error for reading a file in a browser, which has only the files that the page gives
/// it.
pub fn no_such_file() -> io::Error {
    mark_entry_unrepeatable();
    io::Error::new(io::ErrorKind::NotFound, "there is no such file among your scripts")
}

pub fn cannot_write() -> io::Error {
    mark_entry_unrepeatable();
    io::Error::new(io::ErrorKind::Unsupported, "a browser cannot write files")
}

/// Checks whether the browser's own stack is nearly full. A browser keeps most of each call on that stack, and does not
/// reveal its size. So whenever this program's stack has grown by a step, to `used` bytes, the page tests whether there
/// is still room.
pub fn is_browsers_stack_full(used: usize) -> bool {
    let (step, tried) = (used / STACK_STEP_BYTES, TRIED_STACK_STEP.get());
    if step > tried {
        if !(Browser::installed().has_stack_left)() {
            return true;
        }
        TRIED_STACK_STEP.set(step);
    } else if step + 1 < tried {
        // The stack has shrunk. The next recursion may have larger frames, so the deeper steps must be tested again.
        TRIED_STACK_STEP.set(FIRST_STACK_STEP.max(step + 1));
    }
    false
}

/// Runs `work` on the calling thread, on a new stack.
#[cfg(not(target_family = "wasm"))]
pub fn on_new_stack<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    stacker::grow(bytes, work)
}

#[cfg(target_family = "wasm")]
pub fn on_new_stack<T>(_: usize, work: impl FnOnce() -> T) -> T {
    work()
}

/// The type of a value's tag in Rhai, which does not export it.
#[cfg(target_pointer_width = "64")]
pub type ValueTag = i32;
#[cfg(target_pointer_width = "32")]
pub type ValueTag = i16;
