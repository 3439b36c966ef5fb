//! Has Rhai's parser build the tree from our tokens.
//!
//! Rhai's parser takes only text, but it lets us replace each token that its lexer finds. So it is given a dummy text
//! with one fixed-width *cell* for each of our tokens. When the lexer finds a token there, its position tells which
//! cell it is in, and so which of our tokens replaces it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use num_bigint::BigInt;
use rhai::{CustomExpr, Dynamic, Engine, LexError, ParseError, Position, Token};

use super::expansion::{ClassContext, expand};
use super::lexer;
use super::look_alikes::first_look_alike;
use super::positions::PositionMap;
use super::tokens::{PlacedToken, Tokens};
use crate::language::host::catalog_of;
use crate::language::integers::Int;
use crate::language::names::{ASSIGNMENT, INSTANCE, LITERAL, PUTS, without_class_suffixes};
use crate::language::rhai_quirks::END_OF_TEXT;
use crate::language::source::position_in;
use crate::language::tree::Program;

/// A cell has room for the longest keyword, and a space before it.
const CELL_WIDTH: usize = 9;
/// Rhai counts columns only up to 65,535.
const CELLS_IN_LINE: usize = 7_000;

pub fn is_puts(custom: &CustomExpr) -> bool {
    custom.tokens.first().is_some_and(|key| key == PUTS)
}

#[derive(Debug, Default)]
pub struct Parser {
    /// The tokens of the text that is being parsed.
    tokens: RefCell<Vec<PlacedToken>>,
    class_count: Cell<usize>,
    /// Whether `this` may stand outside all functions, as it may at a breakpoint in a method.
    pub reads_this_as_variable: Cell<bool>,
}

impl Parser {
    pub fn install(engine: &mut Engine) -> Rc<Self> {
        let parser = Rc::new(Self::default());
        let for_lexer = parser.clone();
        #[expect(deprecated, reason = "Rhai marks its volatile API this way")]
        engine.on_parse_token(move |lexed, position, _| for_lexer.token_for(lexed, position));
        engine.register_fn(LITERAL, |digits: &str| {
            Into::<Dynamic>::into(Int(
                BigInt::parse_bytes(digits.as_bytes(), 16).unwrap_or_default()
            ))
        });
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
        engine.register_custom_syntax_with_state_raw(
            ASSIGNMENT,
            |parsed, _, _| {
                Ok(["$expr$", "$symbol$", "$expr$"].get(parsed.len() - 1).map(|&it| it.into()))
            },
            false,
            |_, _, _| unreachable!("it is made an ordinary assignment before it runs"),
        );
        parser
    }

    pub fn parse(&self, engine: &Engine, text: &str) -> Result<Program, ParseError> {
        // After an unclosed comment, Rhai would silently drop the rest of the text.
        if let Some(start) = lexer::lex(text).open_comment() {
            let message = "syntax error: this comment has no `*/` to close it";
            return Err(LexError::Runtime(message.to_owned()).into_err(position_in(text, start)));
        }
        let built_in_counts = |name: &str| {
            catalog_of(engine).named(name).iter().map(|it| it.parameters.len()).collect()
        };
        let context = ClassContext { count: &self.class_count, built_in_counts: &built_in_counts };
        let (mut tokens, classes) = expand(text, &context);
        if self.reads_this_as_variable.get() {
            make_this_a_variable(&mut tokens);
        }
        let cells = cells_for(&tokens.all);
        self.tokens.replace(tokens.all);
        let parsed = engine.compile(cells);
        let tokens = self.tokens.take();
        let positions = PositionMap(&|position| match cell_at(position) {
            Some(cell) => tokens[cell.min(tokens.len() - 1)].position,
            None => position,
        });
        match parsed {
            Ok(ast) => positions.restore(Program::of(&ast, classes)),
            Err(error) => Err(reworded(ParseError(error.0, positions.0(error.1)), text)),
        }
    }

    /// Returns our token for the cell at `position`, to replace the cell's placeholder. Rhai's own token stays if the
    /// cell holds a real keyword or symbol, and whenever Rhai parses any other text.
    fn token_for(&self, lexed: Token, position: Position) -> Token {
        let tokens = self.tokens.borrow();
        match cell_at(position).and_then(|cell| tokens.get(cell)) {
            Some(ours) if lexed == Token::SemiColon || ours.continues_text => ours.token.clone(),
            _ => lexed,
        }
    }
}

/// Replaces each `this` outside all functions by the variable `INSTANCE`.
fn make_this_a_variable(tokens: &mut Tokens) {
    let mut at = 0;
    while at < tokens.all.len() {
        if *tokens.get(at) == Token::Fn {
            let body = (at..tokens.all.len()).find(|&next| *tokens.get(next) == Token::LeftBrace);
            at = body.and_then(|body| tokens.partner(body)).unwrap_or(tokens.all.len());
        } else if tokens.is_reserved(at, "this") {
            tokens.all[at].token = Token::Identifier(Box::new(INSTANCE.into()));
        }
        at += 1;
    }
}

/// Writes a cell for each token but the final `EOF`. Keywords and reserved symbols stand for
/// themselves, so that Rhai can refuse one that is disabled, and explain one such as `===`.
fn cells_for(tokens: &[PlacedToken]) -> String {
    let mut text = String::new();
    for (cell, placed) in tokens[..tokens.len() - 1].iter().enumerate() {
        let content = match &placed.token {
            _ if placed.continues_text => "`",
            Token::Reserved(symbol) if !symbol.starts_with(lexer::is_word_character) => symbol,
            token if token.is_standard_keyword() => token.literal_syntax(),
            _ => ";",
        };
        if cell > 0 && cell % CELLS_IN_LINE == 0 {
            text.push('\n');
        }
        text.extend(std::iter::repeat_n(' ', CELL_WIDTH - content.len()));
        text.push_str(content);
    }
    text
}

fn cell_at(position: Position) -> Option<usize> {
    Some((position.line()? - 1) * CELLS_IN_LINE + (position.position()? - 1) / CELL_WIDTH)
}

/// Replaces Rhai's message if the text has a look-alike character. Otherwise it removes the class suffix from any
/// method that the message names.
fn reworded(error: ParseError, text: &str) -> ParseError {
    if let Some((offset, message)) = first_look_alike(text) {
        return LexError::Runtime(message).into_err(position_in(text, offset));
    }
    let message = error.0.to_string();
    match without_class_suffixes(&message) {
        plain if plain == message => error,
        plain => LexError::ImproperSymbol(String::new(), plain).into_err(error.1),
    }
}
