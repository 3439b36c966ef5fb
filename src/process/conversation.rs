//! Waits for a program's expected output, and briefly describes the difference if something else comes.

use std::fmt;
use std::time::Duration;

use super::{Command, Deadline, Decision, Exit, Keystroke, ProcessError, TerminalProgram};
use crate::support::interrupt::Interrupt;

const QUOTED_LINES: usize = 2;
const QUOTED_CHARACTERS: usize = 200;

#[derive(Debug, thiserror::Error)]
pub enum ConversationError {
    #[error(transparent)]
    Process(#[from] ProcessError),
    #[error("{0}")]
    Unexpected(Box<Unexpected>),
}

#[derive(Debug)]
pub struct Unexpected {
    /// The last line on which something was typed.
    after: Option<String>,
    wanted: String,
    shown: String,
    exit: Option<Exit>,
    /// The time limit, if it has passed.
    waited: Option<Duration>,
}

impl fmt::Display for Unexpected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(after) = &self.after {
            writeln!(f, "after:    {after}")?;
        }
        write!(f, "expected: {}\nbut got:  ", self.wanted)?;
        if !self.shown.is_empty() {
            let lines = self.shown.split_inclusive('\n').take(QUOTED_LINES);
            let quoted: String = lines.flat_map(str::chars).take(QUOTED_CHARACTERS).collect();
            write!(f, "{quoted:?}{}", if quoted.len() < self.shown.len() { "…" } else { "" })?;
        }
        let then = if self.shown.is_empty() { "" } else { ", then " };
        match (self.exit, self.waited) {
            (Some(exit), _) => write!(f, "{then}the end: the program {exit}"),
            (_, Some(limit)) => {
                write!(f, "{then}nothing within the time limit of {} s", limit.as_secs_f64())
            }
            _ => Ok(()),
        }
    }
}

pub struct Conversation {
    program: TerminalProgram,
    /// The time limit of each wait.
    pub timeout: Duration,
    /// What has been read of the screen's current line.
    line: String,
    last_typed: Option<String>,
}

impl Conversation {
    pub fn start(
        command: &Command,
        timeout: Duration,
        interrupt: &Interrupt,
    ) -> Result<Self, ConversationError> {
        let program = TerminalProgram::start(command, interrupt)?;
        Ok(Self { program, timeout, line: String::new(), last_typed: None })
    }

    pub fn exit(&self) -> Option<Exit> {
        self.program.exit()
    }

    pub fn press(&mut self, key: Keystroke<'_>) -> Result<(), ConversationError> {
        self.program.press(key, Deadline::after(self.timeout))?;
        let typed = if let Keystroke::Line(line) = key { line } else { "^D" };
        self.last_typed = Some(format!("{}«{typed}»", std::mem::take(&mut self.line)));
        Ok(())
    }

    /// Reads until one of `texts` has appeared, up to the end of the one that ends first.
    pub fn expect(&mut self, texts: &[String]) -> Result<String, ConversationError> {
        let longest = texts.iter().map(String::len).max().unwrap_or(0);
        let mut from = 0;
        self.read(
            || any_of(texts),
            |output, _| {
                let ends = texts
                    .iter()
                    .filter_map(|text| Some(from + output[from..].find(text)? + text.len()));
                let end = ends.min();
                from = output.floor_char_boundary(output.len().saturating_sub(longest));
                end.map_or(Decision::NeedsMore, Decision::Take)
            },
        )
    }

    /// Reads the shortest of `texts` that comes next in the output, with nothing before it.
    pub fn expect_next(&mut self, texts: &[String]) -> Result<String, ConversationError> {
        self.read(
            || any_of(texts),
            |output, _| match texts
                .iter()
                .filter(|text| output.starts_with(*text))
                .map(String::len)
                .min()
            {
                Some(length) => Decision::Take(length),
                None if texts.iter().any(|text| text.starts_with(output)) => Decision::NeedsMore,
                None => Decision::Refuse,
            },
        )
    }

    /// Reads the next line, which must be `line`. Spaces at its end make no difference.
    pub fn expect_line(&mut self, line: &str) -> Result<(), ConversationError> {
        let reader = |output: &str, has_ended| {
            let start = output.split('\n').next().unwrap_or_default();
            let is_whole = start.len() < output.len() || has_ended;
            match (is_whole, start.trim_end() == line.trim_end()) {
                (true, true) => Decision::Take(output.len().min(start.len() + 1)),
                (false, is_same) if is_same || line.starts_with(start) => Decision::NeedsMore,
                _ => Decision::Refuse,
            }
        };
        self.read(|| format!("the line {line:?}"), reader).map(drop)
    }

    /// Waits for the program to end with status 0 and no more output. Blank lines make no
    /// difference.
    pub fn expect_end(&mut self) -> Result<(), ConversationError> {
        let wanted = || "the end, with status 0".to_owned();
        self.read(wanted, |output, has_ended| match output.trim_start() {
            "" if has_ended => Decision::Take(output.len()),
            "" => Decision::NeedsMore,
            _ => Decision::Refuse,
        })?;
        match self.exit() {
            Some(Exit::Status(0)) => Ok(()),
            _ => Err(self.unexpected(wanted(), Deadline::after(self.timeout))),
        }
    }

    /// Returns the next line, or `None` once the program has ended and all its output is read.
    pub fn read_line(&mut self) -> Result<Option<String>, ConversationError> {
        let line = self.read(
            || "a line".to_owned(),
            |output, has_ended| match output.find('\n') {
                Some(end) => Decision::Take(end + 1),
                None if has_ended => Decision::Take(output.len()),
                None => Decision::NeedsMore,
            },
        )?;
        Ok(line.lines().next().map(str::to_owned))
    }

    /// Waits for the program to end, and leaves its output unread.
    pub fn wait(&mut self) -> Result<Exit, ConversationError> {
        let reader =
            |_: &str, has_ended| if has_ended { Decision::Take(0) } else { Decision::NeedsMore };
        self.read(|| "the end".to_owned(), reader)?;
        Ok(self.exit().expect("the reader has seen the end"))
    }

    pub fn kill(&mut self) -> Result<(), ConversationError> {
        self.program.end();
        self.wait().map(drop)
    }

    /// Calls [`TerminalProgram::read`], and turns a failure into an error that says what was
    /// `wanted`.
    pub fn read(
        &mut self,
        wanted: impl FnOnce() -> String,
        reader: impl FnMut(&str, bool) -> Decision,
    ) -> Result<String, ConversationError> {
        let deadline = self.program.deadline(self.timeout);
        let Some(text) = self.program.read(deadline, reader)? else {
            return Err(self.unexpected(wanted(), deadline));
        };
        match text.rsplit_once('\n') {
            Some((_, start)) => self.line = start.to_owned(),
            None => self.line.push_str(&text),
        }
        Ok(text)
    }

    fn unexpected(&mut self, wanted: String, deadline: Deadline) -> ConversationError {
        let waited = if self.program.is_past(deadline) { Some(deadline.limit) } else { None };
        if waited.is_none() {
            // An error here, such as a flood of output, is ignored: what the program showed first is better evidence.
            let _ = self.program.hear_out();
        }
        let (after, shown) = (self.last_typed.clone(), self.program.output().to_owned());
        let exit = self.exit();
        ConversationError::Unexpected(Box::new(Unexpected { after, wanted, shown, exit, waited }))
    }
}

fn any_of(texts: &[String]) -> String {
    texts.iter().map(|text| format!("{text:?}")).collect::<Vec<_>>().join(" or ")
}
