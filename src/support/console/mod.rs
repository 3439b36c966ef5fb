//! The `Console` trait, through which all input and output for a person goes. A pipe, a terminal and a transcript are
//! all consoles.

mod entry;
mod ignoring_closed;
#[cfg(feature = "cli")]
mod plain;
mod redirected;
mod silent;

use std::io;
use std::task::Poll;

use super::interrupt::Interrupted;
use super::memory::OutOfMemory;
pub use entry::{
    CONTINUATION_PROMPT, Completeness, CopiedPrompts, Draft, ENTRY_PROMPT, Lookahead, RESULT_MARK,
    read_by_lines,
};
pub use ignoring_closed::IgnoringClosedOutput;
#[cfg(feature = "cli")]
pub use plain::PlainConsole;
pub use redirected::Redirected;
pub use silent::Silent;

/// Why a dialogue cannot go on.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ConsoleError {
    #[error("end of input")]
    EndOfInput,
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
    /// What was to be shown is too large.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
    /// The output has no reader any more, as after `| head -1`, so the program ends with no message.
    #[error("the output is closed")]
    Closed,
    #[error("cannot use the console: {0}")]
    Broken(String),
}

impl From<io::Error> for ConsoleError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::Closed,
            _ => Self::Broken(error.to_string()),
        }
    }
}

/// What the output can show.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Screen {
    /// The width in columns, if the output is a terminal.
    pub width: Option<usize>,
    pub colour: bool,
    /// Whether errors may be coloured. This is separate from `colour`, since errors may go to another stream.
    pub error_colour: bool,
    /// Whether errors go to a terminal on which a progress bar can be redrawn.
    pub progress: bool,
}

/// A drawing as SVG and as text. A console shows one of the two.
#[derive(Debug, Clone)]
pub struct Picture {
    pub svg: String,
    /// The drawing in characters, as whole lines.
    pub text: String,
}

pub trait Console {
    /// Writes to the output. Once that is closed, every write fails, even an empty one.
    fn write(&self, text: &str) -> Result<(), ConsoleError>;

    /// Writes text that differs from run to run, such as a time. A recording has a wildcard in its place.
    fn write_varying(&self, text: &str) -> Result<(), ConsoleError> {
        self.write(text)
    }

    fn draw(&self, picture: &Picture) -> Result<(), ConsoleError> {
        self.write(&picture.text)
    }

    /// Writes to the error stream. A failure is ignored, since there is nowhere left to report it.
    fn write_error(&self, text: &str);

    /// Shows a note that is not part of the dialogue, and so is left out of transcripts.
    fn warn(&self, _text: &str) {}

    /// Gives a replay a possible cause to report if the run differs from its transcript.
    fn explain_difference(&self, _cause: &'static str) {}

    /// Writes `prompt` and reads a line, without its line ending. `None` is the end of input.
    fn read_line(&self, prompt: &str) -> Result<Option<String>, ConsoleError>;

    /// Reads a line with no prompt and no line editor, without waiting for a person.
    fn poll_line(&self) -> Poll<Result<Option<String>, ConsoleError>> {
        Poll::Ready(self.read_line(""))
    }

    /// Reads an entry of the prompt into `draft`. Returns false at the end of input.
    fn read_entry(&self, draft: &mut dyn Draft) -> Result<bool, ConsoleError> {
        let goes_on = |draft: &dyn Draft| Ok(draft.completeness() == Completeness::Unfinished);
        read_by_lines(draft, |prompt| self.read_line(prompt), goes_on)
    }

    /// Puts this text into the next entry for editing, if the console has a line editor.
    fn reopen_entry(&self, _entry: &str) {}

    /// Reads the rest of the input, as the text of a file.
    fn read_to_end(&self) -> Result<String, ConsoleError> {
        let lines = std::iter::from_fn(|| self.read_line("").transpose());
        lines.map(|line| Ok(line? + "\n")).collect()
    }

    /// Returns whether the input comes from a person at a keyboard, or from the transcript of one.
    fn is_interactive(&self) -> bool;

    fn screen(&self) -> Screen {
        Screen::default()
    }

    fn say(&self, line: &str) -> Result<(), ConsoleError> {
        self.write(&format!("{line}\n"))
    }

    /// Reports an error in one line.
    fn complain(&self, message: &str) {
        let red = anstyle::AnsiColor::BrightRed.on_default().bold();
        let style = if self.screen().error_colour { red } else { anstyle::Style::new() };
        self.write_error(&format!("{style}error{style:#}: {message}\n"));
    }

    /// Reads the answer to a question. The end of input is an error.
    fn ask(&self, prompt: &str) -> Result<String, ConsoleError> {
        self.read_line(prompt)?.ok_or(ConsoleError::EndOfInput)
    }
}

impl dyn Console + '_ {
    /// Asks until `accept` takes the answer, and prints each complaint that it returns.
    pub fn ask_until<T, Complaint: AsRef<str>>(
        &self,
        prompt: &str,
        mut accept: impl FnMut(&str) -> Result<T, Complaint>,
    ) -> Result<T, ConsoleError> {
        loop {
            match accept(self.ask(prompt)?.trim()) {
                Ok(answer) => return Ok(answer),
                Err(complaint) => self.say(complaint.as_ref())?,
            }
        }
    }
}
