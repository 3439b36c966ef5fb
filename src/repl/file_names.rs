//! File names after a command: as people type them, and as Tab completes them.

use std::path::{Path, PathBuf, is_separator};

/// Turns a typed name into a path. The name may be in quotes, start with `~/`, or have a shell's
/// `\` before each space.
pub fn path(typed: &str) -> PathBuf {
    let name = typed
        .strip_prefix(['"', '\''])
        .map_or(typed, |quoted| quoted.strip_suffix(&typed[..1]).unwrap_or(quoted));
    if Path::new(typed).exists() {
        return typed.into();
    }
    let name = if cfg!(unix) { name.replace("\\ ", " ") } else { name.to_owned() };
    match (name.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => name.into(),
    }
}

/// Returns the offset of the last part of `typed`, and the names that could stand there.
pub fn complete(typed: &str) -> (usize, Vec<String>) {
    let after_quote = usize::from(typed.starts_with(['"', '\'']));
    let start = typed.rfind(is_separator).map_or(after_quote, |at| at + 1);
    let (folder, beginning) = (path(&typed[..start]).join("."), typed[start..].replace("\\ ", " "));
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<String> = entries
        .filter_map(|entry| {
            let name = entry.file_name().into_string().ok()?;
            let is_hidden = name.starts_with('.') && beginning.is_empty();
            let ending = if entry.path().is_dir() { "/" } else { "" };
            (name.starts_with(&beginning) && !is_hidden).then(|| name + ending)
        })
        .collect();
    names.sort();
    (start, names)
}
