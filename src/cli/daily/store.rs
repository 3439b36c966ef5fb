//! The file of daily results. Each change is made under a lock and replaces the file in one step.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::cli::Failure;
use crate::dialogues::daily::DailyRecord;
use crate::files::{self, FileError};

const FORMAT: u64 = 1;

type Days = BTreeMap<NaiveDate, DailyRecord>;

#[derive(Debug, Default, Clone, Serialize, Deserialize)]
struct DailyFile {
    format: u64,
    /// By the game's daily name.
    games: BTreeMap<String, Days>,
}

pub struct DailyStore {
    /// Without one, as in a replay, results last only for this run.
    path: Option<PathBuf>,
    game: String,
    unsaved: DailyFile,
}

pub fn unplayable(guess: &str) -> Failure {
    Failure::new(format!(
        "this day's game was begun with other options, in which {guess:?} was a guess"
    ))
}

impl DailyStore {
    pub fn new(path: Option<PathBuf>, game: String) -> Self {
        Self { path, game, unsaved: DailyFile::default() }
    }

    pub fn read(&self) -> Result<Days, Failure> {
        Ok(self.whole()?.games.remove(&self.game).unwrap_or_default())
    }

    /// Stores `next`, unless the day is no longer as it was `before`. Gives the record that then stands.
    pub fn advance(
        &mut self,
        date: NaiveDate,
        before: &DailyRecord,
        next: &DailyRecord,
    ) -> Result<DailyRecord, Failure> {
        let _lock = self.path.as_deref().map(lock).transpose()?;
        let mut file = DailyFile { format: FORMAT, ..self.whole()? };
        let stored = file
            .games
            .entry(self.game.clone())
            .or_default()
            .entry(date)
            .or_insert_with(|| before.clone());
        if stored != before || next == before {
            return Ok(stored.clone());
        }
        stored.clone_from(next);
        match &self.path {
            Some(path) => files::write_atomically(path, &(serde_json::to_string(&file)? + "\n"))?,
            None => self.unsaved = file,
        }
        Ok(next.clone())
    }

    /// A file that cannot be read is never replaced.
    fn whole(&self) -> Result<DailyFile, Failure> {
        let Some(path) = self.path.as_ref().filter(|path| path.exists()) else {
            return Ok(self.unsaved.clone());
        };
        let refuse = |cause: String| {
            Failure::new(format!("cannot read your daily results in {}: {cause}", path.display()))
        };
        let damaged = |error: serde_json::Error| {
            refuse(format!("{error}; mend the file, or move it away to start afresh"))
        };
        let json: serde_json::Value =
            serde_json::from_str(&files::read_text(path)?).map_err(damaged)?;
        match json["format"].as_u64() {
            Some(format) if format > FORMAT => {
                Err(refuse(format!("it has format {format}, which is from a later release")))
            }
            _ => serde_json::from_value(json).map_err(damaged),
        }
    }
}

/// The results themselves are replaced on each change, so the lock is on a file beside them.
fn lock(path: &Path) -> Result<File, FileError> {
    let locked = || {
        path.parent().into_iter().try_for_each(fs::create_dir_all)?;
        let file = File::options().create(true).append(true).open(path.with_extension("lock"))?;
        file.lock().map(|()| file)
    };
    locked().map_err(FileError::writing(path))
}
