//! How many rows of the screen a text takes, counted as rustyline does.

use unicode_width::UnicodeWidthChar;

const TAB_STOP: usize = 8;

#[derive(Debug, Clone, Copy)]
pub struct Size {
    pub columns: usize,
    pub rows: usize,
}

#[derive(Debug, Clone, Copy)]
pub struct Extent {
    pub rows: usize,
    /// Whether the text exactly fills its last row. `rows` then includes one more, empty row, although a terminal's
    /// cursor stays in the full one.
    pub ends_at_margin: bool,
}

impl Size {
    pub fn of_terminal() -> Self {
        let size = terminal_size::terminal_size_of(std::io::stdout());
        let (columns, rows) = size.map_or((80, 24), |(width, height)| (width.0, height.0));
        Self { columns: columns.into(), rows: rows.into() }
    }

    pub fn extent(self, prompt: &str, line: &str) -> Extent {
        let (mut rows, mut column) = (1, 0);
        for character in prompt.chars().chain(line.chars()) {
            let width = match character {
                '\t' => TAB_STOP - column % TAB_STOP,
                _ => character.width().unwrap_or(0),
            };
            (rows, column) = match character {
                '\n' => (rows + 1, 0),
                _ if column + width > self.columns => (rows + 1, width),
                _ => (rows, column + width),
            };
        }
        let ends_at_margin = column == self.columns;
        Extent { rows: rows + usize::from(ends_at_margin), ends_at_margin }
    }
}
