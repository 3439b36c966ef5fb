//! What guesswork adds to Rhai's syntax: `nil`, `puts x`, and integer literals of any size.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use num_bigint::BigInt;
use rhai::{AST, Dynamic, Engine, LexError, ParseError, Position, Token};

use super::integers::Int;
use super::lexer::{self, Kind};
use crate::interrupt::Interrupt;
use crate::numbers::parse_digits;

/// Keys of custom syntax that no script can type.
const PUTS: &str = "$puts";
const LITERAL: &str = "$integer";

/// What only the text can tell about a token, because Rhai's token has lost it.
#[derive(Debug)]
enum Reading {
    /// `puts` is a name here, not the command.
    Name,
    /// A literal in base 2, 8 or 16, which Rhai would wrap or refuse.
    Integer(BigInt),
}

#[derive(Debug, Default)]
pub struct Syntax {
    /// By line and column, for the text being parsed.
    readings: RefCell<HashMap<(usize, usize), Reading>>,
    /// Carries a literal from the lexer to the parser, which takes it before lexing on.
    literal: RefCell<Dynamic>,
}

impl Syntax {
    pub fn install(engine: &mut Engine) -> Rc<Self> {
        let syntax = Rc::new(Self::default());
        let (for_lexer, for_parser) = (syntax.clone(), syntax.clone());
        #[expect(deprecated, reason = "Rhai marks its volatile API this way")]
        engine.on_parse_token(move |token, position, _| for_lexer.map_token(token, position));
        engine.register_custom_syntax_without_look_ahead_raw(
            LITERAL,
            move |_, value| {
                *value = for_parser.literal.take();
                Ok(None)
            },
            false,
            |_, _, value| Ok(value.clone()),
        );
        engine.register_custom_syntax_with_state_raw(
            PUTS,
            |parsed, next, _| {
                let is_bare = matches!(next, ";" | "}" | ")" | "," | "{EOF}");
                Ok((parsed.len() == 1 && !is_bare).then(|| "$expr$".into()))
            },
            false,
            |context, inputs, _| match inputs.first() {
                Some(input) => {
                    let value = context.eval_expression_tree(input)?;
                    context.call_native_fn("puts", (value,))
                }
                None => context.call_native_fn("puts", ()),
            },
        );
        syntax
    }

    pub fn parse(&self, engine: &Engine, text: &str) -> Result<AST, ParseError> {
        self.readings.replace(readings(text));
        let parsed = engine.compile(text);
        self.readings.take();
        parsed
    }

    fn map_token(&self, token: Token, position: Position) -> Token {
        let readings = self.readings.borrow();
        let reading = || readings.get(&(position.line()?, position.position()?));
        let integer = match &token {
            Token::Reserved(word) if **word == "nil" => return Token::Unit,
            Token::Identifier(word) if **word == "puts" && reading().is_none() => {
                return Token::Custom(Box::new(PUTS.into()));
            }
            // Rhai makes a float of a long run of digits.
            Token::FloatConstant(float) => parse_digits(&float.1, 10, &Interrupt::default()).ok(),
            Token::IntegerConstant(..0) | Token::LexError(_) => match (reading(), &token) {
                (Some(Reading::Integer(integer)), Token::IntegerConstant(_)) => {
                    Some(integer.clone())
                }
                (Some(Reading::Integer(integer)), Token::LexError(error)) => {
                    matches!(**error, LexError::MalformedNumber(_)).then(|| integer.clone())
                }
                // Rhai's parser would negate this one into a float.
                (_, Token::IntegerConstant(i64::MIN)) => Some(i64::MIN.into()),
                _ => None,
            },
            _ => None,
        };
        let Some(integer) = integer else { return token };
        self.literal.replace(Int(integer).into());
        Token::Custom(Box::new(LITERAL.into()))
    }
}

fn readings(text: &str) -> HashMap<(usize, usize), Reading> {
    let mut readings = HashMap::new();
    if !["puts", "0x", "0o", "0b", "0X", "0O", "0B"].iter().any(|sign| text.contains(sign)) {
        return readings;
    }
    let tokens: Vec<_> = lexer::lex(text).code().collect();
    let before = |index: usize| index.checked_sub(1).map_or("", |previous| tokens[previous].text);
    let after = |index: usize| tokens.get(index + 1).map_or("", |next| next.text);
    let defines_puts =
        (0..tokens.len()).filter(|&index| tokens[index].text == "puts").any(|index| {
            matches!(before(index), "let" | "const" | "fn" | "for" | "as")
                || (matches!(before(index), "(" | "," | "|")
                    && matches!(after(index), ")" | "," | "|"))
        });
    let (mut line, mut column, mut counted) = (1, 1, 0);
    for (index, token) in tokens.iter().enumerate() {
        for character in text[counted..token.start].chars() {
            (line, column) = if character == '\n' { (line + 1, 1) } else { (line, column + 1) };
        }
        counted = token.start;
        if token.text == "puts" {
            let is_name = defines_puts
                || matches!(before(index), "." | "?." | "::")
                || matches!(after(index), ":" | "." | "=" | "::")
                || text[token.span().end..].starts_with('(');
            if is_name {
                readings.insert((line, column), Reading::Name);
            }
        } else if let Some(integer) = prefixed_integer(token) {
            // Where a minus sign belongs to the literal, Rhai's token starts at the sign.
            if text[..token.start].ends_with('-') {
                readings.insert((line, column - 1), Reading::Integer(-&integer));
            }
            readings.insert((line, column), Reading::Integer(integer));
        }
    }
    readings
}

fn prefixed_integer(token: &lexer::Token<'_>) -> Option<BigInt> {
    let radix = match token.text.get(..2).filter(|_| token.kind == Kind::Number)? {
        "0x" | "0X" => 16,
        "0o" | "0O" => 8,
        "0b" | "0B" => 2,
        _ => return None,
    };
    parse_digits(&token.text[2..].replace('_', ""), radix, &Interrupt::default()).ok()
}
