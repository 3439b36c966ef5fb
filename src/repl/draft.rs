//! An entry that is being read line by line. A long entry is not parsed again after each line.

use std::cell::{Cell, RefCell};

use super::commands::code_in;
use crate::language::syntax::lexer::{self, Kind, Scanner, Token};
use crate::language::{EntryState, Language};
use crate::ruby::{MixedSession, Outline};
use crate::support::console::{Completeness, Draft};

/// An entry of more lines than this is not parsed while it has an open bracket or ends with an operator. It simply
/// counts as unfinished.
const LINES_WORTH_PARSING: usize = 40;

pub struct EntryDraft<'a> {
    session: &'a RefCell<MixedSession>,
    text: String,
    line_count: usize,
    scanner: Scanner,
    ruby: Outline,
    /// The line of each open bracket, outermost first.
    lines_of_open: Vec<usize>,
    last_code: Option<(Kind, std::ops::Range<usize>)>,
    /// The result of the last parse. It is cleared when a line is added that could change it.
    known_state: Cell<Option<EntryState>>,
}

impl<'a> EntryDraft<'a> {
    pub fn new(session: &'a RefCell<MixedSession>) -> Self {
        Self {
            session,
            text: String::new(),
            line_count: 0,
            scanner: Scanner::default(),
            ruby: Outline::default(),
            lines_of_open: Vec::new(),
            last_code: None,
            known_state: Cell::new(None),
        }
    }

    pub fn into_text(self) -> String {
        self.text
    }

    fn last_code(&self) -> Option<Token<'_>> {
        let (kind, span) = self.last_code.clone()?;
        Some(Token { kind, start: span.start, text: &self.text[span] })
    }

    fn is_plainly_unfinished(&self) -> bool {
        let is_open = self.scanner.is_in_text() || !self.lines_of_open.is_empty();
        self.known_state.get() == Some(EntryState::Unfinished)
            || is_open
            || self.last_code().is_some_and(Token::awaits_operand)
    }

    /// Whether Ruby's rules decide where the entry ends, unless it is valid Rhai.
    fn is_ruby(&self) -> bool {
        match self.session.borrow().chosen_language() {
            Some(language) => language == Language::Ruby,
            None => self.ruby.is_surely_ruby(),
        }
    }

    fn completeness_in_ruby(&self) -> Completeness {
        if self.ruby.has_ended() {
            // After Ruby's `__END__`, the rest of a pipe or a paste is data, so the entry stays open to take it.
            Completeness::FaultyAndOpen
        } else if self.ruby.is_unfinished() {
            Completeness::Unfinished
        } else {
            Completeness::Complete
        }
    }

    /// Checks whether an entry that is not valid Rhai could be the start of a construct of Ruby.
    fn is_unfinished_ruby(&self, code: &str) -> bool {
        let session = self.session.borrow();
        let is_open = self.ruby.awaits_end()
            || (session.has_ruby_run() && self.ruby.is_unfinished() && !self.ruby.is_in_string());
        is_open
            && self.ruby.may_be_ruby()
            && session.chosen_language().is_none()
            && (self.line_count > 1 || session.has_ruby_run() || session.reads_as_ruby(code))
    }

    /// Checks whether a faulty entry with an open bracket is likely to have more lines. A single line with an open `(`
    /// or `[` is more likely a typing error than the start of a longer entry.
    fn is_likely_to_go_on(&self) -> bool {
        let mut open = self.scanner.open_brackets(&self.text);
        !self.scanner.has_stray_bracket()
            && open.any(|bracket| self.line_count > 1 || bracket.text.ends_with('{'))
    }
}

impl Draft for EntryDraft<'_> {
    fn lines(&self) -> &str {
        &self.text
    }

    fn push_line(&mut self, line: &str) {
        self.text.extend([if self.line_count > 0 { "\n" } else { "" }, line]);
        self.line_count += 1;
        self.ruby.push_line(if self.line_count == 1 {
            code_in(line).unwrap_or_default()
        } else {
            line
        });
        if self.scanner.is_in_text() {
            if !self.scanner.may_end_text(&self.text, line) {
                return;
            }
            self.known_state.set(None);
        }
        while let Some(token) = self.scanner.next_token(&self.text) {
            match token.kind {
                Kind::Comment => continue,
                Kind::Open => self.lines_of_open.push(self.line_count),
                Kind::Close => drop(self.lines_of_open.pop()),
                _ => {}
            }
            self.last_code = Some((token.kind, token.span()));
            self.known_state.set(None);
        }
    }

    fn clear(&mut self) {
        *self = Self::new(self.session);
    }

    fn completeness(&self) -> Completeness {
        let Some(code) = code_in(&self.text) else { return Completeness::Complete };
        let session = self.session.borrow();
        let is_long = self.line_count > LINES_WORTH_PARSING;
        // Rhai would take these two words for variables.
        let is_keyword =
            matches!(code.trim(), "begin" | "__END__") && !session.has_variable(code.trim());
        let is_ruby = match session.chosen_language() {
            Some(language) => language == Language::Ruby,
            None => is_keyword || (self.is_ruby() && (is_long || self.scanner.is_in_text())),
        };
        if is_ruby {
            return self.completeness_in_ruby();
        }
        if is_long && self.is_plainly_unfinished() {
            return Completeness::Unfinished;
        }
        let state = session.state_in_rhai(code);
        self.known_state.set(Some(state));
        match state {
            EntryState::Unfinished => Completeness::Unfinished,
            EntryState::Valid => Completeness::Complete,
            _ if self.is_ruby() => self.completeness_in_ruby(),
            _ if self.is_unfinished_ruby(code) => Completeness::Unfinished,
            _ if self.is_likely_to_go_on()
                && (self.ruby.is_unfinished() || !session.reads_as_ruby(code)) =>
            {
                Completeness::FaultyAndOpen
            }
            _ => Completeness::Complete,
        }
    }

    fn is_continued_by(&self, line: &str) -> Option<bool> {
        let (Some(last), Some(_)) = (self.last_code(), code_in(&self.text)) else {
            return Some(false);
        };
        // An unclosed string is taken for a typing error, unless the next pasted line that has such a quote closes it.
        if let Some(quote @ ('"' | '\'')) = self.ruby.closing_quote()
            && self.ruby.may_be_ruby()
            && !self.scanner.is_in_text()
        {
            let quotes = line.matches(quote).count();
            return if quotes == 0 { None } else { Some(quotes % 2 == 1) };
        }
        let lexed = lexer::lex(line);
        let mut code = lexed.code();
        Some(match code.next()?.text {
            "else" | "catch" => last.text == "}",
            "." | "?." => last.text != ";" && code.next().is_some_and(|it| it.kind == Kind::Word),
            "&&" | "??" => last.text != ";",
            _ => false,
        })
    }

    /// Returns the indentation of the next line: one step for each line that has left a bracket open. Inside a string
    /// it is 0, since the spaces would become part of the string.
    fn depth(&self) -> usize {
        if self.is_ruby() {
            return self.ruby.depth();
        }
        if self.scanner.is_in_text() {
            return 0;
        }
        self.lines_of_open.chunk_by(PartialEq::eq).count().max(1)
    }
}
