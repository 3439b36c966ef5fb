//! Zip files: unpacking one within limits and never outside its folder, and making one.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Write};
use std::path::{Path, PathBuf};

use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::process::{Allowance, CopyError, is_hidden, make_parent};
use crate::support::files::{FileError, has_extension};
use crate::support::interrupt::{Interrupt, Interrupted};

const OTHER_ARCHIVES: [&str; 8] = ["rar", "7z", "tar", "gz", "tgz", "bz2", "xz", "jar"];

#[derive(Debug, thiserror::Error)]
pub enum ArchiveError {
    #[error("{0}")]
    Damaged(#[from] ZipError),
    #[error("cannot unpack {entry}: {cause}")]
    Entry { entry: String, cause: io::Error },
    #[error(transparent)]
    Limit(#[from] CopyError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

pub fn is_zip(path: &Path) -> bool {
    has_extension(path, "zip")
}

/// Checks whether `path` names a kind of archive that cannot be unpacked here.
pub fn is_other_archive(path: &Path) -> bool {
    OTHER_ARCHIVES.iter().any(|extension| has_extension(path, extension))
}

/// Unpacks `zip` into `folder`. Returns the names of the entries that it refuses: links, and those
/// that lead outside `folder`.
pub fn unpack(
    zip: &Path,
    folder: &Path,
    allowance: &mut Allowance,
    interrupt: &Interrupt,
) -> Result<Vec<String>, ArchiveError> {
    let mut archive =
        ZipArchive::new(BufReader::new(File::open(zip).map_err(FileError::reading(zip))?))?;
    let mut refused = Vec::new();
    for index in 0..archive.len() {
        interrupt.check()?;
        let mut entry = archive.by_index(index)?;
        let shown = entry.name()?.into_owned();
        let name = match entry.enclosed_name() {
            Some(name) if !entry.is_symlink() => name,
            _ => {
                allowance.spend(0)?;
                refused.push(shown);
                continue;
            }
        };
        if name.iter().any(is_hidden) {
            continue;
        }
        let (path, size) = (folder.join(name), entry.size());
        allowance.spend(size)?;
        let mut write = || -> io::Result<()> {
            if entry.is_dir() {
                return std::fs::create_dir_all(&path);
            }
            make_parent(&path).map_err(|_| io::ErrorKind::NotADirectory)?;
            // The allowance was charged the size that the archive claims, so a larger entry is refused.
            if io::copy(&mut (&mut entry).take(size + 1), &mut File::create(&path)?)? > size {
                return Err(io::Error::other("it is larger than the archive says"));
            }
            #[cfg(unix)]
            if entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0) {
                use std::os::unix::fs::PermissionsExt;
                std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o700))?;
            }
            Ok(())
        };
        write().map_err(|cause| ArchiveError::Entry { entry: shown, cause })?;
    }
    Ok(refused)
}

pub fn zipped(entries: &BTreeMap<PathBuf, Vec<u8>>, permissions: u32) -> io::Result<Vec<u8>> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_level(Some(1));
    for (name, contents) in entries {
        writer.start_file(name.to_string_lossy(), options.unix_permissions(permissions))?;
        writer.write_all(contents)?;
    }
    Ok(writer.finish()?.into_inner())
}
