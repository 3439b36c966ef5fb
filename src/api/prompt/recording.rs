//! A session's entries with what each showed, and a transcript of the entries that the command
//! would show the same way.

use std::rc::Rc;

use crate::api::replay::first_fault;
use crate::api::{Error, PromptOptions};
use crate::support::platform::IS_BROWSER;
use crate::transcript::Recorder;

/// An entry that prints more is left out of the transcript.
const MAX_ENTRY_BYTES: usize = 1 << 20;
const MAX_BYTES: usize = 16 << 20;
/// Each entry that differs costs one replay. After this many replays, all that follows is left out
/// too.
const MAX_REPLAYS: usize = 30;
const MAX_TITLE_CHARACTERS: usize = 70;
/// In a browser, the results of these functions may differ from the command's in the last digit.
const INEXACT_FUNCTIONS: [&str; 17] = [
    "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh",
    "exp", "ln", "log", "log10", "hypot",
];
/// A float with fewer digits than this does not show its last one.
const DIGITS_OF_A_WHOLE_FLOAT: usize = 15;

pub struct Recording {
    pub recorder: Rc<Recorder>,
    seed: u64,
    entries: Vec<Entry>,
    bytes: usize,
    has_inexact_floats: bool,
    exit_status: u8,
}

struct Entry {
    /// The start of what was typed.
    title: String,
    /// What the entry showed, or `None` if the command is known to show something else.
    screen: Option<String>,
}

/// One run of a transcript, and the titles of the entries that it lacks.
pub struct CheckedRun<'a> {
    pub text: String,
    pub left_out: Vec<&'a str>,
}

impl Recording {
    pub fn new(recorder: Rc<Recorder>, seed: u64) -> Self {
        let entries = Vec::new();
        Self { recorder, seed, entries, bytes: 0, has_inexact_floats: false, exit_status: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Keeps what the recorder has written down since the last entry.
    pub fn add(&mut self, typed: &str, is_repeatable: bool, exit_status: Option<u8>) {
        let screen = self.recorder.take_screen();
        self.has_inexact_floats |= IS_BROWSER && names_inexact_function(typed);
        let is_kept = is_repeatable
            && screen.len() <= MAX_ENTRY_BYTES
            && self.bytes + screen.len() <= MAX_BYTES
            && !(self.has_inexact_floats && shows_whole_float(&screen));
        let first_line = typed.lines().next().unwrap_or_default();
        let title = first_line.chars().take(MAX_TITLE_CHARACTERS).collect();
        if is_kept {
            self.bytes += screen.len();
            self.exit_status = exit_status.unwrap_or(0);
            self.entries.push(Entry { title, screen: Some(screen) });
        } else {
            self.entries.push(Entry { title, screen: None });
        }
    }

    /// Replays the entries, and leaves out each that then shows something else than it did.
    pub fn check(&self, options: &PromptOptions) -> Result<CheckedRun<'_>, Error> {
        let mut screens: Vec<Option<&str>> =
            self.entries.iter().map(|entry| entry.screen.as_deref()).collect();
        let mut replays = 0;
        loop {
            replays += 1;
            let screen: String = screens.iter().flatten().copied().collect();
            let status = if matches!(screens.last(), Some(Some(_))) { self.exit_status } else { 0 };
            let command = format!("guesswork --seed {}", self.seed);
            let text = self.recorder.transcript_of(&screen, &command, status);
            let Some(fault) = first_fault(&text, options)? else {
                let entries = self.entries.iter().zip(screens);
                let left_out = entries.filter(|(_, screen)| screen.is_none());
                let left_out = left_out.map(|(entry, _)| entry.title.as_str()).collect();
                return Ok(CheckedRun { text, left_out });
            };
            let Some(faulty) = entry_at(&screens, fault.line) else {
                return Err(Error::Transcript(format!(
                    "the session does not replay; line {fault}"
                )));
            };
            let end = if replays < MAX_REPLAYS { faulty + 1 } else { screens.len() };
            screens[faulty..end].fill(None);
        }
    }
}

/// Finds the entry that is to blame for a difference at this line of the run. A difference on the
/// line where an entry is typed comes from the output of the entry before it.
fn entry_at(screens: &[Option<&str>], line: usize) -> Option<usize> {
    // The command is line 1.
    let (mut first_line, mut found) = (2, None);
    for (index, screen) in screens.iter().enumerate() {
        if let Some(screen) = screen
            && first_line < line
        {
            found = Some(index);
            first_line += screen.lines().count();
        }
    }
    found
}

fn names_inexact_function(code: &str) -> bool {
    let mut words = code.split(|it: char| !it.is_alphanumeric());
    code.contains("**") || words.any(|word| INEXACT_FUNCTIONS.contains(&word))
}

fn shows_whole_float(screen: &str) -> bool {
    let mut numbers = screen.split(|it: char| !it.is_ascii_digit() && it != '.');
    numbers.any(|number| {
        number.trim_matches('.').contains('.') && number.len() > DIGITS_OF_A_WHOLE_FLOAT
    })
}
