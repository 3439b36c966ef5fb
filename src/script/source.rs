//! A piece of code and the name that errors give it.

use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use rhai::Position;

use crate::files::{self, FileError};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    name: Rc<str>,
    text: Rc<str>,
}

impl Source {
    /// Imports are resolved from the folder in `name`, which is the current one if it has none.
    pub fn new(name: &str, text: &str) -> Self {
        let text = text.replace("\r\n", "\n");
        // The line itself stays, so that errors count lines as an editor does.
        let shebang =
            if text.starts_with("#!") { text.find('\n').unwrap_or(text.len()) } else { 0 };
        Self { name: name.into(), text: text[shebang..].into() }
    }

    pub fn read(path: &Path) -> Result<Self, FileError> {
        Ok(Self::new(&path.to_string_lossy(), &files::read_text(path)?))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The byte at one of Rhai's positions, or the end of its line if it lies beyond that.
    pub fn offset_of(&self, position: Position) -> Option<usize> {
        let line = self.line_span(position.line()?)?;
        let column = position.position().unwrap_or(1) - 1;
        let within = self.text[line.clone()].char_indices().nth(column);
        Some(within.map_or(line.end, |(offset, _)| line.start + offset))
    }

    pub fn position_of(&self, offset: usize) -> Position {
        let lines = self.text[..offset].split('\n');
        let column = lines.clone().next_back().map_or(0, |line| line.chars().count()) + 1;
        let [line, column] =
            [lines.count(), column].map(|number| number.try_into().unwrap_or(u16::MAX));
        Position::new(line, column)
    }

    /// The bytes of a line, counted from 1, without its line ending.
    fn line_span(&self, number: usize) -> Option<Range<usize>> {
        let mut lines = self.text.split('\n');
        let start = lines.by_ref().take(number - 1).map(|line| line.len() + 1).sum();
        Some(start..start + lines.next()?.len())
    }
}
