//! Why a run failed, and the diff that shows it.

use std::fmt;
use std::time::Duration;

use similar::DiffTag;

use super::marks::{exit_line, read_exit_line};
use super::matching::{amend, diff, matching_prefixes};

const CONTEXT_LINES: usize = 2;
const MAX_DIFF_LINES: usize = 30;
const MAX_DIFF_COLUMNS: usize = 200;
/// How many columns are shown before a difference that lies beyond [`MAX_DIFF_COLUMNS`].
const CONTEXT_COLUMNS: usize = 30;
/// The start of Unicode's Greek block. Letters from here on may look like Latin ones.
const GREEK: char = '\u{370}';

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
    #[cfg(feature = "cli")]
    #[error(transparent)]
    Process(crate::process::ProcessError),
    #[error("the run printed more than the limit of {0} MiB")]
    TooMuchOutput(usize),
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
    /// The line in the file, counted from 1.
    pub line: usize,
    pub problem: Problem,
    /// Lines that start with `-` for the transcript, `+` for the program, or a space for both.
    pub diff: Vec<String>,
    pub possible_cause: Option<&'static str>,
}

impl Fault {
    pub fn at(line: usize, problem: Problem) -> Self {
        Self { line, problem, diff: Vec::new(), possible_cause: None }
    }

    /// Makes a fault at the first line where `expected` and `actual` differ. `expected` starts at `line` of the file.
    pub fn between(line: usize, problem: Problem, expected: &[String], actual: &[String]) -> Self {
        let same =
            expected.iter().zip(actual).take_while(|(expected, actual)| expected == actual).count();
        let mut shown = Vec::new();
        for operation in similar::group_diff_ops(diff(expected, actual), CONTEXT_LINES).concat() {
            let (old, new) = (&expected[operation.old_range()], &actual[operation.new_range()]);
            if operation.tag() == DiffTag::Equal {
                shown.extend(diff_lines(' ', old, &[]));
            } else {
                shown.extend(diff_lines('-', old, new).chain(diff_lines('+', new, old)));
            }
        }
        if shown.len() > MAX_DIFF_LINES {
            shown.truncate(MAX_DIFF_LINES);
            shown.push("  (and more)".to_owned());
        }
        Self { line: line + same, problem, diff: shown, possible_cause: None }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.line, self.problem)?;
        for line in &self.diff {
            write!(f, "\n  {line}")?;
        }
        if let Some(cause) = self.possible_cause {
            write!(f, "\n  note: {cause}")?;
        }
        Ok(())
    }
}

/// Checks a program's last output against `expected`, which starts at `line`, and its status
/// against the exit line in `ending`.
pub fn check_end(
    line: usize,
    expected: &[String],
    ending: &[String],
    output: &[String],
    status: u8,
) -> Result<(), Fault> {
    let expected_status = ending.first().and_then(|line| read_exit_line(line)).unwrap_or(0);
    let problem = match matching_prefixes(expected, output).next() {
        None => Problem::Mismatch,
        Some(matched) if matched < expected.len() => Problem::LeftOver,
        Some(_) if status != expected_status => Problem::Status(status),
        Some(_) => return Ok(()),
    };
    let (mut actual, mut expected) = (amend(expected, output), expected.to_vec());
    expected.extend(exit_line(expected_status));
    actual.extend(exit_line(status));
    Err(Fault::between(line, problem, &expected, &actual))
}

/// Formats one side of a change, with `sign` before each line. `others` are the lines of the other side.
fn diff_lines(sign: char, lines: &[String], others: &[String]) -> impl Iterator<Item = String> {
    let count = MAX_DIFF_LINES / 3;
    let more = lines.len().checked_sub(count).filter(|&more| more > 0);
    let others = &others[..count.min(others.len())];
    (lines.iter().take(count).map(move |line| format!("{sign} {}", near_difference(line, others))))
        .chain(more.map(|more| format!("{sign} (and {more} more lines)")))
}

/// Returns `line` in visible form. A long line is cut to the part where it first differs from the most similar of
/// `others`.
fn near_difference(line: &str, others: &[String]) -> String {
    let shared = |other: &String| {
        let (one, other) = (line.chars(), other.chars());
        let same = one.zip(other.clone()).take_while(|(one, other)| one == other).count();
        (same, other.clone().nth(same))
    };
    let (same, counterpart) = others.iter().map(shared).max().unwrap_or_default();
    let look_alike =
        if counterpart.is_some_and(|it| it.is_ascii_alphabetic()) { Some(same) } else { None };
    if same < MAX_DIFF_COLUMNS {
        return visible(line.chars(), look_alike);
    }
    let shown =
        visible(line.chars().skip(same - CONTEXT_COLUMNS), look_alike.map(|_| CONTEXT_COLUMNS));
    format!("…{shown}  (differs at column {})", same + 1)
}

/// Escapes invisible characters, and shows a space as `·` unless it is a single space between two words. The character
/// at `look_alike` is escaped too if it could be taken for a Latin letter.
fn visible(mut line: impl Iterator<Item = char>, look_alike: Option<usize>) -> String {
    let characters: Vec<char> = line.by_ref().take(MAX_DIFF_COLUMNS).collect();
    let is_word =
        |at: Option<usize>| at.and_then(|at| characters.get(at)).is_some_and(|&found| found != ' ');
    let mut shown = String::new();
    for (at, &character) in characters.iter().enumerate() {
        match character {
            ' ' if !(is_word(at.checked_sub(1)) && is_word(Some(at + 1))) => shown.push('·'),
            '"' | '\'' | '\\' => shown.push(character),
            '·' => shown.extend(character.escape_unicode()),
            GREEK.. if look_alike == Some(at) && character.is_alphabetic() => {
                shown.extend(character.escape_unicode());
            }
            _ => shown.extend(character.escape_debug()),
        }
    }
    if line.next().is_some() {
        shown.push('…');
    }
    shown
}
