//! The file of daily results. Each change is made under a lock and replaces the file in one step.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::cli::Failure;
use crate::games::dialogues::daily::{BadResults, DailyResults};
use crate::support::files::{self, FileError};

pub struct DailyStore {
    /// The file of results. Without one, as in a replay, results last only for this run.
    path: Option<PathBuf>,
    unsaved: DailyResults,
}

impl DailyStore {
    pub fn new(path: Option<PathBuf>) -> Self {
        Self { path, unsaved: DailyResults::default() }
    }

    /// Takes a lock that keeps other terminals from changing the results. It is held until the returned file is
    /// dropped.
    pub fn lock(&self) -> Result<Option<File>, FileError> {
        self.path.as_deref().map(lock).transpose()
    }

    /// Reads the results. An unreadable file is an error and not an empty result, so that it is never overwritten.
    pub fn read(&self) -> Result<DailyResults, Failure> {
        let Some(path) = self.path.as_ref().filter(|path| path.exists()) else {
            return Ok(self.unsaved.clone());
        };
        DailyResults::parse(&files::read_text(path)?).map_err(|cause| {
            let remedy = match cause {
                BadResults::Damaged(_) => "; mend the file, or move it away to start afresh",
                _ => "",
            };
            let path = path.display();
            Failure::new(format!("cannot read your daily results in {path}: {cause}{remedy}"))
        })
    }

    pub fn write(&mut self, results: DailyResults) -> Result<(), FileError> {
        match &self.path {
            Some(path) => files::write_atomically(path, &results.to_json())?,
            None => self.unsaved = results,
        }
        Ok(())
    }
}

/// Locks a file beside the results. The results file itself cannot hold the lock, since each change replaces it.
fn lock(path: &Path) -> Result<File, FileError> {
    let locked = || {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        let file = File::options().create(true).append(true).open(path.with_extension("lock"))?;
        file.lock().map(|()| file)
    };
    locked().map_err(FileError::writing(path))
}
