//! Making any text safe to show.

/// Escapes whatever a terminal would obey or hide. Line endings stay.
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

/// Like [`printable`], with line endings escaped too.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

/// Printable lines set in from the margin, so that none of them can pass for a line of the report.
pub fn indented(text: &str) -> String {
    printable(text).lines().map(|line| format!("  {line}").trim_end().to_owned() + "\n").collect()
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
