//! Counting the bytes that the process has allocated.

#[cfg(not(feature = "cli"))]
use std::alloc::System as Counted;
use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, Ordering};

// Scripts make many small values, and with mimalloc they run up to a third quicker.
#[cfg(feature = "cli")]
use mimalloc::MiMalloc as Counted;

/// A thread adds to the shared count in steps of this size, so that threads do not wait for each other.
const STEP_BYTES: usize = 64 << 10;

static BYTES_IN_USE: AtomicIsize = AtomicIsize::new(0);

thread_local! {
    static UNCOUNTED: Cell<isize> = const { Cell::new(0) };
    static COUNT_AT_EXIT: CountAtExit = const { CountAtExit };
}

/// An allocator that counts the bytes in use. It wraps mimalloc with the feature `cli`, and
/// otherwise the system's allocator.
///
/// Unless it is the `#[global_allocator]`, a session's memory limit holds only for the operations
/// that check their size beforehand.
pub struct CountingAllocator;

#[expect(unsafe_code, reason = "a limit on memory needs every allocation counted")]
// SAFETY: each call is passed on unchanged to the counted allocator, and counting cannot panic.
unsafe impl GlobalAlloc for CountingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size().cast_signed());
        // SAFETY: the caller's promises are the ones that `Counted` needs.
        unsafe { Counted.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size().cast_signed());
        // SAFETY: as in `alloc`.
        unsafe { Counted.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // Rhai's strings reallocate to their current size at each change, which needs no work.
        if size == layout.size() {
            return block;
        }
        count(size.cast_signed() - layout.size().cast_signed());
        // SAFETY: as in `alloc`.
        unsafe { Counted.realloc(block, layout, size) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-layout.size().cast_signed());
        // SAFETY: as in `alloc`.
        unsafe { Counted.dealloc(block, layout) }
    }
}

pub fn bytes_in_use() -> usize {
    BYTES_IN_USE.load(Ordering::Relaxed).try_into().unwrap_or(0)
}

/// Makes the calling thread add the rest of its count to the shared count when it ends. Otherwise, the uncounted bytes
/// of short threads that return what they allocate would add up to a wrong total.
pub fn flush_count_at_thread_exit() {
    let _ = COUNT_AT_EXIT.try_with(|_| {});
}

#[inline]
fn count(change: isize) {
    let uncounted = UNCOUNTED.get().wrapping_add(change);
    UNCOUNTED.set(uncounted);
    if uncounted.unsigned_abs() > STEP_BYTES {
        flush_count();
    }
}

#[cold]
fn flush_count() {
    let change = UNCOUNTED.take();
    BYTES_IN_USE.fetch_add(change, Ordering::Relaxed);
    if change > 0 {
        super::note_growth(bytes_in_use());
    }
}

struct CountAtExit;

impl Drop for CountAtExit {
    fn drop(&mut self) {
        flush_count();
    }
}
