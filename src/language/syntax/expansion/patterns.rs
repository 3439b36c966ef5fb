//! Patterns, such as the `[a, b]` of `let [a, b] = pair`.
//!
//! The whole value goes into a variable whose name is the pattern's text, which no script can
//! write. Statements then check its length, and move each part to its own variable:
//!
//! ```text
//! let [a, b] = pair;  $check_parts([a, b], 2);  let a = $part([a, b], 0);  let b = $part([a, b], 1)
//! ```

use std::collections::HashSet;
use std::ops::Range;

use rhai::Token;

use super::edits::{Code, Edits, Mistake, identifier, integer};
use crate::language::names::{CHECK_PARTS, PART};
use crate::language::syntax::tokens::Tokens;

const MAX_NESTING: usize = 32;

struct Pattern {
    /// The indexes of its tokens, with the brackets.
    span: Range<usize>,
    parts: Vec<Part>,
}

enum Part {
    Skipped,
    /// The indexes of the tokens of a name, or of anything else that can be assigned to.
    Target(Range<usize>),
    Nested(Pattern),
}

pub fn expand(tokens: &Tokens) -> Edits {
    let mut expander = Expander { tokens, edits: Edits::default() };
    for at in tokens.indexes() {
        match tokens.get(at) {
            Token::Let | Token::Const => expander.declaration(at),
            Token::LeftBracket => expander.assignment(at),
            Token::For => expander.for_loop(at),
            Token::Fn => expander.function(at),
            Token::Pipe => expander.closure(at),
            _ => None,
        };
    }
    expander.edits
}

struct Expander<'a> {
    tokens: &'a Tokens,
    edits: Edits,
}

