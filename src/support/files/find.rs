//! Finding the files of one kind under a folder.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::FileError;

/// Returns `path` itself if it is a file, or else the wanted files under it, in order. Hidden ones are left out.
pub fn find(path: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>, FileError> {
    let is_hidden = |entry: &DirEntry| entry.file_name().to_string_lossy().starts_with('.');
    let walk = WalkDir::new(path).sort_by_file_name().into_iter();
    let mut found = Vec::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry)) {
        let entry = entry.map_err(|error| FileError::Read {
            path: error.path().unwrap_or(path).to_owned(),
            cause: error
                .into_io_error()
                .unwrap_or_else(|| io::Error::other("it leads in a circle")),
        })?;
        if (entry.depth() == 0 || is_wanted(entry.path())) && !entry.path().is_dir() {
            found.push(entry.into_path());
        }
    }
    Ok(found)
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
