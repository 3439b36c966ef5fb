//! Parses Ruby with no separate lexer, since what a character means in Ruby depends on the grammar.

mod control;
mod expressions;
mod literals;

use std::collections::HashSet;

use super::outline::RHAI_WORDS;
use super::syntax::{Expr, RubyEntry};
use super::{Refusal, Translated, Untranslated};
use expressions::binary_operator;

const REGEX_HINT: &str = "regular expressions are written in Rhai, as in text.scan(Regex(`\\d+`))";
const KEYWORDS: &str = "and begin break case class def do else elsif end ensure false for if in module next nil not or \
    rescue return self then true unless until when while yield";

pub fn parse(text: &str, is_variable: &dyn Fn(&str) -> bool) -> Result<RubyEntry, Refusal> {
    let mut parser = Parser {
        text,
        at: 0,
        line_ends: text.match_indices('\n').map(|(at, _)| at).collect(),
        is_variable,
        variables: Vec::new(),
        plain_statements: HashSet::new(),
        open_blocks: 0,
        takes_do: true,
        in_condition: false,
    };
    let statements = match parser.statements() {
        Ok(_) if !parser.rest().is_empty() => Err(Untranslated::Unreadable),
        statements => statements,
    };
    let statements = statements.map_err(|why| Refusal { why, line: parser.line() })?;
    Ok(RubyEntry { statements, hides_value: text.trim_end().ends_with(';') })
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    line_ends: Vec<usize>,
    is_variable: &'a dyn Fn(&str) -> bool,
    /// The variables that have been assigned or declared so far.
    variables: Vec<String>,
    /// The offsets of the statements that failed to parse as `a, b = ...`. Trying them again would double the time with
    /// each level of nesting.
    plain_statements: HashSet<usize>,
    /// How many blocks wait for their `end` or `}`.
    open_blocks: usize,
    /// Whether a `do` here starts a block. It does not if it belongs to an enclosing loop or call.
    takes_do: bool,
    /// Whether a condition is being parsed. There, a `{` with no `|` after it is taken for Rhai's syntax and not for a
    /// Ruby block.
    in_condition: bool,
}

