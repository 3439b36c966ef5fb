//! Finds where the name at the cursor is defined. The search uses tokens, so that it works in half-typed code.

use std::ops::Range;

use super::symbols::{self, Symbol, SymbolKind};
use crate::language::check::{Check, CheckedFile};
use crate::language::imports::imported_file;
use crate::language::syntax::lexer::{self, Kind, Token};
use crate::language::syntax::scopes;

/// The word or string at the cursor, together with all the tokens of its file.
pub struct NameAt<'a> {
    pub token: Token<'a>,
    tokens: Vec<Token<'a>>,
    index: usize,
}

pub struct Definition<'a> {
    pub file: &'a CheckedFile,
    pub name: Range<usize>,
    pub is_variable: bool,
}

impl<'a> NameAt<'a> {
    pub fn find(text: &'a str, offset: usize) -> Option<Self> {
        let tokens: Vec<Token<'a>> = lexer::lex(text).code().collect();
        let touches = |token: &Token<'_>| {
            matches!(token.kind, Kind::Word | Kind::Text)
                && (token.start..=token.span().end).contains(&offset)
        };
        let index = tokens.iter().rposition(touches)?;
        Some(Self { token: tokens[index], tokens, index })
    }

    /// Returns the module's alias, if the text ends as in `lib::`.
    pub fn module_before(text: &str) -> Option<&str> {
        text.strip_suffix("::")?.rsplit(|it| !lexer::is_word_character(it)).next()
    }

    /// Returns the name, with its module's prefix if one is written, as in `lib::solve`.
    pub fn qualified(&self) -> String {
        if self.beside(-1) == "::" {
            format!("{}::{}", self.beside(-2), self.token.text)
        } else {
            self.token.text.to_owned()
        }
    }

    fn beside(&self, step: isize) -> &'a str {
        self.tokens.get(self.index.wrapping_add_signed(step)).map_or("", |token| token.text)
    }
}

impl Definition<'_> {
    pub fn line(&self) -> &str {
        let text = self.file.source.text();
        let start = text[..self.name.start].rfind('\n').map_or(0, |at| at + 1);
        text[start..].lines().next().unwrap_or_default().trim()
    }
}

/// Returns the definitions of `name`. A method may have several, one in each class that defines a method of that name.
pub fn of<'a>(name: &NameAt<'_>, check: &'a Check) -> Vec<Definition<'a>> {
    let (script, word) = (check.script(), name.token.text);
    let modules = |alias: &str| -> Vec<&'a CheckedFile> {
        let imports = script.imports.iter().filter(|import| import.alias == alias);
        imports.filter_map(|import| check.file_at(import.file.as_ref()?)).collect()
    };
    let start_of = |file| Definition { file, name: 0..0, is_variable: false };
    let outermost = |file: &'a CheckedFile| named(word, file, symbols::of(file));
    match (name.beside(-1), name.beside(1)) {
        ("import", _) => Vec::from_iter(
            check
                .file_at(&imported_file(script.source.name(), word.trim_matches('"')))
                .map(start_of),
        ),
        ("::", _) if name.beside(-2) == "global" => outermost(script),
        ("::", _) => modules(name.beside(-2)).into_iter().flat_map(outermost).collect(),
        ("as", _) | (_, "::") => modules(word).into_iter().map(start_of).collect(),
        ("." | "?.", after) => {
            let kinds: &[_] = if after == "(" {
                &[SymbolKind::Method, SymbolKind::Function]
            } else {
                &[SymbolKind::Field]
            };
            let members = |file: &'a CheckedFile| {
                let all = symbols::of(file).into_iter().flat_map(|mut symbol| {
                    std::mem::take(&mut symbol.members).into_iter().chain([symbol])
                });
                named(word, file, all.filter(|symbol| kinds.contains(&symbol.kind)).collect())
            };
            check.files.iter().flat_map(members).collect()
        }
        (_, after) => {
            let mut found: Vec<Definition<'a>> =
                std::iter::once(script).chain(modules("")).flat_map(outermost).collect();
            let calls_function =
                after == "(" && found.iter().any(|definition| !definition.is_variable);
            let variables = scopes::visible_at(&name.tokens, name.index);
            match variables.iter().rfind(|variable| variable.text == word) {
                Some(variable) if !calls_function => {
                    found =
                        vec![Definition { file: script, name: variable.span(), is_variable: true }]
                }
                _ => found.retain(|definition| !(calls_function && definition.is_variable)),
            }
            found
        }
    }
}

fn named<'a>(name: &str, file: &'a CheckedFile, symbols: Vec<Symbol<'_>>) -> Vec<Definition<'a>> {
    let definition = |symbol: Symbol<'_>| {
        let is_variable =
            matches!(symbol.kind, SymbolKind::Variable | SymbolKind::Constant | SymbolKind::Field);
        Definition { file, name: symbol.name_span, is_variable }
    };
    symbols.into_iter().filter(|symbol| symbol.name == name).map(definition).collect()
}
