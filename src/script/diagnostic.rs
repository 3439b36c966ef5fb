//! Rhai's errors, turned into messages with the source line and the calls that led there.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use rhai::{Engine, EvalAltResult, Position};

use super::compiler::Compiler;
use super::inspect::{self, Layout};
use super::session::MAX_CALL_DEPTH;
use super::{Source, lexer};

/// Of a longer chain of calls, the middle is left out.
const CALLS_SHOWN: usize = 8;

#[derive(Debug, Clone)]
pub struct Place {
    pub source: Source,
    pub position: Position,
}

impl Place {
    fn describe(&self) -> String {
        let line = self.position.line().unwrap_or(1);
        format!("{}:{line}:{}", self.source.name(), self.position.position().unwrap_or(1))
    }
}

#[derive(Debug)]
pub struct Diagnostic {
    message: String,
    pub place: Option<Place>,
    /// Innermost first.
    calls: Vec<String>,
    pub hints: Vec<String>,
}

impl Diagnostic {
    pub(super) fn new(
        error: &EvalAltResult,
        source: &Source,
        compiler: &Compiler,
        engine: &Engine,
    ) -> Self {
        let (mut error, mut source) = (error, source.clone());
        let mut calls = Vec::new();
        let mut place = None;
        loop {
            if !error.position().is_none() {
                place = Some(Place { source: source.clone(), position: error.position() });
            }
            let (call, callee, inner) = match error {
                EvalAltResult::ErrorInFunctionCall(name, module, inner, _) => {
                    let callee = compiler.source_of_function(name, module, inner.position().line());
                    // Rhai's `map` and its like report themselves around the closure that they call.
                    let is_native = matches!(**inner, EvalAltResult::ErrorInFunctionCall(..))
                        && inner.position() == error.position();
                    let call = if name.starts_with("anon$") { "a closure" } else { name };
                    (format!("in {call}, called"), callee.filter(|_| !is_native), inner)
                }
                EvalAltResult::ErrorInModule(name, inner, _) => {
                    (format!("in {name}, imported"), compiler.source_of_module(name), inner)
                }
                _ => break,
            };
            if let Some(callee) = callee {
                calls.extend(place.as_ref().map(|place| format!("{call} at {}", place.describe())));
                source = callee;
            }
            error = inner;
        }
        calls.reverse();
        if calls.len() > CALLS_SHOWN + 1 {
            let hidden = CALLS_SHOWN / 2..calls.len() - CALLS_SHOWN / 2;
            calls.splice(hidden.clone(), [format!("{} more calls", hidden.len())]);
        }
        Self { message: message(error, engine), place, calls, hints: Vec::new() }
    }

    /// The message and its place, in one line.
    pub fn summary(&self) -> String {
        self.place.as_ref().map_or_else(
            || self.message.clone(),
            |place| format!("{}: {}", place.describe(), self.message),
        )
    }

    pub fn render(&self, colour: bool) -> String {
        let mut report = Group::with_title(Level::ERROR.primary_title(&self.message));
        if let Some(Place { source, position }) = &self.place {
            // An error at the end of the text is shown right after its last token.
            let end = source.text().trim_end().len();
            let start = source.offset_of(*position).unwrap_or(end).min(end);
            let line = source.text()[start..].lines().next().unwrap_or_default();
            let length = lexer::lex(line).tokens.first().map_or(0, |token| token.span().end);
            let caret = AnnotationKind::Primary.span(start..start + length);
            report = report
                .element(Snippet::source(source.text()).path(source.name()).annotation(caret));
        }
        let notes = self.calls.iter().map(|call| Level::NOTE.message(call));
        let hints = self.hints.iter().map(|hint| Level::HELP.message(hint));
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[report.elements(notes).elements(hints)]) + "\n"
    }
}

fn message(error: &EvalAltResult, engine: &Engine) -> String {
    let text = match error {
        EvalAltResult::ErrorRuntime(value, _) if value.is_string() => return value.to_string(),
        EvalAltResult::ErrorRuntime(value, _) => {
            return format!(
                "thrown: {}",
                inspect::inspect(engine, value, Layout::BRIEF).unwrap_or_default()
            );
        }
        EvalAltResult::ErrorStackOverflow(_) => {
            return format!("calls are nested too deeply: the limit is {MAX_CALL_DEPTH} levels");
        }
        other => other.to_string(),
    };
    let text = text.strip_suffix(&format!(" ({})", error.position())).unwrap_or(&text);
    let mut characters = text.chars();
    characters
        .next()
        .map(|first| first.to_lowercase().chain(characters).collect())
        .unwrap_or_default()
}
