//! Completion, hints and colour, as rustyline asks for them.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::Validator;
use rustyline::{Context, Helper};

use super::highlight;
use super::keys::Keys;
use crate::console::Screen;
use crate::repl::commands::code_in;
use crate::repl::completion;
use crate::script::Session;

/// What the line being edited is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Typing {
    /// To a program's question, while the session is busy running it.
    Answer,
    /// With the lines of the same entry before it.
    Code { earlier: String },
}

pub struct Assistant {
    pub session: Option<Rc<RefCell<Session>>>,
    pub typing: Typing,
    keys: Keys,
    screen: Screen,
    /// The last drawing of a line stays on the screen, so it marks no bracket.
    is_final: Cell<bool>,
}

impl Assistant {
    pub fn new(keys: Keys, screen: Screen) -> Self {
        Self { session: None, typing: Typing::Answer, keys, screen, is_final: Cell::new(false) }
    }

    fn code(&self) -> Option<(&RefCell<Session>, &str)> {
        match &self.typing {
            Typing::Answer => None,
            Typing::Code { earlier } => Some((self.session.as_deref()?, earlier)),
        }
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
        context: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let pair = |word: String| Pair { display: word.clone(), replacement: word };
        if let Some(replacement) = self.keys.take_replacement() {
            return Ok((0, vec![pair(replacement)]));
        }
        let Some((session, _)) = self.code() else { return Ok((cursor, Vec::new())) };
        if [":load ", ":save ", ":edit "].iter().any(|command| line.starts_with(command)) {
            return FilenameCompleter::new().complete(line, cursor, context);
        }
        let found = completion::complete(&line[..cursor], session.borrow().vocabulary());
        Ok((found.start, found.words.into_iter().map(pair).collect()))
    }
}

/// Text to read, which no key inserts.
pub struct SignatureHint(String);

impl Hint for SignatureHint {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant {
    type Hint = SignatureHint;

    fn hint(&self, line: &str, cursor: usize, _: &Context<'_>) -> Option<SignatureHint> {
        let (session, _) = self.code().filter(|_| cursor == line.len() && line.contains('('))?;
        // Written as a comment, so that it cannot be taken for input where there is no colour.
        completion::signature(code_in(line)?, session.borrow().vocabulary())
            .map(|it| SignatureHint(format!("  // {it}")))
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        match self.code().filter(|_| self.screen.colour && code_in(line).is_some()) {
            Some((_, earlier)) => {
                highlight::code(earlier, line, (!self.is_final.get()).then_some(cursor)).into()
            }
            None => line.into(),
        }
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        let style = highlight::QUIET;
        if self.screen.colour { format!("{style}{hint}{style:#}").into() } else { hint.into() }
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        self.is_final.set(kind == CmdKind::ForcedRefresh);
        self.screen.colour && self.code().is_some()
    }
}
