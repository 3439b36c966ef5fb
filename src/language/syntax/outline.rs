//! Finding the functions, classes and statements in the text of valid code.

use std::ops::Range;

use super::lexer::{self, Kind, Token};

#[derive(Debug, Clone)]
pub struct WrittenFunction<'a> {
    /// The name includes any type before it, as in `int.double`.
    pub name: &'a str,
    pub parameters: Vec<&'a str>,
    /// The body includes its braces.
    pub body: &'a str,
    /// The bytes of the whole function. They include its doc comment, which is valid only before a
    /// function.
    pub span: Range<usize>,
    /// The offset of the keyword `fn`.
    pub start: usize,
}

/// Returns the tokens outside all brackets, and the outermost brackets themselves.
pub fn outer_tokens(code: &str) -> Vec<Token<'_>> {
    let mut depth = 0usize;
    let is_outer = |token: &Token<'_>| {
        depth = depth.saturating_sub(usize::from(token.kind == Kind::Close));
        let is_outer = depth == 0;
        depth += usize::from(token.kind == Kind::Open);
        is_outer
    };
    lexer::lex(code).tokens.into_iter().filter(is_outer).collect()
}

pub fn functions(code: &str) -> Vec<WrittenFunction<'_>> {
    let tokens = outer_tokens(code);
    let function = |at: usize| {
        let find = |text: &str| tokens[at..].iter().find(|token| token.text == text);
        let (open, close, end) = (find("(")?, find(")")?, find("}")?.span().end);
        Some(WrittenFunction {
            name: code[tokens[at].span().end..open.start].trim(),
            parameters: parameters_in(code.get(open.span().end..close.start)?),
            body: code.get(find("{")?.start..end)?,
            span: start_with_heading(&tokens, at)..end,
            start: tokens[at].start,
        })
    };
    (0..tokens.len()).filter(|&at| tokens[at].text == "fn").filter_map(function).collect()
}

#[derive(Debug, Clone)]
pub struct ClassText<'a> {
    pub name: &'a str,
    /// The text between the braces.
    pub methods: &'a str,
    /// The bytes of the whole class, with its doc comment.
    pub span: Range<usize>,
}

pub fn classes(code: &str) -> Vec<ClassText<'_>> {
    let tokens = outer_tokens(code);
    let class = |at: usize| {
        let name =
            tokens.get(at + 1).filter(|name| name.kind == Kind::Word && name.text != "in")?;
        let find = |text: &str| tokens[at..].iter().find(|token| token.text == text);
        let (open, close) = (find("{")?, find("}")?);
        let span = start_with_heading(&tokens, at)..close.span().end;
        Some(ClassText { name: name.text, methods: code.get(open.span().end..close.start)?, span })
    };
    (0..tokens.len()).filter(|&at| tokens[at].text == "class").filter_map(class).collect()
}

/// Returns the offset of the doc comment or the `private` before a keyword, or else of the keyword.
fn start_with_heading(tokens: &[Token<'_>], keyword: usize) -> usize {
    let is_heading = |token: &&Token<'_>| {
        token.text == "private" || token.text.starts_with("///") || token.text.starts_with("/**")
    };
    let before = tokens[..keyword].iter().rev();
    let heading = before.take_while(|it| is_heading(it) || it.kind == Kind::Comment);
    heading.filter(is_heading).last().unwrap_or(&tokens[keyword]).start
}

/// Returns the offset at which the last statement before `offset` ends. Only an end that is certain counts.
pub fn end_of_statement_before(code: &str, offset: usize) -> usize {
    let mut tokens = outer_tokens(code);
    tokens.retain(|token| token.kind != Kind::Comment && token.start <= offset);
    tokens
        .array_windows()
        .rfind(|[last, next]| ends_statement(last, next))
        .map_or(0, |[last, _]| last.span().end)
}

/// Whether a statement surely ends between these two tokens.
pub fn ends_statement(last: &Token<'_>, next: &Token<'_>) -> bool {
    let goes_on = matches!(next.text, "else" | "catch" | "while" | "until" | "in" | "as");
    last.text == ";"
        || (last.text == "}"
            && (next.kind == Kind::Word || next.text.starts_with("///"))
            && !goes_on)
}

/// Splits a list of parameters. Each is a name or a pattern.
fn parameters_in(list: &str) -> Vec<&str> {
    let mut tokens = outer_tokens(list);
    tokens.retain(|token| token.kind != Kind::Comment);
    let parameters = tokens.split(|token| token.text == ",");
    parameters.filter_map(|it| list.get(it.first()?.start..it.last()?.span().end)).collect()
}
