//! Runs a program that needs no input, such as a compiler, to its end.

use std::time::Duration;

use super::{Command, Decision, Exit, Keystroke, ProcessError, TerminalProgram};
use crate::support::interrupt::Interrupt;

#[derive(Debug)]
pub struct Finished {
    pub exit: Exit,
    /// Errors and output, in the order in which they came.
    pub output: String,
}

pub fn run_to_end(
    command: &Command,
    limit: Duration,
    interrupt: &Interrupt,
) -> Result<Finished, ProcessError> {
    let mut program = TerminalProgram::start(command, interrupt)?;
    let deadline = program.deadline(limit);
    program.press(Keystroke::EndOfInput, deadline)?;
    let output = program.read(deadline, |output, has_ended| {
        if has_ended { Decision::Take(output.len()) } else { Decision::NeedsMore }
    })?;
    let (output, exit) = output.zip(program.exit()).ok_or(ProcessError::Unfinished(limit))?;
    Ok(Finished { exit, output })
}
