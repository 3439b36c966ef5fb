//! A text as a list of Rhai's tokens, with helpers that find brackets, closures and the ends of expressions.

use rhai::{InputStream, LexError, Position, Token, TokenizeState, get_next_token};

#[derive(Debug, Clone)]
pub struct PlacedToken {
    pub token: Token,
    pub position: Position,
    /// The byte offset just after the token. It is 0 for a token that the user did not write.
    pub end: usize,
    /// Whether this is the text after a `${...}` in a backtick string.
    pub continues_text: bool,
}

impl PlacedToken {
    /// Makes a token that the user did not write. An error at it points to `position`.
    pub fn made_up(token: Token, position: Position) -> Self {
        Self { token, position, end: 0, continues_text: false }
    }
}

/// A list of tokens, whose last is `EOF`.
#[derive(Debug)]
pub struct Tokens {
    pub all: Vec<PlacedToken>,
    /// For each bracket, the index of the bracket that it pairs with.
    partners: Vec<Option<usize>>,
}

impl Tokens {
    /// Lexes a text as Rhai's parser would. Rhai's lexer relies on the parser to say where a backtick string resumes
    /// after a `${...}`, so that is worked out here from the braces.
    pub fn of(text: &str) -> Self {
        let mut stream = TextStream { text, offset: 0 };
        let mut state = TokenizeState::default();
        let mut next_position = Position::START;
        // For each open brace, whether it belongs to a `${`.
        let mut braces = Vec::new();
        let mut all: Vec<PlacedToken> = Vec::new();
        while all.last().is_none_or(|last| last.token != Token::EOF) {
            let continues_text = state.is_within_text_terminated_by.is_some();
            let (mut token, position) = get_next_token(&mut stream, &mut state, &mut next_position);
            let is_left_open = state.is_within_text_terminated_by.take().is_some();
            match &token {
                Token::StringConstant(_) if is_left_open => {
                    token = Token::LexError(LexError::UnterminatedString.into());
                }
                Token::LeftBrace | Token::MapStart => {
                    let before = all.last().map(|last| &last.token);
                    braces.push(matches!(before, Some(Token::InterpolatedString(_))));
                }
                Token::RightBrace if braces.pop() == Some(true) => {
                    state.is_within_text_terminated_by = Some("`".into());
                }
                // A literal that Rhai refuses is still a value, so a sign after it is an operator.
                Token::LexError(_) => state.next_token_cannot_be_unary = true,
                _ => {}
            }
            all.push(PlacedToken { token, position, end: stream.offset, continues_text });
        }
        Self::new(all)
    }

    pub fn new(all: Vec<PlacedToken>) -> Self {
        let (mut partners, mut open) = (vec![None; all.len()], Vec::new());
        for (at, placed) in all.iter().enumerate() {
            if is_opener(&placed.token) {
                open.push(at);
            } else if is_closer(&placed.token)
                && let Some(opener) = open.pop()
            {
                (partners[opener], partners[at]) = (Some(at), Some(opener));
            }
        }
        Self { all, partners }
    }

    pub fn indexes(&self) -> std::ops::Range<usize> {
        0..self.all.len()
    }

    /// Returns `EOF` for an index beyond the list.
    pub fn get(&self, at: usize) -> &Token {
        self.all.get(at).map_or(&Token::EOF, |placed| &placed.token)
    }

    /// Returns the token before this index, or `EOF` if there is none.
    pub fn before(&self, at: usize) -> &Token {
        self.get(at.wrapping_sub(1))
    }

    pub fn position(&self, at: usize) -> Position {
        self.all[at.min(self.all.len() - 1)].position
    }

    pub fn partner(&self, at: usize) -> Option<usize> {
        *self.partners.get(at)?
    }

    pub fn name(&self, at: usize) -> Option<&str> {
        match self.get(at) {
            Token::Identifier(name) => Some(name),
            _ => None,
        }
    }

