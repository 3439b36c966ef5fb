//! The fuzz targets that need the inside of `script/`.

use std::cell::OnceCell;
use std::rc::Rc;

use rhai::{Engine, Module, Scope, Token};

use super::catalog::Catalog;
use super::compiler::Compiler;
use super::lexer::{self, Kind, Scanner};
use super::tokens::{RhaiToken, rhai_tokens};
use super::{Vocabulary, entry, syntax, warnings};

struct Parsers {
    engine: Engine,
    compiler: Rc<Compiler>,
    catalog: OnceCell<Catalog>,
}

thread_local! {
    static PARSERS: Parsers = {
        let mut engine = Engine::new();
        let compiler = Compiler::install(&mut engine);
        Parsers { engine, compiler, catalog: OnceCell::new() }
    };
}

/// Lexes and parses an entry.
pub fn rhai(text: &str) {
    assert_lexers_agree(text);
    warnings::warnings(text);
    PARSERS.with(|Parsers { engine, compiler, .. }| {
        compiler.state_of(engine, text);
        if let Err(error) = compiler.parse(engine, text) {
            // An error may quote the text, in which a fuzzer soon writes the message itself.
            assert!(!error.to_string().contains(syntax::MISREAD) || text.contains(syntax::MISREAD));
        }
    });
}

/// Looks for the Rhai form of an entry in Ruby.
pub fn ruby(text: &str) {
    PARSERS.with(|Parsers { engine, compiler, catalog }| {
        let mut global = engine.new_global_runtime_state();
        global.lib.push(Module::new().into());
        let known = Vocabulary { engine, catalog, global: &global, scope: &Scope::new() };
        let _ = entry::ruby_in_rhai(text, compiler, known);
    });
}

/// Where Rhai's lexer finds no fault, both must end each bracket, string and character alike.
fn assert_lexers_agree(text: &str) {
    let mut scanner = Scanner::default();
    while scanner.next_token(text).is_some() {}
    if scanner.has_stray_bracket() {
        return;
    }
    let tokens = lexer::lex(text).tokens;
    let mut expected = Vec::new();
    for RhaiToken { token, end } in rhai_tokens(text) {
        match token {
            Token::LexError(_) => return,
            Token::Reserved(symbol) if symbol.contains(['(', ')', '#', '$']) => return,
            Token::Unit => expected.extend([end - 1, end]),
            Token::LeftParen | Token::LeftBracket | Token::QuestionBracket => expected.push(end),
            Token::LeftBrace | Token::MapStart => expected.push(end),
            Token::RightParen | Token::RightBracket | Token::RightBrace => expected.push(end),
            Token::StringConstant(_) | Token::CharConstant(_) => expected.push(end),
            _ => {}
        }
    }
    // Rhai has an empty string after a last `}`.
    expected.dedup();
    let ends = tokens.iter().enumerate().filter(|(index, token)| match token.kind {
        Kind::Open | Kind::Close => true,
        Kind::Text => tokens.get(index + 1).is_none_or(|next| next.text != "${"),
        _ => false,
    });
    assert_eq!(ends.map(|(_, token)| token.span().end).collect::<Vec<_>>(), expected, "{text:?}");
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    const PIECES: [&str; 28] = [
        "a", "1", "e", " ", "\n", "\"", "\"", "'", "`", "`", "${", "$", "#", "#\"", "\"#", "#{",
        "{", "}", "}", "(", ")", "[", "]", "/*", "*/", "//", "\\", ".",
    ];

    proptest! {
        #![proptest_config(seeded(50_000))]

        #[test]
        fn the_two_lexers_agree(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..10)) {
            assert_lexers_agree(&pieces.concat());
        }
    }
}
