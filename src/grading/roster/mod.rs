//! A gradebook as an LMS exports it, to be given back with one column filled in.

mod columns;
mod matching;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::assignment::Assignment;
use super::class::Class;
use super::marks::ClassMarks;
use crate::files::{self, FileError};
use crate::report::{BYTE_ORDER_MARK, never_a_formula, read_rows};
use columns::{RosterColumns, RosterFormat};
pub use matching::RosterMatch;

const MAX_BYTES: u64 = 64 << 20;
/// Canvas's mark for a student who need not do the assignment.
const EXCUSED: &str = "EX";

#[derive(Debug, thiserror::Error)]
pub enum RosterError {
    #[error("{0}; name another encoding as in --encoding windows-1252")]
    Encoding(FileError),
    #[error(transparent)]
    File(FileError),
    #[error("{}: {mistake}", path.display())]
    Mistake { path: PathBuf, mistake: String },
}

#[derive(Debug)]
pub struct RosterOptions<'a> {
    pub grade_column: Option<&'a str>,
    pub encoding: &'static Encoding,
}

#[derive(Debug)]
pub struct Roster {
    /// The header comes first.
    rows: Vec<Vec<String>>,
    delimiter: u8,
    has_byte_order_mark: bool,
    columns: RosterColumns,
    /// For each author of the class, in order.
    matches: Vec<RosterMatch>,
}

impl Roster {
    pub fn read(
        path: &Path,
        options: &RosterOptions<'_>,
        assignment: &Assignment,
        class: &Class,
    ) -> Result<Self, RosterError> {
        let refuse = |mistake: String| RosterError::Mistake { path: path.to_owned(), mistake };
        let bytes = files::read_bytes(path, MAX_BYTES).map_err(RosterError::File)?;
        if bytes.starts_with(b"PK\x03\x04") {
            return Err(refuse(
                "it is a workbook or an archive; save the gradebook as CSV".to_owned(),
            ));
        }
        let text = files::decode(&bytes, path, options.encoding).map_err(RosterError::Encoding)?;
        let (mut rows, delimiter) = read_rows(&text);
        if rows.len() < 2 {
            return Err(refuse("it needs a header, and a row for each student".to_owned()));
        }
        let width = rows.iter().map(Vec::len).max().unwrap_or_default();
        rows.iter_mut().for_each(|row| row.resize(width, String::new()));
        let columns =
            RosterColumns::find(&rows, options.grade_column, assignment, class).map_err(refuse)?;
        if columns.grade == width {
            rows.iter_mut().for_each(|row| row.push(String::new()));
            rows[0][width] =
                never_a_formula(options.grade_column.unwrap_or(assignment.title()).to_owned());
            if let Some((row, _)) = columns.points_possible {
                rows[row][width] = assignment.max_score().to_string();
            }
        }
        let matches = matching::match_all(&rows, &columns, class);
        if !matches.iter().any(|found| matches!(found, RosterMatch::Row(_))) {
            let first = &class.submissions[0].authors[0].name;
            return Err(refuse(format!(
                "no submission, such as that of {first}, fits one of its rows"
            )));
        }
        let has_byte_order_mark =
            Encoding::for_bom(&bytes).is_some() || columns.format == RosterFormat::Other;
        Ok(Self { rows, delimiter, has_byte_order_mark, columns, matches })
    }

    pub fn grade_column(&self) -> &str {
        &self.rows[0][self.columns.grade]
    }

    /// Marks are never scaled, so a teacher must know if the gradebook expects another maximum.
    pub fn warning(&self, assignment: &Assignment) -> Option<String> {
        let (row, column) = self.columns.points_possible?;
        let possible: f64 = self.rows[row][column].trim().replace(',', ".").parse().ok()?;
        let (column, ours) = (self.grade_column(), assignment.max_score());
        (possible != ours.to_f64()).then(|| {
            format!("the column {column:?} is out of {possible}, and the marks out of {ours}; they are not scaled")
        })
    }

    pub(super) fn matches(&self) -> &[RosterMatch] {
        &self.matches
    }

    pub(super) fn name_at(&self, row: usize) -> String {
        self.columns.name_in(&self.rows[row])
    }

    pub(super) fn id_at(&self, row: usize) -> Option<String> {
        let mut ids = self.columns.ids.iter().map(|&column| self.rows[row][column].trim());
        ids.find(|id| !id.is_empty()).map(str::to_owned)
    }

    pub(super) fn unclaimed_names(&self) -> Vec<String> {
        let claimed: HashSet<&RosterMatch> = self.matches.iter().collect();
        let rows =
            self.columns.students.iter().filter(|&&row| !claimed.contains(&RosterMatch::Row(row)));
        rows.map(|&row| self.name_at(row)).collect()
    }

    /// Every other cell stays as it is, since the LMS reads some of them back.
    pub(super) fn filled(&self, marks: &ClassMarks) -> String {
        let mut rows = self.rows.clone();
        let is_decimal_comma =
            |cell: &String| cell.contains(',') && cell.replace(',', ".").parse::<f64>().is_ok();
        let has_decimal_comma = match self.columns.points_possible {
            Some((row, _)) => rows[row].iter().any(is_decimal_comma),
            None => self.delimiter == b';',
        };
        for student in &marks.students {
            let Some((row, score)) = student.roster_row.zip(student.marks.score()) else {
                continue;
            };
            let cell = &mut rows[row][self.columns.grade];
            if cell.trim() != EXCUSED {
                *cell = score.to_string().replace('.', if has_decimal_comma { "," } else { "." });
            }
        }
        let start = if self.has_byte_order_mark { BYTE_ORDER_MARK } else { "" };
        let mut writer =
            csv::WriterBuilder::new().delimiter(self.delimiter).from_writer(Vec::from(start));
        rows.iter().for_each(|row| writer.write_record(row).expect("all rows have one length"));
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }
}
