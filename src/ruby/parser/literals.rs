//! Parses numbers, strings and symbols.

use super::{Parser, REGEX_HINT, binary_operator};
use crate::ruby::syntax::Expr;
use crate::ruby::{Translated, Untranslated, refuse};

impl Parser<'_> {
    pub(super) fn literal(&mut self) -> Translated<Expr> {
        let rest = self.rest();
        match rest.chars().next() {
            Some('0'..='9') => self.number(),
            Some('"') => self.double_quoted(),
            Some('\'') => self.single_quoted(),
            Some(':') if self.eat(":") => self.symbol(),
            Some('%') if rest.starts_with("%w") => self.words(),
            Some('/') if !rest.starts_with("//") && rest[1..].contains('/') => refuse(REGEX_HINT),
            Some('@' | '$') if rest[1..].starts_with(char::is_alphabetic) => {
                refuse("there are no `@` or `$` variables; use a plain one, or a property of a map")
            }
            _ => self.unexpected(),
        }
    }

    /// Parses a symbol whose colon has been taken.
    pub(super) fn symbol(&mut self) -> Translated<Expr> {
        let operator = (1..=3).rev().find_map(|length| binary_operator(self.rest().get(..length)?));
        match operator.unwrap_or(self.word()) {
            name if name.is_empty() || self.follows_space() => self.unexpected(),
            name => Ok(Expr::Symbol(self.take(name.len()).to_owned())),
        }
    }

    /// Parses a number, with its minus sign if one comes first.
    pub(super) fn number(&mut self) -> Translated<Expr> {
        let sign = if self.eat("-") { "-" } else { "" };
        let token = crate::language::syntax::lexer::number(self.rest());
        let text = self.take(token);
        let has_only = |digits: &str, radix| {
            digits
                .split('_')
                .all(|group| !group.is_empty() && group.chars().all(|digit| digit.is_digit(radix)))
        };
        let (prefix, digits) = text.split_at_checked(2).unwrap_or((text, ""));
        let is_prefixed = [("0x", 16), ("0o", 8), ("0b", 2)]
            .iter()
            .any(|&(it, radix)| it == prefix && has_only(digits, radix));
        if is_prefixed || (has_only(text, 10) && (text == "0" || !text.starts_with('0'))) {
            Ok(Expr::Integer(format!("{sign}{text}")))
        } else if text.starts_with('0') && has_only(text, 8) {
            Ok(Expr::Integer(format!("{sign}0o{text}")))
        } else if text.contains(['.', 'e', 'E'])
            && text.replace('_', "").parse().is_ok_and(f64::is_finite)
        {
            Ok(Expr::Float(format!("{sign}{text}")))
        } else if let Some(whole) =
            text.strip_suffix('r').filter(|whole| has_only(whole, 10) && !whole.starts_with('0'))
        {
            Ok(Expr::Integer(format!("{sign}{whole}")).method("to_r", Vec::new()))
        } else {
            Err(Untranslated::Unreadable)
        }
    }

    /// Takes the next character of a string, which must end on its line.
    fn character(&mut self) -> Translated<char> {
        let next = self.text[self.at..].chars().next().filter(|&next| next != '\n');
        next.inspect(|next| self.at += next.len_utf8()).ok_or(Untranslated::Unreadable)
    }

    fn single_quoted(&mut self) -> Translated<Expr> {
        self.take(1);
        let mut text = String::new();
        loop {
            match self.character()? {
                '\'' => return Ok(Expr::Text(text)),
                '\\' if self.text[self.at..].starts_with(['\\', '\'']) => {
                    text.push(self.character()?)
                }
                other => text.push(other),
            }
        }
    }

    fn double_quoted(&mut self) -> Translated<Expr> {
        self.take(1);
        let (mut pieces, mut text) = (Vec::new(), String::new());
        loop {
            match self.character()? {
                '"' if pieces.is_empty() => return Ok(Expr::Text(text)),
                '"' => {
                    pieces.push(Expr::Text(text));
                    return Ok(Expr::Interpolation(pieces));
                }
                '\\' => text.push(self.escape()?),
                '#' if self.text[self.at..].starts_with('{') => {
                    self.at += 1;
                    pieces.extend([
                        Expr::Text(std::mem::take(&mut text)),
                        Expr::Sequence(self.statements()?),
                    ]);
                    self.expect("}")?;
                }
                '#' if self.text[self.at..].starts_with(['@', '$']) => {
                    return refuse("there are no `@` or `$` variables");
                }
                other => text.push(other),
            }
        }
    }

    fn escape(&mut self) -> Translated<char> {
        Ok(match self.character()? {
            'n' => '\n',
            't' => '\t',
            'r' => '\r',
            's' => ' ',
            'e' => '\x1b',
            'a' => '\x07',
            'u' if let Some(digits) = self
                .text
                .get(self.at..self.at + 4)
                .filter(|it| it.bytes().all(|byte| byte.is_ascii_hexdigit()))
                && let Some(character) =
                    u32::from_str_radix(digits, 16).ok().and_then(char::from_u32) =>
            {
                self.at += 4;
                character
            }
            other if other.is_ascii_punctuation() => other,
            other => return refuse(format!("the escape \\{other} is not translated")),
        })
    }

    /// Parses a list of words, such as `%w[a b]`.
    fn words(&mut self) -> Translated<Expr> {
        let rest = self.rest();
        let closer = [("%w[", ']'), ("%w(", ')'), ("%w{", '}')]
            .into_iter()
            .find(|(opener, _)| rest.starts_with(opener));
        let Some((inside, _)) = closer.and_then(|(_, closer)| rest[3..].split_once(closer)) else {
            return self.unexpected();
        };
        if inside.contains(['\\', '[', '(', '{']) {
            return refuse("write these words in quotes");
        }
        self.take(inside.len() + 4);
        Ok(Expr::Array(
            inside.split_ascii_whitespace().map(|word| Expr::Text(word.to_owned())).collect(),
        ))
    }
}
