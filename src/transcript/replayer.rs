//! The console that replays a transcript. It checks the program's output and supplies the recorded input.
//!
//! Output is checked in pieces, each from one read to the next, so a wildcard can never match across a read.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use super::document::Run;
use super::fault::{Fault, Problem, check_end};
use super::marks::{Typed, closing_line};
use super::matching::{amend, diff, matching_prefixes};
use super::timed_interrupt::TimedInterrupt;
use crate::support::console::{
    CONTINUATION_PROMPT, Completeness, Console, ConsoleError, Draft, ENTRY_PROMPT, read_by_lines,
};
use crate::support::interrupt::{Interrupt, Interrupted};

pub const MAX_OUTPUT_MIB: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Stop at the first difference.
    Check,
    /// Continue past differences, as long as it is clear what was typed.
    Update,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Reader {
    Program,
    /// The REPL is reading an entry. A transcript may end at this prompt with no input.
    Repl,
}

pub struct Replayer {
    state: RefCell<ReplayState>,
    /// This is raised when the time is up. Unlike the run's own interrupt, nothing ever clears it.
    expired: Interrupt,
    /// The run's own interrupt, which is raised where the transcript presses Ctrl-C.
    interrupt: Interrupt,
    possible_cause: Cell<Option<&'static str>>,
}

struct ReplayState {
    mode: Mode,
    first_line: usize,
    /// The transcript's screen, without the exit line and the blank lines after it, which are the
    /// `ending`.
    expected: Vec<String>,
    ending: Vec<String>,
    /// How many expected lines have been dealt with.
    done: usize,
    /// The updated text of those lines.
    amended: Vec<String>,
    /// The text that was written since the last read.
    output: String,
    written: usize,
    prompts: BTreeSet<String>,
    /// Whether anything other than the REPL has read input.
    was_asked: bool,
    /// The indexes of the expected lines that an update would change or remove.
    replaced: Vec<usize>,
    /// The indexes in `replaced` that belong to a change which leaves fewer lines than it had.
    dropped: Vec<usize>,
    /// Whether the transcript has any timed Ctrl-C. If not, there is no need to search for one after each read.
    has_timed_interrupts: bool,
    timed_interrupt: Option<TimedInterrupt>,
    fault: Option<Fault>,
}

impl Replayer {
    pub fn new(run: &Run, mode: Mode, expired: Interrupt, interrupt: Interrupt) -> Self {
        let (expected, ending) = run.split_at_exit();
        let mut state = ReplayState {
            mode,
            first_line: run.line + 1,
            expected: expected.to_vec(),
            ending: ending.to_vec(),
            done: 0,
            amended: Vec::new(),
            output: String::new(),
            written: 0,
            prompts: BTreeSet::from([ENTRY_PROMPT.to_owned()]),
            was_asked: false,
            replaced: Vec::new(),
            dropped: Vec::new(),
            has_timed_interrupts: expected
                .iter()
                .any(|line| matches!(Typed::marked_in(line), Some((_, Typed::InterruptAfter(_))))),
            timed_interrupt: None,
            fault: None,
        };
        state.expect_interrupt(&interrupt);
        Self { state: RefCell::new(state), expired, interrupt, possible_cause: Cell::default() }
    }

    /// Returns the updated screen, or the fault, once the program has ended with `status`.
    pub fn finish(&self, status: u8) -> Result<Vec<String>, Fault> {
        let mut state = self.state.borrow_mut();
        let screen = state.fault.take().map_or_else(|| state.finish(status), Err);
        screen.map_err(|fault| Fault { possible_cause: self.possible_cause.get(), ..fault })
    }

    /// Runs a step of the replay. After a fault or the time limit, the program is told that the console is closed.
    fn step<T>(
        &self,
        step: impl FnOnce(&mut ReplayState) -> Result<T, Fault>,
    ) -> Result<T, ConsoleError> {
        let mut state = self.state.borrow_mut();
        if state.fault.is_some() || self.expired.is_raised() {
            return Err(ConsoleError::Closed);
        }
        step(&mut state).map_err(|fault| {
            state.fault = Some(fault);
            ConsoleError::Closed
        })
    }

    fn read(&self, prompt: &str, reader: Reader) -> Result<Option<String>, ConsoleError> {
        let typed = self.step(|state| {
            let typed = state.read(prompt, reader)?;
            state.expect_interrupt(&self.interrupt);
            Ok(typed)
        });
        match typed? {
            Typed::Line(line) => Ok(Some(line)),
            Typed::EndOfInput => Ok(None),
            Typed::Interrupt | Typed::InterruptAfter(_) => {
                self.interrupt.raise();
                Err(Interrupted.into())
            }
        }
    }

