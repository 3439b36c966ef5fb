//! The console that writes down a live run as a transcript.

use std::cell::RefCell;
use std::rc::Rc;

use super::marks::{Commands, Typed, closing_line};
use crate::console::{Console, ConsoleError, EntryLine};

/// Passes everything on to another console. Its screen has no colour and no width, as in a replay.
pub struct Recorder {
    live: Rc<dyn Console>,
    screen: RefCell<String>,
}

impl Recorder {
    pub fn new(live: Rc<dyn Console>) -> Self {
        Self { live, screen: RefCell::default() }
    }

    /// The transcript of a run that began with `command` and ended with `status`.
    pub fn transcript(&self, command: &str, status: u8) -> String {
        write_down(command, Commands::Guesswork, &self.screen.borrow(), status)
    }

    fn note(
        &self,
        prompt: &str,
        read: Result<Option<String>, ConsoleError>,
    ) -> Result<Option<String>, ConsoleError> {
        let typed = match &read {
            Ok(Some(line)) => Typed::Line(line.clone()),
            Err(ConsoleError::Interrupted(_)) => Typed::Interrupt,
            Ok(None) | Err(_) => Typed::EndOfInput,
        };
        self.screen.borrow_mut().push_str(&format!("{prompt}{}\n", typed.mark()));
        read
    }
}

pub(super) fn write_down(command: &str, commands: Commands, screen: &str, status: u8) -> String {
    let lines = screen.lines().map(|line| commands.output_line(line).to_owned());
    let lines = std::iter::once(format!("$ {command}"))
        .chain(lines)
        .chain(closing_line(screen.lines(), status));
    lines.map(|line| line + "\n").collect()
}

impl Console for Recorder {
    fn write(&self, text: &str) -> Result<(), ConsoleError> {
        self.screen.borrow_mut().push_str(text);
        self.live.write(text)
    }

    fn write_error(&self, text: &str) {
        self.screen.borrow_mut().push_str(text);
        self.live.write_error(text);
    }

    fn warn(&self, text: &str) {
        self.live.warn(text);
    }

    fn read_line(&self, prompt: &str) -> Result<Option<String>, ConsoleError> {
        self.note(prompt, self.live.read_line(prompt))
    }

    fn read_entry(&self, line: EntryLine<'_>) -> Result<Option<String>, ConsoleError> {
        self.note(line.prompt(), self.live.read_entry(line))
    }

    fn is_interactive(&self) -> bool {
        true
    }
}
