//! Editing an entry of several lines as one text.
//!
//! rustyline has no continuation prompt, so it edits only the cursor's line. The lines above are printed, and the lines
//! below are shown as rustyline's hint.

use std::ops::Range;

use super::assistant::Typing;
use super::buffer::Buffer;
use super::keys::{EndingKey, LineEdit, LineSetting, Prefill};
use super::layout::{Extent, Size};
use super::{INDENT, Terminal, highlight};
use crate::support::console::{
    CONTINUATION_PROMPT, Completeness, Console, ConsoleError, Draft, ENTRY_PROMPT, Lookahead,
};

/// A line is not coloured if the entry has this many bytes before it, since they would all be scanned after each key.
const MAX_COLOURED_BYTES: usize = 8 << 10;
/// The number of rows that a syntax error's message takes. They must stay visible above an entry
/// that is shown again for correction.
const ERROR_ROWS: usize = 9;

pub struct EntryEditor<'a> {
    terminal: &'a Terminal,
    /// Between two reads, the draft holds the lines above the cursor's.
    draft: &'a mut dyn Draft,
    buffer: Buffer,
    /// How many rows of the screen lie between the entry's first row and the terminal's cursor.
    rows_shown: usize,
}

impl<'a> EntryEditor<'a> {
    pub fn new(terminal: &'a Terminal, draft: &'a mut dyn Draft) -> Self {
        Self { terminal, draft, buffer: Buffer::of(""), rows_shown: 0 }
    }

    /// Reads an entry into the draft. Returns false at the end of input.
    pub fn read(mut self) -> Result<bool, ConsoleError> {
        let (mut prefill, text) = self.terminal.prefill.take().unzip();
        if let Some(line) = self.terminal.next_pasted() {
            self.buffer = Buffer::of(&line);
            prefill = None;
            if self.end_line(false)? {
                return Ok(true);
            }
        } else {
            self.buffer = Buffer::of(&text.unwrap_or_default());
            self.terminal.end_output_line()?;
            self.show_lines_above(ERROR_ROWS)?;
        }
        loop {
            let is_prefilled = prefill.is_some();
            let (text, key, cursor) = self.read_line(prefill.take())?;
            match key {
                EndingKey::EndOfInput | EndingKey::Interrupt => {
                    return Ok(!is_prefilled && !self.buffer.above().is_empty());
                }
                EndingKey::Enter if self.buffer.below().is_empty() => {
                    let mut lines = text.lines().map(str::to_owned);
                    let line = lines.next().unwrap_or_default();
                    self.terminal.pasted.borrow_mut().extend(lines);
                    self.buffer.replace_line(&line, line.len());
                    if self.end_line(text.trim().is_empty())? {
                        return Ok(true);
                    }
                    continue;
                }
                EndingKey::Enter => {
                    let below = self.buffer.below().to_vec();
                    self.buffer.replace_line(&text, cursor);
                    self.fill_draft(self.buffer.lines().len(), "");
                    if self.draft.completeness() == Completeness::Complete {
                        let first = self.buffer.lines().len() - below.len();
                        self.print(first..self.buffer.lines().len())?;
                        return Ok(true);
                    }
                    self.split_line();
                }
                EndingKey::Edit(edit) => {
                    self.buffer.replace_line(&text, cursor);
                    if edit == LineEdit::Split {
                        self.split_line()
                    } else {
                        self.buffer.apply(edit)
                    }
                }
            }
            self.show_lines_above(0)?;
        }
    }

    fn read_line(
        &mut self,
        prefill: Option<Prefill>,
    ) -> Result<(String, EndingKey, usize), ConsoleError> {
        let row = self.buffer.above().len();
        let setting = LineSetting {
            is_entry: true,
            has_lines_above: row > 0,
            has_lines_below: !self.buffer.below().is_empty(),
            prefill,
        };
        let earlier = self.draft.lines();
        let earlier = if earlier.len() < MAX_COLOURED_BYTES {
            Some(format!("{earlier}{}", if row > 0 { "\n" } else { "" }))
        } else {
            None
        };
        let below = if setting.has_lines_below { self.window(0).1 } else { 0..0 };
        let below = below.map(|row| format!("\n{}", self.coloured(row))).collect();
        let typing = Typing::Code { earlier, below };
        let (text, pressed) = self.terminal.edit(
            self.terminal.prompt_of(row),
            typing,
            setting,
            self.buffer.around_cursor(),
        )?;
        let rows_above = if pressed.has_scrolled { 0 } else { self.rows_shown };
        self.rows_shown =
            rows_above + Size::of_terminal().extent(self.terminal.prompt_of(row), &text).rows;
        Ok((text, pressed.key, pressed.cursor))
    }

