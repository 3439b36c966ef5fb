//! The teacher's private key, from which a class's seeds are made.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use crate::cli::Failure;
use crate::repl::Profile;
use crate::support::chance::{Chance, Seed};
use crate::support::files::{self, FileError};

/// A key that is shorter than this has been truncated, and could be guessed.
const MIN_KEY_CHARACTERS: usize = 32;

/// Returns a seed that is the same on each of this user's runs. The key is made when it is first needed.
pub fn private_seed(purpose: &str) -> Result<Seed, Failure> {
    let no_key =
        |cause: String| Failure::new(format!("{cause}; to grade without your key, give a --seed"));
    let profile = Profile::find().ok_or_else(|| no_key("there is no home folder".to_owned()))?;
    let path = profile.class_key();
    if !path.exists() {
        create(&path).map_err(|cause| no_key(FileError::writing(&path)(cause).to_string()))?;
    }
    let key = files::read_text(&path).map_err(|error| no_key(error.to_string()))?;
    if key.trim().len() < MIN_KEY_CHARACTERS {
        return Err(no_key(format!(
            "{} is damaged; restore it, or remove it to get a new one",
            path.display()
        )));
    }
    Ok(Seed::from_key(key.trim().as_bytes(), purpose))
}

/// Writes a new key by way of a temporary file, which only its owner can read. If two runs start at
/// once, the first one's key stays.
fn create(path: &Path) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(draft, "{}", Chance::fresh_key().map(|byte| format!("{byte:02x}")).concat())?;
    draft.as_file().sync_all()?;
    match draft.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
        _ => Ok(()),
    }
}