/// Each method for a construct gets the index of its first token. It returns `None` if the construct
/// has no pattern, or has a mistake.
impl Expander<'_> {
    fn declaration(&mut self, keyword: usize) -> Option<()> {
        let tokens = self.tokens;
        let pattern = self.declaring_pattern(keyword + 1)?;
        if *tokens.get(pattern.span.end) != Token::Equals {
            let error = Code::at(tokens.position(pattern.span.end));
            self.edits.replace(pattern.span, error.error("a pattern needs `=` and a value"));
            return None;
        }
        let start = keyword - usize::from(*tokens.before(keyword) == Token::Export);
        let keywords: Vec<Token> = (start..=keyword).map(|at| tokens.get(at).clone()).collect();
        let whole = self.code_at(&pattern).tokens([Token::Let]).name(&self.name_of(&pattern));
        self.edits.replace(start..pattern.span.end, whole);
        let end = tokens.end_of_expression(pattern.span.end + 1)?;
        self.edits.insert(end, self.after_value(&pattern, &keywords, end));
        Some(())
    }

    fn assignment(&mut self, open: usize) -> Option<()> {
        let tokens = self.tokens;
        let sign = tokens.after(open)?;
        let starts_statement = !tokens.follows_value(open)
            && !matches!(tokens.before(open), Token::Let | Token::Const);
        if !starts_statement || *tokens.get(sign) != Token::Equals {
            return None;
        }
        let pattern = self.reported(open, self.parse(open, 0))?;
        let block = self.code_at(&pattern).tokens([Token::LeftBrace, Token::Let]);
        self.edits.replace(pattern.span.clone(), block.name(&self.name_of(&pattern)));
        let end = tokens.end_of_expression(sign + 1)?;
        self.edits.insert(end, self.after_value(&pattern, &[], end).tokens([Token::RightBrace]));
        Some(())
    }

    fn for_loop(&mut self, keyword: usize) -> Option<()> {
        let variables = match self.tokens.get(keyword + 1) {
            Token::LeftParen => keyword + 2..self.tokens.partner(keyword + 1)?,
            _ => keyword + 1..keyword + 2,
        };
        let statements = self.parameters(variables)?;
        self.edits.insert(self.tokens.loop_body(keyword)? + 1, statements);
        Some(())
    }

    fn function(&mut self, keyword: usize) -> Option<()> {
        let has_type = *self.tokens.get(keyword + 2) == Token::Period;
        let open = if has_type { keyword + 4 } else { keyword + 2 };
        let close = self.tokens.partner(open)?;
        let statements = self.parameters(open + 1..close)?;
        if *self.tokens.get(close + 1) == Token::LeftBrace {
            self.edits.insert(close + 2, statements);
        }
        Some(())
    }

    fn closure(&mut self, pipe: usize) -> Option<()> {
        let tokens = self.tokens;
        let body = tokens.closure_body(pipe)?;
        let statements = self.parameters(pipe + 1..body - 1)?;
        let end = tokens.end_of_expression(body)?;
        if end > body {
            let start = Code::at(tokens.position(body)).tokens([Token::LeftBrace]);
            self.edits.insert(body, start.then(statements));
            self.edits.insert(end, Code::at(tokens.position(end)).tokens([Token::RightBrace]));
        }
        Some(())
    }

    /// Replaces each pattern among some parameters by its variable. Returns the statements that take
    /// those variables apart, or `None` if there is no pattern.
    fn parameters(&mut self, list: Range<usize>) -> Option<Code> {
        let mut statements: Option<Code> = None;
        let mut at = list.start;
        while at < list.end {
            if let Some(pattern) = self.declaring_pattern(at) {
                let name = self.code_at(&pattern).name(&self.name_of(&pattern));
                self.edits.replace(pattern.span.clone(), name);
                let more = self.take_apart(&pattern, &[Token::Let]).tokens([Token::SemiColon]);
                statements = Some(statements.unwrap_or(self.code_at(&pattern)).then(more));
            }
            at = self.tokens.after(at)?;
        }
        statements
    }

    /// Returns the statements that follow the value of a `let` or an assignment, which ends at the token `end`. If the
    /// text ends there, the last statement is an array of the parts, for the prompt to show.
    fn after_value(&self, pattern: &Pattern, keywords: &[Token], end: usize) -> Code {
        let code = Code::at(self.tokens.position(end)).tokens([Token::SemiColon]);
        let code = code.then(self.take_apart(pattern, keywords));
        if *self.tokens.get(end) != Token::EOF || self.check_names(pattern).is_err() {
            return code;
        }
        let shown = |at: usize| match self.tokens.name(at) {
            Some("_") => Token::Unit,
            _ => self.tokens.get(at).clone(),
        };
        code.tokens([Token::SemiColon]).tokens(pattern.span.clone().map(shown))
    }

    /// Returns the statements that take the pattern's variable apart. `keywords` start each
    /// statement that sets a part.
    fn take_apart(&self, pattern: &Pattern, keywords: &[Token]) -> Code {
        let whole = identifier(&self.name_of(pattern));
        let count = integer(pattern.parts.len());
        let mut code = self.code_at(pattern).call(CHECK_PARTS, [whole.clone(), count]);
        for (index, part) in pattern.parts.iter().enumerate() {
            let value = self.code_at(pattern).tokens([Token::Equals]);
            let value = value.call(PART, [whole.clone(), integer(index)]);
            code = match part {
                Part::Skipped => code,
                Part::Target(span) => {
                    let start = code.tokens([Token::SemiColon]).tokens(keywords.iter().cloned());
                    start.written(&self.tokens.all[span.clone()]).then(value)
                }
                Part::Nested(inner) => {
                    let start = code.tokens([Token::SemiColon, Token::Let]);
                    let declared = start.name(&self.name_of(inner)).then(value);
                    declared.tokens([Token::SemiColon]).then(self.take_apart(inner, keywords))
                }
            };
        }
        code
    }

    fn code_at(&self, pattern: &Pattern) -> Code {
        Code::at(self.tokens.position(pattern.span.start))
    }

    fn name_of(&self, pattern: &Pattern) -> String {
        let text = |at: usize| match self.tokens.get(at) {
            Token::Comma => ", ".to_owned(),
            token => token.to_string(),
        };
        pattern.span.clone().map(text).collect()
    }

    /// Parses the pattern that starts at this token, if one does. Its targets must be plain names, with none repeated.
    fn declaring_pattern(&mut self, open: usize) -> Option<Pattern> {
        if *self.tokens.get(open) != Token::LeftBracket {
            return None;
        }
        let parsed = self.parse(open, 0);
        self.reported(open, parsed.and_then(|it| self.check_names(&it).map(|()| it)))
    }

    /// Puts an error before a pattern that has a mistake.
    fn reported(&mut self, open: usize, parsed: Result<Pattern, Mistake>) -> Option<Pattern> {
        let report = |Mistake(at, message)| {
            self.edits.insert(open, Code::at(self.tokens.position(at)).error(message));
        };
        parsed.map_err(report).ok()
    }

    fn parse(&self, open: usize, nesting: usize) -> Result<Pattern, Mistake> {
        let tokens = self.tokens;
        let unclosed = || Mistake(tokens.all.len() - 1, "this pattern has no `]` to close it");
        if nesting == MAX_NESTING {
            return Err(Mistake(open, "this pattern is nested too deeply"));
        }
        let close = tokens.partner(open).ok_or_else(unclosed)?;
        let (mut parts, mut start) = (Vec::new(), open + 1);
        while start < close {
            let end = tokens.end_of_expression(start).ok_or_else(unclosed)?;
            if end == start || (end < close && *tokens.get(end) != Token::Comma) {
                return Err(Mistake(end, "a part of a pattern is a name, `_` or another pattern"));
            }
            parts.push(match tokens.get(start) {
                _ if end == start + 1 && tokens.name(start) == Some("_") => Part::Skipped,
                Token::LeftBracket if tokens.after(start) == Some(end) => {
                    Part::Nested(self.parse(start, nesting + 1)?)
                }
                _ => Part::Target(start..end),
            });
            start = end + 1;
        }
        if *tokens.get(close) != Token::RightBracket {
            return Err(Mistake(close, "this pattern has no `]` to close it"));
        }
        Ok(Pattern { span: open..close + 1, parts })
    }

    /// Checks that each target is a name, and that none is there twice.
    fn check_names(&self, pattern: &Pattern) -> Result<(), Mistake> {
        let (mut names, mut patterns) = (HashSet::new(), vec![pattern]);
        while let Some(pattern) = patterns.pop() {
            for part in &pattern.parts {
                match part {
                    Part::Skipped => {}
                    Part::Nested(inner) => patterns.push(inner),
                    Part::Target(span) => match self.tokens.name(span.start) {
                        Some(name) if span.len() == 1 && names.insert(name) => {}
                        Some(_) if span.len() == 1 => {
                            return Err(Mistake(span.start, "this name is in the pattern twice"));
                        }
                        _ => {
                            let message = "a part of a pattern is a name, `_` or another pattern";
                            return Err(Mistake(span.start, message));
                        }
                    },
                }
            }
        }
        Ok(())
    }
}
