//! Checking another program against a transcript whose input is marked.
//!
//! A line is typed as soon as all the output before it has been shown. The terminal buffers the line, so it does not
//! matter when the program reads it.

use std::time::Duration;

use super::document::Run;
use super::fault::{Fault, Problem, check_end};
use super::marks::{SEED_COMMENT, Typed, WILDCARD, exit_line};
use super::matching::{Matcher, amend};
use crate::process::{Command, Deadline, Decision, Keystroke, ProcessError, TerminalProgram};
use crate::support::interrupt::{Interrupt, Interrupted};

pub fn check_program(
    run: &Run,
    command: &Command,
    time_limit: Duration,
    interrupt: &Interrupt,
) -> Result<Option<Fault>, Interrupted> {
    let fault = match TerminalProgram::start(command, interrupt) {
        Ok(program) => {
            let deadline = program.deadline(time_limit);
            ProgramChecker { program, deadline, line: run.line + 1, shown: Vec::new() }
                .follow(run)
                .err()
        }
        Err(error) => Some(Fault::at(run.line.max(1), Problem::Process(error))),
    };
    interrupt.check().map(|()| fault)
}

struct ProgramChecker {
    program: TerminalProgram,
    deadline: Deadline,
    /// The line of the file at which the expected output since the last input begins.
    line: usize,
    /// The lines that the program has shown since the last input.
    shown: Vec<String>,
}

impl ProgramChecker {
    fn follow(&mut self, run: &Run) -> Result<(), Fault> {
        let (screen, ending) = run.split_at_exit();
        let mut stretch: Vec<String> = Vec::new();
        for (line, text) in (run.line + 1..).zip(screen) {
            let Some((prompt, typed)) = Typed::marked_in(text) else {
                stretch.push(text.clone());
                continue;
            };
            if !self.read_stretch(&stretch, Some(prompt))? {
                return Err(self.fault(stretch, Some(text)));
            }
            let pressed = typed.press_in(&mut self.program, self.deadline);
            pressed.map_err(|error| Fault::at(line, Problem::Process(error)))?;
            // If no prompt shows where a wildcard ends, the wildcard continues after the input.
            let is_open = prompt.is_empty() && stretch.last().is_some_and(|last| last == WILDCARD);
            stretch = if is_open { vec![WILDCARD.to_owned()] } else { Vec::new() };
            self.line = line + 1 - stretch.len();
            self.shown.clear();
        }
        self.finish(stretch, ending)
    }

    fn finish(&mut self, mut stretch: Vec<String>, ending: &[String]) -> Result<(), Fault> {
        self.read_stretch(&stretch, None)?;
        self.program.hear_out().map_err(|error| self.broken(error))?;
        let exit = self.program.exit();
        let shown = if exit.is_some() { self.take_shown() } else { Vec::new() };
        // Blank lines at the end only separate runs.
        while ending.is_empty()
            && blanks_at_end(&stretch) > blanks_at_end(&shown)
            && stretch.pop().is_some()
        {}
        let Some(exit) = exit else { return Err(self.fault(stretch, None)) };
        check_end(self.line, &stretch, ending, &shown, exit.status())?;
        if self.program.has_unread_input().map_err(|error| self.broken(error))? {
            return Err(Fault::at(self.line - 1, Problem::Unread));
        }
        Ok(())
    }

    /// Reads until `expected` and then `prompt` have been shown, and returns true. Returns false once that is no longer
    /// possible.
    fn read_stretch(&mut self, expected: &[String], prompt: Option<&str>) -> Result<bool, Fault> {
        let mut matcher = Matcher::new(expected);
        while let Some(matched) = matcher.furthest() {
            let due = if matched == expected.len() { prompt } else { None };
            let mut is_prompt = false;
            let read = self.program.read(self.deadline, |output, _| {
                let prompt_end = due.filter(|&prompt| output.starts_with(prompt)).map(str::len);
                is_prompt = prompt_end.is_some();
                let can_match = || {
                    output.is_empty()
                        || matcher.allows(output)
                        || due.is_some_and(|prompt| prompt.starts_with(output))
                };
                match prompt_end.or_else(|| Some(output.find('\n')? + 1)) {
                    Some(end) => Decision::Take(end),
                    None if can_match() => Decision::NeedsMore,
                    None => Decision::Refuse,
                }
            });
            let Some(line) = read.map_err(|error| self.broken(error))? else { break };
            if is_prompt {
                return Ok(true);
            }
            matcher.step(line.trim_end());
            self.shown.push(line.trim_end().to_owned());
        }
        Ok(false)
    }

    fn fault(&mut self, mut expected: Vec<String>, input: Option<&String>) -> Fault {
        let is_late = self.program.is_past(self.deadline);
        if !is_late && let Err(error) = self.program.hear_out() {
            return self.broken(error);
        }
        let exit = self.program.exit();
        let last_line = self.program.output().rsplit('\n').next().unwrap_or_default().to_owned();
        let mut shown = self.take_shown();
        let waits_at = if exit.is_none() && !last_line.is_empty() { shown.pop() } else { None };
        let mut actual = amend(&expected, &shown);
        let problem = match exit {
            None if is_late => Problem::Stalled(self.deadline.limit),
            Some(_) if expected.starts_with(&actual) => Problem::LeftOver,
            _ => Problem::Mismatch,
        };
        if waits_at.is_some() {
            actual.push(match input {
                Some(input) if Typed::after(&last_line, input).is_some() => input.clone(),
                _ => format!("{last_line}«the program waits here»"),
            });
        }
        actual.extend(exit.and_then(|exit| exit_line(exit.status())));
        expected.extend(input.cloned());
        Fault::between(self.line, problem, &expected, &actual)
    }

    fn take_shown(&mut self) -> Vec<String> {
        let mut shown = std::mem::take(&mut self.shown);
        shown.extend(self.program.take_all().lines().map(|line| line.trim_end().to_owned()));
        shown
    }

    fn broken(&self, error: ProcessError) -> Fault {
        Fault::at(self.line, Problem::Process(error))
    }
}

fn blanks_at_end(lines: &[String]) -> usize {
    lines.iter().rev().take_while(|line| line.is_empty()).count()
}

impl Run {
    /// Returns the seed that another program was recorded with.
    pub fn recorded_seed(&self) -> Option<u64> {
        self.arguments.rsplit_once(SEED_COMMENT)?.1.split_whitespace().next()?.parse().ok()
    }
}

impl Typed {
    pub(super) fn press_in(
        &self,
        program: &mut TerminalProgram,
        deadline: Deadline,
    ) -> Result<(), ProcessError> {
        if let Self::InterruptAfter(delay) = *self {
            program
                .read(Deadline::after(delay.min(deadline.left())), |_, _| Decision::NeedsMore)?;
        }
        program.press(self.key(), deadline)
    }

    pub fn key(&self) -> Keystroke<'_> {
        match self {
            Self::Line(text) => Keystroke::Line(text),
            Self::EndOfInput => Keystroke::EndOfInput,
            Self::Interrupt | Self::InterruptAfter(_) => Keystroke::Interrupt,
        }
    }
}
