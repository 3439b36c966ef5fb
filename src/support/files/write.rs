//! Replaces a user's file atomically, so that it is never left half written.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::FileError;
use crate::support::platform::{self, IS_BROWSER};

/// The most symbolic links that are followed in a row, which is Linux's limit too.
const MAX_LINKS: usize = 40;

/// Where the bytes that are written to a path end up.
#[derive(Debug, PartialEq, Eq)]
pub enum Destination {
    /// An ordinary file, which need not exist, with all links resolved.
    File(PathBuf),
    StandardOutput,
    StandardError,
    /// A device, a pipe, or another file that the shell has opened. It is appended to, never replaced.
    Stream,
}

impl Destination {
    /// Finds the destination of `path`, and fails if it cannot be written. Long work calls this before it starts.
    pub fn check(path: &Path) -> Result<Self, FileError> {
        let destination = Self::of(path).map_err(FileError::writing(path))?;
        if let Self::File(file) = &destination {
            temporary_file_beside(file).map_err(FileError::writing(path))?;
        }
        Ok(destination)
    }

    fn of(path: &Path) -> io::Result<Self> {
        if IS_BROWSER {
            return Err(platform::cannot_write());
        }
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            let has_last_slash = path.to_string_lossy().ends_with(std::path::is_separator);
            let name = match path.file_name() {
                Some(name) if !path.is_dir() && !has_last_slash => name,
                _ => return Err(ErrorKind::IsADirectory.into()),
            };
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
            let folder = folder.unwrap_or(Path::new(".")).canonicalize()?;
            if Path::new("/dev/fd").canonicalize().is_ok_and(|open_files| open_files == folder) {
                return Ok(match name.to_str() {
                    Some("1") => Self::StandardOutput,
                    Some("2") => Self::StandardError,
                    _ => Self::Stream,
                });
            }
            let file = folder.join(name);
            match fs::read_link(&file) {
                Ok(target) => path = folder.join(target),
                Err(_) if file.exists() && !file.is_file() => return Ok(Self::Stream),
                Err(_) => return Ok(Self::File(file)),
            }
        }
        Err(io::Error::other("its links lead in a circle"))
    }
}

/// Replaces a file in one step. A symbolic link is followed and permissions are kept.
pub fn write_atomically(
    path: &Path,
    contents: &(impl AsRef<[u8]> + ?Sized),
) -> Result<(), FileError> {
    let contents = contents.as_ref();
    write_with(path, contents, |file| {
        let mut temporary = temporary_file_beside(file)?;
        temporary.write_all(contents)?;
        temporary.as_file().sync_all()?;
        Ok(temporary.persist(file).map(drop)?)
    })
}

/// Adds to the end of a file with one write, so that two writers do not mix their texts.
pub fn append(path: &Path, contents: &str) -> Result<(), FileError> {
    write_with(path, contents.as_bytes(), |file| write_at_end(file, contents.as_bytes()))
}

fn write_with(
    path: &Path,
    contents: &[u8],
    write_file: impl FnOnce(&Path) -> io::Result<()>,
) -> Result<(), FileError> {
    let written = Destination::of(path).and_then(|destination| match destination {
        Destination::File(file) => write_file(&file),
        // If these streams were opened again by name, they would not share their position with the
        // rest of the output.
        Destination::StandardOutput => write_and_flush(io::stdout(), contents),
        Destination::StandardError => write_and_flush(io::stderr(), contents),
        Destination::Stream => write_at_end(path, contents),
    });
    written.map_err(FileError::writing(path))
}

fn write_at_end(path: &Path, contents: &[u8]) -> io::Result<()> {
    write_and_flush(File::options().append(true).create(true).open(path)?, contents)
}

fn write_and_flush(mut stream: impl Write, contents: &[u8]) -> io::Result<()> {
    stream.write_all(contents).and_then(|()| stream.flush())
}

/// Creates an empty file that can be renamed over `file`, and has the same permissions.
fn temporary_file_beside(file: &Path) -> io::Result<tempfile::NamedTempFile> {
    let permissions = fs::metadata(file).ok().map(|existing| existing.permissions());
    // Renaming over a file needs no right to write to it, so that is checked here.
    if let Some(permissions) = &permissions {
        if permissions.readonly() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        File::options().append(true).open(file)?;
    }
    // It is opened like any new file, so that the umask decides who may read it.
    let temporary = tempfile::Builder::new()
        .make_in(file.parent().unwrap_or(file), |temporary| File::create_new(temporary))?;
    if let Some(permissions) = permissions {
        temporary.as_file().set_permissions(permissions)?;
    }
    Ok(temporary)
}
