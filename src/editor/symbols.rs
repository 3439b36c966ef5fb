//! The symbols of a file: its top-level functions, classes and variables, and the members of its classes.

use std::collections::HashSet;
use std::ops::Range;

use crate::language::check::CheckedFile;
use crate::language::syntax::lexer::{self, Kind, Token};
use crate::language::syntax::outline::{self, WrittenFunction};

/// The kind of a symbol. Each variant has the number that the protocol gives it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SymbolKind {
    Class = 5,
    Method = 6,
    Field = 8,
    Function = 12,
    Variable = 13,
    Constant = 14,
}

pub struct Symbol<'a> {
    pub name: &'a str,
    pub kind: SymbolKind,
    /// The bytes of the whole definition.
    pub span: Range<usize>,
    pub name_span: Range<usize>,
    pub members: Vec<Symbol<'a>>,
}

/// Returns the symbols in the order of the text. Those in a statement with a syntax error are left out.
pub fn of(file: &CheckedFile) -> Vec<Symbol<'_>> {
    let code = file.repaired.source.text();
    let mut symbols = functions(code, code, SymbolKind::Function);
    for class in outline::classes(code) {
        let mut members = functions(code, class.methods, SymbolKind::Method);
        let (tokens, mut seen): (Vec<Token<'_>>, _) =
            (lexer::lex(class.methods).code().collect(), HashSet::new());
        for [this, dot, name, equals] in tokens.array_windows() {
            if [this.text, dot.text, equals.text] == ["this", ".", "="] && seen.insert(name.text) {
                members.push(word(code, name.text, SymbolKind::Field));
            }
        }
        symbols.push(Symbol {
            span: class.span,
            members,
            ..word(code, class.name, SymbolKind::Class)
        });
    }
    for [keyword, name] in
        outline::outer_tokens(code).array_windows().filter(|[_, name]| name.kind == Kind::Word)
    {
        match keyword.text {
            "let" => symbols.push(word(code, name.text, SymbolKind::Variable)),
            "const" => symbols.push(word(code, name.text, SymbolKind::Constant)),
            _ => {}
        }
    }
    symbols.sort_by_key(|symbol| symbol.span.start);
    symbols
}

/// Returns the functions in `part`, which is a slice of `code`.
fn functions<'a>(code: &str, part: &'a str, kind: SymbolKind) -> Vec<Symbol<'a>> {
    let start = span_in(code, part).start;
    let symbol = |WrittenFunction { name, span, .. }| Symbol {
        span: start + span.start..start + span.end,
        ..word(code, name, kind)
    };
    outline::functions(part).into_iter().map(symbol).collect()
}

fn word<'a>(code: &str, name: &'a str, kind: SymbolKind) -> Symbol<'a> {
    Symbol {
        name,
        kind,
        span: span_in(code, name),
        name_span: span_in(code, name),
        members: Vec::new(),
    }
}

fn span_in(code: &str, slice: &str) -> Range<usize> {
    let start = slice.as_ptr().addr() - code.as_ptr().addr();
    start..start + slice.len()
}
