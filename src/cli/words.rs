//! `guesswork words`, and reading a word list for any other command.

use std::path::{Path, PathBuf};

use super::{Context, Failure, Outcome, Status, word_list};
use crate::games::input::WordFile;
use crate::games::rules::{Dictionary, as_written};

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
        Some(path) => word_list::parse(path, &context.settings)?,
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
    context.console.write_error(&word_list::summary(&file, words.len()));
    Ok(Status::success_if(!words.is_empty()))
}

/// Reads a word list to play with, using the options in `context`.
pub fn read(path: &Path, context: &Context) -> Result<WordFile, Failure> {
    word_list::read(path, &context.settings, &*context.console)
}
