//! The answer to each request, in the protocol's JSON.

use serde_json::{Value, json};

use super::definitions::{self, NameAt};
use super::documents::Documents;
use super::lines::{Lines, Position, units};
use super::symbols::{self, Symbol};
use crate::language::Vocabulary;
use crate::language::check::{Check, CheckedFile};
use crate::language::diagnostics::{Finding, Severity};
use crate::language::syntax::lexer::{CLASS_WORDS, KEYWORDS};
use crate::library::Topic;
use crate::repl::{self, Highlight};

/// The types of semantic tokens. The protocol refers to a type by its index in this list.
pub const TOKEN_TYPES: [&str; 6] = ["comment", "string", "number", "keyword", "function", "class"];

/// The protocol's numbers for the kinds of completions.
#[derive(Clone, Copy)]
enum CompletionKind {
    Function = 3,
    Variable = 6,
    Class = 7,
    Module = 9,
    Keyword = 14,
}

/// A request about one document.
pub struct Question<'a> {
    pub check: &'a Check,
    pub lines: Lines<'a>,
    /// The byte offset of the cursor. It is 0 if the request has no position.
    pub offset: usize,
    pub documents: &'a Documents<'a>,
    pub topics: &'a [Topic],
}

impl Question<'_> {
    fn text(&self) -> &str {
        self.check.script().source.text()
    }

    fn known(&self) -> Vocabulary<'_> {
        self.check.script().session.vocabulary()
    }
}

pub fn findings(file: &CheckedFile) -> Value {
    let lines = Lines::of(file.source.text());
    let diagnostic = |finding: &Finding| {
        let severity = if finding.severity == Severity::Error { 1 } else { 2 };
        json!({"range": lines.range(&finding.span), "severity": severity, "source": "guesswork", "message": finding.text()})
    };
    file.findings.iter().map(diagnostic).collect()
}

pub fn completions(question: &Question<'_>) -> Value {
    let (before, known) = (&question.text()[..question.offset], question.known());
    let found = repl::complete(before, known);
    let range = question.lines.range(&(found.start..question.offset));
    let module = NameAt::module_before(&before[..found.start]);
    let own: Vec<_> =
        module.map_or_else(|| known.own_functions().collect(), |alias| known.functions_in(alias));
    let item = |word: &String| {
        let built_in = if module.is_none() { known.catalog().named(word).first() } else { None };
        let signature = own.iter().find(|it| it.name == *word).or(built_in);
        let kind = match signature {
            Some(_) if word.starts_with(char::is_uppercase) => CompletionKind::Class,
            Some(_) => CompletionKind::Function,
            None if KEYWORDS.contains(&word.as_str()) || CLASS_WORDS.contains(&word.as_str()) => {
                CompletionKind::Keyword
            }
            None if known.module(word).is_some() => CompletionKind::Module,
            None => CompletionKind::Variable,
        };
        let mut item = json!({"label": word, "kind": kind as u8, "textEdit": {"range": range, "newText": word}});
        if let Some(signature) = signature {
            item["detail"] = signature.to_string().into();
        }
        item
    };
    // The list has only the words that start with what is typed, so it is marked incomplete, which makes the editor ask
    // again after each key.
    json!({"isIncomplete": true, "items": Value::from_iter(found.words.iter().map(item))})
}

pub fn signature(question: &Question<'_>) -> Value {
    let Some(call) = repl::open_call(&question.text()[..question.offset], question.known()) else {
        return Value::Null;
    };
    let label = call.signature.to_string();
    let mut start = units(&call.signature.name) + "(".len();
    let parameters = call.signature.parameters.iter().map(|parameter| {
        let span = [start, start + units(&parameter.to_string())];
        start = span[1] + ", ".len();
        json!({"label": span})
    });
    let summary = call.signature.doc.split("\n\n").next().unwrap_or_default();
    json!({
        "signatures": [{"label": label, "documentation": summary, "parameters": Value::from_iter(parameters)}],
        "activeSignature": 0,
        "activeParameter": call.parameter,
    })
}

pub fn hover(question: &Question<'_>) -> Value {
    let Some(name) = NameAt::find(question.text(), question.offset) else { return Value::Null };
    let definitions = definitions::of(&name, question.check);
    // A variable has no value before the script runs, so the line that defines it is shown in place of help.
    let text = match definitions.first() {
        Some(definition) if definition.is_variable => Some(definition.line().to_owned()),
        _ => repl::help_page(&name.qualified(), &question.check.script().session, question.topics)
            .ok(),
    };
    let Some(text) = text.or_else(|| Some(definitions.first()?.line().to_owned())) else {
        return Value::Null;
    };
    json!({"contents": {"kind": "plaintext", "value": text.trim_end()}, "range": question.lines.range(&name.token.span())})
}

pub fn definitions(question: &Question<'_>) -> Value {
    let Some(name) = NameAt::find(question.text(), question.offset) else { return Value::Null };
    let location = |definition: definitions::Definition<'_>| {
        let source = &definition.file.source;
        json!({"uri": question.documents.uri_of(source), "range": Lines::of(source.text()).range(&definition.name)})
    };
    definitions::of(&name, question.check).into_iter().map(location).collect()
}

pub fn outline(question: &Question<'_>) -> Value {
    fn to_json(symbol: &Symbol<'_>, lines: &Lines<'_>) -> Value {
        json!({
            "name": symbol.name,
            "kind": symbol.kind as u8,
            "range": lines.range(&symbol.span),
            "selectionRange": lines.range(&symbol.name_span),
            "children": Value::from_iter(symbol.members.iter().map(|member| to_json(member, lines))),
        })
    }
    symbols::of(question.check.script())
        .iter()
        .map(|symbol| to_json(symbol, &question.lines))
        .collect()
}

/// Returns the semantic tokens. Each is five numbers: its line and its column, both relative to the previous token, its
/// length, its type, and 0 for no modifiers.
pub fn colours(question: &Question<'_>) -> Value {
    let (text, classes) = (question.text(), question.known().classes());
    let (mut numbers, mut last) = (Vec::new(), Position::default());
    for (span, highlight) in repl::colours(text, None) {
        let name = match highlight {
            Highlight::Comment => "comment",
            Highlight::Text => "string",
            Highlight::Number => "number",
            Highlight::Keyword => "keyword",
            _ if classes.iter().any(|class| class.name == text[span.clone()]) => "class",
            _ => "function",
        };
        let token_type =
            TOKEN_TYPES.iter().position(|&other| other == name).expect("the list has every type");
        // Some editors do not accept a token that spans lines, so each line gets a token of its own.
        let mut offset = span.start;
        for part in text[span].split('\n') {
            let start = question.lines.position(offset);
            offset += part.len() + 1;
            if !part.is_empty() {
                let column = if start.line == last.line {
                    start.character - last.character
                } else {
                    start.character
                };
                numbers.extend([start.line - last.line, column, units(part), token_type, 0]);
                last = start;
            }
        }
    }
    json!({"data": numbers})
}
