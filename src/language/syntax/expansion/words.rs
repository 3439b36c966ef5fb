//! The additions that are one token: `nil`, `puts`, `_`, integers of any size, and `1..` in a loop.

use std::ops::Range;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rhai::{LexError, Token};

use super::edits::{Code, Edits};
use crate::language::names::{CLASS_SEPARATOR, LITERAL, PUTS, TYPE_OF, is_word_character};
use crate::language::syntax::tokens::Tokens;
use crate::numbers::parse_digits;
use crate::support::interrupt::Interrupt;

/// These words stay reserved after a dot. For example, `Bagels.new` and `x.nil?` must fail to parse, so that they are
/// read as Ruby.
const NO_MEMBERS: [&str; 9] =
    ["Fn", "call", "curry", "is_shared", "new", "nil", "super", "this", "type_of"];

pub fn expand(tokens: &Tokens, text: &str) -> Edits {
    let defines_puts = tokens.indexes().any(|at| declares_puts(tokens, at));
    let mut edits = Edits::default();
    for at in tokens.indexes() {
        let code = Code::at(tokens.position(at));
        let follows_dot = matches!(tokens.before(at), Token::Period | Token::Elvis);
        let is_called = matches!(tokens.get(at + 1), Token::LeftParen | Token::Unit);
        let replacement = match tokens.get(at) {
            Token::Identifier(word)
                if **word == "puts" && !defines_puts && is_command(tokens, at, text) =>
            {
                code.tokens([Token::Custom(Box::new(PUTS.into()))])
            }
            Token::Underscore if *tokens.get(at + 1) != Token::DoubleArrow => code.name("_"),
            Token::Reserved(word) => match word.as_str() {
                "nil" => code.tokens([Token::Unit]),
                "type_of" if is_called && *tokens.before(at) != Token::Fn => code.name(TYPE_OF),
                // Rhai refuses a method of this name, even as an ordinary identifier.
                "eval" if follows_dot && is_called => code.name(&format!("eval{CLASS_SEPARATOR}")),
                // Rhai reserves this word, and makes no use of it.
                "spawn" => code.name(word),
                word if follows_dot && is_member_name(word) => code.name(word),
                _ => continue,
            },
            // In `for n in 1.. { ... }`, Rhai would take the loop's body for the range's end.
            Token::For => {
                if let Some(body) = tokens.loop_body(at)
                    && *tokens.before(body) == Token::ExclusiveRange
                {
                    edits.insert(body, Code::at(tokens.position(body)).tokens([Token::Unit]));
                }
                continue;
            }
            _ if is_greatest_end(tokens, at) => computed(code, &i64::MAX.into()),
            _ if let Some(integer) = misread_integer(tokens, at, text) => match integer.to_i64() {
                // Rhai turns `i64::MIN` into a float when it negates it, so that value is not written as a constant.
                Some(small) if small != i64::MIN => code.tokens([Token::IntegerConstant(small)]),
                _ => computed(code, &integer),
            },
            _ => continue,
        };
        edits.replace(at..at + 1, replacement);
    }
    edits
}

/// Whether a reserved word may name a field or a method.
pub fn is_member_name(word: &str) -> bool {
    word.starts_with(is_word_character) && !NO_MEMBERS.contains(&word)
}

fn declares_puts(tokens: &Tokens, at: usize) -> bool {
    use Token::{As, Comma, Const, Fn, For, LeftParen, Let, Pipe, RightParen};
    let (before, after) = (tokens.before(at), tokens.get(at + 1));
    let is_parameter =
        matches!(before, LeftParen | Comma | Pipe) && matches!(after, RightParen | Comma | Pipe);
    tokens.name(at) == Some("puts")
        && (matches!(before, Let | Const | Fn | For | As) || is_parameter)
}

/// Whether this `puts` is the command, which needs no parentheses, and not an ordinary name.
fn is_command(tokens: &Tokens, at: usize, text: &str) -> bool {
    use Token::{Colon, DoubleColon, Elvis, Equals, Period};
    !matches!(tokens.before(at), Period | Elvis | DoubleColon)
        && !matches!(tokens.get(at + 1), Colon | Period | Equals | DoubleColon)
        && !text[tokens.all[at].end..].starts_with('(')
}

/// Whether the token is `i64::MAX` as the end of a range, which Rhai would confuse with a range that has no end. A case
/// of `switch` does not count, since it must stay a constant.
fn is_greatest_end(tokens: &Tokens, at: usize) -> bool {
    *tokens.get(at) == Token::IntegerConstant(i64::MAX)
        && matches!(tokens.before(at), Token::ExclusiveRange | Token::InclusiveRange)
        && !matches!(tokens.get(at + 1), Token::DoubleArrow | Token::Pipe | Token::If)
}

/// Returns the value of an integer literal that Rhai may have got wrong. It makes a float of a long
/// run of digits. In base 2, 8 or 16, it wraps a long literal and refuses a negative one.
fn misread_integer(tokens: &Tokens, at: usize, text: &str) -> Option<BigInt> {
    let start = at.checked_sub(1).map_or(0, |previous| tokens.all[previous].end);
    match tokens.get(at) {
        Token::FloatConstant(float) => parse_digits(&float.1, 10, &Interrupt::default()).ok(),
        Token::IntegerConstant(small) => prefixed_integer(text, start..tokens.all[at].end)
            .or_else(|| if *small == i64::MIN { Some(i64::MIN.into()) } else { None }),
        Token::LexError(error) if matches!(**error, LexError::MalformedNumber(_)) => {
            prefixed_integer(text, start..tokens.all[at].end)
        }
        _ => None,
    }
}

/// Returns the value of the literal in base 2, 8 or 16 that `within` ends with. A minus sign inside
/// `within` belongs to the value.
fn prefixed_integer(text: &str, within: Range<usize>) -> Option<BigInt> {
    let before = text[within.clone()].trim_end_matches(is_word_character);
    let literal = text[within.start + before.len()..within.end].replace('_', "");
    let radix = match literal.get(..2)? {
        "0x" | "0X" => 16,
        "0o" | "0O" => 8,
        "0b" | "0B" => 2,
        _ => return None,
    };
    let integer = parse_digits(&literal[2..], radix, &Interrupt::default()).ok()?;
    Some(if before.ends_with('-') { -integer } else { integer })
}

/// Writes a literal as a call, so that Rhai does not take it for a constant.
fn computed(code: Code, integer: &BigInt) -> Code {
    code.call(LITERAL, [Token::StringConstant(Box::new(integer.to_str_radix(16).into()))])
}
