//! The markup in a transcript: wildcards, marked input, exit lines and comments on commands.

use std::time::Duration;

/// Alone on a line, this stands for any number of lines.
pub const WILDCARD: &str = "...";
/// This stands for any text within a line. No shorter mark would do: programs print `...`, `[...]`
/// and `…` themselves, and `«...»` is input.
pub const INLINE_WILDCARD: &str = "{{...}}";

pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);
const TIME_LIMIT_COMMENT: &str = " # timeout ";
/// The comment that follows another program's command and gives the seed that it was recorded with.
#[cfg(feature = "cli")]
pub const SEED_COMMENT: &str = " # seed ";
/// How many times slower than its recording a replay may be.
const SLOWNESS_ALLOWED: u32 = 4;

/// The input that a person gave to the program.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Typed {
    Line(String),
    EndOfInput,
    Interrupt,
    /// A Ctrl-C while the program is busy and not reading, pressed this long after the last output.
    InterruptAfter(Duration),
}

impl Typed {
    /// Returns the input that a transcript's line shows after `prompt`, or `None` if the line is not input at that
    /// prompt.
    pub fn after(prompt: &str, line: &str) -> Option<Self> {
        if line == prompt.trim_end() {
            return Some(Self::Line(String::new()));
        }
        let rest = line.strip_prefix(prompt)?;
        // After the continuation prompt, leading spaces are typed indentation. Elsewhere they mean that the line has a
        // different prompt.
        let may_indent = prompt.ends_with(crate::support::console::CONTINUATION_PROMPT);
        match rest.strip_prefix('«').and_then(|rest| rest.strip_suffix('»')) {
            Some(marked) => Some(Self::from_mark(marked)),
            None if line == WILDCARD || (rest.starts_with(' ') && !may_indent) => None,
            None => Some(Self::Line(rest.to_owned())),
        }
    }

    /// Returns the prompt and the input of a line that ends in `«marked»` input.
    pub fn marked_in(line: &str) -> Option<(&str, Self)> {
        let (prompt, marked) = line.strip_suffix('»')?.split_once('«')?;
        Some((prompt, Self::from_mark(marked)))
    }

    fn from_mark(marked: &str) -> Self {
        match marked {
            "^D" => Self::EndOfInput,
            "^C" => Self::Interrupt,
            _ => read_delay(marked)
                .map_or_else(|| Self::Line(marked.to_owned()), Self::InterruptAfter),
        }
    }

    pub fn mark(&self) -> String {
        match self {
            // Text such as `^D` is left unmarked, since with marks it would be read as a key.
            Self::Line(text) if Self::from_mark(text) != *self => text.clone(),
            Self::Line(text) => format!("«{text}»"),
            Self::EndOfInput => "«^D»".to_owned(),
            Self::Interrupt => "«^C»".to_owned(),
            Self::InterruptAfter(delay) => format!("«^C after {:.2} s»", delay.as_secs_f64()),
        }
    }
}

fn read_delay(marked: &str) -> Option<Duration> {
    read_seconds(marked.strip_prefix("^C after ")?.strip_suffix(" s")?)
}

fn read_seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.parse().ok()?).ok()
}

/// Returns the comment that raises the time limit for a run that took this long, or an empty string
/// if the default is enough.
pub fn time_limit_comment(time_taken: Duration) -> String {
    match time_taken * SLOWNESS_ALLOWED {
        limit if limit > DEFAULT_TIME_LIMIT => {
            format!("{TIME_LIMIT_COMMENT}{}", limit.as_secs() + 1)
        }
        _ => String::new(),
    }
}

pub fn read_time_limit(arguments: &str) -> Option<Duration> {
    read_seconds(arguments.rsplit_once(TIME_LIMIT_COMMENT)?.1)
}

pub fn exit_line(status: u8) -> Option<String> {
    if status == 0 { None } else { Some(format!("[exit {status}]")) }
}

/// Returns the exit line to write after a screen. A status of 0 is written only if the screen's own last line would
/// otherwise be taken for an exit line.
pub fn closing_line<'a>(screen: impl Iterator<Item = &'a str>, status: u8) -> Option<String> {
    let last = screen.map(str::trim_end).filter(|line| !line.is_empty()).last();
    exit_line(status).or_else(|| last.and_then(read_exit_line).map(|_| "[exit 0]".to_owned()))
}

pub fn read_exit_line(line: &str) -> Option<u8> {
    line.strip_prefix("[exit ")?.strip_suffix(']')?.parse().ok()
}

/// Which lines of a transcript start a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Commands {
    Guesswork,
    /// Every `$ COMMAND` starts a run, since another program is run in its place.
    Any,
}

impl Commands {
    /// Returns the arguments of `guesswork`, or for `Any` the whole command, if `line` starts a run.
    pub fn arguments(self, line: &str) -> Option<&str> {
        let command = line.strip_prefix("$ ")?.trim_start();
        match self {
            Self::Guesswork => command
                .strip_prefix("guesswork")
                .filter(|arguments| arguments.is_empty() || arguments.starts_with([' ', '\t'])),
            Self::Any => Some(command).filter(|command| !command.starts_with('«')),
        }
    }

    /// Returns a line of output in a form that a transcript can hold. A line that would start a run becomes a wildcard,
    /// and a NUL or a carriage return becomes an inline wildcard.
    pub fn output_line(self, line: &str) -> String {
        match line.trim_end() {
            line if self.arguments(line).is_some() => WILDCARD.to_owned(),
            line => line.replace(['\0', '\r'], INLINE_WILDCARD),
        }
    }
}
