//! Reading users' text files, and replacing them without ever leaving half a file.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// Far above any script or transcript, and keeps `/dev/zero` from being read for ever.
pub const MAX_TEXT_BYTES: u64 = 256 << 20;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error(
        "{}:{line}: not a text file: it must be UTF-8, or UTF-16 with a byte-order mark, and hold no NUL",
        path.display()
    )]
    NotText { path: PathBuf, line: usize },
    #[error("{} is larger than the limit of {} MiB", path.display(), limit >> 20)]
    TooLarge { path: PathBuf, limit: u64 },
}

/// The text of a file, without its byte-order mark.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    read_text_within(path, MAX_TEXT_BYTES)
}

pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|cause| FileError::Read { path: path.to_owned(), cause })?;
    if bytes.len() as u64 > limit {
        return Err(FileError::TooLarge { path: path.to_owned(), limit });
    }
    Ok(bytes)
}

pub fn read_text_within(path: &Path, limit: u64) -> Result<String, FileError> {
    let bytes = read_bytes(path, limit)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    let fault = text.find(if malformed { char::REPLACEMENT_CHARACTER } else { '\0' });
    match fault {
        Some(at) => Err(FileError::NotText {
            path: path.to_owned(),
            line: text[..at].matches('\n').count() + 1,
        }),
        // Some spreadsheets still end lines with a carriage return alone.
        None if !text.contains('\n') => Ok(text.replace('\r', "\n")),
        None => Ok(text.into_owned()),
    }
}

/// Replaces a file in one step. A symbolic link is followed and permissions are kept.
pub fn write_atomically(path: &Path, contents: &str) -> Result<(), FileError> {
    replace(&fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()), contents)
        .map_err(|cause| FileError::Write { path: path.to_owned(), cause })
}

/// Adds to the end of a file with one write, so that two writers do not mix their texts.
pub fn append(path: &Path, contents: &str) -> Result<(), FileError> {
    let file = File::options().append(true).create(true).open(path);
    file.and_then(|mut file| file.write_all(contents.as_bytes()))
        .map_err(|cause| FileError::Write { path: path.to_owned(), cause })
}

/// Fails as [`write_atomically`] would, so that long work can be refused before it starts.
pub fn check_writable(path: &Path) -> Result<(), FileError> {
    let probe = match fs::metadata(path) {
        Ok(existing) if existing.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(existing) if !existing.is_file() => Ok(()),
        _ => draft_beside(path).map(drop),
    };
    probe.map_err(|cause| FileError::Write { path: path.to_owned(), cause })
}

fn replace(path: &Path, contents: &str) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A device or a pipe, such as /dev/stdout, must be written to and never replaced.
        return fs::write(path, contents);
    }
    let mut draft = draft_beside(path)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.write_all(contents.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

fn draft_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    // Opened like any new file, so that the umask decides who may read it.
    tempfile::Builder::new()
        .make_in(folder.unwrap_or(Path::new(".")), |draft| File::create_new(draft))
}