impl<'a> Parser<'a> {
    /// Returns the text from the next character that is neither a space nor in a comment.
    fn rest(&self) -> &'a str {
        let mut rest = self.text[self.at..].trim_start_matches([' ', '\t']);
        if rest.starts_with('#') && !rest.starts_with("#{") {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        }
        rest
    }

    /// Returns the line of the next token or, at the end of the text, the line of the last token.
    fn line(&self) -> usize {
        let at = (self.text.len() - self.rest().len()).min(self.text.trim_end().len());
        1 + self.line_ends.partition_point(|&end| end < at)
    }

    fn follows_space(&self) -> bool {
        self.text[self.at..].starts_with([' ', '\t'])
    }

    /// Takes this many bytes of [`Self::rest`].
    fn take(&mut self, length: usize) -> &'a str {
        let rest = self.rest();
        self.at = self.text.len() - rest.len() + length;
        &rest[..length]
    }

    fn eat(&mut self, symbol: &str) -> bool {
        self.rest().starts_with(symbol) && !self.take(symbol.len()).is_empty()
    }

    fn skip_lines(&mut self) {
        while self.eat("\n") {}
    }

    /// Returns the name or keyword that comes next, or an empty string.
    fn word(&self) -> &'a str {
        let rest = self.rest();
        if !rest.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') {
            return "";
        }
        let after = rest.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || it == '_');
        let has_mark = after.starts_with(['?', '!'])
            && (!after[1..].starts_with('=') || after[1..].starts_with("=="));
        &rest[..rest.len() - after.len() + usize::from(has_mark)]
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.word() == word && self.eat(word)
    }

    fn expect(&mut self, text: &str) -> Translated<()> {
        self.skip_lines();
        let is_there = if text.starts_with(char::is_alphabetic) {
            self.eat_word(text)
        } else {
            self.eat(text)
        };
        if is_there { Ok(()) } else { self.unexpected() }
    }

    fn unexpected<T>(&self) -> Translated<T> {
        Err(if self.rest().trim().is_empty() && self.open_blocks > 0 {
            Untranslated::Unfinished
        } else {
            Untranslated::Unreadable
        })
    }

    /// Takes a name that is no keyword.
    fn name(&mut self) -> Translated<String> {
        let word = self.word();
        if word.is_empty() || is_keyword(word) || RHAI_WORDS.contains(&word) {
            return self.unexpected();
        }
        Ok(self.take(word.len()).to_owned())
    }

    fn knows_variable(&self, name: &str) -> bool {
        self.variables.iter().any(|variable| variable == name) || (self.is_variable)(name)
    }

    /// Runs `parse` inside brackets or a body, where the surrounding `takes_do` and `in_condition` do not apply.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Translated<T>) -> Translated<T> {
        let outer = (self.takes_do, self.in_condition);
        (self.takes_do, self.in_condition) = (true, false);
        let result = parse(self);
        (self.takes_do, self.in_condition) = outer;
        result
    }

    /// Parses statements, up to the first token that cannot start one.
    fn statements(&mut self) -> Translated<Vec<Expr>> {
        let mut all = Vec::new();
        loop {
            let (mut is_separate, line) = (all.is_empty(), self.line());
            while self.eat("\n") || self.eat(";") {
                is_separate = true;
            }
            let is_end = self.rest().is_empty()
                || self.rest().starts_with([')', '}'])
                || matches!(self.word(), "end" | "else" | "elsif" | "when" | "rescue" | "ensure");
            if is_end || !is_separate {
                return Ok(all);
            }
            if self.line() > line {
                all.push(Expr::Line(self.line()));
            }
            all.push(self.nested(Self::statement)?);
        }
    }

    fn statement(&mut self) -> Translated<Expr> {
        let mut statement = match self.assignment_of_many()? {
            Some(assignment) => assignment,
            None => self.condition()?,
        };
        while let modifier @ ("if" | "unless" | "while" | "until") = self.word() {
            self.eat(modifier);
            let mut condition = Box::new(self.condition()?);
            if modifier.starts_with("un") {
                condition = Expr::Not(condition).into();
            }
            statement = match modifier {
                "if" | "unless" => {
                    Expr::If { condition, then: vec![statement], otherwise: Vec::new() }
                }
                _ => Expr::While { condition, body: vec![statement] },
            };
        }
        Ok(statement)
    }

    /// Parses an assignment such as `a, b = b, a`. For any other statement, it consumes nothing and returns `None`.
    fn assignment_of_many(&mut self) -> Translated<Option<Expr>> {
        let start = self.at;
        if self.plain_statements.contains(&start) {
            return Ok(None);
        }
        let mut targets = Vec::new();
        while let Some(target) = self.target() {
            targets.push(target);
            if targets.len() > 1 && !self.rest().starts_with("==") && self.eat("=") {
                self.variables.extend(targets.iter().filter_map(|it| {
                    if let Expr::Name(name) = it { Some(name.clone()) } else { None }
                }));
                self.skip_lines();
                return Ok(Some(Expr::AssignMany { targets, values: self.list()? }));
            }
            if !self.eat(",") {
                break;
            }
        }
        self.at = start;
        self.plain_statements.insert(start);
        Ok(None)
    }

    fn target(&mut self) -> Option<Expr> {
        let mut target = Expr::Name(self.name().ok()?);
        while !self.follows_space() && self.eat("[") {
            target = target.method("[]", self.enclosed("]").ok()?);
        }
        Some(target)
    }

    /// Parses expressions with commas between them.
    fn list(&mut self) -> Translated<Vec<Expr>> {
        let mut all = vec![self.argument()?];
        while self.eat(",") {
            self.skip_lines();
            all.push(self.argument()?);
        }
        Ok(all)
    }

    /// Parses a list, which may be empty, and the bracket that closes it.
    fn enclosed(&mut self, closer: &str) -> Translated<Vec<Expr>> {
        self.separated(closer, Self::argument)
    }

    fn separated<T>(
        &mut self,
        closer: &str,
        item: impl Fn(&mut Self) -> Translated<T>,
    ) -> Translated<Vec<T>> {
        let mut all = Vec::new();
        loop {
            self.skip_lines();
            if self.eat(closer) {
                return Ok(all);
            }
            all.push(self.nested(&item)?);
            if !self.eat(",") {
                return self.expect(closer).map(|()| all);
            }
        }
    }
}

fn is_keyword(word: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == word)
}