    /// Called before a write. If all the output before a timed Ctrl-C has been shown, presses it without waiting for
    /// its timer, and returns true.
    fn press_if_due(&self) -> bool {
        let mut state = self.state.borrow_mut();
        let Some(lines) = state.timed_interrupt.as_ref().and_then(TimedInterrupt::lines_shown)
        else {
            return false;
        };
        self.interrupt.raise();
        state.keep(lines);
        state.output.clear();
        state.expect_interrupt(&self.interrupt);
        true
    }

    fn show(&self, text: &str) -> Result<(), ConsoleError> {
        self.step(|state| {
            state.written += text.len();
            if state.written > MAX_OUTPUT_MIB << 20 {
                return Err(Fault::at(
                    state.first_line + state.done,
                    Problem::TooMuchOutput(MAX_OUTPUT_MIB),
                ));
            }
            state.output.push_str(text);
            if let Some(timed) = &mut state.timed_interrupt
                && !text.is_empty()
            {
                timed.follow(&state.output, &self.interrupt);
            }
            Ok(())
        })
    }

    /// Checks whether the transcript has another line for this entry, even if the entry could end here.
    fn continues(&self, draft: &dyn Draft) -> bool {
        let state = self.state.borrow();
        let is_marked =
            |line| matches!(Typed::marked_in(line), Some((CONTINUATION_PROMPT, Typed::Line(_))));
        let next = state.rest().first();
        next.is_some_and(|line| {
            let typed = line.strip_prefix(CONTINUATION_PROMPT);
            is_marked(line) || typed.and_then(|typed| draft.is_continued_by(typed)) == Some(true)
        })
    }
}

impl Console for Replayer {
    fn write(&self, text: &str) -> Result<(), ConsoleError> {
        if !text.is_empty() && self.press_if_due() {
            return Err(Interrupted.into());
        }
        self.show(text)
    }

    fn write_error(&self, text: &str) {
        self.press_if_due();
        let _ = self.show(text);
    }

    fn explain_difference(&self, cause: &'static str) {
        self.possible_cause.set(Some(cause));
    }

    fn read_line(&self, prompt: &str) -> Result<Option<String>, ConsoleError> {
        self.read(prompt, Reader::Program)
    }

    fn read_entry(&self, draft: &mut dyn Draft) -> Result<bool, ConsoleError> {
        let goes_on = |draft: &dyn Draft| {
            Ok(self.continues(draft) || draft.completeness() == Completeness::Unfinished)
        };
        read_by_lines(draft, |prompt| self.read(prompt, Reader::Repl), goes_on)
    }

    fn is_interactive(&self) -> bool {
        true
    }
}

impl ReplayState {
    fn rest(&self) -> &[String] {
        &self.expected[self.done..]
    }

    fn expect_interrupt(&mut self, interrupt: &Interrupt) {
        self.timed_interrupt = None;
        if self.has_timed_interrupts {
            self.timed_interrupt = TimedInterrupt::first_in(self.rest());
        }
        if let Some(timed) = &mut self.timed_interrupt {
            timed.follow(&self.output, interrupt);
        }
    }

    /// Counts the remaining lines, without the blank ones at the end that only separate runs.
    fn rest_length(&self) -> usize {
        let blanks =
            self.rest().iter().rev().take_while(|line| line.is_empty() && self.ending.is_empty());
        self.rest().len() - blanks.count()
    }

    /// Matches the output since the last read, and returns what the transcript types at `prompt`.
    fn read(&mut self, prompt: &str, reader: Reader) -> Result<Typed, Fault> {
        let shown = std::mem::take(&mut self.output) + prompt;
        let (finished, line_start) = shown.split_at(shown.rfind('\n').map_or(0, |at| at + 1));
        let output = screen_lines(finished);
        self.prompts.insert(line_start.to_owned());
        self.was_asked |= reader == Reader::Program;

        let typed_at = |at: usize| Some((at, Typed::after(line_start, self.rest().get(at)?)?));
        // The longest match wins: with a wildcard, a shorter one could take output for input.
        let found = matching_prefixes(self.rest(), &output).find_map(typed_at);
        if let Some((at, typed)) = found {
            self.keep(at + 1);
            return Ok(typed);
        }
        let matched = matching_prefixes(self.rest(), &output).next();
        let is_last = matched.is_some_and(|length| length >= self.rest_length());
        let input = self.find_input(line_start, &output);
        // If no input is left to type, any difference must be in the output of the last entry.
        let is_over = input.is_none() && (self.mode == Mode::Update || matched.is_none());
        if reader == Reader::Repl && (is_last || is_over) {
            self.output = shown[..shown.len() - prompt.len()].to_owned();
            return Ok(Typed::EndOfInput);
        }
        match (self.mode, input) {
            (Mode::Update, Some((at, typed))) => {
                let old = self.rest()[at].clone();
                self.replace(at, &output);
                let is_same_prompt = Typed::after(line_start, &old) == Some(typed.clone());
                self.amended.push(if is_same_prompt {
                    old
                } else {
                    format!("{line_start}{}", typed.mark())
                });
                self.done += 1;
                Ok(typed)
            }
            (Mode::Update, None) if !is_last => {
                Err(self.fault_at_read(Problem::UnclearInput, &output, line_start, None))
            }
            (_, input) => {
                let problem = if is_last { Problem::NoInput } else { Problem::Mismatch };
                Err(self.fault_at_read(problem, &output, line_start, input.map(|(at, _)| at)))
            }
        }
    }

