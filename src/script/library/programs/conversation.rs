//! Waiting for what a program shows, and saying in few words how it fell short.

use std::fmt;
use std::time::Duration;

use crate::interrupt::Interrupt;
use crate::process::{Command, Deadline, Exit, Keystroke, ProcessError, TerminalProgram};

/// How long a program that has already failed may go on, so that whole lines can be quoted.
const LAST_WORDS: Duration = Duration::from_secs(1);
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

type Heard<T> = Result<T, ConversationError>;

pub struct Conversation {
    program: TerminalProgram,
    /// For each wait.
    pub timeout: Duration,
    /// What has been read of the screen's current line.
    line: String,
    last_typed: Option<String>,
}

impl Conversation {
    pub fn start(command: &Command, timeout: Duration, interrupt: &Interrupt) -> Heard<Self> {
        let program = TerminalProgram::start(command, interrupt)?;
        Ok(Self { program, timeout, line: String::new(), last_typed: None })
    }

    pub fn exit(&self) -> Option<Exit> {
        self.program.exit()
    }

    pub fn press(&mut self, key: Keystroke<'_>) -> Heard<()> {
        self.program.press(key, Deadline::after(self.timeout))?;
        let typed = if let Keystroke::Line(line) = key { line } else { "^D" };
        self.last_typed = Some(format!("{}«{typed}»", std::mem::take(&mut self.line)));
        Ok(())
    }

    /// The output up to the end of whichever of `texts` is complete first.
    pub fn expect(&mut self, texts: &[String]) -> Heard<String> {
        let deadline = Deadline::after(self.timeout);
        let longest = texts.iter().map(String::len).max().unwrap_or(0);
        let mut from = 0;
        loop {
            let output = self.program.output();
            let ends =
                texts.iter().filter_map(|text| Some(output[from..].find(text)? + text.len()));
            if let Some(end) = ends.min() {
                return Ok(self.take(from + end));
            }
            from = output.floor_char_boundary(output.len().saturating_sub(longest));
            self.wait_for(deadline, || any_of(texts))?;
        }
    }

    /// The first of `texts` that the output goes on with.
    pub fn expect_next(&mut self, texts: &[String]) -> Heard<String> {
        let deadline = Deadline::after(self.timeout);
        loop {
            let output = self.program.output();
            let found =
                texts.iter().filter(|text| output.starts_with(*text)).map(String::len).min();
            if let Some(length) = found {
                return Ok(self.take(length));
            }
            if !texts.iter().any(|text| text.starts_with(output)) {
                return Err(self.unexpected(any_of(texts), deadline));
            }
            self.wait_for(deadline, || any_of(texts))?;
        }
    }

    /// Spaces at the end of the line make no difference.
    pub fn expect_line(&mut self, line: &str) -> Heard<()> {
        let deadline = Deadline::after(self.timeout);
        let wanted = || format!("the line {line:?}");
        loop {
            let output = self.program.output();
            let start = output.split('\n').next().unwrap_or_default();
            let is_whole = start.len() < output.len() || self.exit().is_some();
            let is_same = start.trim_end() == line.trim_end();
            if is_whole && is_same {
                self.take(output.len().min(start.len() + 1));
                return Ok(());
            }
            if is_whole || !(is_same || line.starts_with(start)) {
                return Err(self.unexpected(wanted(), deadline));
            }
            self.wait_for_more_or_end(deadline, wanted)?;
        }
    }

    /// Blank lines before the end make no difference.
    pub fn expect_end(&mut self) -> Heard<()> {
        let deadline = Deadline::after(self.timeout);
        let wanted = || "the end, with status 0".to_owned();
        while self.program.output().trim_start().is_empty() {
            self.program.take_all();
            if self.exit() == Some(Exit::Status(0)) {
                return Ok(());
            }
            self.wait_for_more_or_end(deadline, wanted)?;
        }
        Err(self.unexpected(wanted(), deadline))
    }

    /// `None` once the program has ended and all its output is read.
    pub fn read_line(&mut self) -> Heard<Option<String>> {
        let deadline = Deadline::after(self.timeout);
        loop {
            let output = self.program.output();
            let rest = (self.exit().is_some()).then_some(output.len());
            if let Some(length) = output.find('\n').map(|end| end + 1).or(rest) {
                return Ok(self.take(length).lines().next().map(str::to_owned));
            }
            self.wait_for_more_or_end(deadline, || "a line".to_owned())?;
        }
    }

    /// The output stays to be read.
    pub fn wait(&mut self) -> Heard<Exit> {
        let deadline = Deadline::after(self.timeout);
        loop {
            if let Some(exit) = self.exit() {
                return Ok(exit);
            }
            self.wait_for_more_or_end(deadline, || "the end".to_owned())?;
        }
    }

    pub fn kill(&mut self) -> Heard<()> {
        self.program.end();
        self.wait().map(drop)
    }

    fn wait_for(&mut self, deadline: Deadline, wanted: impl FnOnce() -> String) -> Heard<()> {
        if !deadline.has_passed() && self.program.receive(deadline)? {
            return Ok(());
        }
        Err(self.unexpected(wanted(), deadline))
    }

    fn wait_for_more_or_end(
        &mut self,
        deadline: Deadline,
        wanted: impl FnOnce() -> String,
    ) -> Heard<()> {
        let was_running = self.exit().is_none();
        self.wait_for(deadline, wanted).or_else(|error| match error {
            ConversationError::Unexpected(_) if was_running && self.exit().is_some() => Ok(()),
            error => Err(error),
        })
    }

    fn take(&mut self, length: usize) -> String {
        let text = self.program.take(length);
        match text.rsplit_once('\n') {
            Some((_, start)) => self.line = start.to_owned(),
            None => self.line.push_str(&text),
        }
        text
    }

    fn unexpected(&mut self, wanted: String, deadline: Deadline) -> ConversationError {
        let waited = deadline.has_passed().then_some(deadline.limit);
        if waited.is_none() {
            // If it floods now, what it showed first is still the better evidence.
            let _ = self.program.settle(LAST_WORDS);
        }
        let (after, shown) = (self.last_typed.clone(), self.program.output().to_owned());
        let exit = self.exit();
        ConversationError::Unexpected(Box::new(Unexpected { after, wanted, shown, exit, waited }))
    }
}

fn any_of(texts: &[String]) -> String {
    texts.iter().map(|text| format!("{text:?}")).collect::<Vec<_>>().join(" or ")
}
