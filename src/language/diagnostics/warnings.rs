//! Warnings about valid Rhai that someone who comes from Ruby or Python rarely means.

use super::finding::{Finding, Severity};
use crate::language::syntax::lexer::{self, Kind, Token};
use crate::language::vocabulary::Vocabulary;

const MAX_WARNINGS: usize = 5;

pub fn warnings(text: &str, known: Vocabulary<'_>) -> Vec<Finding> {
    let tokens = Tokens::of(text, known);
    let checks = [Tokens::interpolation, Tokens::empty_block, Tokens::result_in_place];
    let found = (0..tokens.all.len()).flat_map(|at| checks.map(|check| check(&tokens, at)));
    found.flatten().take(MAX_WARNINGS).collect()
}

struct Tokens<'a> {
    all: Vec<Token<'a>>,
    known: Vocabulary<'a>,
    /// For each bracket, the index of its partner.
    partners: Vec<Option<usize>>,
}

impl<'a> Tokens<'a> {
    fn of(text: &'a str, known: Vocabulary<'a>) -> Self {
        let all: Vec<Token<'a>> = lexer::lex(text).code().collect();
        let (mut partners, mut open) = (vec![None; all.len()], Vec::new());
        for (at, token) in all.iter().enumerate() {
            if token.kind == Kind::Open {
                open.push(at);
            } else if token.kind == Kind::Close
                && let Some(opener) = open.pop()
            {
                (partners[opener], partners[at]) = (Some(at), Some(opener));
            }
        }
        Self { all, known, partners }
    }

    fn text(&self, at: usize, step: isize) -> &'a str {
        self.all.get(at.wrapping_add_signed(step)).map_or("", |token| token.text)
    }

    /// Returns the index of the `)` of the call whose name is at `at`.
    fn end_of_call(&self, at: usize) -> Option<usize> {
        if self.text(at, 1) == "(" { self.partners[at + 1] } else { None }
    }

    fn warn(
        &self,
        at: usize,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Option<Finding> {
        Some(Finding {
            severity: Severity::Warning,
            span: self.all[at].span(),
            message: message.into(),
            hints: vec![hint.into()],
        })
    }

    fn interpolation(&self, at: usize) -> Option<Finding> {
        let (_, after) = self.text(at, 0).strip_prefix('"')?.split_once("#{")?;
        let (inside, _) = after.split_once('}')?;
        // With a colon it is more likely a map, as Rhai prints one.
        if inside.is_empty() || inside.contains(':') {
            return None;
        }
        self.warn(
            at,
            "`#{...}` is plain text in a Rhai string",
            format!("a string in backticks takes values: `... ${{{inside}}}`"),
        )
    }

    fn empty_block(&self, at: usize) -> Option<Finding> {
        if [-1, 0, 1].map(|step| self.text(at, step)) != ["=", "{", "}"] {
            return None;
        }
        self.warn(
            at,
            "`{}` is an empty block, whose value is nil",
            "an empty table is `Hash()`, and an empty object `#{}`",
        )
    }

    /// Warns of `a = a.sort()`, which assigns `nil`.
    fn result_in_place(&self, at: usize) -> Option<Finding> {
        let method = self.text(at, 0);
        if self.text(at, -1) != "." {
            return None;
        }
        let end = self.end_of_call(at)?;
        let mut start = at - 1;
        while let Some(before) = start.checked_sub(1) {
            start = match self.all[before].kind {
                Kind::Close => self.partners[before]?,
                Kind::Word | Kind::Text => before,
                _ if self.all[before].text == "." => before,
                _ => break,
            };
        }
        let is_defined =
            || self.all.windows(2).any(|pair| pair[0].text == "fn" && pair[1].text == method);
        let assigns_nil = self.text(start, -1) == "="
            && matches!(self.text(end, 1), ";" | "" | "}")
            && self.known.catalog().works_in_place(method)
            && !is_defined();
        if !assigns_nil {
            return None;
        }
        self.warn(
            at,
            format!("`{method}` works in place and gives nil"),
            self.known.catalog().instead_of(method),
        )
    }
}
