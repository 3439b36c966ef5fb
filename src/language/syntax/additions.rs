//! What guesswork adds to Rhai's syntax: `nil`, `puts x`, `_`, and integer literals of any size.

use std::cell::RefCell;
use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rhai::{AST, Blob, CustomExpr, Dynamic, Engine, LexError, ParseError, Position, Token};

use super::lexer;
use super::look_alikes::first_look_alike;
use super::overrides::{TokenOverride, TokenOverrides};
use crate::language::integers::Int;
use crate::language::rhai_quirks::END_OF_TEXT;
use crate::language::source::position_in;
use crate::numbers::parse_digits;
use crate::support::interrupt::Interrupt;

/// The keys of the custom syntax. No script can type them.
const PUTS: &str = "$puts";
const LITERAL: &str = "$integer";
/// The error for when Rhai's parser gets other tokens than the overrides were made for. No text is
/// known to cause it.
pub const MISREAD: &str = "this code cannot be read reliably";

pub fn is_puts(custom: &CustomExpr) -> bool {
    custom.tokens.first().is_some_and(|key| key == PUTS)
}

#[derive(Debug, Default)]
pub struct Syntax {
    /// The overrides for the text that is being parsed.
    overrides: RefCell<TokenOverrides>,
    /// Carries a literal from the lexer to the parser, which takes it before lexing on. It travels as
    /// bytes because Rhai names a closure by a hash of its body, and cannot hash a custom type.
    literal: RefCell<Blob>,
}

impl Syntax {
    pub fn install(engine: &mut Engine) -> Rc<Self> {
        let syntax = Rc::new(Self::default());
        let (for_lexer, for_parser) = (syntax.clone(), syntax.clone());
        #[expect(deprecated, reason = "Rhai marks its volatile API this way")]
        engine.on_parse_token(move |token, _, _| for_lexer.map_token(token));
        engine.register_custom_syntax_without_look_ahead_raw(
            LITERAL,
            move |_, value| {
                *value = Dynamic::from_blob(for_parser.literal.take());
                Ok(None)
            },
            false,
            |_, _, bytes| Ok(Int(BigInt::from_signed_bytes_le(&bytes.as_blob_ref()?)).into()),
        );
        engine.register_custom_syntax_with_state_raw(
            PUTS,
            |parsed, next, _| {
                let is_bare = matches!(next, ";" | "}" | ")" | "," | END_OF_TEXT);
                Ok(if parsed.len() == 1 && !is_bare { Some("$expr$".into()) } else { None })
            },
            false,
            |context, inputs, _| {
                let value = inputs.first().map(|input| context.eval_expression_tree(input));
                // Rhai's `call_native_fn` would put a method's `this` before the value.
                context.call_native_fn_raw(
                    "puts",
                    false,
                    &mut [&mut value.transpose()?.unwrap_or_default()],
                )
            },
        );
        syntax
    }

    pub fn parse(&self, engine: &Engine, text: &str) -> Result<AST, ParseError> {
        // After an unclosed comment, Rhai would silently drop the rest of the text.
        if let Some(start) = lexer::lex(text).open_comment() {
            let error =
                LexError::Runtime("syntax error: this comment has no `*/` to close it".to_owned());
            return Err(error.into_err(position_in(text, start)));
        }
        let (overrides, for_rhai) = TokenOverrides::find(text);
        self.overrides.replace(overrides);
        let parsed = engine.compile(for_rhai);
        if !self.overrides.take().are_all_used() && parsed.is_ok() {
            return Err(LexError::Runtime(MISREAD.to_owned()).into_err(Position::NONE));
        }
        parsed.map_err(|error| match first_look_alike(text) {
            Some((offset, message)) => {
                LexError::Runtime(message).into_err(position_in(text, offset))
            }
            None => error,
        })
    }

    fn map_token(&self, token: Token) -> Token {
        let refusal = |reason| Token::LexError(LexError::Runtime(reason).into());
        match (&token, self.overrides.borrow_mut().for_next_token()) {
            (Token::Identifier(_) | Token::Underscore, Some(TokenOverride::Name(name))) => {
                Token::Identifier(Box::new(name.into()))
            }
            (Token::IntegerConstant(0), Some(TokenOverride::Integer(integer))) => {
                self.literal(&integer)
            }
            (Token::IntegerConstant(end), Some(TokenOverride::GreatestEnd)) => {
                self.computed(&(*end).into())
            }
            (Token::XOr, Some(TokenOverride::EndlessDots)) => Token::ExclusiveRange,
            (Token::IntegerConstant(0), Some(TokenOverride::NoEnd)) => Token::Unit,
            (_, Some(_)) => refusal(MISREAD.to_owned()),
            (Token::Identifier(word), _) if **word == "puts" => {
                Token::Custom(Box::new(PUTS.into()))
            }
            (Token::Reserved(word), _) if **word == "nil" => Token::Unit,
            // Rhai reserves this word, and makes no use of it.
            (Token::Reserved(word), _) if **word == "spawn" => Token::Identifier(word.clone()),
            // Rhai makes a float of a long run of digits, and of the least integer when it is negated.
            (Token::FloatConstant(float), _)
                if let Ok(integer) = parse_digits(&float.1, 10, &Interrupt::default()) =>
            {
                self.literal(&integer)
            }
            (Token::IntegerConstant(i64::MIN), _) => self.literal(&i64::MIN.into()),
            _ => token,
        }
    }

    fn literal(&self, integer: &BigInt) -> Token {
        if let Some(small) = integer.to_i64().filter(|&small| small != i64::MIN) {
            return Token::IntegerConstant(small);
        }
        self.computed(integer)
    }

    /// Returns a token for a literal that is evaluated at run time, so that Rhai does not take it
    /// for a constant.
    fn computed(&self, integer: &BigInt) -> Token {
        self.literal.replace(integer.to_signed_bytes_le());
        Token::Custom(Box::new(LITERAL.into()))
    }
}
