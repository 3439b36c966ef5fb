//! Reading a user's word list, and saying what was left out of it.

use std::path::Path;

use super::Failure;
use super::settings::Settings;
use crate::games::dialogues::wording::counted;
use crate::games::input::{ListOptions, WordFile};
use crate::support::console::Console;
use crate::support::files::{self, FileError};

/// This is room for several million words, with their counts.
const MAX_BYTES: u64 = 64 << 20;

/// A command warns when more than one entry in this many is left out.
const NOTABLE_SHARE: usize = 50;

/// Reads a list that is to be played with, and warns if words may be missing from it.
pub fn read(path: &Path, settings: &Settings, console: &dyn Console) -> Result<WordFile, Failure> {
    let file = parse(path, settings)?;
    let used = file.words.words().len();
    if file.has_title || file.skipped * NOTABLE_SHARE > used + file.skipped {
        console.warn(&format!("note: {} gave {}", path.display(), summary(&file, used)));
    }
    Ok(file)
}

pub fn parse(path: &Path, settings: &Settings) -> Result<WordFile, Failure> {
    let encoding = settings.encoding.unwrap_or(encoding_rs::UTF_8);
    let text = files::read_text_within(path, MAX_BYTES, encoding).map_err(|error| match error {
        FileError::NotText { .. } => {
            Failure::new(format!("{error}; name another encoding as in --encoding latin1"))
        }
        _ => error.into(),
    })?;
    WordFile::parse(&text, &ListOptions { column: settings.column.clone(), skip: settings.skip })
        .map_err(|error| Failure::new(format!("cannot use {}: {error}", path.display())))
}

pub fn summary(file: &WordFile, printed: usize) -> String {
    let quoted = |texts: &[String]| {
        texts.iter().map(|text| format!("{text:?}")).collect::<Vec<_>>().join(", ")
    };
    let others = file.words.words().len() - printed;
    let left_out = [
        (others, format!("{others} of other lengths")),
        (file.duplicates, format!("{} repeated", file.duplicates)),
        (
            file.skipped,
            format!(
                "{} not made of letters alone, such as {}",
                file.skipped,
                quoted(&file.skipped_examples)
            ),
        ),
        (file.headings.len(), format!("the heading {}", quoted(&file.headings))),
    ];
    let lines = left_out
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(_, what)| format!("left out: {what}\n"));
    format!("{}\n{}", counted(printed, "word", "words"), lines.collect::<String>())
}
