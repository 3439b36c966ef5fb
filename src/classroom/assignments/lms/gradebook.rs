//! The table of marks as a CSV file, and keeping what a teacher has changed in it.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::support::table::{BYTE_ORDER_MARK, read_rows, write_rows};

/// At most this many lines, such as a title or Excel's `sep=,`, may stand above the header.
const MAX_OPENING_LINES: usize = 10;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Gradebook {
    /// The lines above the header, such as a title.
    pub opening: String,
    /// The rows of the table, starting with the header. All rows have the same length.
    pub rows: Vec<Vec<String>>,
    pub delimiter: u8,
    pub has_byte_order_mark: bool,
    /// The columns that identify the student of a row.
    pub key_columns: Vec<usize>,
    pub grade_column: usize,
}

/// Identifies a row. It stays the same when rows are sorted, or saved again by a spreadsheet.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RowKey {
    cells: Vec<String>,
    /// The number of earlier rows that have the same key cells.
    namesakes: usize,
}

/// Identifies a column by its header and by the number of earlier columns with the same header.
type ColumnKey = (String, usize);

/// Normalizes a cell for comparison, since a spreadsheet may drop a leading apostrophe or zero, and
/// write a number in its own way.
pub fn normalized(cell: &str) -> String {
    let text = cell.trim().trim_start_matches('\'');
    let is_number =
        text.len() < 16 && text.chars().all(|it| it.is_ascii_digit() || ".,".contains(it));
    match text.replace(',', ".").parse::<f64>() {
        Ok(number) if is_number => number.to_string(),
        _ => text.to_owned(),
    }
}

pub fn is_same_cell(one: &str, other: &str) -> bool {
    normalized(one) == normalized(other)
}

/// Returns the byte offsets at which the header of a file may start.
pub fn header_starts(text: &str) -> impl Iterator<Item = usize> {
    let line_starts = text.match_indices('\n').map(|(at, _)| at + 1);
    [0].into_iter().chain(line_starts.take(MAX_OPENING_LINES))
}

/// Pairs each item with the number of equal items before it.
fn numbered<T: Clone + Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut seen: HashMap<T, usize> = HashMap::new();
    let number = |item: T| {
        let count = seen.entry(item.clone()).or_default();
        *count += 1;
        (item, *count - 1)
    };
    items.map(number).collect()
}

impl Gradebook {
    pub fn to_csv(&self) -> String {
        let mark = if self.has_byte_order_mark { BYTE_ORDER_MARK } else { "" };
        [mark, &self.opening, &write_rows(&self.rows, self.delimiter)].concat()
    }

    /// Returns the key of each row, including the header.
    pub fn keys(&self) -> Vec<RowKey> {
        let cells = |row: &Vec<String>| {
            self.key_columns.iter().map(|&column| normalized(&row[column])).collect::<Vec<_>>()
        };
        numbered(self.rows.iter().map(cells))
            .into_iter()
            .map(|(cells, namesakes)| RowKey { cells, namesakes })
            .collect()
    }

    pub fn rows_by_key(&self) -> HashMap<RowKey, usize> {
        self.keys().into_iter().zip(0..).collect()
    }

    fn column_keys(&self) -> Vec<ColumnKey> {
        numbered(self.rows[0].iter().map(|header| normalized(header)))
    }

    fn column(&self, key: &ColumnKey) -> Option<usize> {
        self.column_keys().iter().position(|own| own == key)
    }

    /// Parses CSV text as a table with the same key columns as this one. Returns `None` if it lacks any of them.
    pub fn read_alike(&self, text: &str) -> Option<Self> {
        header_starts(text).find_map(|start| self.alike(read_rows(&text[start..]).0))
    }

    /// Makes a table with the same key columns as this one from `rows`, which start with their header. Returns `None`
    /// if they lack any of those columns.
    pub fn alike(&self, mut rows: Vec<Vec<String>>) -> Option<Self> {
        let width = rows.iter().map(Vec::len).max()?;
        for row in &mut rows {
            row.resize(width, String::new());
        }
        let (own_columns, other) = (self.column_keys(), Self { rows, ..self.clone() });
        let key_columns = self
            .key_columns
            .iter()
            .map(|&column| other.column(&own_columns[column]))
            .collect::<Option<_>>()?;
        Some(Self { key_columns, ..other })
    }

