//! The `--checkpoint` file, which a search resumes from and saves while it runs.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::cli::Failure;
use crate::games::rules::Game;
use crate::games::solver::{Checkpoint, Journal, SolveOptions};
use crate::support::files::{self, FileError};

/// The first save comes early, so that even a run that is killed soon keeps some progress.
const FIRST_INTERVAL: Duration = Duration::from_secs(2);
const LONGEST_INTERVAL: Duration = Duration::from_secs(30);

pub fn read(path: &Path) -> Result<Checkpoint, Failure> {
    Checkpoint::from_json(&files::read_text(path)?)
        .map_err(|fault| Failure::new(format!("{}: {fault}", path.display())))
}

#[derive(Clone, Copy)]
pub struct Checkpointing<'a> {
    pub path: &'a Path,
    pub game: &'a Game,
    pub request: &'a SolveOptions,
}

impl Checkpointing<'_> {
    /// Returns the journal to resume from, which is empty if there is no file yet.
    pub fn journal(self) -> Result<Journal, Failure> {
        let journal = Journal::default();
        if self.path.metadata().is_ok_and(|file| file.len() > 0) {
            let earlier = read(self.path)?;
            let refuse = |what| {
                Failure::new(format!(
                    "{} is the checkpoint of another {what}; choose another name",
                    self.path.display()
                ))
            };
            if earlier.game != *self.game {
                return Err(refuse("game"));
            }
            if earlier.request.extent != self.request.extent {
                return Err(refuse("part"));
            }
            journal.add(earlier.entries);
        }
        Ok(journal)
    }

    pub fn save(self, journal: &Journal, is_finished: bool) -> Result<(), FileError> {
        files::write_atomically(
            self.path,
            &Checkpoint::json_of(self.game, self.request, journal, is_finished),
        )
    }

    /// Runs `work`, and saves the journal at intervals. A failure of these saves is ignored, so that it does not stop
    /// the search. The caller's final save reports any error.
    pub fn while_saving<T>(self, journal: &Journal, work: impl FnOnce() -> T) -> T {
        thread::scope(|scope| {
            let (_working, ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                let mut interval = FIRST_INTERVAL;
                while ended.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                    let _ = self.save(journal, false);
                    interval = (2 * interval).min(LONGEST_INTERVAL);
                }
            });
            work()
        })
    }
}
