//! `guesswork words`, and reading a word list for any other command.

use std::path::{Path, PathBuf};

use super::{Context, Failure, Outcome, Status};
use crate::files;
use crate::games::wording::counted;
use crate::rules::{Dictionary, WordFile, as_written};

/// Several million words, with their counts.
const MAX_BYTES: u64 = 64 << 20;

#[derive(Debug, clap::Args)]
pub struct Arguments {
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

pub fn run(arguments: &Arguments, context: &Context) -> Outcome {
    let file = match arguments.file.as_ref().or(context.settings.words.as_ref()) {
        Some(path) => read(path)?,
        None if arguments.all => {
            WordFile { words: Dictionary::built_in().guesses().clone(), ..WordFile::default() }
        }
        None => WordFile { words: Dictionary::built_in().answers().clone(), ..WordFile::default() },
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

pub fn read(path: &Path) -> Result<WordFile, Failure> {
    let text = files::read_text_within(path, MAX_BYTES)?;
    WordFile::parse(&text)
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
