//! Parses operators, calls and blocks.

use super::{Parser, REGEX_HINT, is_keyword};
use crate::ruby::syntax::{Block, Call, Expr, RubyParameter};
use crate::ruby::{Translated, refuse};

const RANGE_LEVEL: u8 = 1;
const POWER_LEVEL: u8 = 11;
/// The binary operators, with their precedence in Ruby. An operator is listed before any shorter one that is its
/// prefix.
const OPERATORS: [(&str, u8); 23] = [
    ("...", RANGE_LEVEL),
    ("..", RANGE_LEVEL),
    ("||", 2),
    ("&&", 3),
    ("<=>", 4),
    ("===", 4),
    ("==", 4),
    ("!=", 4),
    ("<<", 8),
    (">>", 8),
    ("<=", 5),
    (">=", 5),
    ("<", 5),
    (">", 5),
    ("|", 6),
    ("^", 6),
    ("&", 7),
    ("+", 9),
    ("-", 9),
    ("**", POWER_LEVEL),
    ("*", 10),
    ("/", 10),
    ("%", 10),
];

/// The operator that a symbol such as `:+` names.
pub fn binary_operator(symbol: &str) -> Option<&'static str> {
    OPERATORS
        .iter()
        .find(|(operator, level)| *operator == symbol && *level > 3)
        .map(|(operator, _)| *operator)
}

impl Block {
    /// Makes the block that `&:name` stands for: `{ |x| x.name }`, or `{ |a, b| a.name(b) }` for
    /// two parameters.
    pub fn of_symbol(name: &str, parameters: &[&str]) -> Self {
        let mut values = parameters.iter().map(|name| Expr::Name((*name).to_owned()));
        let receiver = values.next().unwrap_or(Expr::Nil);
        let body = match (binary_operator(name), values.next()) {
            (Some(operator), Some(right)) => Expr::binary(receiver, operator, right),
            (_, argument) => receiver.method(name, argument.into_iter().collect()),
        };
        let parameters = parameters.iter().map(|name| RubyParameter::Name((*name).to_owned()));
        Self { parameters: parameters.collect(), body: vec![body] }
    }
}

