//! The lines of an entry that is being edited, and the cursor in them.

use super::keys::LineEdit;

#[derive(Debug)]
pub struct Buffer {
    /// There is always at least one line.
    lines: Vec<String>,
    row: usize,
    /// The cursor's offset in its line, in bytes.
    column: usize,
}

impl Buffer {
    /// Makes a buffer of `text`, with the cursor at the end.
    pub fn of(text: &str) -> Self {
        let mut buffer = Self { lines: vec![String::new()], row: 0, column: 0 };
        buffer.replace_line(text, text.len());
        buffer
    }

    pub fn above(&self) -> &[String] {
        &self.lines[..self.row]
    }

    pub fn below(&self) -> &[String] {
        &self.lines[self.row + 1..]
    }

    pub fn lines(&self) -> &[String] {
        &self.lines
    }

    /// The cursor's line, before and after the cursor.
    pub fn around_cursor(&self) -> (&str, &str) {
        self.lines[self.row].split_at(self.column)
    }

    /// Puts `text`, which may have several lines, in place of the cursor's line.
    pub fn replace_line(&mut self, text: &str, cursor: usize) {
        self.lines.splice(self.row..=self.row, text.split('\n').map(str::to_owned));
        let before = &text[..text.floor_char_boundary(cursor)];
        self.row += before.matches('\n').count();
        self.column = before.len() - before.rfind('\n').map_or(0, |at| at + 1);
    }

    /// Adds a last line, and moves to its end.
    pub fn push_line(&mut self, line: String) {
        (self.row, self.column) = (self.lines.len(), line.len());
        self.lines.push(line);
    }

    /// Breaks the line at the cursor, and indents the new one.
    pub fn split(&mut self, indentation: &str) {
        let rest = self.lines[self.row].split_off(self.column);
        (self.row, self.column) = (self.row + 1, indentation.len());
        self.lines.insert(self.row, format!("{indentation}{}", rest.trim_start_matches(' ')));
    }

    /// Applies an edit. If the edit moves to another line or joins one, that line must exist.
    pub fn apply(&mut self, edit: LineEdit) {
        let (before, after) = self.around_cursor();
        // From the end of a line, the cursor goes to the end of the next.
        let characters = if after.is_empty() { usize::MAX } else { before.chars().count() };
        match edit {
            LineEdit::Up => self.move_to(self.row - 1, characters),
            LineEdit::Down => self.move_to(self.row + 1, characters),
            LineEdit::Left => self.move_to(self.row - 1, usize::MAX),
            LineEdit::Right => self.move_to(self.row + 1, 0),
            LineEdit::JoinAbove => {
                self.apply(LineEdit::Left);
                self.apply(LineEdit::JoinBelow);
            }
            LineEdit::JoinBelow => {
                let below = self.lines.remove(self.row + 1);
                self.lines[self.row].push_str(&below);
            }
            LineEdit::Split => self.split(""),
        }
    }

    fn move_to(&mut self, row: usize, characters: usize) {
        let line = &self.lines[row];
        self.column = line.char_indices().nth(characters).map_or(line.len(), |(at, _)| at);
        self.row = row;
    }
}
