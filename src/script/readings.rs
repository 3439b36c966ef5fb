//! What only the text can tell about a token, found before Rhai's lexer loses it.

use std::collections::HashMap;

use num_bigint::BigInt;
use rhai::Position;

use super::lexer::{self, Kind, Token};
use crate::interrupt::Interrupt;
use crate::numbers::{NumberError, Operator, parse_digits};

#[derive(Debug)]
pub enum Reading {
    /// An ordinary name: `puts` where it is not the command, or `_` where it is not a default case.
    Name(&'static str),
    /// A literal in base 2, 8 or 16, which Rhai would wrap or refuse if it is long.
    Integer(BigInt),
    Refusal(String),
}

/// By line and column.
#[derive(Debug, Default)]
pub struct Readings(HashMap<(usize, usize), Reading>);

impl Readings {
    /// Also gives the text for Rhai, in which each token with a reading has a harmless stand-in of
    /// the same length.
    pub fn of(text: &str) -> (Self, String) {
        let tokens: Vec<Token<'_>> = lexer::lex(text).code().collect();
        let word = |index: usize, step: isize| {
            tokens.get(index.wrapping_add_signed(step)).map_or("", |token| token.text)
        };
        let defines_puts =
            (0..tokens.len()).filter(|&index| tokens[index].text == "puts").any(|index| {
                matches!(word(index, -1), "let" | "const" | "fn" | "for" | "as")
                    || (matches!(word(index, -1), "(" | "," | "|")
                        && matches!(word(index, 1), ")" | "," | "|"))
            });
        let mut readings = HashMap::new();
        let mut for_rhai = text.to_owned();
        let (mut line, mut column, mut counted) = (1, 1, 0);
        for (index, token) in tokens.iter().enumerate() {
            for character in text[counted..token.start].chars() {
                (line, column) = if character == '\n' { (line + 1, 1) } else { (line, column + 1) };
            }
            counted = token.start;
            let reading = match token.text {
                "puts" => {
                    let is_name = defines_puts
                        || matches!(word(index, -1), "." | "?." | "::")
                        || matches!(word(index, 1), ":" | "." | "=" | "::")
                        || text[token.span().end..].starts_with('(');
                    is_name.then_some(Reading::Name("puts"))
                }
                "_" if word(index, 1) != "=>" => {
                    for_rhai.replace_range(token.span(), "x");
                    Some(Reading::Name("_"))
                }
                "**" if word(index, -2) == "<<" => {
                    misread_shift([-3, -1, 1].map(|step| word(index, step)))
                }
                _ => prefixed_integer(token).map(|integer| {
                    for_rhai.replace_range(token.span(), &"0".repeat(token.text.len()));
                    // Where a minus sign belongs to the literal, Rhai's token starts at the sign.
                    if text[..token.start].ends_with('-') {
                        readings.insert((line, column - 1), Reading::Integer(-&integer));
                    }
                    Reading::Integer(integer)
                }),
            };
            readings.extend(reading.map(|reading| ((line, column), reading)));
        }
        (Self(readings), for_rhai)
    }

    pub fn at(&self, position: Position) -> Option<&Reading> {
        self.0.get(&(position.line()?, position.position()?))
    }
}

fn prefixed_integer(token: &Token<'_>) -> Option<BigInt> {
    let radix = match token.text.get(..2).filter(|_| token.kind == Kind::Number)? {
        "0x" | "0X" => 16,
        "0o" | "0O" => 8,
        "0b" | "0B" => 2,
        _ => return None,
    };
    parse_digits(&token.text[2..].replace('_', ""), radix, &Interrupt::default()).ok()
}

/// Rhai reads `a << b ** c` as `(a << b) ** c`, and Ruby and Python the other way. Where Rhai has
/// always had an answer, that stands. Where it overflowed, a number now would mislead.
fn misread_shift(literals: [&str; 3]) -> Option<Reading> {
    let [Ok(a), Ok(b), Ok(c)] = literals.map(|text| text.replace('_', "").parse::<i64>()) else {
        return None;
    };
    if Operator::ShiftLeft
        .on_small(a, b)
        .and_then(|shifted| Operator::Power.on_small(shifted, c))
        .is_some()
    {
        return None;
    }
    let fits = Operator::Power
        .on_small(b, c)
        .is_some_and(|places| places.unsigned_abs() < crate::numbers::MAX_BITS);
    let other = if fits { String::new() } else { format!(", for which {}", NumberError::TooLarge) };
    Some(Reading::Refusal(format!(
        "add parentheses: this is either ({a} << {b}) ** {c}, or {a} << ({b} ** {c}){other}"
    )))
}