impl Parser<'_> {
    /// Parses an expression that may have `and`, `or` and `not`.
    pub(super) fn condition(&mut self) -> Translated<Expr> {
        let mut left = self.negation()?;
        while let word @ ("and" | "or") = self.word() {
            self.eat(word);
            self.skip_lines();
            left = Expr::binary(left, if word == "and" { "&&" } else { "||" }, self.negation()?);
        }
        Ok(left)
    }

    fn negation(&mut self) -> Translated<Expr> {
        if self.eat_word("not") {
            Ok(Expr::Not(self.negation()?.into()))
        } else {
            self.expression()
        }
    }

    pub(super) fn argument(&mut self) -> Translated<Expr> {
        if self.eat("*") {
            return Ok(Expr::Splat(self.expression()?.into()));
        }
        if self.eat("&:") {
            // `&:name` is held as a splat of a symbol, which `call` turns into a block.
            return Ok(Expr::Splat(self.symbol()?.into()));
        }
        let after_word = &self.rest()[self.word().len()..];
        if self.rest().starts_with('&') {
            return refuse("`&` passes only a symbol here, as in `&:abs`; write the block out");
        }
        if !self.word().is_empty() && after_word.starts_with(": ") {
            let name = self.take(self.word().len() + 1).trim_end_matches(':').to_owned();
            return Ok(Expr::Hash(vec![[Expr::Symbol(name), self.expression()?]]));
        }
        self.expression()
    }

    pub(super) fn expression(&mut self) -> Translated<Expr> {
        let condition = self.binary(RANGE_LEVEL)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        self.skip_lines();
        let then = vec![self.expression()?];
        self.expect(":")?;
        self.skip_lines();
        Ok(Expr::If { condition: condition.into(), then, otherwise: vec![self.expression()?] })
    }

    fn operator(&self) -> Option<(&'static str, u8)> {
        OPERATORS.into_iter().find(|(operator, _)| self.rest().starts_with(operator))
    }

    /// Parses operands and the operators between them whose precedence is at least `least`.
    fn binary(&mut self, least: u8) -> Translated<Expr> {
        let mut left = self.unary()?;
        if self.rest().starts_with("=~") {
            return refuse(REGEX_HINT);
        }
        if let Some(assignment) = self.assignment_to(&left)? {
            return Ok(assignment);
        }
        while let Some((operator, level)) = self.operator().filter(|(_, level)| *level >= least) {
            self.eat(operator);
            if level == RANGE_LEVEL {
                let is_endless = self.rest().is_empty()
                    || self.rest().starts_with([')', ']', ';', '\n'])
                    || self.word() == "then";
                let end = if is_endless { None } else { Some(self.binary(level + 1)?.into()) };
                left = Expr::Range { start: left.into(), end, includes_end: operator == ".." };
            } else {
                self.skip_lines();
                left = Expr::binary(
                    left,
                    operator,
                    self.binary(level + u8::from(level != POWER_LEVEL))?,
                );
            }
        }
        Ok(left)
    }

    fn assignment_to(&mut self, target: &Expr) -> Translated<Option<Expr>> {
        let operator = self
            .operator()
            .filter(|(_, level)| !matches!(*level, RANGE_LEVEL | 4 | 5))
            .map(|(operator, _)| operator);
        let length = operator.map_or(0, str::len);
        let sign = &self.rest()[length..];
        if !sign.starts_with('=') || sign[1..].starts_with(['=', '>']) {
            return Ok(None);
        }
        match target {
            Expr::Name(name) => self.variables.push(name.clone()),
            Expr::Call(_) => {}
            _ => return self.unexpected(),
        }
        self.take(length + 1);
        self.skip_lines();
        Ok(Some(Expr::Assign {
            target: target.clone().into(),
            operator,
            value: self.expression()?.into(),
        }))
    }

    fn unary(&mut self) -> Translated<Expr> {
        let rest = self.rest();
        if rest.starts_with('-') && !rest.starts_with("->") {
            let start = self.at;
            if rest[1..].starts_with(|first: char| first.is_ascii_digit()) {
                // The sign belongs to the number, except before `**`.
                let number = self.number()?;
                if !self.rest().starts_with("**") {
                    return self.postfix(number);
                }
                self.at = start;
            }
            self.eat("-");
            return Ok(Expr::Negative(self.binary(POWER_LEVEL)?.into()));
        }
        if self.eat("!") {
            return Ok(Expr::Not(self.unary()?.into()));
        }
        if self.eat("~") {
            return Ok(self.unary()?.method("~", Vec::new()));
        }
        let primary = self.primary()?;
        self.postfix(primary)
    }

    fn postfix(&mut self, mut value: Expr) -> Translated<Expr> {
        loop {
            let next_line = self.rest().trim_start();
            if next_line.starts_with("&.") {
                return refuse("`&.` is not translated; test for `nil` first");
            } else if next_line.starts_with('.') && !next_line.starts_with("..") {
                self.skip_lines();
                self.eat(".");
                self.skip_lines();
                let name = match self.word() {
                    "" if self.rest().starts_with('(') => "call",
                    "" => return self.unexpected(),
                    word => self.take(word.len()),
                };
                value = self.call(Some(value), name.to_owned())?;
            } else if (!self.follows_space() || matches!(value, Expr::Name(_))) && self.eat("[") {
                value = value.method("[]", self.enclosed("]")?);
            } else {
                return Ok(value);
            }
        }
    }

    /// Parses the arguments and the block that follow the name of a function or method.
    pub(super) fn call(&mut self, receiver: Option<Expr>, name: String) -> Translated<Expr> {
        let has_parentheses = !self.follows_space() && self.eat("(");
        let is_command = !has_parentheses && self.starts_bare_argument();
        let mut arguments =
            if has_parentheses { self.enclosed(")")? } else { self.bare_arguments()? };
        let passed = arguments.pop_if(
            |last| matches!(last, Expr::Splat(symbol) if matches!(**symbol, Expr::Symbol(_))),
        );
        let block = match &passed {
            Some(Expr::Splat(symbol)) if let Expr::Symbol(symbol) = &**symbol => {
                Some(Block::of_symbol(
                    symbol,
                    if matches!(&*name, "inject" | "reduce") { &["a", "b"] } else { &["x"] },
                ))
            }
            _ if is_command && self.word() != "do" => None,
            _ => self.block()?,
        };
        if receiver.is_none() && !has_parentheses && !is_command && block.is_none() {
            return Ok(Expr::Name(name));
        }
        Ok(Expr::Call(Call { receiver: receiver.map(Box::new), name, arguments, block }))
    }

    /// Parses arguments that have no parentheses, as in `puts a, b`, if there are any.
    pub(super) fn bare_arguments(&mut self) -> Translated<Vec<Expr>> {
        if !self.starts_bare_argument() {
            return Ok(Vec::new());
        }
        let takes_do = std::mem::replace(&mut self.takes_do, false);
        let arguments = self.list();
        self.takes_do = takes_do;
        arguments
    }

    fn starts_bare_argument(&self) -> bool {
        let (rest, word) = (self.rest(), self.word());
        let mut characters = rest.chars();
        let is_tight = |next: Option<char>| next.is_some_and(|next| !" =\n".contains(next));
        match characters.next() {
            Some('"' | '\'') => true,
            _ if !self.follows_space() => false,
            _ if !word.is_empty() => {
                !is_keyword(word)
                    || matches!(word, "nil" | "true" | "false" | "not" | "case" | "self" | "yield")
            }
            Some('0'..='9' | '[' | '(' | '@' | '$' | '~') => true,
            Some('-' | '!' | ':' | '%' | '/') => is_tight(characters.next()),
            Some('*' | '&') => is_tight(characters.next().filter(|next| !"*&".contains(*next))),
            _ => false,
        }
    }

    pub(super) fn block(&mut self) -> Translated<Option<Block>> {
        let is_rhai_brace =
            self.in_condition && !self.rest().trim_start_matches(['{', ' ']).starts_with('|');
        let closer = if !is_rhai_brace && self.eat("{") {
            "}"
        } else if self.takes_do && self.eat_word("do") {
            "end"
        } else {
            return Ok(None);
        };
        self.open_blocks += 1;
        let outer = self.variables.len();
        let mut parameters = Vec::new();
        if self.rest().trim_start().starts_with('|') {
            self.expect("|")?;
            parameters = self.separated("|", Self::parameter)?;
        }
        let has_it = self.knows_variable("it");
        self.variables.extend(["_1".to_owned(), "it".to_owned()]);
        let body = self.body(closer)?;
        self.variables.truncate(outer);
        for name in ["_1", "it"].into_iter().filter(|&name| name == "_1" || !has_it) {
            if parameters.is_empty() && body.iter().any(|statement| uses_directly(statement, name))
            {
                parameters.push(RubyParameter::Name(name.to_owned()));
            }
        }
        Ok(Some(Block { parameters, body }))
    }

    pub(super) fn parameter(&mut self) -> Translated<RubyParameter> {
        if self.eat("(") {
            return self.separated(")", Self::parameter).map(RubyParameter::Parts);
        }
        let is_plain = !self.rest().starts_with(['*', '&']);
        let name = if is_plain { self.name()? } else { String::new() };
        if !is_plain || self.rest().starts_with(['=', ':']) {
            return refuse(
                "a parameter can be only a name: it has no default, keyword, `*` or `&`",
            );
        }
        self.variables.push(name.clone());
        Ok(RubyParameter::Name(name))
    }
}

/// Checks whether the expression uses `name` outside the blocks of its calls.
fn uses_directly(expression: &Expr, name: &str) -> bool {
    match expression {
        Expr::Name(used) => used == name,
        Expr::Call(call) => call
            .receiver
            .as_deref()
            .into_iter()
            .chain(&call.arguments)
            .any(|part| uses_directly(part, name)),
        _ => expression.parts().into_iter().any(|part| uses_directly(part, name)),
    }
}