    pub fn is_reserved(&self, at: usize, word: &str) -> bool {
        matches!(self.get(at), Token::Reserved(reserved) if **reserved == word)
    }

    /// Returns the index of the next token, skipping past the closing bracket if this token opens one. Returns `None`
    /// for a bracket that is never closed.
    pub fn after(&self, at: usize) -> Option<usize> {
        if is_opener(self.get(at)) { Some(self.partner(at)? + 1) } else { Some(at + 1) }
    }

    /// Whether the token before this one ends a value. A `}` does not count, since it more often
    /// ends a statement.
    pub fn follows_value(&self, at: usize) -> bool {
        use Token::{
            CharConstant, False, FloatConstant, Identifier, IntegerConstant, Reserved,
            RightBracket, RightParen, StringConstant, True, Unit,
        };
        matches!(
            self.before(at),
            Identifier(_)
                | Reserved(_)
                | IntegerConstant(_)
                | FloatConstant(_)
                | CharConstant(_)
                | StringConstant(_)
                | True
                | False
                | Unit
                | RightParen
                | RightBracket
        )
    }

    /// If a closure starts at this token, returns the index at which its body starts.
    pub fn closure_body(&self, at: usize) -> Option<usize> {
        match self.get(at) {
            _ if self.follows_value(at) => return None,
            Token::Or => return Some(at + 1),
            Token::Pipe => {}
            _ => return None,
        }
        let mut next = at + 1;
        while matches!(self.get(next), Token::Identifier(_) | Token::Comma | Token::LeftBracket) {
            next = self.after(next)?;
        }
        if *self.get(next) == Token::Pipe { Some(next + 1) } else { None }
    }

    /// Returns the index of the `;`, the `,`, the bracket or the `EOF` that ends the expression
    /// which starts at this token.
    pub fn end_of_expression(&self, mut at: usize) -> Option<usize> {
        while !matches!(self.get(at), Token::SemiColon | Token::Comma | Token::EOF)
            && !is_closer(self.get(at))
        {
            at = self.closure_body(at).or_else(|| self.after(at))?;
        }
        Some(at)
    }

    /// Returns the index of the `{` that starts the body of the loop whose `for` is this token.
    pub fn loop_body(&self, keyword: usize) -> Option<usize> {
        // The loop's sequence may have blocks of its own, as in `if a { b } else { c }`.
        let mut awaited_blocks = 0;
        let mut at = keyword + 1;
        loop {
            match self.get(at) {
                Token::If | Token::Switch | Token::While | Token::For => awaited_blocks += 1,
                Token::LeftBrace => {
                    let is_after_sequence = match self.before(at) {
                        Token::ExclusiveRange => self.is_last_block(at),
                        before => *before == Token::RightBrace || self.follows_value(at),
                    };
                    if is_after_sequence && awaited_blocks == 0 {
                        return Some(at);
                    }
                    awaited_blocks -= usize::from(is_after_sequence);
                }
                Token::SemiColon | Token::EOF => return None,
                token if is_closer(token) => return None,
                _ => {}
            }
            at = self.after(at)?;
        }
    }

    /// Whether no operator and no further block follows the block that starts at this token.
    fn is_last_block(&self, at: usize) -> bool {
        let next = self.after(at).map_or(&Token::EOF, |next| self.get(next));
        next.precedence().is_none() && !matches!(next, Token::LeftBrace | Token::Period)
    }
}

fn is_opener(token: &Token) -> bool {
    use Token::{LeftBrace, LeftBracket, LeftParen, MapStart, QuestionBracket};
    matches!(token, LeftParen | LeftBracket | QuestionBracket | LeftBrace | MapStart)
}

fn is_closer(token: &Token) -> bool {
    matches!(token, Token::RightParen | Token::RightBracket | Token::RightBrace)
}

struct TextStream<'a> {
    text: &'a str,
    offset: usize,
}

impl InputStream for TextStream<'_> {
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
