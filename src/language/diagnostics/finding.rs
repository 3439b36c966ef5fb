//! A mistake that is found in the text of a source, before any of it runs.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Snippet};

use super::Diagnostic;
use super::place::render;
use crate::language::Source;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The code fails whenever it is reached.
    Error,
    /// The code is probably not what was meant.
    Warning,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    pub severity: Severity,
    /// The bytes of the file's [`Source`] that the finding is about.
    pub span: Range<usize>,
    pub message: String,
    pub hints: Vec<String>,
}

impl Finding {
    pub fn error(diagnostic: Diagnostic) -> Self {
        let span = diagnostic.place.map_or(0..0, |place| place.marked().1);
        let hints = diagnostic.hints.into_iter().filter(|hint| !hint.is_empty()).collect();
        Self { severity: Severity::Error, span, message: diagnostic.message, hints }
    }

    pub fn render(&self, source: &Source, colour: bool) -> String {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let caret = AnnotationKind::Primary.span(self.span.clone());
        let snippet = Snippet::source(source.text()).path(source.name()).annotation(caret);
        let hints = self.hints.iter().map(|hint| Level::HELP.message(hint));
        render(level.primary_title(&self.message).element(snippet).elements(hints), colour)
    }

    /// Returns the message with its hints, for an editor that shows the place by itself.
    pub fn text(&self) -> String {
        [std::slice::from_ref(&self.message), &self.hints].concat().join("\n")
    }
}
