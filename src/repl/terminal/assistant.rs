//! Completion, hints and colour, as rustyline asks for them.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustyline::completion::{Completer, Pair, longest_common_prefix};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::Validator;
use rustyline::{Context, Helper};

use super::keys::Keys;
use super::layout::Size;
use super::{LONG_LINE_BYTES, highlight};
use crate::repl::commands::code_in;
use crate::repl::{completion, file_names};
use crate::ruby::MixedSession;
use crate::support::console::{ENTRY_PROMPT, Screen};

/// The kind of line that is being edited.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Typing {
    /// An answer to a program's question, typed while the session is busy running that program.
    Answer,
    Code {
        /// The entry's lines before this one, or `None` if they are too long to scan for colouring.
        earlier: Option<String>,
        /// The entry's lines after this one, as they are to be shown.
        below: String,
    },
}

pub struct Assistant {
    pub session: Option<Rc<RefCell<MixedSession>>>,
    pub typing: Typing,
    /// The prompt of the entry's first line. The prompts of its other lines have the same width.
    pub prompt: &'static str,
    keys: Keys,
    screen: Screen,
    /// Whether the line is being drawn for the last time. That drawing stays on the screen, so it
    /// highlights no matching brackets.
    is_final: Cell<bool>,
}

impl Assistant {
    pub fn new(keys: Keys, screen: Screen) -> Self {
        Self {
            session: None,
            typing: Typing::Answer,
            prompt: ENTRY_PROMPT,
            keys,
            screen,
            is_final: Cell::new(false),
        }
    }

    fn session(&self) -> Option<&RefCell<MixedSession>> {
        if self.typing == Typing::Answer { None } else { self.session.as_deref() }
    }

    fn below(&self) -> Option<&str> {
        match &self.typing {
            Typing::Code { below, .. } if !below.is_empty() => Some(below),
            _ => None,
        }
    }

    /// Returns the lines before `line`, or `None` if `line` is to have no colour.
    fn earlier(&self, line: &str) -> Option<&str> {
        let Typing::Code { earlier, .. } = &self.typing else { return None };
        if self.screen.colour && line.len() < LONG_LINE_BYTES { earlier.as_deref() } else { None }
    }
}

impl Helper for Assistant {}

impl Validator for Assistant {}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let pair = |word: String| Pair { display: word.clone(), replacement: word };
        if let Some(replacement) = self.keys.take_replacement() {
            return Ok((0, vec![pair(replacement)]));
        }
        let Some(session) = self.session() else { return Ok((cursor, Vec::new())) };
        let (session, line) = (session.borrow(), &line[..cursor]);
        let (start, mut words) = match line.split_once(' ') {
            Some((command @ (":load" | ":save" | ":edit"), rest)) => {
                let name = rest.trim_start();
                let (start, mut names) = file_names::complete(name);
                let functions = session.vocabulary().own_functions().map(|it| it.name);
                names.extend(functions.filter(|it| command == ":edit" && it.starts_with(name)));
                (cursor - name.len() + start, names)
            }
            _ => {
                let found = completion::complete(line, session.vocabulary());
                (found.start, found.words)
            }
        };
        if words.len() > 1 && self.below().is_some() {
            // A list would be written over the lines below.
            words = Vec::from_iter(longest_common_prefix(&words).map(str::to_owned));
        } else if words.len() > 1 {
            self.keys.note_scrolling();
        }
        Ok((start, words.into_iter().map(pair).collect()))
    }
}

/// A hint that is only shown, and that no key inserts.
pub struct ShownText(String);

impl Hint for ShownText {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant {
    type Hint = ShownText;

    fn hint(&self, line: &str, cursor: usize, _: &Context<'_>) -> Option<ShownText> {
        if let Some(below) = self.below() {
            // rustyline counts an empty row after a line that fills the width. The space moves the cursor to that row.
            let is_full = Size::of_terminal().extent(self.prompt, line).ends_at_margin;
            return Some(ShownText(format!("{}{below}", if is_full { " " } else { "" })));
        }
        let is_wanted = cursor == line.len() && line.len() < LONG_LINE_BYTES && line.contains('(');
        if !is_wanted {
            return None;
        }
        let session = self.session()?;
        // The hint is written as a comment, so that it cannot be taken for input where there is no
        // colour.
        completion::open_call(code_in(line)?, session.borrow().vocabulary())
            .map(|it| ShownText(format!("  // {}", it.signature)))
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        match self.earlier(line) {
            Some(earlier) if code_in(line).is_some() => {
                let cursor = if self.is_final.get() { None } else { Some(cursor) };
                highlight::code(earlier, line, cursor).into()
            }
            _ => line.into(),
        }
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        let style = highlight::QUIET;
        if self.screen.colour && self.below().is_none() {
            format!("{style}{hint}{style:#}").into()
        } else {
            hint.into()
        }
    }

    fn highlight_char(&self, line: &str, _: usize, kind: CmdKind) -> bool {
        self.is_final.set(kind == CmdKind::ForcedRefresh || self.below().is_some());
        // When rustyline draws again for a moved cursor, it leaves out the hint.
        self.earlier(line).is_some() && self.below().is_none()
    }
}
