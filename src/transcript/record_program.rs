//! Writing down a live run of another program, with each input marked where the program read it.

use std::task::Poll;
use std::time::Duration;

use super::marks::{Commands, SEED_COMMENT, Typed};
use super::record::format_transcript;
use crate::process::{Command, Deadline, ProcessError, TerminalProgram};
use crate::support::console::{Console, ConsoleError};
use crate::support::interrupt::Interrupt;

/// How often the program's output is forwarded and typed input is checked for.
const TICK: Duration = Duration::from_millis(20);
/// How long to wait for a busy program before offering it input anyway, or before ending it after a signal.
const MAX_WAIT: Duration = Duration::from_secs(3);
const MAX_READS_AFTER_END: usize = 3;

#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error("the program goes on reading after the end of input")]
    ReadsAfterEnd,
    #[error(transparent)]
    Process(#[from] ProcessError),
    #[error(transparent)]
    Console(#[from] ConsoleError),
}

/// Runs a program and returns its transcript, which notes the `seed` that the command has been given. The first Ctrl-C
/// goes to the program, and a second one ends it.
pub fn record_program(
    command: &Command,
    command_line: &str,
    seed: Option<u64>,
    console: &dyn Console,
    interrupt: &Interrupt,
) -> Result<String, RecordError> {
    let mut program = TerminalProgram::start(command, &Interrupt::default())?;
    let (mut screen, mut waiting) = (String::new(), None);
    let (mut reads_after_end, mut was_interrupted) = (0, false);
    let mut wait_deadline = Deadline::after(MAX_WAIT);
    let exit = loop {
        // Input is held back while the program is busy, since it may be reading ahead on another thread. A program that
        // is always busy gets its input after `MAX_WAIT`.
        let is_ready = program.wait_until_idle(TICK)? || wait_deadline.has_passed();
        let is_overdue = interrupt.ending_signal().is_some() && wait_deadline.has_passed();
        let typed = if was_interrupted && (interrupt.is_raised() || is_overdue) {
            program.end();
            None
        } else if interrupt.is_raised() {
            was_interrupted = true;
            interrupt.clear();
            program.press(Typed::Interrupt.key(), Deadline::after(TICK))?;
            Some(Typed::Interrupt)
        } else {
            waiting = waiting.or_else(|| next_typed(console));
            let is_read = match &waiting {
                Some(typed) if is_ready => program.offer(typed.key())?,
                _ => false,
            };
            waiting.take_if(|_| is_read)
        };
        let output = program.take_all();
        console.write(&output)?;
        screen.push_str(&output);
        if let Some(typed) = typed {
            screen.extend([&typed.mark(), "\n"]);
            wait_deadline = Deadline::after(MAX_WAIT);
            reads_after_end += usize::from(typed == Typed::EndOfInput);
        }
        if let Some(exit) = program.exit() {
            break exit;
        }
        if reads_after_end > MAX_READS_AFTER_END {
            return Err(RecordError::ReadsAfterEnd);
        }
    };
    let comment = seed.map(|seed| format!("{SEED_COMMENT}{seed}")).unwrap_or_default();
    Ok(format_transcript(
        &format!("{command_line}{comment}"),
        Commands::Any,
        &screen,
        exit.status(),
    ))
}

fn next_typed(console: &dyn Console) -> Option<Typed> {
    match console.poll_line() {
        Poll::Ready(Ok(Some(line))) => Some(Typed::Line(line)),
        Poll::Ready(_) => Some(Typed::EndOfInput),
        Poll::Pending => None,
    }
}
