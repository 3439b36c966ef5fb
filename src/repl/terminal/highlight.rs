//! Colour for a line of code.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use crate::repl::{Highlight, colours};

pub const QUIET: Style = Style::new().dimmed();
const MATCHED: Style = Style::new().bold().underline();

/// Returns `line` in colour, with the bracket at the cursor and its partner marked. The `earlier`
/// lines decide whether it starts inside a string or a comment.
pub fn code(earlier: &str, line: &str, cursor: Option<usize>) -> String {
    let whole = format!("{earlier}{line}");
    let parts = colours(&whole, cursor.map(|cursor| earlier.len() + cursor));
    let mut coloured = String::new();
    let mut written = earlier.len();
    for (span, highlight) in parts.into_iter().filter(|(span, _)| span.end > earlier.len()) {
        let style = match highlight {
            Highlight::MatchedBracket => MATCHED,
            Highlight::Comment => QUIET,
            Highlight::Text => AnsiColor::Green.on_default(),
            Highlight::Number => AnsiColor::Cyan.on_default(),
            Highlight::Keyword => AnsiColor::Magenta.on_default(),
            Highlight::Function => AnsiColor::Blue.on_default(),
        };
        let (start, end) = (span.start.max(written), span.end);
        let _ =
            write!(coloured, "{}{style}{}{style:#}", &whole[written..start], &whole[start..end]);
        written = end;
    }
    coloured.push_str(&whole[written..]);
    coloured
}
