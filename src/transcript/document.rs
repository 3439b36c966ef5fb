//! Finds the runs in a transcript or a Markdown file, and replaces them with new ones.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::markdown::{Fence, console_blocks};
use super::marks::{Commands, WILDCARD, read_exit_line};
use crate::support::files::{self, FileError, has_extension};

pub const NOTHING_TO_RUN: &str =
    "found nothing to run: a run starts with a line `$ guesswork ARGS`";

/// One command and what the screen showed after it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Run {
    /// The line of the command in the file, counted from 1.
    pub line: usize,
    pub arguments: String,
    /// The lines that follow the command, without trailing spaces.
    pub screen: Vec<String>,
    /// The fence of the block that holds the run, if the file is Markdown.
    fence: Option<Fence>,
}

impl Run {
    /// Returns the same command at the same place, with another screen.
    pub fn showing(&self, screen: Vec<String>) -> Self {
        Self { screen, ..self.clone() }
    }

    /// Splits the screen just before its exit line, such as `[exit 1]`. The second part is empty if there is none.
    pub fn split_at_exit(&self) -> (&[String], &[String]) {
        let last = self.screen.iter().rposition(|line| !line.is_empty());
        let exit = last.filter(|&last| read_exit_line(&self.screen[last]).is_some());
        self.screen.split_at(exit.unwrap_or(self.screen.len()))
    }

    /// Returns the indexes of the file's lines that hold the screen.
    fn screen_lines(&self) -> Range<usize> {
        self.line..self.line + self.screen.len()
    }
}

#[derive(Debug)]
pub struct Document {
    pub path: PathBuf,
    pub runs: Vec<Run>,
    text: String,
}

impl Document {
    pub fn read(path: &Path, commands: Commands) -> Result<Self, FileError> {
        Ok(Self::parse(path, files::read_text(path)?, commands))
    }

    pub fn parse(path: &Path, text: String, commands: Commands) -> Self {
        let find_runs = if is_markdown(path) { runs_in_markdown } else { runs_in_log };
        Self { path: path.to_owned(), runs: find_runs(&text, commands), text }
    }

    /// Parses a log that is in no file, and is not Markdown.
    pub fn of_text(text: String) -> Self {
        Self { path: PathBuf::new(), runs: runs_in_log(&text, Commands::Guesswork), text }
    }

