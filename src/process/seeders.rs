//! Seeds the random generators of a program in Python, Ruby or Java, with no change to its code.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use tempfile::TempDir;

use super::{Command, Exit, ProcessError, after_colon, run_to_end, temporary_folder};
use crate::support::digest::digest;
use crate::support::files::FileError;
use crate::support::interrupt::{Interrupt, Interrupted};

/// Python runs a file of this name as it starts, if it is in a folder of `PYTHONPATH`.
pub(super) const PYTHON: (&str, &str) =
    ("sitecustomize.py", include_str!("../../scripts/assignments/python/sitecustomize.py"));
const RUBY: (&str, &str) =
    ("guesswork_seed.rb", include_str!("../../scripts/assignments/ruby/seed.rb"));
const JAVA: (&str, &str) =
    ("Seeder.java", include_str!("../../scripts/assignments/java/Seeder.java"));

const JAVA_TIME_LIMIT: Duration = Duration::from_secs(120);

#[derive(Debug, thiserror::Error)]
pub enum SeederError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("cannot seed Java, which takes a whole JDK of version 11 or later{}", after_colon(.0))]
    Java(String),
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

/// The files that a seeded program loads as it starts. They are written when they are first needed, and must outlast
/// the programs.
#[derive(Debug, Default)]
pub struct Seeders {
    folder: Mutex<Option<TempDir>>,
}

impl Seeders {
    /// Returns `command` with its seed, or as it is if there is no seed.
    pub fn seed(
        &self,
        command: Command,
        seed: Option<u64>,
        interrupt: &Interrupt,
    ) -> Result<Command, SeederError> {
        let Some(seed) = seed else { return Ok(command) };
        // The lock is held to the end, so that only one thread prepares Java.
        let mut kept = self.folder.lock().expect("no thread panics while it holds the lock");
        let folder = match &*kept {
            Some(folder) => folder.path(),
            None => kept.insert(write_seeders()?).path(),
        };
        let is_sandboxed = command.home().is_some();
        let mut ruby_options = OsString::from(format!("-r{} ", RUBY.0));
        ruby_options.extend(inherited("RUBYOPT", is_sandboxed));
        let command = command
            .with_seed(seed)
            .with_readable(folder)
            .with_variable("PYTHONPATH", search_path("PYTHONPATH", folder, is_sandboxed))
            .with_variable("RUBYLIB", search_path("RUBYLIB", folder, is_sandboxed))
            .with_variable("RUBYOPT", ruby_options);
        if !command.runs("java") {
            return Ok(command);
        }
        let mut patch = OsString::from("--patch-module=java.base=");
        patch.push(java_patch(&command.program(), folder, interrupt)?);
        Ok(command.with_first_argument(patch))
    }
}

fn write_seeders() -> Result<TempDir, FileError> {
    let folder = temporary_folder()?;
    for (name, text) in [PYTHON, RUBY, JAVA] {
        fs::write(folder.path().join(name), text).map_err(FileError::writing(folder.path()))?;
    }
    Ok(folder)
}

/// Returns the folder with the seeded generators for this `java`. The folder is built on first use.
fn java_patch(java: &str, folder: &Path, interrupt: &Interrupt) -> Result<PathBuf, SeederError> {
    let patch = folder.join(format!("java-{:x}", digest(&[java.as_bytes()])));
    if patch.exists() {
        return Ok(patch);
    }
    let draft = folder.join("draft");
    let words = [java.into(), folder.join(JAVA.0).into(), draft.clone().into()];
    match run_to_end(&Command::of(words.into_iter()), JAVA_TIME_LIMIT, interrupt) {
        Ok(finished) if finished.exit == Exit::Status(0) => {
            fs::rename(draft, &patch).map_err(FileError::writing(&patch))?;
            Ok(patch)
        }
        Ok(finished) => Err(SeederError::Java(finished.output)),
        Err(ProcessError::Interrupted(interrupted)) => Err(interrupted.into()),
        Err(error) => Err(SeederError::Java(error.to_string())),
    }
}

/// Returns the user's value of an environment variable, or `None` for a sandboxed program, which does not inherit it.
fn inherited(variable: &str, is_sandboxed: bool) -> Option<OsString> {
    if is_sandboxed { None } else { std::env::var_os(variable) }
}

/// Returns a value for a variable that lists folders: `first`, followed by the folders that the program would inherit.
pub(super) fn search_path(variable: &str, first: &Path, is_sandboxed: bool) -> OsString {
    let present = inherited(variable, is_sandboxed).unwrap_or_default();
    let others = std::env::split_paths(&present).filter(|folder| !folder.as_os_str().is_empty());
    std::env::join_paths([first.to_owned()].into_iter().chain(others)).unwrap_or(present.clone())
}
