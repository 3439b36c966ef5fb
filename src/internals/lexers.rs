//! The comparison of our forgiving lexer with Rhai's.

use rhai::Token;

use crate::language::syntax::lexer::{self, Kind, Scanner};
use crate::language::syntax::tokens::{PlacedToken, Tokens};

/// Checks that our lexer and Rhai's end each bracket, string and character literal at the same
/// byte. A text in which either finds a fault is skipped.
pub fn assert_lexers_agree(text: &str) {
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

    proptest! {
        #![proptest_config(seeded(50_000))]

        #[test]
        fn the_two_lexers_agree(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..10)) {
            assert_lexers_agree(&pieces.concat());
        }
    }
}
