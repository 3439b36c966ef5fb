//! A temporary folder that a student's program runs in, and copying their files into it.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

use super::{Command, Sandbox, seeders, temporary_folder};
use crate::support::files::FileError;

#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    #[error("it has more than the limit of {0} files")]
    TooManyFiles(u64),
    #[error("its files are larger than the limit of {} MiB", .0 >> 20)]
    TooLarge(u64),
    #[error(transparent)]
    File(#[from] FileError),
}

/// How much may still be copied or unpacked.
#[derive(Debug, Clone, Copy)]
pub struct Allowance {
    max_files: u64,
    max_bytes: u64,
    files: u64,
    bytes: u64,
}

impl Allowance {
    pub const ONE_SUBMISSION: Self = Self::of(20_000, 256 << 20);

    pub const fn of(max_files: u64, max_bytes: u64) -> Self {
        Self { max_files, max_bytes, files: 0, bytes: 0 }
    }

    /// Counts one file of this size.
    pub fn spend(&mut self, bytes: u64) -> Result<(), CopyError> {
        self.files += 1;
        self.bytes = self.bytes.saturating_add(bytes);
        if self.files > self.max_files {
            return Err(CopyError::TooManyFiles(self.max_files));
        }
        if self.bytes > self.max_bytes { Err(CopyError::TooLarge(self.max_bytes)) } else { Ok(()) }
    }
}

/// Checks whether a name is that of a file that systems and editors add, which is not part of anybody's work.
pub fn is_hidden(name: &std::ffi::OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with('.') || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&&*name)
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// Returns the entries of a folder that are not hidden, sorted.
pub fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let listed =
        folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(FileError::reading(folder))?;
    paths.retain(|path| !path.file_name().is_some_and(is_hidden));
    paths.sort();
    Ok(paths)
}

/// Returns the visible ordinary files at or under `root`, sorted. Links are left out, since they
/// can lead anywhere.
pub fn visible_files(root: &Path) -> impl Iterator<Item = Result<PathBuf, FileError>> {
    let walk = WalkDir::new(root).sort_by_file_name().into_iter();
    walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name())).filter_map(
        move |entry| match entry {
            Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                Some(Err(FileError::Read { path, cause: error.into() }))
            }
        },
    )
}

/// Copies a file, or the visible files of a folder. The copies are writable even if the originals are not.
pub fn copy_tree(from: &Path, to: &Path, allowance: &mut Allowance) -> Result<(), CopyError> {
    for file in visible_files(from) {
        let file = file?;
        let within = file.strip_prefix(from).expect("the walk starts there");
        let copy = if from == file { to.to_owned() } else { to.join(within) };
        let about = file.metadata().map_err(FileError::reading(&file))?;
        allowance.spend(about.len())?;
        make_parent(&copy)?;
        fs::copy(&file, &copy).map_err(FileError::reading(&file))?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            let writable = fs::Permissions::from_mode(about.permissions().mode() & 0o700 | 0o600);
            fs::set_permissions(&copy, writable).map_err(FileError::writing(&copy))?;
        }
    }
    Ok(())
}

pub fn make_parent(file: &Path) -> Result<(), FileError> {
    let Some(parent) = file.parent() else { return Ok(()) };
    fs::create_dir_all(parent).map_err(FileError::writing(file))
}

/// A temporary folder for one program, which is removed when this is dropped.
#[derive(Debug)]
pub struct PrivateFolder {
    _folder: TempDir,
    /// The program's home, which holds its folder and its temporary files.
    home: PathBuf,
}

impl PrivateFolder {
    pub fn new() -> Result<Self, FileError> {
        let folder = temporary_folder()?;
        let home = folder.path().canonicalize().map_err(FileError::reading(folder.path()))?;
        let private = Self { _folder: folder, home };
        fs::create_dir(private.path()).map_err(FileError::writing(&private.home))?;
        let (name, script) = seeders::PYTHON;
        fs::write(private.home.join(name), script).map_err(FileError::writing(&private.home))?;
        Ok(private)
    }

    pub fn copy_of(original: &Path) -> Result<Self, CopyError> {
        let private = Self::new()?;
        copy_tree(original, &private.path(), &mut { Allowance::ONE_SUBMISSION })?;
        Ok(private)
    }

    /// Returns the folder that the program runs in.
    pub fn path(&self) -> PathBuf {
        self.home.join("work")
    }

    /// Makes `command` run in this folder. With a sandbox, it can change nothing outside its home.
    pub fn host(&self, command: Command, sandbox: Option<&Sandbox>) -> Command {
        let python_path = seeders::search_path("PYTHONPATH", &self.home, sandbox.is_some());
        let command = command.in_folder(&self.path()).with_variable("PYTHONPATH", python_path);
        match sandbox {
            Some(sandbox) => command.confined(sandbox, &self.home),
            None => command,
        }
    }

    /// Removes this folder's temporary path from a program's messages, so that they are the same on each run.
    pub fn without_path(&self, text: &str) -> String {
        let path = self.path().display().to_string();
        text.replace(&format!("{path}/"), "").replace(&path, ".")
    }
}
