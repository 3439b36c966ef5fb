//! Counts the games that one entrant has finished, on any thread.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};

use indicatif::ProgressBar;

use crate::games::solver::Histogram;

pub struct GameCounter<'a> {
    progress: &'a ProgressBar,
    due: u64,
    finished: Mutex<Histogram>,
    has_own_secrets: AtomicBool,
}

impl<'a> GameCounter<'a> {
    pub fn new(progress: &'a ProgressBar, due: u64) -> Self {
        Self { progress, due, finished: Mutex::default(), has_own_secrets: AtomicBool::new(false) }
    }

    pub fn add(&self, guesses: usize) {
        self.finished().add(guesses);
        self.progress.inc(1);
    }

    /// Discards the games so far, which will be played again.
    pub fn clear(&self) {
        self.progress.dec(std::mem::take(&mut *self.finished()).secrets());
    }

    /// Notes that the games are not on the contest's secrets, but on others drawn with replacement.
    pub fn note_own_secrets(&self) {
        self.has_own_secrets.store(true, Ordering::Relaxed);
    }

    pub fn has_own_secrets(&self) -> bool {
        self.has_own_secrets.load(Ordering::Relaxed)
    }

    pub fn histogram(&self) -> Histogram {
        self.finished().clone()
    }

    fn finished(&self) -> MutexGuard<'_, Histogram> {
        self.finished.lock().expect("no holder panics")
    }
}

impl Drop for GameCounter<'_> {
    /// Advances the progress bar past the games that a disqualified entrant did not play, so that it reaches its end.
    fn drop(&mut self) {
        self.progress.inc(self.due - self.finished().secrets());
    }
}