    /// Finds the next line that holds input, for when the output before it has changed.
    fn find_input(&self, prompt: &str, output: &[String]) -> Option<(usize, Typed)> {
        let is_prompt_distinctive =
            !prompt.trim().is_empty() && !output.iter().any(|line| line.starts_with(prompt));
        self.rest().iter().enumerate().find_map(|(at, line)| {
            if is_prompt_distinctive && let Some(typed) = Typed::after(prompt, line) {
                return Some((at, typed));
            }
            Some((at, Typed::marked_in(line)?.1))
        })
    }

    fn fault_at_read(
        &self,
        problem: Problem,
        output: &[String],
        prompt: &str,
        input: Option<usize>,
    ) -> Fault {
        let matched = matching_prefixes(self.rest(), output).next();
        let length = matched.or(input).unwrap_or(output.len()).min(self.rest_length());
        let mut actual = amend(&self.rest()[..length], output);
        let input_line = self.rest()[..self.rest_length()].get(length);
        match input_line {
            Some(line) if Typed::after(prompt, line).is_some() => actual.push(line.clone()),
            _ => actual.push(format!("{prompt}«the program reads here»")),
        }
        let expected = &self.rest()[..length + usize::from(input_line.is_some())];
        Fault::between(self.first_line + self.done, problem, expected, &actual)
    }

    fn finish(&mut self, status: u8) -> Result<Vec<String>, Fault> {
        let output = screen_lines(&self.output);
        let matched = matching_prefixes(self.rest(), &output).next();
        let length = self.rest_length().max(matched.unwrap_or(0));
        if self.mode == Mode::Check {
            let line = self.first_line + self.done;
            check_end(line, &self.rest()[..length], &self.ending, &output, status)?;
        }
        self.replace(length, &output);
        if let Some(lost) = self.lost_input() {
            return Err(Fault::at(self.first_line + lost, Problem::UnclearInput));
        }
        let mut screen = std::mem::take(&mut self.amended);
        screen.extend(closing_line(screen.iter().map(String::as_str), status));
        screen.extend(self.rest().iter().chain(self.ending.iter().skip(1)).cloned());
        Ok(screen)
    }

    fn keep(&mut self, length: usize) {
        self.amended.extend_from_slice(&self.expected[self.done..self.done + length]);
        self.done += length;
    }

    /// Replaces the next `length` expected lines with lines that match `output`.
    fn replace(&mut self, length: usize, output: &[String]) {
        let amended = amend(&self.rest()[..length], output);
        let changes = diff(&self.rest()[..length], &amended).into_iter();
        for change in changes.filter(|change| change.tag() != similar::DiffTag::Equal) {
            let old = change.old_range().map(|at| self.done + at);
            if change.new_range().len() < old.len() {
                self.dropped.extend(old.clone());
            }
            self.replaced.extend(old);
        }
        self.amended.extend(amended);
        self.done += length;
    }

    /// Finds a line that an update would change but must not, because a person may have typed part of it. The program
    /// may no longer show the prompt, so any line that looks like an answer to a question counts. So does a
    /// `Name: value` line that would be removed from a dialogue with no marked input.
    fn lost_input(&self) -> Option<usize> {
        let answers = |line: &str| {
            let follows = |prompt: &String| !prompt.trim().is_empty() && line.starts_with(prompt);
            Typed::marked_in(line).is_some()
                || self.prompts.iter().any(follows)
                || line.contains("? ")
        };
        let is_marked = |line: &String| matches!(Typed::marked_in(line), Some((_, Typed::Line(_))));
        let is_unmarked_dialogue = self.was_asked && !self.expected.iter().any(is_marked);
        let fills_in = |line: &str| {
            let is_ours = ["error: ", "=> ", " "].iter().any(|start| line.starts_with(start));
            is_unmarked_dialogue && !is_ours && (line.contains(": ") || line.contains("> "))
        };
        let answered = self.replaced.iter().filter(|&&at| answers(&self.expected[at]));
        answered
            .chain(self.dropped.iter().filter(|&&at| fills_in(&self.expected[at])))
            .copied()
            .min()
    }
}

fn screen_lines(text: &str) -> Vec<String> {
    text.lines().map(|line| line.trim_end().to_owned()).collect()
}