    /// Makes a document that holds only this log. In a Markdown file, the log is put in a `console` block.
    pub fn of_log(path: &Path, log: String, commands: Commands) -> Self {
        if !is_markdown(path) {
            return Self::parse(path, log, commands);
        }
        let mut lines = log.lines().map(str::to_owned);
        let command = lines.next().unwrap_or_default();
        let empty = Self::parse(path, format!("```console\n{command}\n```\n"), commands);
        let runs = Vec::from_iter(empty.runs.first().map(|run| run.showing(lines.collect())));
        Self::parse(path, empty.text_with(&runs), commands)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Replaces the file, unless someone has edited it in the meantime.
    pub fn save(&self, text: &str) -> Result<(), FileError> {
        if files::read_text(&self.path)? != self.text {
            return Err(FileError::Changed(self.path.clone()));
        }
        files::write_atomically(&self.path, text)
    }

    /// Checks whether the file holds a single run and nothing else, or is empty.
    pub fn is_a_single_run(&self) -> bool {
        match &self.runs[..] {
            [] => self.text.trim().is_empty(),
            [run] if run.fence.is_some() => {
                run.line == 2 && self.text.trim_end().lines().count() == run.screen.len() + 3
            }
            [run] => run.line == 1,
            _ => false,
        }
    }

    /// Returns the file's text with each run's screen replaced by that of the run at the same index in `runs`.
    pub fn text_with(&self, runs: &[Run]) -> String {
        let ending = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let mut lines: Vec<String> = self.text.split_inclusive('\n').map(str::to_owned).collect();
        if let Some(last) = lines.last_mut().filter(|last| !last.ends_with('\n')) {
            last.push_str(ending);
        }
        let changed = self.runs.iter().zip(runs).filter(|(old, new)| old != new);
        for (_, new) in changed.clone() {
            if let Some(fence) = &new.fence {
                fence.make_room_for(&new.screen, &mut lines);
            }
        }
        for (old, new) in changed.rev() {
            let written = |line: &String| {
                let (margin, line) = match &new.fence {
                    Some(fence) if is_any_command(line) => (fence.margin.as_str(), WILDCARD),
                    Some(fence) => (fence.margin.as_str(), line.as_str()),
                    None => ("", line.as_str()),
                };
                format!("{}{ending}", format!("{margin}{line}").trim_end())
            };
            lines.splice(old.screen_lines(), new.screen.iter().map(written));
        }
        lines.concat()
    }
}

/// Whether a file of this name is taken for a transcript when a folder is tested.
pub fn is_document(path: &Path) -> bool {
    has_extension(path, "transcript") || is_markdown(path)
}

fn is_markdown(path: &Path) -> bool {
    has_extension(path, "md") || has_extension(path, "markdown")
}

fn runs_in_log(text: &str, commands: Commands) -> Vec<Run> {
    let runs = split_runs(text, 1, None, commands);
    if runs.is_empty() && commands == Commands::Any && !text.trim().is_empty() {
        // To test another program, a file needs no command line, so a log without one counts as a single run.
        return split_runs(&format!("$ program\n{text}"), 0, None, commands);
    }
    runs
}

fn runs_in_markdown(text: &str, commands: Commands) -> Vec<Run> {
    let runs_in = |(fence, block): (Fence, String)| {
        split_runs(&block, fence.opening + 2, Some(&fence), commands)
    };
    console_blocks(text).into_iter().flat_map(runs_in).collect()
}

fn is_any_command(line: &str) -> bool {
    line.starts_with("$ ")
}

/// Splits a log into its runs. Lines before the first run are prose. In Markdown, any other `$` command also ends a
/// run, and the lines from there to the next run are ignored.
fn split_runs(
    text: &str,
    first_line: usize,
    fence: Option<&Fence>,
    commands: Commands,
) -> Vec<Run> {
    let mut runs = Vec::new();
    let mut current: Option<Run> = None;
    for (line, text) in (first_line..).zip(text.lines().map(str::trim_end)) {
        if let Some(arguments) = commands.arguments(text) {
            let run = Run {
                line,
                arguments: arguments.to_owned(),
                screen: Vec::new(),
                fence: fence.cloned(),
            };
            runs.extend(current.replace(run));
        } else if fence.is_some() && is_any_command(text) {
            runs.extend(current.take());
        } else if let Some(run) = &mut current {
            run.screen.push(text.to_owned());
        }
    }
    runs.extend(current);
    runs
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn a_new_screen_reads_back_and_leaves_the_other_runs_alone(
            pieces in prop::collection::vec(
                prop::sample::select(vec!["$ guesswork -e 1\n", "$ ls\n", "1\n", "\n", "...  \n", "« »\n"]),
                0..8,
            ),
            margin in prop::sample::select(vec!["", "> ", "  "]),
            ending in prop::sample::select(vec!["\n", "\r\n"]),
            name in prop::sample::select(vec!["a.md", "a.transcript"]),
        ) {
            let body = format!("```console\n{}```\n", pieces.concat());
            let margin = if name == "a.md" { margin } else { "" };
            let text: String = body.lines().map(|line| format!("{margin}{line}{ending}")).collect();
            let document = Document::parse(Path::new(name), text.clone(), Commands::Guesswork);
            prop_assert_eq!(document.runs.len(), text.matches("$ guesswork").count());
            prop_assert_eq!(document.text_with(&document.runs), text);

            let mut runs = document.runs.clone();
            if let Some(first) = runs.first_mut() {
                first.screen = vec!["new".to_owned(), "  lines".to_owned()];
            }
            let screens = |runs: &[Run]| runs.iter().map(|run| run.screen.clone()).collect::<Vec<_>>();
            let reread = Document::parse(Path::new(name), document.text_with(&runs), Commands::Guesswork);
            prop_assert_eq!(screens(&reread.runs), screens(&runs));
        }
    }
}
