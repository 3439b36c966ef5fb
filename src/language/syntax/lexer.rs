//! A forgiving lexer for code that may be half typed, or not Rhai at all.
//!
//! Rhai's own lexer needs its parser to get through a backtick string, and keeps no token's text.

use std::ops::Range;

pub use crate::language::names::is_word_character;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Comment,
    /// A string or character, or the literal part of a backtick string.
    Text,
    Number,
    Word,
    Open,
    Close,
    Symbol,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Whether the token needs an operand after it, so that code which ends with it is incomplete.
    pub fn awaits_operand(self) -> bool {
        self.kind == Kind::Symbol && !matches!(self.text, ";" | ".." | "..=")
    }
}

#[derive(Debug, Default)]
pub struct Lexed<'a> {
    pub tokens: Vec<Token<'a>>,
    /// The brackets still open at the end, outermost first.
    pub open: Vec<Token<'a>>,
    /// Whether the code ends inside a comment or string that a further line can continue.
    pub ends_in_text: bool,
}

impl<'a> Lexed<'a> {
    /// Whether the code ends with `;`, which hides its value.
    pub fn ends_statement(&self) -> bool {
        self.code().next_back().is_some_and(|last| last.text == ";")
    }

    /// Returns the start of a `/*` that nothing closes.
    pub fn open_comment(&self) -> Option<usize> {
        let last = self.tokens.last()?;
        if self.ends_in_text && last.kind == Kind::Comment { Some(last.start) } else { None }
    }

    pub fn code(&self) -> impl DoubleEndedIterator<Item = Token<'a>> + '_ {
        self.tokens.iter().copied().filter(|token| token.kind != Kind::Comment)
    }
}

pub const KEYWORDS: [&str; 27] = [
    "as", "break", "catch", "const", "continue", "do", "else", "export", "false", "fn", "for",
    "global", "if", "import", "in", "let", "loop", "nil", "private", "return", "switch", "this",
    "throw", "true", "try", "until", "while",
];

/// These are keywords only in the definition of a class.
pub const CLASS_WORDS: [&str; 3] = ["class", "extends", "super"];

/// The symbols of several characters, longest first.
const LONG_SYMBOLS: [&str; 27] = [
    "..=", "...", "**=", "<<=", ">>=", "..", "**", "<<", ">>", "==", "!=", "<=", ">=", "&&", "||",
    "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "=>", "::", "?.", "??",
];

/// The largest number of `#` around a raw string. Without a limit, a long row of `#` would take quadratic time.
const MAX_HASHES: usize = 255;

pub fn lex(source: &str) -> Lexed<'_> {
    let mut scanner = Scanner::default();
    let mut tokens: Vec<Token<'_>> = std::iter::from_fn(|| scanner.next_token(source)).collect();
    let rest = &source[scanner.start..];
    if let Some(kind) = scanner.open_text
        && !rest.is_empty()
    {
        tokens.push(Token { kind, text: rest, start: scanner.start });
    }
    Lexed {
        tokens,
        open: scanner.open_brackets(source).collect(),
        ends_in_text: scanner.is_in_text(),
    }
}

/// An incremental lexer. Lines may be added to the source between calls.
#[derive(Debug, Default)]
pub struct Scanner {
    start: usize,
    open: Vec<Range<usize>>,
    /// Whether `start` is just after the `}` of a `${`.
    resumes_text: bool,
    /// The kind of the token at `start`, if the source ends inside it.
    open_text: Option<Kind>,
    has_stray_bracket: bool,
}

impl Scanner {
    /// Returns `None` at the end, and at a string or comment that is left open.
    pub fn next_token<'a>(&mut self, source: &'a str) -> Option<Token<'a>> {
        if !self.resumes_text {
            self.start = source.len() - source[self.start..].trim_start().len();
        }
        let rest = &source[self.start..];
        let (kind, length) = match rest {
            _ if self.resumes_text => (Kind::Text, backtick_text(rest, 0)),
            "" => return None,
            _ => first_token(rest),
        };
        self.open_text = if length.is_none() { Some(kind) } else { None };
        let token = Token { kind, text: &rest[..length?], start: self.start };
        (self.start, self.resumes_text) = (token.span().end, false);
        match kind {
            Kind::Open => self.open.push(token.span()),
            Kind::Close => {
                let open = self.open.pop().map_or("", |open| &source[open]);
                let pair = (open.bytes().last(), token.text);
                self.has_stray_bracket |=
                    !matches!(pair, (Some(b'('), ")") | (Some(b'['), "]") | (Some(b'{'), "}"));
                self.resumes_text = open == "${";
            }
            _ => {}
        }
        Some(token)
    }

    pub fn is_in_text(&self) -> bool {
        self.open_text.is_some()
    }

    /// Whether `line` could close the open string or comment. If it cannot, that token need not be lexed again.
    pub fn may_end_text(&self, source: &str, line: &str) -> bool {
        let opener = if self.resumes_text { None } else { source.as_bytes().get(self.start) };
        match opener {
            None | Some(b'`') => line.contains('`') || line.contains("${"),
            Some(b'/') => line.contains("*/"),
            Some(b'#') => line.contains("\"#"),
            Some(_) => {
                line.contains(['"', '\'']) || !line.ends_with('\\') || line.ends_with("\\\\")
            }
        }
    }

    /// Returns the brackets that are still open, outermost first.
    pub fn open_brackets<'a>(&self, source: &'a str) -> impl Iterator<Item = Token<'a>> {
        let token = |span: &Range<usize>| Token {
            kind: Kind::Open,
            text: &source[span.clone()],
            start: span.start,
        };
        self.open.iter().map(token)
    }

    /// Whether a closing bracket had no opening bracket, or one of another kind.
    pub fn has_stray_bracket(&self) -> bool {
        self.has_stray_bracket
    }
}