    /// Returns the index of the row with this key. If there is none, adds a row whose key cells are copied from `from`,
    /// which is another table and the index of a row in it.
    fn find_or_add_row(
        &mut self,
        key: &RowKey,
        rows: &mut HashMap<RowKey, usize>,
        from: (&Self, usize),
    ) -> usize {
        *rows.entry(key.clone()).or_insert_with(|| {
            let (other, index) = from;
            let mut row = vec![String::new(); self.rows[0].len()];
            for (&own, &theirs) in self.key_columns.iter().zip(&other.key_columns) {
                row[own].clone_from(&other.rows[index][theirs]);
            }
            self.rows.push(row);
            self.rows.len() - 1
        })
    }

    fn find_or_add_column(&mut self, key: &ColumnKey, header: &str) -> usize {
        self.column(key).unwrap_or_else(|| {
            for row in &mut self.rows {
                row.push(String::new());
            }
            let column = self.rows[0].len() - 1;
            header.clone_into(&mut self.rows[0][column]);
            column
        })
    }

    /// Copies the cells of `other` for which `takes` is true into this table, adding rows and columns as needed.
    /// Returns a message for each mark that is overwritten.
    fn take_cells(
        &mut self,
        other: &Self,
        takes: impl Fn(&RowKey, &ColumnKey, &str) -> bool,
    ) -> Vec<String> {
        let (mut rows, columns, mut lines) = (self.rows_by_key(), other.column_keys(), Vec::new());
        for (index, key) in other.keys().iter().enumerate().skip(1) {
            for ((column, header), cell) in
                columns.iter().zip(&other.rows[0]).zip(&other.rows[index])
            {
                if !takes(key, column, cell) {
                    continue;
                }
                let (row, column) = (
                    self.find_or_add_row(key, &mut rows, (other, index)),
                    self.find_or_add_column(column, header),
                );
                let own = std::mem::replace(&mut self.rows[row][column], cell.clone());
                if column == self.grade_column && !own.is_empty() && !is_same_cell(&own, cell) {
                    let whose: Vec<&str> =
                        self.key_columns.iter().map(|&it| self.rows[row][it].trim()).collect();
                    lines.push(format!(
                        "{} has {cell:?} in the gradebook, which stays; the work earns {own}.",
                        whose.join(" ").trim()
                    ));
                }
            }
        }
        lines
    }

    /// Fills blank cells from an older gradebook: those of the students who are not in `recorded`, and those in columns
    /// that this table lacks.
    pub fn keep_unrecorded(&mut self, older: &Self, recorded: &HashSet<RowKey>) {
        let (own, rows) = (self.clone(), self.rows_by_key());
        let own_columns: HashMap<ColumnKey, usize> =
            own.column_keys().into_iter().zip(0..).collect();
        self.take_cells(older, |row, column, cell| {
            let is_blank = rows
                .get(row)
                .zip(own_columns.get(column))
                .is_none_or(|(&row, &column)| own.rows[row][column].is_empty());
            let has_no_column = !own_columns.contains_key(column);
            !cell.is_empty() && is_blank && (has_no_column || !recorded.contains(row))
        });
    }

    /// Copies the teacher's edits into this table. They are the cells of `edited` that differ from `written`, the table
    /// that the last run made. Returns a message for each mark that an edit overwrites.
    pub fn keep_edits(&mut self, edited: &Self, written: &Self) -> Vec<String> {
        let rows = written.rows_by_key();
        let columns: HashMap<ColumnKey, usize> =
            written.column_keys().into_iter().zip(0..).collect();
        self.take_cells(edited, |row, column, cell| {
            let old = rows
                .get(row)
                .zip(columns.get(column))
                .map_or("", |(&row, &column)| &written.rows[row][column]);
            !is_same_cell(old, cell)
        })
    }
}
