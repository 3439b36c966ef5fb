//! Warnings about code that is valid Rhai, but is rarely what someone who knows Ruby or Python means.

use super::finding::{Finding, Severity};
use crate::language::catalog::Signature;
use crate::language::syntax::lexer::{self, Kind, Token};
use crate::language::vocabulary::Vocabulary;

const MAX_WARNINGS: usize = 5;

pub fn warnings(text: &str, known: Vocabulary<'_>) -> Vec<Finding> {
    let tokens = Tokens::of(text, known);
    let checks = [
        Tokens::interpolation,
        Tokens::empty_block,
        Tokens::result_in_place,
        Tokens::dropped_result,
        Tokens::value_of_catch,
    ];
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
        let text = self.text(at, 0).strip_prefix('"')?;
        let (mark, after) =
            ["#{", "${"].into_iter().find_map(|mark| Some((mark, text.split_once(mark)?.1)))?;
        let (inside, _) = after.split_once('}')?;
        // With a colon it is more likely a map, as Rhai prints one.
        if inside.is_empty() || inside.contains(':') {
            return None;
        }
        // Other programs read `${NAME}` too, so it counts only if it starts with one of the script's names.
        let name = inside.split(|it| !lexer::is_word_character(it)).next()?;
        let is_own = || {
            self.known.variable(name).is_some()
                || self.all.iter().any(|it| it.kind == Kind::Word && it.text == name)
        };
        if mark == "${" && !is_own() {
            return None;
        }
        self.warn(
            at,
            format!("`{mark}...}}` is plain text between double quotes"),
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

    /// Returns the first and the last token of a chain that ends with the built-in method named at `at`.
    fn chain_ending_with(&self, at: usize) -> Option<(usize, usize)> {
        if self.text(at, -1) != "." {
            return None;
        }
        let end = self.end_of_call(at)?;
        if !matches!(self.text(end, 1), ";" | "" | "}") {
            return None;
        }
        let mut start = at - 1;
        while let Some(before) = start.checked_sub(1) {
            start = match self.all[before].kind {
                // A `}` may end the previous statement, so it belongs to the chain only if a `.` follows.
                Kind::Close if self.all[before].text != "}" || self.text(start, 0) == "." => {
                    self.partners[before]?
                }
                Kind::Word | Kind::Text if matches!(self.text(start, 0), "." | "(" | "[") => before,
                _ if self.all[before].text == "." => before,
                _ => break,
            };
        }
        Some((start, end))
    }

    fn is_defined(&self, function: &str) -> bool {
        self.all.windows(2).any(|pair| pair[0].text == "fn" && pair[1].text == function)
    }

    /// Warns of `a = a.sort()`, which assigns `nil`.
    fn result_in_place(&self, at: usize) -> Option<Finding> {
        let (method, (start, _)) = (self.text(at, 0), self.chain_ending_with(at)?);
        if self.text(start, -1) != "="
            || !self.known.catalog().works_in_place(method)
            || self.is_defined(method)
        {
            return None;
        }
        self.warn(
            at,
            format!("`{method}` works in place and gives nil"),
            self.known.catalog().instead_of(method),
        )
    }

    /// Warns of `a.sorted();` before another statement, which changes nothing.
    fn dropped_result(&self, at: usize) -> Option<Finding> {
        let (method, (start, end)) = (self.text(at, 0), self.chain_ending_with(at)?);
        let root = self.all[start];
        let is_variable = root.kind == Kind::Word
            && (root.text == "this" || !lexer::KEYWORDS.contains(&root.text))
            && root.text != "puts";
        let is_dropped = is_variable
            && matches!(self.text(start, -1), "" | ";" | "{" | "}")
            && self.text(end, 1) == ";"
            && !matches!(self.text(end, 2), "" | "}");
        if !is_dropped {
            return None;
        }
        let overloads = self.known.catalog().named(method);
        // `sort_by` works in place, unless its closure has one parameter.
        let has_one_parameter = [2, 4].map(|step| self.text(at, step)) == ["|", "|"];
        let gives_new_value = |it: &Signature| {
            it.facts.gives_new_value && (has_one_parameter || !it.facts.changes_receiver)
        };
        if !overloads.iter().any(gives_new_value) || self.is_defined(method) {
            return None;
        }
        self.warn(
            at,
            format!("`{method}` gives a new value, which is not used"),
            format!("assign it, as in `x = x.{method}(...)`"),
        )
    }

    /// Warns of `catch { -1 }`, whose value Rhai drops.
    fn value_of_catch(&self, at: usize) -> Option<Finding> {
        if self.text(at, 0) != "catch" {
            return None;
        }
        let open = self.end_of_call(at).unwrap_or(at) + 1;
        let close = (*self.partners.get(open)?)?;
        let block = self.all.get(open + 1..close)?;
        let value = block.rsplit(|token| token.text == ";").next()?;
        let is_plain = match value {
            [only] => {
                only.kind != Kind::Close
                    && !matches!(only.text, "break" | "continue" | "return" | "throw" | "nil")
            }
            [first, _] => matches!(first.text, "-" | "[" | "#{"),
            _ => false,
        };
        if !is_plain {
            return None;
        }
        self.warn(
            close - value.len(),
            "the value of a `catch` block is dropped, and the `try` then gives nil",
            "write `return` before it, or assign it to a variable",
        )
    }
}
