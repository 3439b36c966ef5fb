//! Rows of text, for a terminal or a spreadsheet.

use comfy_table::{CellAlignment, presets};

use super::one_line;

/// Without this mark, Excel takes a CSV file for one in the local code page.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Debug, Clone, Default)]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(header: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { header: header.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    /// Columns of numbers are aligned to the right.
    pub fn to_text(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).force_no_tty();
        table.add_rows(self.lines().map(|cells| cells.iter().map(|cell| one_line(cell))));
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((0, 2));
            if self.holds_numbers(index) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        table.trim_fmt() + "\n"
    }

    pub fn to_csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for cells in self.lines() {
            let cells = cells.iter().map(|cell| never_a_formula(one_line(cell)));
            writer.write_record(cells).expect("all rows have the length of the header");
        }
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }

    fn lines(&self) -> impl Iterator<Item = &Vec<String>> {
        std::iter::once(&self.header).chain(&self.rows)
    }

    fn holds_numbers(&self, column: usize) -> bool {
        let is_number =
            |cell: &str| cell.chars().all(|c| c.is_ascii_digit() || "./~+-±".contains(c));
        self.rows.iter().all(|cells| is_number(&cells[column]))
    }
}

/// Returns the cells of a CSV file, and its delimiter: the one of `,`, `;` and tab that splits its
/// first row most.
pub fn read_rows(text: &str) -> (Vec<Vec<String>>, u8) {
    let rows = |delimiter: u8| {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(delimiter);
        builder.from_reader(text.as_bytes()).into_records().flatten()
    };
    let width = |&delimiter: &u8| rows(delimiter).next().map(|first| first.len());
    let delimiter = [b'\t', b';', b','].into_iter().max_by_key(width).unwrap_or(b',');
    (rows(delimiter).map(|row| row.iter().map(str::to_owned).collect()).collect(), delimiter)
}

/// Keeps a cell from being run as a formula. Spreadsheets take a leading apostrophe to mean that
/// the rest is text.
pub fn never_a_formula(cell: String) -> String {
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_stay_text_in_a_spreadsheet_and_on_a_terminal() {
        let mut table = Table::new(["name", "n"]);
        table.rows.push(vec![" =1+1".into(), "10".into()]);
        table.rows.push(vec!["a,\n".into(), "7".into()]);
        assert_eq!(table.to_csv(), "name,n\n' =1+1,10\n\"a,\\n\",7\n");
        assert_eq!(table.to_text(), "name    n\n =1+1  10\na,\\n    7\n");
    }
}
