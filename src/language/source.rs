//! A piece of code and the name that errors give it.

use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use rhai::Position;

use crate::support::files::{self, FileError};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Rhai,
    Ruby,
}

impl Language {
    pub fn name(self) -> &'static str {
        match self {
            Self::Rhai => "Rhai",
            Self::Ruby => "Ruby",
        }
    }

    /// Returns Ruby if the command has `--ruby` or its script is in Ruby, and `None` if nothing
    /// chooses a language.
    pub fn of_run(has_ruby_option: bool, script: Option<&Source>) -> Option<Self> {
        let is_ruby =
            has_ruby_option || script.is_some_and(|script| script.language() == Self::Ruby);
        if is_ruby { Some(Self::Ruby) } else { None }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    name: Rc<str>,
    text: Rc<str>,
    /// The language of the text, if it is run as a script.
    language: Language,
    /// The Ruby that the text was translated from, line for line.
    ruby: Option<Rc<str>>,
}

impl Source {
    /// Makes a source. Its imports are resolved from the folder in `name`, or from the current folder if `name` has
    /// none.
    pub fn new(name: &str, text: &str) -> Self {
        let text = text.replace("\r\n", "\n");
        // The shebang's line ending stays, so that errors count lines as an editor does.
        let shebang =
            if text.starts_with("#!") { text.find('\n').unwrap_or(text.len()) } else { 0 };
        let language = if name.ends_with(".rb") { Language::Ruby } else { Language::Rhai };
        Self { name: name.into(), text: text[shebang..].into(), language, ruby: None }
    }

    /// Marks the source as written in this language, whatever its file name says.
    pub fn written_in(self, language: Language) -> Self {
        Self { language, ..self }
    }

    pub fn language(&self) -> Language {
        self.language
    }

    /// Returns a source that holds `rhai`, the translation of this source's Ruby. Its errors show
    /// the Ruby.
    pub fn translated(&self, rhai: &str) -> Self {
        let (name, ruby) = (self.name.clone(), Some(self.text.clone()));
        Self { name, text: rhai.into(), language: Language::Rhai, ruby }
    }

    pub fn is_translated(&self) -> bool {
        self.ruby.is_some()
    }

    /// Returns the original Ruby of a translated source, and the byte range of one of its lines
    /// without the indentation.
    pub fn ruby_line(&self, number: usize) -> Option<(&str, Range<usize>)> {
        let ruby = self.ruby.as_deref()?;
        let span = line_span(ruby, number)?;
        Some((ruby, span.end - ruby[span.clone()].trim_start().len()..span.end))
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

    /// Returns the byte offset of one of Rhai's positions. A column beyond the end of its line
    /// gives that end.
    pub fn offset_of(&self, position: Position) -> Option<usize> {
        let line = line_span(&self.text, position.line()?)?;
        let column = position.position().unwrap_or(1) - 1;
        let within = self.text[line.clone()].char_indices().nth(column);
        Some(within.map_or(line.end, |(offset, _)| line.start + offset))
    }

    pub fn position_of(&self, offset: usize) -> Position {
        position_in(&self.text, offset)
    }
}

/// Returns the byte range of a line without its line ending. Lines count from 1.
fn line_span(text: &str, number: usize) -> Option<Range<usize>> {
    let mut lines = text.split('\n');
    let start = lines.by_ref().take(number - 1).map(|line| line.len() + 1).sum();
    Some(start..start + lines.next()?.len())
}

pub fn position_in(text: &str, offset: usize) -> Position {
    let lines = text[..offset].split('\n');
    let column = lines.clone().next_back().map_or(0, |line| line.chars().count()) + 1;
    let [line, column] =
        [lines.count(), column].map(|number| number.try_into().unwrap_or(u16::MAX));
    Position::new(line, column)
}
