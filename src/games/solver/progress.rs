//! The progress of a search, which another thread may watch and save while a game is being solved.

use std::sync::{Mutex, MutexGuard};

use super::search::{Journal, ProgressMeter};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    FirstStrategy,
    /// The search is looking for a strategy that needs at most this many guesses.
    Within(u32),
    /// A narrow search is trying this many guesses in each position.
    Widening(usize),
    /// The search is raising the lower bound, to show that no strategy is much better than the best so far.
    Bounding,
    Proving,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct SearchStatus {
    pub stage: Stage,
    /// The total of the best strategy so far.
    pub total: Option<u64>,
    /// The worst case of the best strategy at the start of the stage.
    pub worst: u32,
    /// A lower bound on the figure that is being minimized.
    pub lower_bound: u64,
}

#[derive(Debug, Default)]
pub struct Progress {
    status: Mutex<SearchStatus>,
    pub(super) meter: ProgressMeter,
    /// The journal, which the search reads and adds to.
    pub journal: Option<Journal>,
}

impl Progress {
    pub fn with_journal(journal: Journal) -> Self {
        Self { journal: Some(journal), ..Self::default() }
    }

    pub fn status(&self) -> SearchStatus {
        let status = self.lock();
        SearchStatus {
            total: status.total.map(|total| total.saturating_sub(self.meter.saved())),
            ..*status
        }
    }

    /// Returns roughly how much of the stage is done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        self.meter.fraction()
    }

    pub(super) fn begin(&self, stage: Stage, total: u64, worst: u32) {
        let mut status = self.lock();
        *status = SearchStatus { stage, total: Some(total), worst, ..*status };
        self.meter.reset();
    }

    pub(super) fn set_lower_bound(&self, bound: u64) {
        self.lock().lower_bound = bound;
    }

    fn lock(&self) -> MutexGuard<'_, SearchStatus> {
        self.status.lock().expect("no holder panics")
    }
}