/// Returns the kind and length of the token that `rest` starts with. The length is `None` if the
/// token is left open.
fn first_token(rest: &str) -> (Kind, Option<usize>) {
    let first = rest.chars().next().unwrap_or_default();
    let hashes = rest.bytes().take(MAX_HASHES).take_while(|&byte| byte == b'#').count();
    match first {
        '/' if rest.starts_with("//") => {
            (Kind::Comment, Some(rest.find(['\n', '\r']).unwrap_or(rest.len())))
        }
        '/' if rest.starts_with("/*") => (Kind::Comment, block_comment(rest)),
        '"' | '\'' => (Kind::Text, quoted(rest, first)),
        '`' => (Kind::Text, backtick_text(rest, 1)),
        '#' if rest[hashes..].starts_with('"') => {
            let closer = format!("\"{}", &rest[..hashes]);
            (Kind::Text, rest[hashes + 1..].find(&closer).map(|at| at + 2 * closer.len()))
        }
        '#' | '$' if rest[1..].starts_with('{') => (Kind::Open, Some(2)),
        '(' | '[' | '{' => (Kind::Open, Some(1)),
        ')' | ']' | '}' => (Kind::Close, Some(1)),
        '0'..='9' => (Kind::Number, Some(number(rest))),
        _ if is_word_character(first) => (Kind::Word, Some(word(rest))),
        _ => {
            let long = LONG_SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol));
            (Kind::Symbol, Some(long.map_or(first.len_utf8(), |symbol| symbol.len())))
        }
    }
}

fn word(rest: &str) -> usize {
    rest.len() - rest.trim_start_matches(is_word_character).len()
}

/// Returns the length of the number that `rest` starts with.
pub fn number(rest: &str) -> usize {
    let mut length = word(rest);
    loop {
        let is_exponent = rest[..length].ends_with(['e', 'E']) && !rest.starts_with("0x");
        match rest.as_bytes()[length..] {
            [b'.', b'0'..=b'9', ..] => {}
            [b'+' | b'-', b'0'..=b'9', ..] if is_exponent => {}
            _ => return length,
        }
        length += 1 + word(&rest[length + 1..]);
    }
}

fn block_comment(rest: &str) -> Option<usize> {
    // To Rhai, `/**/` only opens a doc comment.
    let (mut depth, mut at) = (1, if rest.starts_with("/**") { 3 } else { 2 });
    loop {
        match rest.as_bytes().get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}

/// Returns the length of a quoted literal. One that is never closed ends with its line, unless a
/// backslash continues it.
fn quoted(rest: &str, quote: char) -> Option<usize> {
    let mut characters = rest.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => drop(characters.next()?),
            '\n' => return Some(at),
            // A doubled quote stands for one.
            _ if character == quote && rest[at + 1..].starts_with(quote) => drop(characters.next()),
            _ if character == quote => return Some(at + 1),
            _ => {}
        }
    }
    Some(rest.len())
}

/// Returns the length of backtick text, which ends before the next `${` or after the closing
/// backtick.
fn backtick_text(rest: &str, from: usize) -> Option<usize> {
    let bytes = rest.as_bytes();
    let mut at = from;
    loop {
        match bytes[at..] {
            [] => return None,
            [b'`', b'`', ..] | [b'\\', b'$', ..] => at += 2,
            [b'`', ..] => return Some(at + 1),
            [b'$', b'{', ..] => return Some(at),
            _ => at += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    #[test]
    fn code_inside_a_backtick_string_is_code() {
        let texts: Vec<&str> =
            lex("f(`a${x + `}`} (`, 1.5e-3..=2) // )").tokens.iter().map(|t| t.text).collect();
        assert_eq!(
            texts,
            [
                "f", "(", "`a", "${", "x", "+", "`}`", "}", " (`", ",", "1.5e-3", "..=", "2", ")",
                "// )"
            ]
        );
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn tokens_cover_everything_but_spaces(source in r##"[a1eé \n"'`$#{}()/*\\.+-]{0,24}"##) {
            let joined: String = lex(&source).tokens.iter().map(|token| &source[token.span()]).collect();
            prop_assert_eq!(joined.replace([' ', '\n'], ""), source.replace([' ', '\n'], ""));
        }
    }
}
