//! Reads users' text files, and replaces them atomically.

mod access;
mod find;
mod given;
mod write;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};

use super::platform::{self, IS_BROWSER};
pub use access::{Access, AccessDenied};
pub use find::{find, has_extension};
pub use given::{GivenFiles, simplified};
pub use write::{Destination, append, write_atomically};

/// The size limit of a text file. It is far above any script or transcript, and keeps `/dev/zero`
/// from being read for ever.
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
    #[error("{} has changed since it was read, so it is left as it is; run the command again", .0.display())]
    Changed(PathBuf),
    #[error(transparent)]
    Denied(#[from] AccessDenied),
}

impl FileError {
    pub fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Read { path: path.to_owned(), cause }
    }

    pub fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Write { path: path.to_owned(), cause }
    }
}

/// Returns the text of a file, without its byte-order mark.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    read_text_within(path, MAX_TEXT_BYTES, UTF_8)
}

pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let file = if IS_BROWSER { Err(platform::no_such_file()) } else { File::open(path) };
    read_all(file.map_err(FileError::reading(path))?, path, limit)
}

/// Reads a stream as [`read_text`] reads a file. Errors refer to the stream as `name`.
pub fn read_text_from(stream: impl Read, name: &Path) -> Result<String, FileError> {
    decode(&read_all(stream, name, MAX_TEXT_BYTES)?, name, UTF_8)
}

/// Reads a text file of at most `limit` bytes. A byte-order mark overrules `encoding`.
pub fn read_text_within(
    path: &Path,
    limit: u64,
    encoding: &'static Encoding,
) -> Result<String, FileError> {
    // `read_bytes` checks this too, but returning here keeps the encodings' tables out of the WebAssembly build.
    if IS_BROWSER {
        return Err(FileError::reading(path)(platform::no_such_file()));
    }
    decode(&read_bytes(path, limit)?, path, encoding)
}

fn read_all(stream: impl Read, path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    stream.take(limit + 1).read_to_end(&mut bytes).map_err(FileError::reading(path))?;
    if bytes.len() as u64 > limit {
        return Err(FileError::TooLarge { path: path.to_owned(), limit });
    }
    Ok(bytes)
}

/// Decodes the bytes of a text file. `path` is only used in errors.
pub fn decode(bytes: &[u8], path: &Path, encoding: &'static Encoding) -> Result<String, FileError> {
    let (text, _, malformed) = encoding.decode(bytes);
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
