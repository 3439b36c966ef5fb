//! How far a search has come, for a progress bar.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};

const WHOLE: u32 = 100_000;

/// The stretch of the bar that some part of the search stands for.
#[derive(Debug, Clone, Copy)]
pub struct Span {
    start: u32,
    length: u32,
}

impl Span {
    pub const ALL: Self = Self { start: 0, length: WHOLE };
    pub const NONE: Self = Self { start: 0, length: 0 };

    pub fn is_empty(self) -> bool {
        self.length == 0
    }

    pub fn part(self, part: Range<usize>, of: usize) -> Self {
        if self.is_empty() {
            return self;
        }
        let at = |count: usize| (u64::from(self.length) * count as u64 / of as u64) as u32;
        Self { start: self.start + at(part.start), length: at(part.end) - at(part.start) }
    }
}

#[derive(Debug, Default)]
pub struct Gauge {
    done: AtomicU32,
    /// The guesses by which the plan has been improved.
    saved: AtomicU64,
}

impl Gauge {
    pub fn finish(&self, span: Span) {
        if !span.is_empty() {
            self.done.fetch_max(span.start + span.length, Ordering::Relaxed);
        }
    }

    pub fn reset(&self) {
        self.done.store(0, Ordering::Relaxed);
        self.saved.store(0, Ordering::Relaxed);
    }

    pub fn save(&self, guesses: u64) {
        self.saved.fetch_add(guesses, Ordering::Relaxed);
    }

    pub fn saved(&self) -> u64 {
        self.saved.load(Ordering::Relaxed)
    }

    pub fn fraction(&self) -> f64 {
        f64::from(self.done.load(Ordering::Relaxed)) / f64::from(WHOLE)
    }
}
