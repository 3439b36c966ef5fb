//! Rhai's errors, turned into messages with the source line and the calls that led there.

mod finding;
pub mod hints;
pub mod place;
pub mod warnings;

use annotate_snippets::{AnnotationKind, Group, Level, Snippet};
use rhai::{EvalAltResult, ParseError, ParseErrorType, Position};

use super::Source;
use super::compiler::Compiler;
use super::explained::Explained;
use super::host::MAX_CALL_DEPTH;
use super::names::{script_type, written_name};
use super::rhai_quirks::errors::{
    FailedCall, MissingProperty, function_in_data_race, indexing_types, text_without_position,
};
use super::rhai_quirks::is_closure_name;
use super::syntax::lexer;
use super::values::inspect::{self, Layout};
use super::vocabulary::Vocabulary;
use crate::support::platform::{self, IS_BROWSER};
pub use finding::{Finding, Severity};
use hints::Mistake;
use place::{Place, render};

/// A message shows this many calls, and leaves out the middle of a longer chain.
const CALLS_SHOWN: usize = 8;

/// A hook that may change the hints and the correction for a mistake in the source that was run, or in one that it
/// uses.
pub type AddHints = fn(&mut Diagnostic, &Mistake<'_>, &Compiler);

#[derive(Debug)]
pub struct Diagnostic {
    pub message: String,
    pub place: Option<Place>,
    /// The calls that led to the error, innermost first.
    calls: Vec<String>,
    pub hints: Vec<String>,
    /// Whether the error is in the source that was run, and not in one that it uses.
    pub is_in_own_source: bool,
    /// The whole source with its mistake corrected, if a hint knows how.
    pub correction: Option<String>,
    /// Whether the source has a syntax error, so that none of it has run.
    pub is_unparsed: bool,
    /// The byte offset in the source at which its own code failed, if that is known.
    pub failed_at: Option<usize>,
}

impl Diagnostic {
    /// Makes the diagnostic for a source that is refused before it runs.
    pub fn refusal(
        message: String,
        source: &Source,
        position: Position,
        hints: Vec<String>,
    ) -> Box<Self> {
        let place = Some(Place { source: source.clone(), position });
        let calls = Vec::new();
        Box::new(Self {
            message,
            place,
            calls,
            hints,
            is_in_own_source: true,
            correction: None,
            is_unparsed: true,
            failed_at: None,
        })
    }

    pub fn syntax_error(error: &ParseError) -> String {
        syntax_message(error.err_type())
    }

    pub fn new(
        error: &EvalAltResult,
        outermost: &Source,
        compiler: &Compiler,
        known: Vocabulary<'_>,
        add_hints: AddHints,
    ) -> Self {
        let is_unparsed = matches!(error, EvalAltResult::ErrorParsing(..));
        // An error that cannot be caught keeps its position within the function that it happened
        // in.
        let failed_at =
            if error.is_catchable() { outermost.offset_of(error.position()) } else { None };
        let Trace { error, place, calls, in_function } = Trace::of(error, outermost, compiler);
        let mistake = Mistake { error, place: place.as_ref(), in_function, known };
        let mut diagnostic = Self {
            message: message(error, known),
            place: place.clone(),
            calls,
            hints: mistake.hints(),
            is_in_own_source: place.as_ref().is_some_and(|place| place.source == *outermost),
            correction: None,
            is_unparsed,
            failed_at,
        };
        add_hints(&mut diagnostic, &mistake, compiler);
        diagnostic
    }

    /// Returns the message and its place in one line.
    pub fn summary(&self) -> String {
        self.place.as_ref().map_or_else(
            || self.message.clone(),
            |place| format!("{}: {}", place.describe(), self.message),
        )
    }

    pub fn render(&self, colour: bool) -> String {
        let mut report = Group::with_title(Level::ERROR.primary_title(&self.message));
        if let Some(place) = &self.place {
            let (text, span) = place.marked();
            let caret = AnnotationKind::Primary.span(span);
            report =
                report.element(Snippet::source(text).path(place.source.name()).annotation(caret));
        }
        let notes = self.calls.iter().map(|call| Level::NOTE.message(call));
        let hints = self.hints.iter().map(|hint| Level::HELP.message(hint));
        render(report.elements(notes).elements(hints), colour)
    }
}

/// The innermost error, and the calls that led to it.
struct Trace<'a> {
    error: &'a EvalAltResult,
    place: Option<Place>,
    calls: Vec<String>,
    in_function: bool,
}

