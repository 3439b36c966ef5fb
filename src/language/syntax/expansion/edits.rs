//! Changes to a list of tokens, and a way to write new tokens.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use rhai::{LexError, Position, Token};

use crate::language::syntax::tokens::{PlacedToken, Tokens};

/// The changes of one pass, by the indexes of the tokens as they were before it.
#[derive(Default)]
pub struct Edits {
    inserted: HashMap<usize, Vec<PlacedToken>>,
    replaced: HashMap<usize, Vec<PlacedToken>>,
    removed: HashSet<usize>,
}

impl Edits {
    /// Inserts code before a token, ahead of anything that is already inserted there. So if two constructs end at the
    /// same token, the inner one is closed first.
    pub fn insert(&mut self, before: usize, code: Code) {
        self.inserted.entry(before).or_default().splice(0..0, code.tokens);
    }

    pub fn replace(&mut self, tokens: Range<usize>, code: Code) {
        self.replaced.insert(tokens.start, code.tokens);
        self.removed.extend(tokens);
    }

    /// Inserts a syntax error before a token. The token itself stays, so this works at the final `EOF` too.
    pub fn refuse(&mut self, tokens: &Tokens, at: usize, message: &str) {
        self.insert(at, Code::at(tokens.position(at)).error(message));
    }

    pub fn apply(mut self, tokens: Tokens) -> Tokens {
        if self.inserted.is_empty() && self.removed.is_empty() {
            return tokens;
        }
        let mut all = Vec::with_capacity(tokens.all.len());
        for (at, token) in tokens.all.into_iter().enumerate() {
            all.extend(self.inserted.remove(&at).unwrap_or_default());
            all.extend(self.replaced.remove(&at).unwrap_or_default());
            if !self.removed.contains(&at) {
                all.push(token);
            }
        }
        Tokens::new(all)
    }
}

/// Tokens that the user did not write.
pub struct Code {
    tokens: Vec<PlacedToken>,
    position: Position,
}

impl Code {
    /// Starts code whose errors point to `position`.
    pub fn at(position: Position) -> Self {
        Self { tokens: Vec::new(), position }
    }

    pub fn tokens(mut self, tokens: impl IntoIterator<Item = Token>) -> Self {
        let position = self.position;
        self.tokens.extend(tokens.into_iter().map(|token| PlacedToken::made_up(token, position)));
        self
    }

    pub fn name(self, name: &str) -> Self {
        self.tokens([identifier(name)])
    }

    /// Adds tokens that the user wrote, with their own positions.
    pub fn written(mut self, tokens: &[PlacedToken]) -> Self {
        self.tokens.extend_from_slice(tokens);
        self
    }

    pub fn then(mut self, more: Self) -> Self {
        self.tokens.extend(more.tokens);
        self
    }

    /// Adds `name(arguments)`, where each argument is one token.
    pub fn call(self, name: &str, arguments: impl IntoIterator<Item = Token>) -> Self {
        let separated = arguments.into_iter().flat_map(|argument| [argument, Token::Comma]);
        self.name(name).tokens([Token::LeftParen]).tokens(separated).tokens([Token::RightParen])
    }

    pub fn error(self, message: &str) -> Self {
        let error = LexError::Runtime(format!("syntax error: {message}"));
        self.tokens([Token::LexError(error.into())])
    }
}

pub fn identifier(name: &str) -> Token {
    Token::Identifier(Box::new(name.into()))
}

pub fn integer(number: usize) -> Token {
    Token::IntegerConstant(number as i64)
}

/// A mistake in the text, at the token with this index.
pub struct Mistake(pub usize, pub &'static str);
