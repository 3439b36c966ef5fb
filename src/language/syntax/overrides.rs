//! Finds the tokens that must be read otherwise than Rhai's lexer reads them.
//!
//! Rhai lets us change one token at a time, and shows neither its text nor its neighbours. So the
//! text is lexed once beforehand, and each override is stored under the index of its token.

use std::collections::HashMap;
use std::ops::Range;

use num_bigint::BigInt;
use rhai::{LexError, Token};

use super::lexer::is_word_character;
use super::tokens::{RhaiToken, rhai_tokens};
use crate::numbers::parse_digits;
use crate::support::interrupt::Interrupt;

#[derive(Debug)]
pub enum TokenOverride {
    /// An ordinary name: `puts` where it is not the command, or `_` where it is not a default case.
    Name(&'static str),
    /// A literal in base 2, 8 or 16, which Rhai would wrap if it is long and refuse if it is negative.
    Integer(BigInt),
    /// The greatest `i64` as the end of a range, which Rhai would not tell from no end at all.
    GreatestEnd,
    /// The dots of `for n in 1.. { ... }`, where Rhai would take the loop's body for the range's
    /// end. The dots are replaced by the two tokens `^0`. This override turns the `^` back into
    /// dots, and [`Self::NoEnd`] turns the `0` into `()`.
    EndlessDots,
    NoEnd,
}

/// The overrides for one text, by the index of their tokens.
#[derive(Debug, Default)]
pub struct TokenOverrides {
    unused: HashMap<usize, TokenOverride>,
    tokens_seen: usize,
}

impl TokenOverrides {
    /// Finds the overrides. Also returns the text that Rhai must parse, in which zeros stand in for
    /// each [`TokenOverride::Integer`].
    pub fn find(text: &str) -> (Self, String) {
        let tokens = rhai_tokens(text);
        let near = |index: usize, step: isize| {
            tokens.get(index.wrapping_add_signed(step)).map_or(&Token::EOF, |it| &it.token)
        };
        let is_puts = |token: &Token| matches!(token, Token::Identifier(word) if **word == "puts");
        let defines_puts =
            (0..tokens.len()).filter(|&index| is_puts(near(index, 0))).any(|index| {
                use Token::{As, Comma, Const, Fn, For, LeftParen, Let, Pipe, RightParen};
                matches!(near(index, -1), Let | Const | Fn | For | As)
                    || (matches!(near(index, -1), LeftParen | Comma | Pipe)
                        && matches!(near(index, 1), RightParen | Comma | Pipe))
            });
        let mut unused = HashMap::new();
        let mut for_rhai = text.to_owned();
        let (mut added_tokens, mut in_loop_header) = (0, false);
        for (index, RhaiToken { token, end }) in tokens.iter().enumerate() {
            let (before, after) = (near(index, -1), near(index, 1));
            in_loop_header = *token == Token::For || (in_loop_header && *token != Token::LeftBrace);
            let found = match token {
                Token::ExclusiveRange if in_loop_header && is_last_block(&tokens[index + 1..]) => {
                    for_rhai.replace_range(*end - 2..*end, "^0");
                    unused.insert(index + added_tokens, TokenOverride::EndlessDots);
                    added_tokens += 1;
                    Some(TokenOverride::NoEnd)
                }
                _ if is_puts(token) => {
                    let is_name = defines_puts
                        || matches!(before, Token::Period | Token::Elvis | Token::DoubleColon)
                        || matches!(
                            after,
                            Token::Colon | Token::Period | Token::Equals | Token::DoubleColon
                        )
                        || text[*end..].starts_with('(');
                    if is_name { Some(TokenOverride::Name("puts")) } else { None }
                }
                Token::Underscore if *after != Token::DoubleArrow => Some(TokenOverride::Name("_")),
                // A case of `switch` must stay a constant.
                Token::IntegerConstant(i64::MAX)
                    if matches!(before, Token::ExclusiveRange | Token::InclusiveRange)
                        && !matches!(after, Token::DoubleArrow | Token::Pipe | Token::If) =>
                {
                    Some(TokenOverride::GreatestEnd)
                }
                // An unclosed string may end in what looks like a literal.
                Token::LexError(error) if !matches!(**error, LexError::MalformedNumber(_)) => None,
                Token::IntegerConstant(_) | Token::LexError(_) => {
                    let start = index.checked_sub(1).map_or(0, |previous| tokens[previous].end);
                    prefixed_integer(text, start..*end).map(|(span, integer)| {
                        // The prefix stays, so that the zeros end where the literal did, as in `0x1.5`.
                        let prefix = text[span.clone()].find(char::is_alphabetic).unwrap_or(0) + 1;
                        let digits = span.start + prefix..span.end;
                        for_rhai.replace_range(digits.clone(), &"0".repeat(digits.len()));
                        if text[start..span.start].ends_with('-') {
                            for_rhai.replace_range(span.start - 1..span.start, " ");
                        }
                        TokenOverride::Integer(integer)
                    })
                }
                _ => None,
            };
            if let Some(found) = found {
                unused.insert(index + added_tokens, found);
            }
        }
        (Self { unused, tokens_seen: 0 }, for_rhai)
    }

    /// Returns the override for the next token, if it has one. This must be called once for each
    /// token.
    pub fn for_next_token(&mut self) -> Option<TokenOverride> {
        self.tokens_seen += 1;
        self.unused.remove(&(self.tokens_seen - 1))
    }

    pub fn are_all_used(&self) -> bool {
        self.unused.is_empty()
    }
}

/// Whether the tokens start with a block that no operator and no further block follows.
fn is_last_block(tokens: &[RhaiToken]) -> bool {
    let mut depth = 0;
    let mut after = tokens.iter().map(|it| &it.token).skip_while(|token| {
        depth += i32::from(matches!(token, Token::LeftBrace | Token::MapStart));
        depth -= i32::from(**token == Token::RightBrace);
        depth > 0
    });
    let goes_on = |next: &Token| {
        next.precedence().is_some() || matches!(next, Token::LeftBrace | Token::Period)
    };
    tokens.first().is_some_and(|first| first.token == Token::LeftBrace)
        && !after.nth(1).is_some_and(goes_on)
}

/// Returns the byte range and the value of the literal in base 2, 8 or 16 that `within` ends with.
/// A minus sign inside `within` belongs to the value.
fn prefixed_integer(text: &str, within: Range<usize>) -> Option<(Range<usize>, BigInt)> {
    let before = text[within.clone()].trim_end_matches(is_word_character);
    let span = within.start + before.len()..within.end;
    let literal = text[span.clone()].replace('_', "");
    let radix = match literal.get(..2)? {
        "0x" | "0X" => 16,
        "0o" | "0O" => 8,
        "0b" | "0B" => 2,
        _ => return None,
    };
    let integer = parse_digits(&literal[2..], radix, &Interrupt::default()).ok()?;
    Some((span, if before.ends_with('-') { -integer } else { integer }))
}
