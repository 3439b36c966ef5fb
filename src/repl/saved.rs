//! Turning the entries that worked into one script.
//!
//! Three things are allowed at the prompt and not in a file: leaving out the `;` between entries,
//! defining a function twice, and `_`.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use crate::files::{self, FileError};
use crate::script::lexer::{self, Kind, Token};

const HEADER: &str = "// Saved from the guesswork prompt.\n";

#[derive(Debug)]
pub struct Worked {
    pub code: String,
    /// Whether its value became `_`.
    pub is_last_result: bool,
}

/// Writes the script, and says what it did. A file that is already there is kept as a backup.
pub fn save(entries: &[Worked], file: &Path) -> Result<String, FileError> {
    let mut report = format!("saved {} entries to {}", entries.len(), file.display());
    let text = script(entries);
    if file.is_file() && !std::fs::read(file).is_ok_and(|old| text.as_bytes().starts_with(&old)) {
        let names = (1..).map(|number| {
            file.with_added_extension(if number == 1 {
                "bak".into()
            } else {
                format!("bak{number}")
            })
        });
        let backup = names.into_iter().find(|name| !name.exists()).unwrap_or_default();
        std::fs::copy(file, &backup)
            .map_err(|cause| FileError::Write { path: backup.clone(), cause })?;
        report.push_str(&format!("; the old file is now {}", backup.display()));
    }
    files::write_atomically(file, &text)?;
    Ok(report)
}

fn script(entries: &[Worked]) -> String {
    let mut defined_later = HashSet::new();
    let mut is_result_wanted = false;
    let mut pieces = Vec::new();
    for entry in entries.iter().rev() {
        let mut code = entry.code.clone();
        for function in functions(&entry.code).into_iter().rev() {
            if !defined_later.insert((function.name, function.parameters)) {
                code.replace_range(function.span, "");
            }
        }
        let reads_result = lexer::lex(&code).code().any(|token| token.text == "_");
        if entry.is_last_result && std::mem::take(&mut is_result_wanted) {
            code = keeping_result(&code);
        }
        is_result_wanted |= reads_result;
        pieces.push(terminated(code.trim()));
    }
    pieces.push(HEADER.to_owned());
    pieces.into_iter().rev().collect()
}

fn terminated(code: &str) -> String {
    let Some(last) = lexer::lex(code).code().next_back() else { return String::new() };
    let end = last.span().end;
    let is_closed =
        last.text == ";" || functions(code).last().is_some_and(|function| function.span.end == end);
    format!("{}{}{}\n", &code[..end], if is_closed { "" } else { ";" }, &code[end..])
}

/// The tokens outside all brackets, with the outermost brackets themselves.
fn outer_tokens(code: &str) -> Vec<Token<'_>> {
    let mut depth = 0usize;
    let is_outer = |token: &Token<'_>| {
        depth = depth.saturating_sub(usize::from(token.kind == Kind::Close));
        let is_outer = depth == 0;
        depth += usize::from(token.kind == Kind::Open);
        is_outer
    };
    lexer::lex(code).tokens.into_iter().filter(is_outer).collect()
}

struct Function<'a> {
    name: &'a str,
    parameters: usize,
    /// With its doc comment, which may stand before nothing else.
    span: Range<usize>,
}

fn functions(code: &str) -> Vec<Function<'_>> {
    let tokens = outer_tokens(code);
    let function = |at: usize| {
        let find = |text: &str| (at..tokens.len()).find(|&index| tokens[index].text == text);
        let (open, close) = (tokens[find("(")?], tokens[find(")")?]);
        let before = tokens[..at]
            .iter()
            .rev()
            .take_while(|token| token.kind == Kind::Comment || token.text == "private");
        Some(Function {
            name: code[tokens[at].span().end..open.start].trim(),
            parameters: lexer::lex(&code[open.start..close.start])
                .code()
                .filter(|token| token.kind == Kind::Word)
                .count(),
            span: before.last().unwrap_or(&tokens[at]).start..tokens[find("}")?].span().end,
        })
    };
    (0..tokens.len()).filter(|&at| tokens[at].text == "fn").filter_map(function).collect()
}

/// The same code, with the value of its last statement put into `_`.
fn keeping_result(code: &str) -> String {
    let mut tokens = outer_tokens(code);
    tokens.retain(|token| token.kind != Kind::Comment);
    while tokens.pop_if(|token| token.text == ";").is_some() {}
    let after_functions = functions(code).last().map_or(0, |function| function.span.end);
    let first = tokens
        .iter()
        .rposition(|token| token.text == ";" || token.start < after_functions)
        .map_or(0, |at| at + 1);
    let statement = &tokens[first..];
    let (Some(head), Some(last)) = (statement.first(), statement.last()) else {
        return code.to_owned();
    };
    let (before, after) = (&code[..head.start], &code[last.span().end..]);
    let text = &code[head.start..last.span().end];
    let is_assignment = |token: &Token<'_>| {
        token.kind == Kind::Symbol
            && token.text.ends_with('=')
            && !["==", "!=", "<=", ">=", "..="].contains(&token.text)
    };
    let closure = statement
        .iter()
        .position(|token| matches!(token.text, "|" | "||"))
        .unwrap_or(statement.len());
    match statement[..closure].iter().position(is_assignment) {
        Some(sign) => {
            let start = statement[..sign]
                .iter()
                .rposition(|token| matches!(token.text, "let" | "const" | "}"))
                .map_or(0, |at| at + 1);
            format!(
                "{before}{text}; let _ = {}{after}",
                code[statement[start].start..statement[sign].start].trim()
            )
        }
        None if head.kind == Kind::Word && lexer::KEYWORDS.contains(&head.text) => {
            format!("{before}let _ = {{ {text} }}{after}")
        }
        None => format!("{before}let _ = {text}{after}"),
    }
}
