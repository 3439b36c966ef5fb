//! A program on pipes that answers each line with one line.

use std::time::Duration;

use super::child::Child;
use super::{Command, Deadline, ProcessError, Received, Wiring};
use crate::support::interrupt::Interrupt;

const MAX_ANSWER_BYTES: usize = 1 << 10;
const MAX_ERROR_BYTES: usize = 1 << 20;
/// For a program that crashed, at most this many lines and bytes of its stderr are shown.
const LAST_LINES: usize = 8;
const LAST_BYTES: usize = 2 << 10;
/// The time that a program gets to end by itself at the end of its input.
const EXIT_GRACE: Duration = Duration::from_millis(200);

pub struct LineProgram {
    child: Child,
    /// Output that has not yet been taken as an answer.
    output: Vec<u8>,
    /// The last bytes that the program wrote to stderr.
    errors: Vec<u8>,
}

impl LineProgram {
    pub fn start(command: &Command, interrupt: &Interrupt) -> Result<Self, ProcessError> {
        let child = Child::start(command, Wiring::Pipes, interrupt)?;
        Ok(Self { child, output: Vec::new(), errors: Vec::new() })
    }

    /// Sends a line that needs no answer.
    pub fn tell(&mut self, line: &str, limit: Duration) -> Result<(), ProcessError> {
        self.child.send(format!("{line}\n").as_bytes(), Deadline::after(limit))
    }

    /// Sends a line and gives the answer, without the spaces around it.
    pub fn ask(&mut self, line: &str, limit: Duration) -> Result<String, ProcessError> {
        let deadline = self.child.deadline(limit);
        let mut error_bytes = 0;
        self.tell(line, limit)?;
        loop {
            if let Some(end) = self.output.iter().position(|&byte| byte == b'\n') {
                let line: Vec<u8> = self.output.drain(..=end).collect();
                return Ok(encoding_rs::UTF_8.decode_with_bom_removal(&line).0.trim().to_owned());
            }
            match self.child.receive(deadline)? {
                Received::Output(bytes) => self.output.extend(bytes),
                Received::Errors(bytes) => {
                    error_bytes += bytes.len();
                    self.errors.extend(bytes);
                    self.errors.drain(..self.errors.len().saturating_sub(LAST_BYTES));
                }
                Received::End(exit) => {
                    return Err(ProcessError::Ended { exit, last_words: self.last_words() });
                }
                Received::Nothing => break,
            }
            if self.child.is_past(deadline) && !self.output.contains(&b'\n') {
                break;
            }
            if self.output.len() > MAX_ANSWER_BYTES {
                return Err(ProcessError::Flood("1 KiB for an answer"));
            }
            if error_bytes > MAX_ERROR_BYTES {
                return Err(ProcessError::Flood("1 MiB on stderr for each answer"));
            }
        }
        Err(ProcessError::Silent(limit))
    }

    /// Closes the program's input, gives it a moment to exit, and then ends it.
    pub fn dismiss(mut self) {
        self.child.close_input();
        let deadline = Deadline::after(EXIT_GRACE);
        while let Ok(Received::Output(_) | Received::Errors(_)) = self.child.receive(deadline)
            && !deadline.has_passed()
        {}
    }

    /// Returns how long the program has waited for a core, in all.
    pub fn starved(&self) -> Duration {
        self.child.starved()
    }

    /// Returns the last lines that the program wrote to stderr.
    pub fn last_words(&self) -> String {
        let tail = String::from_utf8_lossy(&self.errors);
        let lines: Vec<&str> = tail.trim().lines().collect();
        lines[lines.len().saturating_sub(LAST_LINES)..].join("\n")
    }
}
