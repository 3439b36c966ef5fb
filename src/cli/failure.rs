//! Exit statuses, and how a failed command reports itself.

use std::error::Error;
use std::fmt::Display;

use crate::support::console::{Console, ConsoleError};
use crate::support::interrupt::Interrupt;

pub type Outcome = Result<Status, Failure>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Status(u8);

impl Status {
    pub const SUCCESS: Self = Self(0);
    pub const FAILURE: Self = Self(1);
    pub const USAGE: Self = Self(2);
    /// The status that shells report for a program ended by Ctrl-C.
    pub const INTERRUPTED: Self = Self(130);

    pub fn new(code: u8) -> Self {
        Self(code)
    }

    /// Returns what shells report for a program ended by this signal.
    pub fn after_signal(signal: u8) -> Self {
        Self(128 | signal)
    }

    pub fn success_if(succeeded: bool) -> Self {
        if succeeded { Self::SUCCESS } else { Self::FAILURE }
    }

    pub fn code(self) -> u8 {
        self.0
    }
}

/// The message and exit status of a failed command. Any error type converts to it with `?`.
#[derive(Debug)]
pub struct Failure {
    status: Status,
    /// The status to exit with if the output was closed, in which case no message is shown.
    if_output_closed: Status,
    message: String,
}

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self {
            status: Status::FAILURE,
            if_output_closed: Status::SUCCESS,
            message: message.to_string(),
        }
    }

    /// Makes the failure for a command line that is itself wrong.
    pub fn usage(message: impl Display) -> Self {
        Self { status: Status::USAGE, ..Self::new(message) }
    }

    /// Keeps the failing status even if the output was closed. A command whose status means pass or fail needs this,
    /// since a run that was cut short must not count as a pass.
    pub fn even_if_output_closed(self) -> Self {
        Self { if_output_closed: self.status, ..self }
    }

    pub fn report(self, console: &dyn Console, interrupt: &Interrupt) -> Status {
        if console.write("") == Err(ConsoleError::Closed) {
            return self.if_output_closed;
        }
        console.complain(&self.message);
        if interrupt.is_raised() { Status::INTERRUPTED } else { self.status }
    }
}

impl<E: Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}
