//! The fuzz targets for Rhai and Ruby code, which need a session.

use rhai::Token;

use crate::internals::silent_session;
use crate::language::diagnostics::warnings;
use crate::language::syntax::lexer::{self, Kind, Scanner};
use crate::language::syntax::tokens::{PlacedToken, Tokens};
use crate::ruby::MixedSession;

thread_local! {
    static SESSION: MixedSession = silent_session();
}

/// Lexes and parses an entry.
pub fn rhai(text: &str) {
    assert_lexers_agree(text);
    SESSION.with(|session| {
        let (engine, compiler) = (session.engine(), session.compiler());
        warnings::warnings(text, session.vocabulary());
        compiler.state_of(engine, text);
        drop(compiler.parse(engine, text));
    });
}

/// Looks for the Rhai form of an entry in Ruby.
pub fn ruby(text: &str) {
    SESSION.with(|session| session.reads_as_ruby(text));
}

/// Checks that our lexer and Rhai's end each bracket, string and character literal at the same
/// byte. A text in which either finds a fault is skipped.
fn assert_lexers_agree(text: &str) {
    let mut scanner = Scanner::default();
    while scanner.next_token(text).is_some() {}
    if scanner.has_stray_bracket() {
        return;
    }
    let tokens = lexer::lex(text).tokens;
    let mut expected = Vec::new();
    for PlacedToken { token, end, .. } in Tokens::of(text).all {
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
    // Rhai's lexer gives an empty string token after a `}` that ends the text.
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
    use crate::support::testing::seeded;

    const PIECES: [&str; 28] = [
        "a", "1", "e", " ", "\n", "\"", "\"", "'", "`", "`", "${", "$", "#", "#\"", "\"#", "#{",
        "{", "}", "}", "(", ")", "[", "]", "/*", "*/", "//", "\\", ".",
    ];

    #[test]
    fn the_two_lexers_agree_on_a_real_script() {
        assert_lexers_agree(include_str!("../../scripts/homework/hw9.rhai"));
    }

    proptest! {
        #![proptest_config(seeded(50_000))]

        #[test]
        fn the_two_lexers_agree(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..10)) {
            assert_lexers_agree(&pieces.concat());
        }
    }
}
