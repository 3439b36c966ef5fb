//! Finds the parts of some code that get a colour.

use std::ops::Range;

use crate::language::syntax::lexer::{self, CLASS_WORDS, KEYWORDS, Kind, Token};

/// A part of code that has a colour of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Highlight {
    /// A comment.
    Comment,
    /// A string or a character.
    Text,
    /// An integer or a float.
    Number,
    /// A word such as `let`.
    Keyword,
    /// The name in a call.
    Function,
    /// The bracket at the cursor, or its partner.
    MatchedBracket,
}

/// Returns the byte range and the kind of each coloured part of `code`, in order.
pub fn colours(code: &str, cursor: Option<usize>) -> Vec<(Range<usize>, Highlight)> {
    let tokens = lexer::lex(code).tokens;
    let matched = cursor.and_then(|cursor| brackets_at(&tokens, cursor));
    let coloured = tokens.iter().enumerate().filter_map(|(index, token)| {
        let is_called = tokens.get(index + 1).is_some_and(|next| next.text == "(");
        let precedes_name = tokens
            .get(index + 1)
            .is_some_and(|next| next.kind == Kind::Word && !KEYWORDS.contains(&next.text));
        let highlight = match token.kind {
            _ if matched.is_some_and(|pair| pair.contains(&index)) => Highlight::MatchedBracket,
            Kind::Comment => Highlight::Comment,
            Kind::Text => Highlight::Text,
            Kind::Number => Highlight::Number,
            Kind::Word if KEYWORDS.contains(&token.text) => Highlight::Keyword,
            Kind::Word
                if CLASS_WORDS.contains(&token.text)
                    && (token.text == "super" || precedes_name) =>
            {
                Highlight::Keyword
            }
            Kind::Word if is_called || token.text == "puts" => Highlight::Function,
            _ => return None,
        };
        Some((token.span(), highlight))
    });
    coloured.collect()
}

/// Returns the token indexes of the bracket just before the cursor and its partner. If there is no such pair, the
/// bracket under the cursor is tried.
fn brackets_at(tokens: &[Token<'_>], cursor: usize) -> Option<[usize; 2]> {
    let mut open = Vec::new();
    let mut pairs = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Open => open.push(index),
            Kind::Close => pairs.extend(open.pop().map(|opener| [opener, index])),
            _ => {}
        }
    }
    let touching = |touches: fn(&Token<'_>, usize) -> bool| {
        pairs.iter().copied().find(|pair| pair.iter().any(|&index| touches(&tokens[index], cursor)))
    };
    touching(|token, cursor| token.span().end == cursor)
        .or_else(|| touching(|token, cursor| token.start == cursor))
}
