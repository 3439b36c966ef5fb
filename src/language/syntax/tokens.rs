//! The tokens that Rhai's parser will get, with their places in the text.
//!
//! Rhai's own positions stop counting at 65,535, and its lexer needs the parser to tell it where a
//! backtick string goes on. This drives the same lexer without either.

use rhai::{InputStream, Position, Token, TokenizeState, get_next_token};

#[derive(Debug)]
pub struct RhaiToken {
    pub token: Token,
    /// The byte offset just after the token.
    pub end: usize,
}

/// Lexes a text as Rhai's parser would. The list ends after the first error that the parser would
/// stop at.
pub fn rhai_tokens(text: &str) -> Vec<RhaiToken> {
    let mut stream = TokenStream { text, offset: 0 };
    let mut state = TokenizeState::default();
    let mut position = Position::START;
    // For each open brace, whether it is the one of a `${`.
    let mut braces = Vec::new();
    let mut tokens: Vec<RhaiToken> = Vec::new();
    loop {
        let (token, _) = get_next_token(&mut stream, &mut state, &mut position);
        let is_last = state.is_within_text_terminated_by.is_some();
        match &token {
            Token::EOF => return tokens,
            Token::LeftBrace | Token::MapStart => {
                braces.push(
                    tokens
                        .last()
                        .is_some_and(|last| matches!(last.token, Token::InterpolatedString(_))),
                );
            }
            Token::RightBrace if braces.pop() == Some(true) => {
                state.is_within_text_terminated_by = Some("`".into());
            }
            // A literal that Rhai refuses is still a value, so a sign after it is an operator.
            Token::LexError(_) => state.next_token_cannot_be_unary = true,
            _ => {}
        }
        tokens.push(RhaiToken { token, end: stream.offset });
        if is_last {
            return tokens;
        }
    }
}

struct TokenStream<'a> {
    text: &'a str,
    offset: usize,
}

impl InputStream for TokenStream<'_> {
    fn unget(&mut self, character: char) {
        self.offset -= character.len_utf8();
    }

    fn get_next(&mut self) -> Option<char> {
        self.peek_next().inspect(|character| self.offset += character.len_utf8())
    }

    fn peek_next(&mut self) -> Option<char> {
        self.text[self.offset..].chars().next()
    }
}
