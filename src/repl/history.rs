//! The history file: one entry on each line, as a JSON string.
//!
//! It is only ever appended to, with one write for each entry, so two prompts can share it and a
//! kill can damage at most the entry being written. rustyline's own file is rewritten in place.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use crate::support::files::FileError;

/// How much of the file's end is read back, so that an old history does not slow the start.
const RECALLED_BYTES: u64 = 1 << 20;

#[derive(Debug)]
pub struct History {
    path: PathBuf,
}

impl History {
    pub fn at(path: PathBuf) -> Self {
        Self { path }
    }

    /// Returns the recent entries, oldest first. A file that cannot be read has none, and a damaged
    /// line is passed over.
    pub fn entries(&self) -> Vec<String> {
        let recent = self.recent_bytes().unwrap_or_default();
        recent
            .split(|&byte| byte == b'\n')
            .filter_map(|line| serde_json::from_slice(line).ok())
            .collect()
    }

    pub fn append(&self, entry: &str) -> Result<(), FileError> {
        self.try_append(entry).map_err(FileError::writing(&self.path))
    }

    fn recent_bytes(&self) -> io::Result<Vec<u8>> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(RECALLED_BYTES)))?;
        let mut bytes = Vec::new();
        file.take(RECALLED_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn try_append(&self, entry: &str) -> io::Result<()> {
        if let Some(folder) = self.path.parent() {
            fs::create_dir_all(folder)?;
        }
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        // The line ending is written first, to end a line that a killed process may have left incomplete.
        let line = format!("\n{}", serde_json::Value::from(entry));
        options.create(true).append(true).open(&self.path)?.write_all(line.as_bytes())
    }
}