impl<'a> Trace<'a> {
    fn of(error: &'a EvalAltResult, outermost: &Source, compiler: &Compiler) -> Self {
        let mut trace = Self { error, place: None, calls: Vec::new(), in_function: false };
        let mut source = outermost.clone();
        loop {
            let position = trace.error.position();
            if !position.is_none() {
                trace.place = Some(Place { source: source.clone(), position });
            }
            let (call, callee, inner) = match trace.error {
                EvalAltResult::ErrorInFunctionCall(name, module, inner, _) => {
                    // Rhai's `map` and similar functions wrap a closure's error in a call of their own.
                    let is_native = inner.position() == position
                        && !matches!(**inner, EvalAltResult::ErrorRuntime(..));
                    let callee = compiler.source_of_function(name, module, inner.position().line());
                    let is_closure = is_closure_name(name);
                    trace.in_function |= callee.is_some() && !is_closure;
                    let call = format!(
                        "in {}, called",
                        if is_closure { "a closure" } else { written_name(name) }
                    );
                    (
                        call,
                        callee.filter(|callee| !is_native || is_closure || *callee == source),
                        inner,
                    )
                }
                EvalAltResult::ErrorInModule(name, inner, _) => {
                    (format!("in {name}, imported"), compiler.source_of_module(name), inner)
                }
                _ => break,
            };
            if let Some(callee) = callee {
                // A class's constructor calls `init` without a position, so that call is not listed.
                let is_constructor = inner.position().is_none()
                    && matches!(**inner, EvalAltResult::ErrorInFunctionCall(..));
                if let Some(place) = &trace.place
                    && !is_constructor
                {
                    trace.calls.push(format!("{call} at {}", place.describe()));
                }
                source = callee;
            }
            trace.error = inner;
        }
        if let EvalAltResult::ErrorDataRace(message, _) = trace.error
            && trace.place.is_none()
        {
            // Rhai gives no position for this one, but names the method.
            let method = function_in_data_race(message);
            let position =
                source.text().find(&format!(".{method}(")).map(|dot| source.position_of(dot + 1));
            trace.place = position.map(|position| Place { source, position });
        }
        trace.calls.reverse();
        if trace.calls.len() > CALLS_SHOWN + 1 {
            let hidden = CALLS_SHOWN / 2..trace.calls.len() - CALLS_SHOWN / 2;
            trace.calls.splice(hidden.clone(), [format!("{} more calls", hidden.len())]);
        }
        trace
    }
}

fn message(error: &EvalAltResult, known: Vocabulary<'_>) -> String {
    match error {
        _ if let Some(explained) = Explained::within(error) => explained.message,
        EvalAltResult::ErrorRuntime(value, _) if value.is_string() => {
            value.flatten_clone().to_string()
        }
        EvalAltResult::ErrorRuntime(value, _) => {
            format!(
                "thrown: {}",
                inspect::inspect(known.engine, value, Layout::BRIEF).unwrap_or_default()
            )
        }
        EvalAltResult::ErrorDataTooLarge(message, _) => message.clone(),
        EvalAltResult::ErrorModuleNotFound(path, _) => {
            format!("module not found: {}", path.trim_start_matches(super::names::UNNAMED))
        }
        EvalAltResult::ErrorStackOverflow(_) if IS_BROWSER => {
            platform::mark_entry_unrepeatable();
            format!(
                "calls are nested too deeply: a browser allows {MAX_CALL_DEPTH} levels, and fewer in a large function or through `map` and its like"
            )
        }
        EvalAltResult::ErrorStackOverflow(_) => {
            format!("calls are nested too deeply: the limit is {MAX_CALL_DEPTH} levels")
        }
        EvalAltResult::ErrorDataRace(what, _) if what == "this" => {
            "`this` is in use by the method that calls the closure".to_owned()
        }
        EvalAltResult::ErrorDataRace(..) => {
            "a closure uses a value while a method is changing it".to_owned()
        }
        EvalAltResult::ErrorFunctionNotFound(call, _) => {
            failed_call(&FailedCall::parse(call), known)
        }
        EvalAltResult::ErrorMismatchDataType(expected, found, _)
        | EvalAltResult::ErrorMismatchOutputType(expected, found, _) => {
            match (script_type(expected), script_type(found)) {
                (expected, found) if expected == found => {
                    format!("this {found} must fit in 64 bits")
                }
                (expected, found) => format!("expected {expected}, found {found}"),
            }
        }
        EvalAltResult::ErrorDotExpr(text, _)
            if let Some(MissingProperty { type_name, name, is_setter }) =
                MissingProperty::parse(text) =>
        {
            let access = if is_setter { " that can be set" } else { "" };
            format!("{type_name} has no property `{name}`{access}")
        }
        EvalAltResult::ErrorIndexingType(types, _) => {
            let (value, index) = indexing_types(types);
            format!("{value} cannot be indexed by {index}")
        }
        EvalAltResult::ErrorParsing(cause, _) => syntax_message(cause),
        other => in_lower_case(&text_without_position(other)),
    }
}

fn syntax_message(cause: &ParseErrorType) -> String {
    match cause {
        ParseErrorType::BadInput(rhai::LexError::Runtime(text)) => text.clone(),
        ParseErrorType::BadInput(rhai::LexError::MalformedEscapeSequence(escape)) => format!(
            "syntax error: invalid escape sequence: '{escape}'; a string in backticks keeps its backslashes"
        ),
        _ => format!("syntax error: {}", in_lower_case(&cause.to_string())),
    }
}

fn failed_call(call: &FailedCall<'_>, known: Vocabulary<'_>) -> String {
    let (name, types) = (written_name(call.name), call.script_types());
    if is_closure_name(name) {
        "cannot call this closure".to_owned()
    } else if !name.starts_with(lexer::is_word_character) {
        format!("cannot apply `{name}` to {}", types.join(" and "))
    } else if known.signatures(name).is_empty() {
        format!("function not found: {name}")
    } else {
        format!("wrong arguments: {name}({})", types.join(", "))
    }
}

/// Lowers the first letter, since Rhai starts its messages with a capital.
fn in_lower_case(text: &str) -> String {
    let mut characters = text.chars();
    characters
        .next()
        .map(|first| first.to_lowercase().chain(characters).collect())
        .unwrap_or_default()
}
