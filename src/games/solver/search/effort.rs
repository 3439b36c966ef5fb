//! The limits at which a search must stop: an interrupt, a deadline, or an amount of work.
//!
//! The search reports its work as it goes, and unwinds with [`Stopped`] once a limit is reached.
//! Work is counted and not timed, so a search that is limited by work stops at the same point on
//! every machine.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use crate::support::interrupt::Interrupt;
use crate::support::platform::Instant;

/// The search ran out of time or work, or was interrupted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stopped;

#[derive(Debug, Default)]
pub struct Effort {
    interrupt: Interrupt,
    deadline: Option<Instant>,
    /// The steps that may still be taken, if they are limited. A step is about a nanosecond of
    /// work.
    work_left: Option<AtomicU64>,
}

impl Effort {
    pub fn until(deadline: Option<Instant>, interrupt: &Interrupt) -> Self {
        Self { interrupt: interrupt.clone(), deadline, work_left: None }
    }

    /// Makes a limit of `steps` steps of work. The count is exact only for a search on one thread.
    pub fn of_work(steps: u64, interrupt: &Interrupt) -> Self {
        Self { interrupt: interrupt.clone(), deadline: None, work_left: Some(steps.into()) }
    }

    /// Returns a limit with the same interrupt and deadline, which also stops after `time`. It does
    /// not count work.
    pub fn for_at_most(&self, time: Duration) -> Self {
        let deadlines = [self.deadline, Instant::now().checked_add(time)];
        Self::until(deadlines.into_iter().flatten().min(), &self.interrupt)
    }

    /// Counts `steps` of work, and fails if any limit has been reached.
    pub fn spend(&self, steps: usize) -> Result<(), Stopped> {
        let is_spent = self.work_left.as_ref().is_some_and(|work| {
            let left = work.load(Ordering::Relaxed).saturating_sub(steps as u64);
            work.store(left, Ordering::Relaxed);
            left == 0
        });
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if is_spent || is_late || self.interrupt.is_raised() { Err(Stopped) } else { Ok(()) }
    }
}
