//! A place in a source, which a message points at.

use std::ops::Range;

use annotate_snippets::{Group, Renderer};
use rhai::{EvalAltResult, ParseErrorType, Position};

use crate::language::Source;
use crate::language::syntax::lexer;

#[derive(Debug, Clone)]
pub struct Place {
    pub source: Source,
    pub position: Position,
}

impl Place {
    /// Returns the place's byte offset. An error at the end of the text is placed right after the
    /// last token.
    pub fn offset(&self) -> usize {
        let end = self.source.text().trim_end().len();
        self.source.offset_of(self.position).unwrap_or(end).min(end)
    }

    pub fn line_span(&self) -> Range<usize> {
        let (before, after) = self.source.text().split_at(self.offset());
        before.rfind('\n').map_or(0, |at| at + 1)
            ..before.len() + after.find('\n').unwrap_or(after.len())
    }

    /// Returns the source text before this place.
    pub fn before(&self) -> &str {
        &self.source.text()[..self.offset()]
    }

    pub fn line(&self) -> &str {
        &self.source.text()[self.line_span()]
    }

    pub fn token(&self) -> &str {
        let rest = &self.source.text()[self.offset()..self.line_span().end];
        &rest[..lexer::lex(rest).tokens.first().map_or(0, |token| token.span().end)]
    }

    pub fn lacks_semicolon_above(&self, error: &EvalAltResult) -> bool {
        let starts_line = self.before().trim_end_matches([' ', '\t']).ends_with('\n');
        starts_line
            && matches!(error, EvalAltResult::ErrorParsing(ParseErrorType::MissingToken(token, _), _) if token == ";")
    }

    /// Returns the text that an error shows, and the byte range that it marks.
    pub fn marked(&self) -> (&str, Range<usize>) {
        let in_ruby = self.source.ruby_line(self.position.line().unwrap_or(1));
        in_ruby.unwrap_or_else(|| {
            (self.source.text(), self.offset()..self.offset() + self.token().len())
        })
    }

    pub fn describe(&self) -> String {
        let line = self.position.line().unwrap_or(1);
        if self.source.is_translated() {
            return format!("{}:{line}", self.source.name());
        }
        format!("{}:{line}:{}", self.source.name(), self.position.position().unwrap_or(1))
    }
}

pub fn render(report: Group<'_>, colour: bool) -> String {
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[report]) + "\n"
}
