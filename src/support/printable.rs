//! Making any text safe to show.

const EXCERPT_LINES: usize = 30;
const EXCERPT_WIDTH: usize = 200;

/// Escapes the characters that a terminal would interpret or hide. Line endings are kept.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let is_barred_in_xml = matches!(character, '\u{fffe}' | '\u{ffff}');
        if (character.is_control() && character != '\n') || reorders || is_barred_in_xml {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Escapes what [`printable`] does, and line endings too.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

/// Escapes and indents the lines of `text`, so that none of them can pass for a line of the report.
pub fn indented(text: &str) -> String {
    printable(text).lines().map(|line| format!("  {line}").trim_end().to_owned() + "\n").collect()
}

/// Returns the start of a program's output, which is enough for a compiler's first errors or a
/// stack trace.
pub fn excerpt(output: &str) -> String {
    let shortened = |line: &str| match line.char_indices().nth(EXCERPT_WIDTH) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    };
    let shown =
        output.lines().take(EXCERPT_LINES).map(|line| shortened(&line.replace('\t', "    ")));
    let more = output.lines().count().saturating_sub(EXCERPT_LINES);
    let mut lines: Vec<String> = shown.collect();
    if more > 0 {
        lines.push(format!("({more} more lines)"));
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_spelled_out_and_letters_are_not() {
        assert_eq!(one_line("é\x1b[2J\u{9b}\r\n\u{202e}"), r"é\u{1b}[2J\u{9b}\r\n\u{202e}");
        assert_eq!(indented("a\n\nb\x07"), "  a\n\n  b\\u{7}\n");
    }
}
