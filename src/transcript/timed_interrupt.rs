//! Presses Ctrl-C in a replay while the program is busy and not reading.

use std::time::Duration;

use super::marks::Typed;
use super::matching::{Matcher, line_matches};
use crate::support::console::ENTRY_PROMPT;
use crate::support::interrupt::{Interrupt, Timer};

/// Matches the output up to a line that ends in `«^C after N s»`, and then starts a timer for the Ctrl-C.
pub struct TimedInterrupt {
    lines_before: Matcher<'static>,
    /// What the marked line shows before its mark.
    line_start: String,
    delay: Duration,
    /// How many bytes of the output have been matched, as whole lines.
    followed: usize,
    /// How many bytes of the output have been searched for a line ending.
    searched: usize,
    timer: Option<Timer>,
}

impl TimedInterrupt {
    /// Returns the timed Ctrl-C that comes before any other input in `expected`, if there is one.
    pub fn first_in(expected: &[String]) -> Option<Self> {
        let has_input =
            |line: &String| line.starts_with(ENTRY_PROMPT) || Typed::marked_in(line).is_some();
        let at = expected.iter().position(has_input)?;
        let (line_start, Typed::InterruptAfter(delay)) = Typed::marked_in(&expected[at])? else {
            return None;
        };
        Some(Self {
            lines_before: Matcher::new(expected[..at].to_vec()),
            line_start: line_start.to_owned(),
            delay,
            followed: 0,
            searched: 0,
            timer: None,
        })
    }

    /// Matches new output, and starts the clock if it reaches the mark. `output` is all that was
    /// written since the last input.
    pub fn follow(&mut self, output: &str, interrupt: &Interrupt) {
        if let Some(last) = output[self.searched..].rfind('\n') {
            let end = self.searched + last + 1;
            for line in output[self.followed..end].lines() {
                self.lines_before.step(line.trim_end());
            }
            self.followed = end;
        }
        self.searched = output.len();
        if self.lines_before.is_complete()
            && line_matches(&self.line_start, &output[self.followed..])
        {
            self.timer = Some(Timer::start(self.delay, interrupt.clone()));
        }
    }

    /// Returns the number of lines up to and including the marked one, or `None` until all the output before the mark
    /// has been shown.
    pub fn lines_shown(&self) -> Option<usize> {
        self.timer.as_ref().and(self.lines_before.furthest()).map(|lines| lines + 1)
    }
}
