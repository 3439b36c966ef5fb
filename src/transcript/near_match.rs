//! Checking whether another program follows a transcript in all but spacing and letter case.
//!
//! Line breaks are spacing too, so all the output between two inputs is compared as one text.

use std::time::Duration;

use super::document::Run;
use super::marks::{INLINE_WILDCARD, Typed, WILDCARD, read_exit_line};
use super::matching::line_matches;
use crate::process::{Command, Decision, ProcessError, TerminalProgram};
use crate::support::interrupt::{Interrupt, Interrupted};

pub fn nearly_follows(
    run: &Run,
    command: &Command,
    time_limit: Duration,
    interrupt: &Interrupt,
) -> Result<bool, Interrupted> {
    let program = TerminalProgram::start(command, interrupt);
    let outcome = program.and_then(|mut program| follow(run, &mut program, time_limit));
    interrupt.check().map(|()| outcome == Ok(true))
}

fn follow(
    run: &Run,
    program: &mut TerminalProgram,
    time_limit: Duration,
) -> Result<bool, ProcessError> {
    let deadline = program.deadline(time_limit);
    let (screen, ending) = run.split_at_exit();
    let mut pattern = String::new();
    for line in screen {
        let Some((prompt, typed)) = Typed::marked_in(line) else {
            pattern += &folded(if line == WILDCARD { INLINE_WILDCARD } else { line });
            continue;
        };
        pattern += &folded(prompt);
        if program.read(deadline, |output, _| compare(&pattern, output))?.is_none() {
            return Ok(false);
        }
        typed.press_in(program, deadline)?;
        // If no prompt shows where a wildcard ends, the wildcard continues after the input.
        pattern = if pattern.ends_with(INLINE_WILDCARD) { INLINE_WILDCARD } else { "" }.to_owned();
    }
    let rest = program.read(deadline, |output, has_ended| match compare(&pattern, output) {
        Decision::Take(_) if !has_ended => Decision::NeedsMore,
        decision => decision,
    })?;
    let status = ending.first().and_then(|line| read_exit_line(line)).unwrap_or(0);
    let ends_alike = program.exit().is_some_and(|exit| exit.status() == status);
    Ok(rest.is_some() && ends_alike && !program.has_unread_input()?)
}

/// Takes all of `output` if it matches `pattern`, ignoring spacing and case. Refuses it if more output cannot make it
/// match.
fn compare(pattern: &str, output: &str) -> Decision {
    let shown = folded(output);
    let has_reached_wildcard =
        pattern.split_once(INLINE_WILDCARD).is_some_and(|(head, _)| shown.starts_with(head));
    if line_matches(pattern, &shown) {
        Decision::Take(output.len())
    } else if has_reached_wildcard || pattern.starts_with(&shown) {
        Decision::NeedsMore
    } else {
        Decision::Refuse
    }
}

fn folded(text: &str) -> String {
    text.chars().filter(|it| !it.is_whitespace()).flat_map(char::to_lowercase).collect()
}
