//! The limit on a session's memory, and how much the system can spare.
//!
//! An allocator cannot refuse a request without aborting the process. So it only notes that the limit is exceeded, and
//! the script stops at its next step.

mod allocator;
mod system;

use std::cell::Cell;

use super::platform::{self, IS_BROWSER};
pub use allocator::{CountingAllocator, flush_count_at_thread_exit};
pub use system::stack_bytes;
#[cfg(all(feature = "cli", target_os = "linux", target_env = "gnu"))]
pub use system::use_one_malloc_arena;

pub const DEFAULT_LIMIT_MIB: usize = 2048;
/// Memory in use can peak at this many times the limit, because one step can copy a value and then grow the copy before
/// the limit is checked.
const PEAK_PER_LIMIT: usize = 4;
/// The memory that an entry may still allocate when the variables are already over the limit, so that it can free them.
const SLACK_BYTES: usize = 16 << 20;

thread_local! {
    /// The number of bytes in use above which the script on this thread is stopped.
    static CEILING: Cell<usize> = const { Cell::new(usize::MAX) };
    static LIMIT: Cell<MemoryLimit> = const { Cell::new(MemoryLimit::NONE) };
    static IS_EXCEEDED: Cell<bool> = const { Cell::new(false) };
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error(
    "out of memory: the limit is {} MiB{}",
    .0.mib,
    if IS_BROWSER { " in a browser" } else { ", which --max-memory sets" }
)]
pub struct OutOfMemory(MemoryLimit);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MemoryLimit {
    mib: usize,
}

impl MemoryLimit {
    pub const NONE: Self = Self { mib: usize::MAX };

    pub fn of_mib(mib: usize) -> Self {
        Self { mib }
    }

    /// Returns the default limit, or a lower one if the system would kill the process before the default took effect.
    pub fn for_this_system() -> Self {
        Self { mib: DEFAULT_LIMIT_MIB.min((system::spare_bytes() / PEAK_PER_LIMIT) >> 20) }
    }

    /// Runs `work` under the limit. Returns the work's result, together with an error if it passed
    /// the limit.
    pub fn apply<T>(self, work: impl FnOnce() -> T) -> (T, Result<(), OutOfMemory>) {
        let ceiling = self.mib.saturating_mul(1 << 20).max(allocator::bytes_in_use() + SLACK_BYTES);
        let outer = (CEILING.replace(ceiling), LIMIT.replace(self));
        let result = work();
        CEILING.set(outer.0);
        LIMIT.set(outer.1);
        (result, if IS_EXCEEDED.take() { Err(OutOfMemory(self)) } else { Ok(()) })
    }
}

/// Checks whether the limit has been passed. Once true, this stays so until the work under the
/// limit has ended.
#[inline]
pub fn is_exceeded() -> bool {
    IS_EXCEEDED.get()
}

/// Fails if taking `bytes` more at once would pass the limit.
pub fn check_room(bytes: usize) -> Result<(), OutOfMemory> {
    if is_exceeded() || allocator::bytes_in_use().saturating_add(bytes) > CEILING.get() {
        platform::mark_entry_unrepeatable();
        return Err(OutOfMemory(LIMIT.get()));
    }
    Ok(())
}

fn note_growth(bytes_in_use: usize) {
    if bytes_in_use > CEILING.get() {
        platform::mark_entry_unrepeatable();
        IS_EXCEEDED.set(true);
    }
}