    /// Adds the last line to the draft, and then the pasted lines that belong to the same entry.
    /// Returns true if the entry is complete.
    fn end_line(&mut self, is_blank: bool) -> Result<bool, ConsoleError> {
        let mut lookahead = Lookahead::default();
        let peek = |distance| Ok(self.terminal.peek_pasted_code(distance));
        loop {
            let row = self.buffer.above().len();
            let line = &self.buffer.lines()[row];
            let prompt = if row == 0 { ENTRY_PROMPT } else { CONTINUATION_PROMPT };
            let line = self.terminal.copied_prompts.strip(prompt, line).to_owned();
            self.buffer.replace_line(&line, line.len());
            self.draft.push_line(&line);
            let goes_on = lookahead.continues(self.draft, peek)?
                || match self.draft.completeness() {
                    Completeness::Complete => false,
                    Completeness::Unfinished => true,
                    Completeness::FaultyAndOpen => !is_blank,
                };
            if !goes_on {
                return Ok(true);
            }
            let Some(line) = self.terminal.next_pasted() else {
                self.buffer.push_line(INDENT.repeat(self.draft.depth()));
                return Ok(false);
            };
            self.buffer.push_line(line);
        }
    }

    fn split_line(&mut self) {
        let (before, after) = self.buffer.around_cursor();
        let (before, closes) = (before.to_owned(), after.trim_start().starts_with([')', ']', '}']));
        self.fill_draft(self.buffer.above().len(), &before);
        self.buffer.split(&INDENT.repeat(self.draft.depth().saturating_sub(closes.into())));
    }

    /// Refills the draft with the buffer's first `count` lines, and then `last` unless it is empty.
    fn fill_draft(&mut self, count: usize, last: &str) {
        self.draft.clear();
        for line in &self.buffer.lines()[..count] {
            self.draft.push_line(line);
        }
        if !last.is_empty() {
            self.draft.push_line(last);
        }
    }

    /// Erases the entry from the screen, and prints it again up to the cursor's line.
    fn show_lines_above(&mut self, rows_kept: usize) -> Result<(), ConsoleError> {
        self.fill_draft(self.buffer.above().len(), "");
        if self.rows_shown > 0 {
            self.terminal.plain.write(&format!("\x1b[{}A\x1b[J", self.rows_shown))?;
        }
        self.rows_shown = 0;
        self.print(self.window(rows_kept).0)
    }

    fn print(&mut self, rows: Range<usize>) -> Result<(), ConsoleError> {
        let mut text = String::new();
        for row in rows {
            let Extent { rows, ends_at_margin } = self.extent(row);
            text.extend([self.coloured(row).as_str(), if ends_at_margin { "\n\n" } else { "\n" }]);
            self.rows_shown += rows;
        }
        self.terminal.plain.write(&text)
    }

    /// Returns the lines above and below the cursor's line that fit on the screen with it, leaving
    /// `rows_kept` rows free.
    fn window(&self, rows_kept: usize) -> (Range<usize>, Range<usize>) {
        let row = self.buffer.above().len();
        // One row is left for the line ending that each read ends with.
        let mut room =
            Size::of_terminal().rows.saturating_sub(self.extent(row).rows + 1 + rows_kept);
        let mut take =
            |row| room.checked_sub(self.extent(row).rows).map(|left| room = left).is_some();
        let (mut first, mut end) = (row, row + 1);
        loop {
            let up = first > 0 && take(first - 1);
            let down = end < self.buffer.lines().len() && take(end);
            if !up && !down {
                return (first..row, row + 1..end);
            }
            (first, end) = (first - usize::from(up), end + usize::from(down));
        }
    }

    fn coloured(&self, row: usize) -> String {
        let (earlier, line) = (&self.buffer.lines()[..row], &self.buffer.lines()[row]);
        let is_short = earlier.iter().map(String::len).sum::<usize>() < MAX_COLOURED_BYTES;
        if !(self.terminal.screen().colour && is_short) {
            return format!("{}{line}", self.terminal.prompt_of(row));
        }
        let earlier: String = earlier.iter().flat_map(|line| [line, "\n"]).collect();
        format!("{}{}", self.terminal.prompt_of(row), highlight::code(&earlier, line, None))
    }

    fn extent(&self, row: usize) -> Extent {
        Size::of_terminal().extent(self.terminal.prompt_of(row), &self.buffer.lines()[row])
    }
}
