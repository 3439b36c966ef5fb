//! The word list that is put beside a student's work.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::definition::{Assignment, InnerPath};
use crate::games::rules::as_written;
use crate::process::make_parent;
use crate::support::files::{FileError, has_extension};

const LIST_EXTENSIONS: [&str; 7] = ["txt", "text", "dat", "dic", "dict", "list", "lst"];
const LIST_WORDS: [&str; 3] = ["word", "dict", "jotto"];

/// The letter case in which the built-in word list is written out. The course's handout does not specify one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LetterCase {
    Lower,
    Capitals,
}

/// Returns the file names that the teacher has given to the word list. A name that clashes with a file that is handed
/// in or provided is left out.
pub fn given_names(assignment: &Assignment) -> Vec<PathBuf> {
    let Some(name) = &assignment.file.words else { return Vec::new() };
    let own_name = assignment.own_dictionary.as_ref().and_then(|own| own.path.file_name());
    let names = [name.to_path_buf()].into_iter().chain(own_name.map(PathBuf::from));
    names.filter(|name| is_free(name, assignment)).collect()
}

/// Finds the strings in a program that look like the file name of a word list. The course's handout names no file, so
/// each student chooses a name.
pub fn names_in(
    source: &str,
    assignment: &Assignment,
    is_handed_in: impl Fn(&Path) -> bool,
) -> BTreeSet<PathBuf> {
    if assignment.file.words.is_none() {
        return BTreeSet::new();
    }
    let is_list = |name: &InnerPath| {
        let text = name.to_string_lossy().to_lowercase();
        let is_plain = text.chars().all(|it| it.is_ascii_alphanumeric() || "._-/".contains(it));
        let is_source =
            assignment.file.files.iter().any(|file| file.extension() == name.extension());
        let has_list_extension = LIST_EXTENSIONS.iter().any(|it| has_extension(name, it));
        let says_so = LIST_WORDS.iter().any(|word| text.contains(word));
        is_plain
            && !is_source
            && text.len() < 100
            && (says_so || (has_list_extension && !is_handed_in(name)))
    };
    let strings = source.split(['"', '\'']);
    // In `"#{__dir__}/words.txt"`, the name follows the folder.
    let names = strings.map(|text| text.rsplit_once("}/").map_or(text, |(_, name)| name));
    let names = names.filter_map(|name| InnerPath::try_from(PathBuf::from(name)).ok());
    names
        .filter(is_list)
        .map(|name| name.to_path_buf())
        .filter(|name| is_free(name, assignment))
        .collect()
}

/// Checks that `name` clashes with no file that is handed in or provided.
fn is_free(name: &Path, assignment: &Assignment) -> bool {
    let mut taken = assignment.file.files.iter().chain(assignment.file.provided.keys());
    !taken.any(|other| other.starts_with(name) || name.starts_with(&**other))
}

/// Writes the word list into `folder` under each of `names` that is not [blocked](is_blocked).
pub fn write(
    folder: &Path,
    names: &[PathBuf],
    case: LetterCase,
    assignment: &Assignment,
) -> Result<(), FileError> {
    let bytes = match (&assignment.own_dictionary, case) {
        (Some(own), _) => own.bytes.clone(),
        (None, LetterCase::Lower) => built_in_text(assignment).into_bytes(),
        (None, LetterCase::Capitals) => built_in_text(assignment).to_uppercase().into_bytes(),
    };
    for name in names {
        let path = folder.join(name);
        if is_blocked(&path) {
            continue;
        }
        make_parent(&path)?;
        let _ = fs::remove_file(&path);
        fs::write(&path, &bytes).map_err(FileError::writing(&path))?;
    }
    Ok(())
}

/// Checks whether a file cannot be written at `path`, because `path` is a folder or one of its parents is a file or a
/// link. A student's program may have made such a link, so it must not be followed.
pub fn is_blocked(path: &Path) -> bool {
    path.is_dir() || path.ancestors().skip(1).any(|above| above.is_symlink() || above.is_file())
}

/// Returns the built-in word list as a file's text. It has only the words of the lengths that the games use, since
/// students' programs do not filter it.
fn built_in_text(assignment: &Assignment) -> String {
    let lengths = assignment.word_lengths();
    let words = assignment.dictionary.answers().words().iter();
    let playable = words.filter(|word| lengths.contains(&word.chars().count()));
    playable.map(|word| as_written(word.clone()) + "\n").collect()
}
