//! Rows of values: as aligned columns, and in CSV files.

mod grid;

use std::collections::HashSet;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use rhai::plugin::*;
use rhai::{Array, Map};

use super::files::read_in_encoding;
use crate::language::host::thrown;
use crate::language::values::iteration::Sequence;
use crate::language::{Host, Native};
use crate::support::files::{FileError, write_atomically};
use crate::support::platform::IS_BROWSER;
use crate::support::table::{
    read_rows, row_with_open_quote, without_formula_guard, without_separator_line,
};
use grid::Grid;

#[export_module]
pub mod tables {
    /// Prints rows in aligned columns, with floats rounded to three decimals. A row is a map, a `Hash` or an
    /// instance, and `columns` chooses among their keys and puts them in order. A row may also be an array, and
    /// then `columns` is the header.
    ///
    /// ```console
    /// >> table([#{name: "knuth", mean: 4.4761, worst: 5}, #{name: "simple", mean: 5.765, worst: 9}], ["name", "mean"])
    /// name     mean
    /// knuth   4.476
    /// simple  5.765
    /// => nil
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn table(context: NativeCallContext, rows: Sequence) -> Native<()> {
        table_of_columns(context, rows, Array::new())
    }

    #[rhai_fn(name = "table", volatile, return_raw)]
    pub fn table_of_columns(
        context: NativeCallContext,
        rows: Sequence,
        columns: Array,
    ) -> Native<()> {
        let text = Grid::of(&context, &rows, &columns)?.to_text(context.engine())?;
        Host::of(context.engine()).talk(|console| console.write(&text))
    }

    /// The rows of a CSV file. Each is a map from the names in the file's header to text. The cells may be separated
    /// by commas, semicolons or tabs. A file that is not in UTF-8 or UTF-16 needs the name of its `encoding`, such as
    /// `"windows-1252"`.
    ///
    /// ```console
    /// >> read_csv("tests/fixtures/openings.csv")
    /// => [#{"guess": "salet", "mean": "3.421"}, #{"guess": "crane", "mean": "3.435"}]
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn read_csv(context: NativeCallContext, path: &str) -> Native<Array> {
        read_csv_in_encoding(context, path, "utf-8")
    }

    #[rhai_fn(name = "read_csv", volatile, return_raw)]
    pub fn read_csv_in_encoding(
        context: NativeCallContext,
        path: &str,
        encoding: &str,
    ) -> Native<Array> {
        // The page's files are text already, and the tables of all encodings would make it much larger.
        let named = if IS_BROWSER {
            Some(UTF_8)
        } else {
            Encoding::for_label_no_replacement(encoding.as_bytes())
        };
        let Some(encoding) = named else {
            return Err(thrown(format!(
                "there is no encoding {encoding:?}; a usual one is \"windows-1252\""
            )));
        };
        let text = read_in_encoding(&context, path, encoding)?.map_err(|error| match error {
            FileError::NotText { .. } => thrown(format!(
                "{error}; save it as CSV UTF-8, or name its encoding, as in read_csv(path, \"windows-1252\")"
            )),
            other => thrown(other),
        })?;
        records(&text).map_err(|mistake| thrown(format!("{path}: {mistake}")))
    }

    /// Writes rows as a CSV file, with a header. `rows` and `columns` are as in `table`, but nothing is rounded. Text
    /// that a spreadsheet would run as a formula gets an apostrophe before it, which `read_csv` takes off again.
    ///
    /// ```console
    /// >> write_csv("/dev/null", [#{guess: "salet", mean: 3.421}], ["guess", "mean"])
    /// => nil
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn write_csv(context: NativeCallContext, path: &str, rows: Sequence) -> Native<()> {
        write_csv_of_columns(context, path, rows, Array::new())
    }

    #[rhai_fn(name = "write_csv", volatile, return_raw)]
    pub fn write_csv_of_columns(
        context: NativeCallContext,
        path: &str,
        rows: Sequence,
        columns: Array,
    ) -> Native<()> {
        Host::of(context.engine()).check_changing()?;
        let text = Grid::of(&context, &rows, &columns)?.to_csv(context.engine())?;
        write_atomically(Path::new(path), &text).map_err(thrown)
    }
}

#[derive(Debug, thiserror::Error)]
enum BadTable {
    #[error("two columns have the name {0:?}")]
    RepeatedName(String),
    #[error("row {0} has a quote that is never closed")]
    OpenQuote(usize),
    #[error("row {row} has {cell:?} in column {column}, which has no name in the header")]
    UnnamedCell { row: usize, column: usize, cell: String },
}

fn records(text: &str) -> Result<Array, BadTable> {
    let text = without_separator_line(text);
    if let Some(row) = row_with_open_quote(text) {
        return Err(BadTable::OpenQuote(row));
    }
    let is_blank = |cell: &String| cell.trim().is_empty();
    let mut rows = (1..).zip(read_rows(text).0).filter(|(_, cells)| !cells.iter().all(is_blank));
    let Some((_, header)) = rows.next() else { return Ok(Array::new()) };
    let names: Vec<&str> = header.iter().map(|name| without_formula_guard(name.trim())).collect();
    let mut seen = HashSet::new();
    if let Some(name) = names.iter().find(|name| !name.is_empty() && !seen.insert(**name)) {
        return Err(BadTable::RepeatedName((*name).to_owned()));
    }
    let record = |(row, cells): (usize, Vec<String>)| {
        let mut record: Map = seen.iter().map(|&name| (name.into(), "".into())).collect();
        for (index, cell) in cells.into_iter().enumerate() {
            match names.get(index).and_then(|&name| record.get_mut(name)) {
                Some(value) => *value = without_formula_guard(&cell).into(),
                None if is_blank(&cell) => {}
                None => return Err(BadTable::UnnamedCell { row, column: index + 1, cell }),
            }
        }
        Ok(record.into())
    };
    rows.map(record).collect()
}
