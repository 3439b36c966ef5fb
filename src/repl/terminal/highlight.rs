//! Colour for a line of code.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use crate::script::lexer::{self, KEYWORDS, Kind, Token};

pub const QUIET: Style = Style::new().dimmed();
const MATCHED: Style = Style::new().bold().underline();

/// `line` in colour, with the bracket at the cursor and its partner marked. The `earlier` lines
/// decide whether it starts inside a string or a comment.
pub fn code(earlier: &str, line: &str, cursor: Option<usize>) -> String {
    let whole = format!("{earlier}{line}");
    let tokens = lexer::lex(&whole).tokens;
    let matched = cursor.and_then(|cursor| brackets_at(&tokens, earlier.len() + cursor));
    let mut coloured = String::new();
    let mut written = earlier.len();
    for (index, token) in
        tokens.iter().enumerate().filter(|(_, token)| token.span().end > earlier.len())
    {
        let is_called = tokens.get(index + 1).is_some_and(|next| next.text == "(");
        let style = match token.kind {
            _ if matched.is_some_and(|pair| pair.contains(&index)) => MATCHED,
            Kind::Comment => QUIET,
            Kind::Text => AnsiColor::Green.on_default(),
            Kind::Number => AnsiColor::Cyan.on_default(),
            Kind::Word if KEYWORDS.contains(&token.text) => AnsiColor::Magenta.on_default(),
            Kind::Word if is_called || token.text == "puts" => AnsiColor::Blue.on_default(),
            _ => continue,
        };
        let (start, end) = (token.start.max(written), token.span().end);
        let _ =
            write!(coloured, "{}{style}{}{style:#}", &whole[written..start], &whole[start..end]);
        written = end;
    }
    coloured.push_str(&whole[written..]);
    coloured
}

/// Indexes of the pair of brackets that has one just before the cursor, or else under it.
fn brackets_at(tokens: &[Token<'_>], cursor: usize) -> Option<[usize; 2]> {
    let mut open = Vec::new();
    let mut pairs = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Open => open.push(index),
            Kind::Close => pairs.extend(open.pop().map(|opener| [opener, index])),
            _ => {}
        }
    }
    let touching = |touches: fn(&Token<'_>, usize) -> bool| {
        pairs.iter().copied().find(|pair| pair.iter().any(|&index| touches(&tokens[index], cursor)))
    };
    touching(|token, cursor| token.span().end == cursor)
        .or_else(|| touching(|token, cursor| token.start == cursor))
}
