//! A program on a pseudo-terminal, where it shows its prompts as it does to a person.

use std::time::Duration;

use anstream::adapter::StripBytes;
use encoding_rs::{Decoder, UTF_8};
use tempfile::TempDir;

use super::child::Child;
use super::{Command, Deadline, Exit, ProcessError, Received, Wiring};
use crate::support::interrupt::Interrupt;

/// Every Unix terminal can hold an unread line of this length.
const MAX_LINE_BYTES: usize = 1000;
const MAX_OUTPUT_BYTES: usize = 16 << 20;
/// How often [`TerminalProgram::offer`] and [`TerminalProgram::settle`] look at the program. No result depends on it.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// How long a program that has already failed may go on, so that whole lines can be quoted.
const GRACE_AFTER_FAILURE: Duration = Duration::from_secs(1);

/// A reader's decision about the output so far.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decision {
    /// The reader takes this many bytes.
    Take(usize),
    NeedsMore,
    Refuse,
}

/// What can be typed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keystroke<'a> {
    Line(&'a str),
    EndOfInput,
    Interrupt,
}

impl Keystroke<'_> {
    fn bytes(self) -> Result<Vec<u8>, ProcessError> {
        let is_control = |character: char| character.is_ascii_control() && character != '\t';
        match self {
            Self::Line(line) if line.len() > MAX_LINE_BYTES || line.contains(is_control) => {
                Err(ProcessError::Untypable(MAX_LINE_BYTES))
            }
            Self::Line(line) => Ok(format!("{line}\n").into()),
            Self::EndOfInput => Ok(b"\x04".into()),
            Self::Interrupt => Ok(b"\x03".into()),
        }
    }
}

pub struct TerminalProgram {
    child: Child,
    colours: StripBytes,
    decoder: Decoder,
    /// The output that has not been taken yet, with no colours and no carriage returns. Input is
    /// not echoed.
    output: String,
    received_bytes: usize,
    exit: Option<Exit>,
    /// A temporary profile folder, which keeps a guesswork that is being graded from using the
    /// user's history and init file.
    _profile: Option<TempDir>,
}

impl TerminalProgram {
    pub fn start(command: &Command, interrupt: &Interrupt) -> Result<Self, ProcessError> {
        let needs_profile = command.runs("guesswork") && command.home().is_none();
        let profile = if needs_profile { TempDir::new().ok() } else { None };
        let mut command = command.clone();
        if let Some(folder) = profile.as_ref().map(TempDir::path) {
            command = command.with_variable("XDG_CONFIG_HOME", folder);
            command = command.with_variable("XDG_DATA_HOME", folder);
        }
        Ok(Self {
            child: Child::start(&command, Wiring::Terminal, interrupt)?,
            colours: StripBytes::new(),
            decoder: UTF_8.new_decoder(),
            output: String::new(),
            received_bytes: 0,
            exit: None,
            _profile: profile,
        })
    }

    pub fn output(&self) -> &str {
        &self.output
    }

    /// Returns a deadline that leaves out the time in which the program waits for a core.
    pub fn deadline(&self, limit: Duration) -> Deadline {
        self.child.deadline(limit)
    }

    pub fn is_past(&self, deadline: Deadline) -> bool {
        self.child.is_past(deadline)
    }

    pub(super) fn used(&self, deadline: Deadline) -> Duration {
        deadline.used(self.child.starved())
    }

    pub(super) fn is_busy(&self) -> bool {
        self.child.is_busy()
    }

    pub(super) fn is_reading(&self) -> bool {
        self.child.is_reading()
    }

    pub(super) fn edits_lines(&self) -> bool {
        self.child.edits_lines()
    }

    /// Calls `reader` with the output so far and with whether the program has ended, until the reader takes some
    /// output. Returns `None` if the reader refuses, or still needs more at the program's end or the deadline.
    pub fn read(
        &mut self,
        deadline: Deadline,
        mut reader: impl FnMut(&str, bool) -> Decision,
    ) -> Result<Option<String>, ProcessError> {
        loop {
            match reader(&self.output, self.exit.is_some()) {
                Decision::Take(length) => return Ok(Some(self.output.drain(..length).collect())),
                Decision::NeedsMore if self.exit.is_none() && !self.is_past(deadline) => {
                    self.receive(deadline)?;
                }
                Decision::NeedsMore | Decision::Refuse => return Ok(None),
            }
        }
    }

