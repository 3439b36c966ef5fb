//! Valid Rhai that someone who comes from Ruby or Python rarely means.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Snippet};

use super::Source;
use super::lexer::{self, Kind, Token};
use super::place::render;
use super::rewrites::is_in_place_method;

/// Change an array, and are no methods of a `Hash` or a `Set`, which a function does share.
const ARRAY_CHANGES: [&str; 6] = ["append", "insert", "push", "reverse", "sort", "truncate"];
/// Give arrays of arrays.
const GROUPING_METHODS: [&str; 4] = ["each_cons", "each_slice", "with_index", "zip"];
const INDEXED_METHODS: [&str; 7] = ["all", "any", "each", "filter", "find", "map", "some"];

const MAX_WARNINGS: usize = 5;

#[derive(Debug)]
pub struct Warning {
    span: Range<usize>,
    message: String,
    hint: String,
}

impl Warning {
    pub fn render(&self, source: &Source, colour: bool) -> String {
        let caret = AnnotationKind::Primary.span(self.span.clone());
        let snippet = Snippet::source(source.text()).path(source.name()).annotation(caret);
        let report = Level::WARNING.primary_title(&self.message).element(snippet);
        render(report.element(Level::HELP.message(&self.hint)), colour)
    }
}

pub fn warnings(text: &str) -> Vec<Warning> {
    let tokens = Tokens::of(text);
    let checks = [
        Tokens::interpolation,
        Tokens::empty_block,
        Tokens::result_in_place,
        Tokens::change_of_copy,
        Tokens::index_for_part,
    ];
    let found = (0..tokens.all.len()).flat_map(|at| checks.map(|check| check(&tokens, at)));
    found.flatten().take(MAX_WARNINGS).collect()
}

/// How to get a new value, for a method that changes its receiver and gives `nil`.
pub fn in_place_hint(method: &str) -> String {
    let instead = match method {
        "sort" => "sorted()",
        "reverse" => "reversed()",
        "trim" => "strip()",
        "replace" => "gsub(old, new)",
        "dedup" => "uniq()",
        _ => return format!("call `{method}` as a statement of its own"),
    };
    format!("`{instead}` gives a new value")
}

struct Tokens<'a> {
    all: Vec<Token<'a>>,
    /// For each bracket, the index of its partner.
    partners: Vec<Option<usize>>,
}

impl<'a> Tokens<'a> {
    fn of(text: &'a str) -> Self {
        let all: Vec<Token<'a>> = lexer::lex(text).code().collect();
        let (mut partners, mut open) = (vec![None; all.len()], Vec::new());
        for (at, token) in all.iter().enumerate() {
            if token.kind == Kind::Open {
                open.push(at);
            } else if let Some(opener) = open.pop_if(|_| token.kind == Kind::Close) {
                (partners[opener], partners[at]) = (Some(at), Some(opener));
            }
        }
        Self { all, partners }
    }

    fn text(&self, at: usize, step: isize) -> &'a str {
        self.all.get(at.wrapping_add_signed(step)).map_or("", |token| token.text)
    }

    /// The index of the `)` of the call whose name is at `at`.
    fn end_of_call(&self, at: usize) -> Option<usize> {
        self.partners.get(at + 1).copied()?.filter(|_| self.text(at, 1) == "(")
    }

    fn warn(
        &self,
        at: usize,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Option<Warning> {
        Some(Warning { span: self.all[at].span(), message: message.into(), hint: hint.into() })
    }

    fn interpolation(&self, at: usize) -> Option<Warning> {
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

    fn empty_block(&self, at: usize) -> Option<Warning> {
        ([-1, 0, 1].map(|step| self.text(at, step)) == ["=", "{", "}"]).then(|| {
            self.warn(
                at,
                "`{}` is an empty block, whose value is nil",
                "an empty table is `Hash()`, and an empty object `#{}`",
            )
        })?
    }

    /// `a = a.sort()`.
    fn result_in_place(&self, at: usize) -> Option<Warning> {
        let method = self.text(at, 0);
        if self.text(at, -1) != "." || !is_in_place_method(method) {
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
        (self.text(start, -1) == "="
            && matches!(self.text(end, 1), ";" | "" | "}")
            && !is_defined())
        .then(|| {
            self.warn(at, format!("`{method}` works in place and gives nil"), in_place_hint(method))
        })?
    }

    /// A parameter that its function only adds to, and passes on to itself.
    fn change_of_copy(&self, at: usize) -> Option<Warning> {
        let name = self.text(at, 0);
        let header_end = self.end_of_call(at).filter(|_| self.text(at, -1) == "fn")?;
        let body = header_end + 1..(*self.partners.get(header_end + 1)?)?;
        let is_change =
            |at: usize| self.text(at, 1) == "." && ARRAY_CHANGES.contains(&self.text(at, 2));
        let recursions: Vec<Range<usize>> = body
            .clone()
            .filter(|&at| self.text(at, 0) == name)
            .filter_map(|at| Some(at..self.end_of_call(at)?))
            .collect();
        let is_passed_on = |at: usize| {
            matches!(self.text(at, 1), "," | ")")
                && recursions.iter().any(|call| call.contains(&at))
        };
        self.all[at + 2..header_end].iter().filter(|token| token.kind == Kind::Word).find_map(|parameter| {
            let mut uses = body.clone().filter(|&at| self.text(at, 0) == parameter.text && self.text(at, -1) != ".");
            let first_change = uses.clone().find(|&at| is_change(at))?;
            let (array, method) = (parameter.text, self.text(first_change, 2));
            let returns_or_reads = uses.any(|at| !is_change(at) && !is_passed_on(at));
            (!returns_or_reads).then(|| {
                self.warn(
                    first_change + 2,
                    format!("`{array}` is a copy, so the caller will not see this `{method}`"),
                    format!("return `{array}`, or make it `this` and call `{array}.{name}(...)`, or use a `Hash` or a `Set`, which are shared"),
                )
            })?
        })
    }

    /// `zip(a, b).map(|x, y| ...)`.
    fn index_for_part(&self, at: usize) -> Option<Warning> {
        let end = self.end_of_call(at).filter(|_| GROUPING_METHODS.contains(&self.text(at, 0)))?;
        let [dot, method, open, bar, first, comma, second] =
            [1, 2, 3, 4, 5, 6, 7].map(|step| self.text(end, step));
        (INDEXED_METHODS.contains(&method) && [dot, open, bar, comma] == [".", "(", "|", ","]).then(|| {
            self.warn(
                end + 7,
                format!("on an array, `{method}` gives `{first}` the whole item and `{second}` its index"),
                "for the item's parts, take one parameter and use `item[0]` and `item[1]`",
            )
        })?
    }
}
