//! The console that writes down a live run as a transcript.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use super::marks::{Commands, INLINE_WILDCARD, Typed, closing_line, time_limit_comment};
use super::replayer::MAX_OUTPUT_MIB;
use crate::support::console::{
    CONTINUATION_PROMPT, Completeness, Console, ConsoleError, Draft, ENTRY_PROMPT, Picture,
};
use crate::support::interrupt::{Interrupt, Interrupted};
use crate::support::platform::Instant;

/// A run that prints more than this is interrupted as by Ctrl-C, so that its transcript stays small enough to replay.
const MAX_SCREEN_BYTES: usize = (MAX_OUTPUT_MIB << 20) / 2;
/// The longest that a replay waits before it presses Ctrl-C. Up to this limit it waits half as long as the person did,
/// so that the key comes in time on a faster machine too.
const MAX_INTERRUPT_DELAY: Duration = Duration::from_millis(500);

/// A console that records a run, and passes everything on to another console. Its screen has no
/// colour and no width, as in a replay.
pub struct Recorder {
    live: Rc<dyn Console>,
    interrupt: Interrupt,
    screen: RefCell<String>,
    /// Whether the screen has a mark for the interrupt that is raised now.
    has_marked_interrupt: Cell<bool>,
    /// When the program last wrote, or was given input.
    last_event: Cell<Instant>,
    /// The time that the run has taken, without the time that it waited for a person.
    time_taken: Cell<Duration>,
}

impl Recorder {
    pub fn new(live: Rc<dyn Console>, interrupt: Interrupt) -> Self {
        Self {
            live,
            interrupt,
            screen: RefCell::default(),
            has_marked_interrupt: Cell::new(false),
            last_event: Cell::new(Instant::now()),
            time_taken: Cell::default(),
        }
    }

    /// The transcript of a run that began with `command` and ended with `status`.
    pub fn transcript(&self, command: &str, status: u8) -> String {
        self.count_time();
        self.transcript_of(&self.screen.borrow(), command, status)
    }

    /// Returns the transcript of `screen`, which the caller has assembled from results of `take_screen`.
    pub fn transcript_of(&self, screen: &str, command: &str, status: u8) -> String {
        let command = format!("{command}{}", time_limit_comment(self.time_taken.get()));
        format_transcript(&command, Commands::Guesswork, screen, status)
    }

    /// Takes what has been written down so far.
    pub fn take_screen(&self) -> String {
        self.screen.take()
    }

    /// Leaves the time since the last input or output out of the run's time.
    pub fn resume(&self) {
        self.last_event.set(Instant::now());
    }

    fn count_time(&self) {
        let elapsed = self.last_event.replace(Instant::now()).elapsed();
        self.time_taken.set(self.time_taken.get() + elapsed);
    }

    fn mark(&self, prompt: &str, typed: &Typed) {
        self.screen.borrow_mut().extend([prompt, &typed.mark(), "\n"]);
        self.last_event.set(Instant::now());
    }

    /// Records a Ctrl-C that came while the program was busy. Returns true if there was a new one.
    fn mark_interrupt(&self) -> bool {
        let is_raised = self.interrupt.is_raised();
        let is_new = !self.has_marked_interrupt.replace(is_raised) && is_raised;
        if is_new {
            let delay = MAX_INTERRUPT_DELAY.min(self.last_event.get().elapsed() / 2);
            self.time_taken.set(self.time_taken.get() + delay);
            self.mark("", &Typed::InterruptAfter(delay));
        }
        self.count_time();
        is_new
    }

    /// Calls `show` to write to the live console, and records `recorded`. If a Ctrl-C comes before or during the write,
    /// the write fails and is not recorded, as in a replay.
    fn write_as(
        &self,
        recorded: &str,
        show: impl FnOnce() -> Result<(), ConsoleError>,
    ) -> Result<(), ConsoleError> {
        if self.screen.borrow().len() + recorded.len() > MAX_SCREEN_BYTES {
            self.interrupt.raise();
        }
        if self.mark_interrupt() || (show().is_err() && self.mark_interrupt()) {
            return Err(Interrupted.into());
        }
        self.screen.borrow_mut().push_str(recorded);
        Ok(())
    }

    /// Reads input, and records a Ctrl-C or the end of input. A closed terminal is recorded as the end of input.
    fn read<T>(
        &self,
        prompt: &str,
        read: impl FnOnce() -> Result<Option<T>, ConsoleError>,
    ) -> Result<Option<T>, ConsoleError> {
        self.count_time();
        let input = read();
        self.has_marked_interrupt.set(matches!(input, Err(ConsoleError::Interrupted(_))));
        match input {
            Ok(Some(input)) => Ok(Some(input)),
            Err(ConsoleError::Interrupted(error)) => {
                self.mark(prompt, &Typed::Interrupt);
                Err(error.into())
            }
            Ok(None) | Err(_) => {
                self.mark(prompt, &Typed::EndOfInput);
                // A hang-up both ends the input and raises the interrupt. The interrupt is cleared, since a replay
                // would only end the input.
                self.interrupt.clear();
                Ok(None)
            }
        }
    }
}

pub(super) fn format_transcript(
    command: &str,
    commands: Commands,
    screen: &str,
    status: u8,
) -> String {
    let lines = screen.lines().map(|line| commands.output_line(line));
    let lines = std::iter::once(format!("$ {command}"))
        .chain(lines)
        .chain(closing_line(screen.lines(), status));
    lines.map(|line| line + "\n").collect()
}

impl Console for Recorder {
    fn write(&self, text: &str) -> Result<(), ConsoleError> {
        if text.is_empty() { Ok(()) } else { self.write_as(text, || self.live.write(text)) }
    }

    fn write_varying(&self, text: &str) -> Result<(), ConsoleError> {
        self.write_as(INLINE_WILDCARD, || self.live.write(text))
    }

    fn draw(&self, picture: &Picture) -> Result<(), ConsoleError> {
        self.write_as(&picture.text, || self.live.draw(picture))
    }

    fn write_error(&self, text: &str) {
        self.mark_interrupt();
        self.screen.borrow_mut().push_str(text);
        self.live.write_error(text);
    }

    fn warn(&self, text: &str) {
        self.live.warn(text);
    }

    fn read_line(&self, prompt: &str) -> Result<Option<String>, ConsoleError> {
        let line = self.read(prompt, || self.live.read_line(prompt))?;
        Ok(line.inspect(|line| self.mark(prompt, &Typed::Line(line.clone()))))
    }

    fn read_entry(&self, draft: &mut dyn Draft) -> Result<bool, ConsoleError> {
        if self.read(ENTRY_PROMPT, || Ok(self.live.read_entry(draft)?.then_some(())))?.is_none() {
            return Ok(false);
        }
        let prompts = std::iter::once(ENTRY_PROMPT).chain(std::iter::repeat(CONTINUATION_PROMPT));
        for (prompt, line) in prompts.zip(draft.lines().split('\n')) {
            self.mark(prompt, &Typed::Line(line.to_owned()));
        }
        if draft.completeness() == Completeness::Unfinished {
            self.mark(CONTINUATION_PROMPT, &Typed::EndOfInput);
        }
        Ok(true)
    }

    fn reopen_entry(&self, entry: &str) {
        self.live.reopen_entry(entry);
    }

    fn is_interactive(&self) -> bool {
        true
    }
}
