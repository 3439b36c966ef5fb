//! Makes a saved script set `_`, as the prompt does after each result.

use crate::language::syntax::lexer::{self, Kind, Token};
use crate::language::syntax::outline::{classes, functions, outer_tokens};

/// Returns the same code, with the value of its last statement put into `_`.
pub fn keeping_result(code: &str) -> String {
    let mut tokens = outer_tokens(code);
    tokens.retain(|token| token.kind != Kind::Comment);
    while tokens.pop_if(|token| token.text == ";").is_some() {}
    let after_classes = classes(code).last().map_or(0, |class| class.span.end);
    let after_functions =
        functions(code).last().map_or(0, |function| function.span.end).max(after_classes);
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
