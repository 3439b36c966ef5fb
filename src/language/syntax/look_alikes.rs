//! Characters that a word processor or a web page puts in place of those that code needs.

use super::lexer::{self, Kind};

/// Each look-alike, its name, and what to type instead.
const LOOK_ALIKES: [(char, &str, &str); 27] = [
    ('\u{a0}', "a no-break space", "a plain space"),
    ('\u{202f}', "a narrow no-break space", "a plain space"),
    ('\u{2002}', "an en space", "a plain space"),
    ('\u{2003}', "an em space", "a plain space"),
    ('\u{2009}', "a thin space", "a plain space"),
    ('\u{3000}', "a full-width space", "a plain space"),
    ('\u{200b}', "a zero-width space", "nothing"),
    ('\u{feff}', "a byte-order mark", "nothing"),
    ('\u{ad}', "a soft hyphen", "nothing"),
    ('−', "a typographic minus", "`-`"),
    ('‐', "a typographic hyphen", "`-`"),
    ('–', "an en dash", "`-`"),
    ('—', "an em dash", "`-`"),
    ('“', "a curly quote", "`\"`"),
    ('”', "a curly quote", "`\"`"),
    ('„', "a curly quote", "`\"`"),
    ('‘', "a curly quote", "`'`"),
    ('’', "a curly quote", "`'`"),
    ('×', "a multiplication sign", "`*`"),
    ('÷', "a division sign", "`/`"),
    ('≤', "a less-or-equal sign", "`<=`"),
    ('≥', "a greater-or-equal sign", "`>=`"),
    ('≠', "a not-equal sign", "`!=`"),
    ('…', "an ellipsis", "`..`"),
    ('（', "a full-width bracket", "`(`"),
    ('）', "a full-width bracket", "`)`"),
    ('，', "a full-width comma", "`,`"),
];

/// Finds the first look-alike outside strings and comments. Returns its offset and the message
/// about it.
pub fn first_look_alike(code: &str) -> Option<(usize, String)> {
    let tokens = lexer::lex(code).tokens;
    let texts: Vec<_> =
        tokens.iter().filter(|token| matches!(token.kind, Kind::Text | Kind::Comment)).collect();
    code.char_indices().find_map(|(offset, character)| {
        let (_, name, instead) = LOOK_ALIKES.iter().find(|(known, ..)| *known == character)?;
        let next_text = texts.get(texts.partition_point(|text| text.span().end <= offset));
        if next_text.is_some_and(|text| text.start <= offset) {
            return None;
        }
        let number = u32::from(character);
        Some((
            offset,
            format!("syntax error: this is {name} (U+{number:04X}); type {instead} in its place"),
        ))
    })
}
