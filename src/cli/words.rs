//! `guesswork words`, and reading a word list for any other command.

use std::path::{Path, PathBuf};

use super::context::Settings;
use super::{Context, Failure, Outcome, Status};
use crate::games::dialogues::wording::counted;
use crate::games::input::{ListOptions, WordFile};
use crate::games::rules::{Dictionary, as_written};
use crate::support::files::{self, FileError};

/// Several million words, with their counts.
const MAX_BYTES: u64 = 64 << 20;

/// Every command says so when more than one entry in this many is left out.
const NOTABLE_SHARE: usize = 50;

#[derive(Debug, clap::Args)]
pub struct WordsArguments {
    /// The list to read [default: the built-in secrets]
    #[arg(conflicts_with = "words")]
    file: Option<PathBuf>,
    /// Print only the words of N letters
    #[arg(long, value_name = "N")]
    length: Option<usize>,
    /// Print all built-in words that may be guessed
    #[arg(long, conflicts_with_all = ["file", "words"])]
    all: bool,
}

pub fn run(arguments: &WordsArguments, context: &Context) -> Outcome {
    let built_in = || arguments.length.map_or_else(Dictionary::built_in, Dictionary::of_length);
    let file = match arguments.file.as_ref().or(context.settings.words.as_ref()) {
        Some(path) => parse(path, &context.settings)?,
        None if arguments.all => {
            WordFile { words: built_in().guesses().clone(), ..WordFile::default() }
        }
        None => WordFile { words: built_in().answers().clone(), ..WordFile::default() },
    };
    let words: Vec<&str> = match arguments.length {
        Some(length) => file.words.of_length(length).collect(),
        None => file.words.words().iter().map(String::as_str).collect(),
    };
    context
        .console
        .write(&words.iter().map(|&word| as_written(word.to_owned()) + "\n").collect::<String>())?;
    context.console.write_error(&summary(&file, words.len()));
    Ok(Status::success_if(!words.is_empty()))
}

/// For a command that plays with the list, and so must tell of what may be missing from it.
pub fn read(path: &Path, context: &Context) -> Result<WordFile, Failure> {
    let file = parse(path, &context.settings)?;
    let used = file.words.words().len();
    if file.has_title || file.skipped * NOTABLE_SHARE > used + file.skipped {
        context.console.warn(&format!("note: {} gave {}", path.display(), summary(&file, used)));
    }
    Ok(file)
}

fn parse(path: &Path, settings: &Settings) -> Result<WordFile, Failure> {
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

fn summary(file: &WordFile, printed: usize) -> String {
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
