//! Why a run failed, and the diff that shows it.

use std::fmt;
use std::time::Duration;

use similar::DiffTag;

use super::marks::{exit_line, read_exit_line};
use super::matching::{amend, diff, matching_prefixes};
use crate::process::ProcessError;

const CONTEXT_LINES: usize = 2;
const MAX_DIFF_LINES: usize = 30;
const MAX_DIFF_COLUMNS: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    #[error("the output differs")]
    Mismatch,
    #[error("the program ended, but the transcript goes on")]
    LeftOver,
    #[error("the program reads, but the transcript has no input left")]
    NoInput,
    #[error("the exit status is {0}")]
    Status(u8),
    #[error("the run took longer than the time limit of {} s", .0.as_secs_f64())]
    TimedOut(Duration),
    #[error(
        "the program got no further within the time limit of {} s; if it waits for input, mark that «like this»",
        .0.as_secs_f64()
    )]
    Stalled(Duration),
    #[error("the program ended without reading all that was typed")]
    Unread,
    #[error(transparent)]
    Process(ProcessError),
    #[error("the run printed more than the limit of {0} MiB")]
    Flood(usize),
    #[error("the run crashed")]
    Crashed,
    #[error("cannot start a thread for the run: {0}")]
    NoThread(String),
    #[error("the command has an unclosed quote")]
    Quoting,
    #[error("a transcript has no shell, so it cannot use {0}")]
    Shell(String),
    #[error("cannot tell what was typed here, so the file is unchanged; mark input «like this»")]
    UnclearInput,
    #[error("the run does not repeat, so the file is unchanged; give it a --seed")]
    Unrepeatable,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    /// In the file, counted from 1.
    pub line: usize,
    pub problem: Problem,
    /// Lines that start with `-` for the transcript, `+` for the program, or a space for both.
    pub diff: Vec<String>,
}

impl Fault {
    pub fn at(line: usize, problem: Problem) -> Self {
        Self { line, problem, diff: Vec::new() }
    }

    /// At the first difference of two stretches of screen, of which `expected` starts at `line`.
    pub fn between(line: usize, problem: Problem, expected: &[String], actual: &[String]) -> Self {
        let same =
            expected.iter().zip(actual).take_while(|(expected, actual)| expected == actual).count();
        let mut shown = Vec::new();
        for operation in similar::group_diff_ops(diff(expected, actual), CONTEXT_LINES).concat() {
            let (old, new) = (&expected[operation.old_range()], &actual[operation.new_range()]);
            if operation.tag() == DiffTag::Equal {
                shown.extend(signed(' ', old));
            } else {
                shown.extend(signed('-', old).chain(signed('+', new)));
            }
        }
        if shown.len() > MAX_DIFF_LINES {
            shown.truncate(MAX_DIFF_LINES);
            shown.push("  (and more)".to_owned());
        }
        Self { line: line + same, problem, diff: shown }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.line, self.problem)?;
        self.diff.iter().try_for_each(|line| write!(f, "\n  {line}"))
    }
}

/// Holds a program's last output and its status to the lines from `line` on, and to the exit line.
pub fn check_end(
    line: usize,
    expected: &[String],
    ending: &[String],
    output: &[String],
    status: u8,
) -> Result<(), Fault> {
    let expected_status = ending.first().and_then(|line| read_exit_line(line)).unwrap_or(0);
    let problem = match matching_prefixes(expected, output).last() {
        None => Problem::Mismatch,
        Some(&matched) if matched < expected.len() => Problem::LeftOver,
        Some(_) if status != expected_status => Problem::Status(status),
        Some(_) => return Ok(()),
    };
    let (mut actual, mut expected) = (amend(expected, output), expected.to_vec());
    expected.extend(exit_line(expected_status));
    actual.extend(exit_line(status));
    Err(Fault::between(line, problem, &expected, &actual))
}

fn signed(sign: char, lines: &[String]) -> impl Iterator<Item = String> {
    let more = lines.len().checked_sub(MAX_DIFF_LINES / 3).filter(|&more| more > 0);
    (lines.iter().take(MAX_DIFF_LINES / 3).map(move |line| format!("{sign} {}", visible(line))))
        .chain(more.map(|more| format!("{sign} (and {more} more lines)")))
}

/// Escapes what cannot be seen, and shows as `·` each space that is not alone between two words.
fn visible(line: &str) -> String {
    let characters: Vec<char> = line.chars().take(MAX_DIFF_COLUMNS).collect();
    let is_word =
        |at: Option<usize>| at.and_then(|at| characters.get(at)).is_some_and(|&found| found != ' ');
    let mut shown = String::new();
    for (at, &character) in characters.iter().enumerate() {
        match character {
            ' ' if !(is_word(at.checked_sub(1)) && is_word(Some(at + 1))) => shown.push('·'),
            '"' | '\'' | '\\' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    if line.chars().nth(MAX_DIFF_COLUMNS).is_some() {
        shown.push('…');
    }
    shown
}
