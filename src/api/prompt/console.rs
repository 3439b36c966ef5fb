//! The caller's console, with the lines that were entered and not yet read.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use crate::api::{Console, NextEntry, TextKind};
use crate::language::{Language, Layout};
use crate::repl::{INDENT, LineEditor};
use crate::support::console::{
    self, CONTINUATION_PROMPT, Completeness, ConsoleError, CopiedPrompts, Draft, ENTRY_PROMPT,
    Lookahead, Picture,
};
use crate::support::interrupt::Interrupt;

pub struct QueuedConsole {
    inner: RefCell<Box<dyn Console>>,
    interrupt: Interrupt,
    lines: RefCell<VecDeque<String>>,
    copied_prompts: CopiedPrompts,
    /// The entry that the prompt is about to read.
    entry: Cell<Option<String>>,
    pub next_entry: Cell<NextEntry>,
}

impl QueuedConsole {
    pub fn new(inner: Box<dyn Console>, interrupt: Interrupt) -> Self {
        Self {
            inner: RefCell::new(inner),
            interrupt,
            lines: RefCell::default(),
            copied_prompts: CopiedPrompts::default(),
            entry: Cell::default(),
            next_entry: Cell::default(),
        }
    }

    pub fn set_lines(&self, text: Option<&str>) {
        let lines = text.into_iter().flat_map(|text| text.split('\n'));
        self.next_entry.take();
        let lines = lines.map(|line| line.trim_end_matches('\r').to_owned());
        self.lines.replace(lines.collect());
    }

    /// Takes the lines of one entry. Returns false if no entry is left, or if the last is
    /// unfinished.
    pub fn prepare_entry(&self, draft: &mut dyn Draft) -> bool {
        let mut lookahead = Lookahead::default();
        let peek = |distance: usize| {
            let lines = self.lines.borrow();
            let line = lines.get(distance);
            Ok(line.map(|line| self.copied_prompts.strip(CONTINUATION_PROMPT, line).to_owned()))
        };
        let mut prompt = ENTRY_PROMPT;
        while let Some(line) = self.next_line() {
            draft.push_line(self.copied_prompts.strip(prompt, &line));
            let is_last_and_blank = line.trim().is_empty() && self.lines.borrow().is_empty();
            let goes_on = lookahead.continues(draft, peek) == Ok(true)
                || match draft.completeness() {
                    Completeness::Complete => false,
                    Completeness::Unfinished => true,
                    Completeness::FaultyAndOpen => !is_last_and_blank,
                };
            if goes_on {
                prompt = CONTINUATION_PROMPT;
            } else if draft.lines().trim().is_empty() {
                draft.clear();
            } else {
                self.entry.set(Some(draft.lines().to_owned()));
                self.next_entry.take();
                return true;
            }
        }
        if prompt == CONTINUATION_PROMPT {
            let text = format!("{}\n{}", draft.lines(), INDENT.repeat(draft.depth()));
            self.next_entry.set(NextEntry::Unfinished(text));
        }
        false
    }

    /// Takes the lines that nothing has read, unless they are all blank.
    pub fn take_lines(&self) -> Option<String> {
        let text = Vec::from(self.lines.take()).join("\n");
        if text.trim().is_empty() { None } else { Some(text) }
    }

    fn next_line(&self) -> Option<String> {
        self.lines.borrow_mut().pop_front()
    }

    fn write_as(&self, kind: TextKind, text: &str) -> Result<(), ConsoleError> {
        Ok(self.inner.borrow_mut().write_as(kind, text)?)
    }
}

impl console::Console for QueuedConsole {
    fn write(&self, text: &str) -> Result<(), ConsoleError> {
        Ok(self.inner.borrow_mut().write(text)?)
    }

    fn draw(&self, picture: &Picture) -> Result<(), ConsoleError> {
        Ok(self.inner.borrow_mut().draw(&picture.svg, &picture.text)?)
    }

    fn write_error(&self, text: &str) {
        let _ = self.write_as(TextKind::Error, text);
    }

    fn warn(&self, text: &str) {
        let _ = self.write_as(TextKind::Note, text);
    }

    fn read_line(&self, prompt: &str) -> Result<Option<String>, ConsoleError> {
        self.interrupt.check()?;
        if let Some(line) = self.next_line() {
            self.write(prompt)?;
            self.write_as(TextKind::Answer, &format!("{line}\n"))?;
            return Ok(Some(line));
        }
        let line = self.inner.borrow_mut().read_line(prompt)?;
        self.interrupt.check()?;
        Ok(line)
    }

    fn read_entry(&self, draft: &mut dyn Draft) -> Result<bool, ConsoleError> {
        let Some(entry) = self.entry.take() else {
            // An entry is running, so this is the prompt of a breakpoint, which asks as a script does.
            let goes_on = |draft: &dyn Draft| Ok(draft.completeness() == Completeness::Unfinished);
            return console::read_by_lines(draft, |prompt| self.read_line(prompt), goes_on);
        };
        for line in entry.split('\n') {
            draft.push_line(line);
        }
        self.write_as(TextKind::Entry, &(entry + "\n")).map(|()| true)
    }

    fn reopen_entry(&self, entry: &str) {
        self.next_entry.set(NextEntry::Offered(entry.to_owned()));
    }

    fn is_interactive(&self) -> bool {
        true
    }
}

impl LineEditor for QueuedConsole {
    fn show_translation(&self, rhai: &str) -> Result<(), ConsoleError> {
        self.write_as(TextKind::Note, &format!("// {}\n", rhai.replace('\n', "\n// ")))
    }

    fn show_language(&self, language: Language) -> Result<(), ConsoleError> {
        self.write_as(TextKind::Note, &format!("Entries are now read as {}.\n", language.name()))
    }

    fn suggest(&self, entry: String) {
        self.next_entry.set(NextEntry::Offered(entry));
    }

    /// Wrapping is left to the caller.
    fn layout(&self) -> Option<Layout> {
        Some(Layout::Page)
    }
}
