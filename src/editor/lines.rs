//! Converts between byte offsets and the protocol's positions, whose columns count UTF-16 units.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// A place in a document, as the protocol gives it. Both numbers count from 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        let later_starts = text.match_indices('\n').map(|(at, _)| at + 1);
        Self { text, starts: std::iter::once(0).chain(later_starts).collect() }
    }

    /// Returns the byte offset of a position. A position beyond the end of its line, or of the
    /// text, stands for that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line) else { return self.text.len() };
        let line = self.text[start..].split('\n').next().unwrap_or_default();
        let mut units = 0;
        let is_at_position = |character: char| {
            units += character.len_utf16();
            units > position.character
        };
        start + line.find(is_at_position).unwrap_or(line.len())
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        Position { line, character: units(&self.text[self.starts[line]..offset]) }
    }

    pub fn range(&self, span: &Range<usize>) -> Value {
        json!({"start": self.position(span.start), "end": self.position(span.end)})
    }
}

pub fn units(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn every_offset_comes_back_from_its_position(text in "[aé😀\n]{0,12}", line in 0..6_usize, character in 0..12_usize) {
            let lines = Lines::of(&text);
            for offset in (0..=text.len()).filter(|&offset| text.is_char_boundary(offset)) {
                prop_assert_eq!(lines.offset(lines.position(offset)), offset);
            }
            let anywhere = Position { line, character };
            prop_assert!(text.is_char_boundary(lines.offset(anywhere)));
        }
    }
}
