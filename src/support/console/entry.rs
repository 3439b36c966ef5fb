//! How a console reads one entry of the prompt, which may take several lines.

use std::cell::Cell;

use super::ConsoleError;

pub const ENTRY_PROMPT: &str = ">> ";
pub const CONTINUATION_PROMPT: &str = ".. ";
pub const RESULT_MARK: &str = "=> ";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Completeness {
    /// The entry can be run, or its syntax error can be reported.
    Complete,
    Unfinished,
    /// The entry has a syntax error, and open brackets that later lines are likely to close.
    FaultyAndOpen,
}

/// The entry that is being read. The REPL implements this, so that a console can ask about the entry without knowing
/// the language.
pub trait Draft {
    fn lines(&self) -> &str;
    fn push_line(&mut self, line: &str);
    fn clear(&mut self);
    fn completeness(&self) -> Completeness;
    /// Checks whether `line` can only continue this entry, as `else` does. Returns `None` for a
    /// line with no code.
    fn is_continued_by(&self, line: &str) -> Option<bool>;
    /// Returns how many steps the next line is indented.
    fn depth(&self) -> usize;
}

/// Reads lines into `draft`, each after a prompt, for as long as `goes_on` returns true. Returns false if the input
/// ends before the first line.
pub fn read_by_lines(
    draft: &mut dyn Draft,
    mut read_line: impl FnMut(&'static str) -> Result<Option<String>, ConsoleError>,
    mut goes_on: impl FnMut(&dyn Draft) -> Result<bool, ConsoleError>,
) -> Result<bool, ConsoleError> {
    let Some(first) = read_line(ENTRY_PROMPT)? else { return Ok(false) };
    draft.push_line(&first);
    while goes_on(draft)? {
        let Some(line) = read_line(CONTINUATION_PROMPT)? else { break };
        draft.push_line(&line);
    }
    Ok(true)
}

/// Looks ahead to see whether the next line with code continues an entry. It remembers the answer, so that it need not
/// scan blank lines and comments again.
#[derive(Debug, Default)]
pub struct Lookahead {
    lines_without_code: usize,
    continues: bool,
}

impl Lookahead {
    /// Checks whether the entry continues. It must be called once after each line. `peek(n)` returns the unread line at
    /// index `n`, if it has arrived.
    pub fn continues(
        &mut self,
        draft: &dyn Draft,
        mut peek: impl FnMut(usize) -> Result<Option<String>, ConsoleError>,
    ) -> Result<bool, ConsoleError> {
        if self.lines_without_code > 0 {
            self.lines_without_code -= 1;
            return Ok(self.continues);
        }
        self.continues = loop {
            let Some(line) = peek(self.lines_without_code)? else { break false };
            match draft.is_continued_by(&line) {
                Some(continues) => break continues,
                None => self.lines_without_code += 1,
            }
        };
        Ok(self.continues)
    }
}

/// Removes the prompts from lines that were pasted from a log, and drops the log's result lines.
#[derive(Debug, Default)]
pub struct CopiedPrompts {
    is_in_log: Cell<bool>,
}

impl CopiedPrompts {
    /// Returns `line` without its copied prompt. `prompt` is the prompt that the line answers.
    pub fn strip<'a>(&self, prompt: &str, line: &'a str) -> &'a str {
        let unlabelled = ["ruby", "rhai"].iter().find_map(|label| line.strip_prefix(label));
        let after = |mark: &str| {
            let line = if mark == ENTRY_PROMPT { unlabelled.unwrap_or(line) } else { line };
            let line = line.trim_start_matches(' ');
            if line == mark.trim_end() { Some("") } else { line.strip_prefix(mark) }
        };
        if prompt != ENTRY_PROMPT {
            return if self.is_in_log.get() { after(prompt).unwrap_or(line) } else { line };
        }
        if self.is_in_log.get() && after(RESULT_MARK).is_some() {
            return "";
        }
        self.is_in_log.set(after(prompt).is_some());
        after(prompt).unwrap_or(line)
    }
}
