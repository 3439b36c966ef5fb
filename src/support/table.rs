//! Rows of text, for a terminal or a spreadsheet.

use unicode_width::UnicodeWidthStr;

use super::printable::one_line;

/// Without this mark, Excel takes a CSV file for one in the local code page.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The delimiter of a file is judged by this many of its rows.
const ROWS_SAMPLED: usize = 100;

const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

#[derive(Debug, Clone, Default)]
pub struct Table {
    /// The column titles, or an empty list if the table has no header.
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(header: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { header: header.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    /// Formats the table for a terminal. Columns of numbers are aligned to the right.
    pub fn to_text(&self) -> String {
        let lines: Vec<Vec<String>> =
            self.lines().map(|cells| cells.iter().map(|cell| one_line(cell)).collect()).collect();
        let mut texts = vec![String::new(); lines.len()];
        for column in 0..lines.first().map_or(0, Vec::len) {
            let width = lines.iter().map(|cells| cells[column].width()).max().unwrap_or(0);
            let holds_numbers = self.holds_numbers(column);
            for (text, cells) in texts.iter_mut().zip(&lines) {
                let (cell, padding) =
                    (cells[column].as_str(), &*" ".repeat(width - cells[column].width()));
                text.extend(if holds_numbers {
                    [padding, cell, "  "]
                } else {
                    [cell, padding, "  "]
                });
            }
        }
        texts.iter().map(|text| format!("{}\n", text.trim_end())).collect()
    }

    pub fn to_csv(&self) -> String {
        let as_text = |cells: &Vec<String>| {
            cells.iter().map(|cell| never_a_formula(one_line(cell))).collect()
        };
        write_rows(&self.lines().map(as_text).collect::<Vec<_>>(), b',')
    }

    fn lines(&self) -> impl Iterator<Item = &Vec<String>> {
        let header = if self.header.is_empty() { None } else { Some(&self.header) };
        header.into_iter().chain(&self.rows)
    }

    fn holds_numbers(&self, column: usize) -> bool {
        let is_number =
            |cell: &str| cell.chars().all(|c| c.is_ascii_digit() || "./~+-±".contains(c));
        self.rows.iter().all(|cells| is_number(&cells[column]))
    }
}

/// Returns the cells of a CSV file, and its delimiter. Of the delimiters that split the first row, it picks the one
/// that gives the most sampled rows the same length as the first, and then the one that gives more columns. A comma
/// loses a tie, since it is the likeliest to be part of a text.
pub fn read_rows(text: &str) -> (Vec<Vec<String>>, u8) {
    let rows = |delimiter: u8| {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(delimiter);
        builder.from_reader(text.as_bytes()).into_records().flatten()
    };
    let fit = |&delimiter: &u8| {
        let widths: Vec<usize> = rows(delimiter).take(ROWS_SAMPLED).map(|row| row.len()).collect();
        let &width = widths.first().filter(|&&width| width > 1)?;
        Some((widths.iter().filter(|&&other| other == width).count(), width))
    };
    let splitting = [b',', b';', b'\t'].into_iter().filter(|delimiter| fit(delimiter).is_some());
    let delimiter = splitting.max_by_key(fit).unwrap_or(b',');
    (rows(delimiter).map(|row| row.iter().map(str::to_owned).collect()).collect(), delimiter)
}

/// Returns the number of the row in which a quote opens and is never closed. [`read_rows`] takes all that follows for
/// part of that one cell.
pub fn row_with_open_quote(text: &str) -> Option<usize> {
    const LAST_LINE: &str = "end";
    let (rows, _) = read_rows(&format!("{text}\n{LAST_LINE}"));
    if rows.last()? == &[LAST_LINE] { None } else { Some(rows.len()) }
}

/// Returns the text of a CSV file with these cells as they are. All rows must have one length.
pub fn write_rows(rows: &[Vec<String>], delimiter: u8) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("all rows have one length");
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// Returns the text of a CSV file without Excel's first line `sep=;`, if it has that.
pub fn without_separator_line(text: &str) -> &str {
    match text.split_once('\n') {
        Some((first, rest))
            if first
                .trim_end()
                .trim_matches('"')
                .strip_prefix("sep=")
                .is_some_and(|it| it.len() == 1) =>
        {
            rest
        }
        _ => text,
    }
}

/// Keeps a cell from being run as a formula. Spreadsheets take a leading apostrophe to mean that
/// the rest is text.
pub fn never_a_formula(cell: String) -> String {
    if cell.trim_start().starts_with(FORMULA_STARTS) { format!("'{cell}") } else { cell }
}

/// Undoes [`never_a_formula`].
pub fn without_formula_guard(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|rest| rest.trim_start().starts_with(FORMULA_STARTS))
        .unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_delimiter_may_be_part_of_a_header() {
        for (text, delimiter) in [
            ("Name;Price, EUR\nTea;1,50\n", b';'),
            ("Name\tPrice, EUR, net\nTea\t1\n", b'\t'),
            ("size (a;b;c),n\n1,2\n", b','),
            ("name\na;b\n", b','),
        ] {
            assert_eq!(read_rows(text).1, delimiter, "{text}");
        }
    }

    #[test]
    fn cells_stay_text_in_a_spreadsheet_and_on_a_terminal() {
        let mut table = Table::new(["name", "n"]);
        table.rows.push(vec![" =1+1".into(), "10".into()]);
        table.rows.push(vec!["a,\n".into(), "7".into()]);
        assert_eq!(table.to_csv(), "name,n\n' =1+1,10\n\"a,\\n\",7\n");
        assert_eq!(table.to_text(), "name    n\n =1+1  10\na,\\n    7\n");
    }
}
