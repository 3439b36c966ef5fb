//! Measures how far a search has come, for a progress bar.
//!
//! Each part of the search is given a span of the bar, divides it among its own parts, and reports
//! it when it is finished. Spans may finish in any order and overlap, and each point counts once.
//! Nothing here affects the result of a search.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard};

const WHOLE: u32 = 100_000;

/// The part of the progress bar that belongs to one part of the search.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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

    /// Divides this span into `of` equal pieces, and returns those in the range `part`.
    pub fn part(self, part: Range<usize>, of: usize) -> Self {
        if self.is_empty() {
            return self;
        }
        let at = |count: usize| (u64::from(self.length) * count as u64 / of as u64) as u32;
        Self { start: self.start + at(part.start), length: at(part.end) - at(part.start) }
    }
}

#[derive(Debug, Default)]
pub struct ProgressMeter {
    /// A map from the start of each finished span to its end. Threads finish spans in any order.
    done: Mutex<BTreeMap<u32, u32>>,
    /// The amount by which the plan's total has been lowered since the last reset.
    saved: AtomicU64,
}

impl ProgressMeter {
    fn done(&self) -> MutexGuard<'_, BTreeMap<u32, u32>> {
        self.done.lock().expect("no holder panics")
    }

    /// Marks `span` as finished. It may overlap spans that are finished already.
    pub fn finish(&self, span: Span) {
        if span.is_empty() {
            return;
        }
        let (mut done, mut start, mut end) = (self.done(), span.start, span.start + span.length);
        while let Some((&from, &to)) = done.range(..=end).next_back().filter(|it| *it.1 >= start) {
            done.remove(&from);
            (start, end) = (start.min(from), end.max(to));
        }
        done.insert(start, end);
    }

    pub fn reset(&self) {
        self.done().clear();
        self.saved.store(0, Ordering::Relaxed);
    }

    pub fn record_improvement(&self, guesses: u64) {
        self.saved.fetch_add(guesses, Ordering::Relaxed);
    }

    pub fn saved(&self) -> u64 {
        self.saved.load(Ordering::Relaxed)
    }

    pub fn fraction(&self) -> f64 {
        let done: u32 = self.done().iter().map(|(start, end)| end - start).sum();
        f64::from(done) / f64::from(WHOLE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_count_once_in_whatever_order_they_finish() {
        let meter = ProgressMeter::default();
        for (eighths, done) in [(7..8, 1), (1..2, 2), (3..4, 3), (0..4, 5), (2..3, 5), (4..7, 8)] {
            meter.finish(Span::ALL.part(eighths, 8));
            assert_eq!(meter.fraction(), f64::from(done) / 8.0);
        }
    }
}
