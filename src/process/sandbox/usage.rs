//! The limits on the files, processes and threads of a sandboxed program. Like its memory, they are
//! measured while it runs.

use std::io::ErrorKind;
use std::path::Path;

use walkdir::WalkDir;

pub const MAX_FILE_BYTES: u64 = 256 << 20;
/// This limit and [`MAX_FILES`] leave room beyond the largest submission.
const MAX_BYTES: u64 = 512 << 20;
const MAX_FILES: usize = 25_000;
const MAX_PROCESSES: usize = 64;
const MAX_THREADS: usize = 1024;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum LimitExceeded {
    #[error("started more than the limit of {MAX_PROCESSES} processes")]
    Processes,
    #[error("started more than the limit of {MAX_THREADS} threads")]
    Threads,
    #[error("made more than the limit of {MAX_FILES} files")]
    Files,
    #[error("wrote more than the limit of {} MiB", MAX_BYTES >> 20)]
    Bytes,
    #[error("made a folder that cannot be measured")]
    ClosedFolder,
}

/// What a program uses apart from the files in its home.
#[derive(Debug, Default)]
pub struct Usage {
    pub processes: usize,
    pub threads: usize,
    /// The size of the files that it has removed, and still holds open.
    pub removed_file_bytes: u64,
}

impl Usage {
    pub fn check(&self, home: &Path) -> Result<(), LimitExceeded> {
        if self.processes > MAX_PROCESSES {
            return Err(LimitExceeded::Processes);
        }
        if self.threads > MAX_THREADS {
            return Err(LimitExceeded::Threads);
        }
        let mut bytes = self.removed_file_bytes;
        for (count, entry) in WalkDir::new(home).into_iter().enumerate() {
            match entry.and_then(|entry| entry.metadata()) {
                _ if count > MAX_FILES => return Err(LimitExceeded::Files),
                Ok(about) => bytes = bytes.saturating_add(about.len()),
                Err(error)
                    if error
                        .io_error()
                        .is_some_and(|it| it.kind() == ErrorKind::PermissionDenied) =>
                {
                    return Err(LimitExceeded::ClosedFolder);
                }
                // The program has just removed it.
                Err(_) => {}
            }
        }
        if bytes > MAX_BYTES { Err(LimitExceeded::Bytes) } else { Ok(()) }
    }
}
