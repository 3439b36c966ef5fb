//! A program that takes turns with a person: it shows something, and waits for a line. Nothing is
//! assumed of its wording, so that a grader can judge the wording and the logic apart.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::{Command, Deadline, Exit, Keystroke, ProcessError, TerminalProgram};
use crate::support::interrupt::Interrupt;

/// How often a silent program is looked at.
const POLL_INTERVAL: Duration = Duration::from_millis(2);
/// Some runtimes wait for input in a way that looks like sleep, so a program that stays idle for long enough is taken
/// to be waiting. The shorter time applies if its output ends in the middle of a line, as a prompt does.
const IDLE_IN_A_LINE: Duration = Duration::from_millis(100);
const IDLE_AFTER_A_LINE: Duration = Duration::from_millis(1500);
const MAX_TURN_BYTES: usize = 256 << 10;
/// All the turns of one check may take this many times the limit of one turn.
const TURNS_PER_BUDGET: u32 = 24;

/// The prompts at which a submission has been seen to wait for input. When one appears again, the turn ends at once.
#[derive(Debug, Clone, Default)]
pub struct KnownPrompts(Rc<RefCell<Vec<String>>>);

impl KnownPrompts {
    /// At most this many prompts are kept, since keeping more would not help a program whose prompts all differ.
    const MAX: usize = 64;

    fn learn(&self, output: &str) {
        let (mut known, prompt) = (self.0.borrow_mut(), last_line(output));
        if known.len() < Self::MAX && !prompt.trim().is_empty() {
            known.push(prompt.to_owned());
        }
    }

    fn ends(&self, output: &str) -> bool {
        let prompt = last_line(output);
        self.0.borrow().iter().any(|known| known == prompt)
    }
}

/// The time limits for the programs of one check. Clones share the count of the time used.
#[derive(Debug, Clone)]
pub struct TimeBudget {
    pub one_turn: Duration,
    used: Rc<Cell<Duration>>,
}

impl TimeBudget {
    pub fn new(one_turn: Duration) -> Self {
        Self { one_turn, used: Rc::default() }
    }

    fn spend(&self, time: Duration) -> Result<(), ProcessError> {
        self.used.set(self.used.get() + time);
        let limit = self.one_turn.saturating_mul(TURNS_PER_BUDGET);
        if self.used.get() > limit { Err(ProcessError::Slow(limit)) } else { Ok(()) }
    }
}

pub struct TurnProgram {
    program: TerminalProgram,
    prompts: KnownPrompts,
    time_budget: TimeBudget,
}

impl TurnProgram {
    pub fn start(
        command: &Command,
        prompts: KnownPrompts,
        time_budget: TimeBudget,
        interrupt: &Interrupt,
    ) -> Result<Self, ProcessError> {
        Ok(Self { program: TerminalProgram::start(command, interrupt)?, prompts, time_budget })
    }

    pub fn exit(&self) -> Option<Exit> {
        self.program.exit()
    }

    /// Types `line`, if there is one, and gives what is shown until the program waits or ends. The
    /// output is returned after an error too, as evidence.
    pub fn turn(&mut self, line: Option<&str>) -> (String, Result<(), ProcessError>) {
        let deadline = self.program.deadline(self.time_budget.one_turn);
        let echoes = self.program.edits_lines();
        let typed = match line {
            Some(line) => self.program.press(Keystroke::Line(line), deadline),
            None => Ok(()),
        };
        let waited = typed.and_then(|()| self.wait_for_turn(deadline));
        let in_time = waited.and_then(|()| self.time_budget.spend(self.program.used(deadline)));
        let output = self.program.take_all();
        let shown = match output.split_once('\n') {
            Some((_echo, rest)) if echoes && line.is_some() => rest,
            _ => &output,
        };
        (shown.split_inclusive('\n').filter(|line| !is_from_a_runtime(line)).collect(), in_time)
    }

    fn wait_for_turn(&mut self, deadline: Deadline) -> Result<(), ProcessError> {
        let mut idle_since = Instant::now();
        loop {
            // This is checked before receiving, so that everything that the program wrote before
            // its read is received below.
            let is_reading = idle_since.elapsed() >= POLL_INTERVAL
                && !self.program.has_unread_input()?
                && self.program.is_reading();
            let has_more = self.program.receive(Deadline::after(POLL_INTERVAL))?;
            let output = self.program.output();
            if output.len() > MAX_TURN_BYTES {
                return Err(ProcessError::Flood("256 KiB for an answer"));
            }
            if self.program.exit().is_some() || self.is_at_a_known_prompt() {
                return Ok(());
            }
            let is_in_a_line = !output.is_empty() && !output.ends_with('\n');
            let enough = if is_in_a_line { IDLE_IN_A_LINE } else { IDLE_AFTER_A_LINE };
            if has_more || self.program.is_busy() {
                idle_since = Instant::now();
            } else if is_reading || idle_since.elapsed() >= enough {
                self.prompts.learn(output);
                return Ok(());
            }
            if self.program.is_past(deadline) {
                return Err(ProcessError::Unanswered(deadline.limit));
            }
        }
    }

    /// Checks whether the output ends with a known prompt. A line editor redraws its prompt while it echoes the input,
    /// so for such a program the echoed line must have ended.
    fn is_at_a_known_prompt(&self) -> bool {
        let output = self.program.output();
        self.prompts.ends(output) && (output.contains('\n') || !self.program.edits_lines())
    }
}

/// Returns the last line that is not blank, with all that follows it.
pub fn last_line(output: &str) -> &str {
    &output[output.trim_end().rfind('\n').map_or(0, |end| end + 1)..]
}

/// Checks whether a line is a banner or a warning of Java, Ruby or Node, and so not the student's.
fn is_from_a_runtime(line: &str) -> bool {
    let banners =
        ["Picked up JAVA_TOOL_OPTIONS", "Picked up _JAVA_OPTIONS", "NOTE: Picked up JDK_"];
    line.ends_with('\n')
        && (banners.iter().chain(&["(node:", "(Use `node "]).any(|start| line.starts_with(start))
            || line.contains(" VM warning: ")
            || line.split_once(": warning: ").is_some_and(|(place, _)| place.contains(".rb:")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prompt_is_known_only_as_a_whole_line() {
        let prompts = KnownPrompts::default();
        prompts.learn("Welcome\nGuess? ");
        prompts.learn("Again?\n");
        assert!(
            prompts.ends("clue\nGuess? ") && prompts.ends("Guess? ") && prompts.ends("Again?\n")
        );
        assert!(!prompts.ends("Guess?") && !prompts.ends("My Guess? ") && !prompts.ends(""));
    }
}