    /// Gives the program a moment to finish its output, which serves as evidence after a failed [`Self::read`].
    pub fn hear_out(&mut self) -> Result<(), ProcessError> {
        self.wait_until_idle(GRACE_AFTER_FAILURE).map(drop)
    }

    pub fn take_all(&mut self) -> String {
        std::mem::take(&mut self.output)
    }

    /// Returns how the program ended, once all its output has been received.
    pub fn exit(&self) -> Option<Exit> {
        self.exit
    }

    /// Waits for more output. `false` means that none came before the program's end or the deadline.
    pub(super) fn receive(&mut self, deadline: Deadline) -> Result<bool, ProcessError> {
        let bytes = match self.child.receive(deadline)? {
            Received::Output(bytes) | Received::Errors(bytes) => bytes,
            Received::End(exit) => {
                self.exit = Some(exit);
                return Ok(false);
            }
            Received::Nothing => return Ok(false),
        };
        self.received_bytes += bytes.len();
        if self.received_bytes > MAX_OUTPUT_BYTES {
            self.child.end();
            return Err(ProcessError::Flood("16 MiB"));
        }
        let mut text = String::with_capacity(3 * bytes.len() + 16);
        let _ = self.decoder.decode_to_string(bytes, &mut text, false);
        let plain: Vec<u8> = self.colours.strip_next(text.as_bytes()).flatten().copied().collect();
        self.output.extend(String::from_utf8_lossy(&plain).split('\r'));
        Ok(true)
    }

    /// Receives output until the program is idle. Returns whether it became idle within `limit`.
    pub fn wait_until_idle(&mut self, limit: Duration) -> Result<bool, ProcessError> {
        let deadline = Deadline::after(limit);
        // The program must look idle twice in a row, since one look can miss work that passes between threads.
        let mut calm_looks = 0;
        while calm_looks < 2 && self.exit.is_none() && !deadline.has_passed() {
            let is_busy = self.child.is_busy();
            let is_calm = !self.receive(Deadline::after(POLL_INTERVAL))? && !is_busy;
            calm_looks = if is_calm { calm_looks + 1 } else { 0 };
        }
        Ok(calm_looks == 2)
    }

    /// Types `key`, whether or not the program is reading yet.
    pub fn press(&mut self, key: Keystroke<'_>, deadline: Deadline) -> Result<(), ProcessError> {
        self.child.send(&key.bytes()?, deadline)
    }

    /// Types `key` only if the program is reading, and returns whether it was. If so, the output so far ends exactly
    /// where the program read, because its writes are held up for as long as the input is on offer.
    pub fn offer(&mut self, key: Keystroke<'_>) -> Result<bool, ProcessError> {
        let bytes = key.bytes()?;
        self.child.hold_output()?;
        let is_read = self.offer_while_held(&bytes, key);
        self.child.release_output()?;
        is_read
    }

    pub fn has_unread_input(&self) -> Result<bool, ProcessError> {
        self.child.has_unread_input()
    }

    /// Ends the program and all that it started.
    pub fn end(&mut self) {
        self.child.end();
    }

    fn offer_while_held(&mut self, bytes: &[u8], key: Keystroke<'_>) -> Result<bool, ProcessError> {
        self.child.send(bytes, Deadline::after(Duration::MAX))?;
        while self.receive(Deadline::after(POLL_INTERVAL))? {}
        while self.child.has_unread_input()? {
            match self.child.take_back_input() {
                Some(length) if length == bytes.len() || key == Keystroke::EndOfInput => {
                    return Ok(false);
                }
                // A program that reads a byte at a time has read part of the line, so the rest is sent again.
                Some(length) => {
                    let rest = &bytes[bytes.len().saturating_sub(length)..];
                    self.child.send(rest, Deadline::after(Duration::MAX))?;
                    break;
                }
                // The program is in the middle of reading it.
                None => drop(self.receive(Deadline::after(POLL_INTERVAL))?),
            }
        }
        Ok(true)
    }
}
