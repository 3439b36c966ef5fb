//! The roster: a gradebook that an LMS has exported, and that goes back to the LMS with the marks filled in.

mod columns;
mod matching;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use super::deadline::Moment;
use super::definition::Assignment;
use super::lms::class::Class;
use super::lms::gradebook::{Gradebook, RowKey, header_starts, is_same_cell};
use super::marks::{ClassMarks, StudentMarks};
use crate::support::files::{self, FileError};
use crate::support::table::{never_a_formula, read_rows};
use columns::{RosterColumns, RosterFormat};
use matching::{Doubt, RosterMatch};

const MAX_BYTES: u64 = 64 << 20;
/// Canvas's mark for a student who need not do the assignment.
const EXCUSED: &str = "EX";
/// Moodle writes this text in the status of a student who has a deadline of their own.
const MOODLE_EXTENSION: &str = "Extension granted";
const NO_MARK: [&str; 3] = ["", "-", "N/A"];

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

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Roster {
    table: Gradebook,
    columns: RosterColumns,
    /// Whether the roster's file was read in this run. A roster from the record may have the times of earlier
    /// submissions, so its times are not used.
    #[serde(skip)]
    is_fresh: bool,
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
        let attempt = |start: usize| {
            Self::parse(text.split_at(start), options.grade_column, assignment, class)
        };
        let mut attempts = header_starts(&text).map(attempt);
        let header_found =
            attempts.find(|it| !it.as_ref().is_err_and(|mistake| mistake == columns::NO_HEADER));
        let mut roster =
            header_found.unwrap_or(Err(columns::NO_HEADER.to_owned())).map_err(refuse)?;
        let is_unknown = |found: &RosterMatch| *found == RosterMatch::Refused(Doubt::Unknown);
        if roster.matches(class).iter().all(is_unknown) {
            let first = &class.submissions[0].authors[0].name;
            return Err(refuse(format!(
                "no submission, such as that of {first}, fits one of its rows"
            )));
        }
        roster.table.has_byte_order_mark =
            Encoding::for_bom(&bytes).is_some() || roster.columns.format == RosterFormat::Other;
        Ok(roster)
    }

    fn parse(
        (opening, text): (&str, &str),
        grade_column: Option<&str>,
        assignment: &Assignment,
        class: &Class,
    ) -> Result<Self, String> {
        let (mut rows, delimiter) = read_rows(text);
        if rows.len() < 2 {
            return Err(columns::NO_HEADER.to_owned());
        }
        let width = rows.iter().map(Vec::len).max().unwrap_or_default();
        for row in &mut rows {
            row.resize(width, String::new());
        }
        let columns = RosterColumns::find(&rows, grade_column, assignment, class)?;
        if columns.grade == width {
            for row in &mut rows {
                row.push(String::new());
            }
            rows[0][width] = never_a_formula(grade_column.unwrap_or(assignment.title()).to_owned());
            if let Some((row, _)) = columns.points_possible {
                rows[row][width] = assignment.max_score().to_string();
            }
        }
        let (opening, key_columns) = (opening.to_owned(), columns.identifying());
        let table = Gradebook {
            opening,
            rows,
            delimiter,
            has_byte_order_mark: false,
            key_columns,
            grade_column: columns.grade,
        };
        Ok(Self { table, columns, is_fresh: true })
    }

    pub fn grade_column(&self) -> &str {
        &self.table.rows[0][self.columns.grade]
    }

    /// Returns a warning if the roster's maximum differs from the assignment's, since marks are never scaled.
    pub fn warning(&self, assignment: &Assignment) -> Option<String> {
        let (row, column) = self.columns.points_possible?;
        let possible: f64 = self.table.rows[row][column].trim().replace(',', ".").parse().ok()?;
        let (column, ours) = (self.grade_column(), assignment.max_score());
        if possible == ours.to_f64() {
            return None;
        }
        Some(format!(
            "the column {column:?} is out of {possible}, and the marks out of {ours}; they are not scaled"
        ))
    }

    fn matches(&self, class: &Class) -> Vec<RosterMatch> {
        matching::match_all(&self.table.rows, &self.columns, class)
    }

    /// Checks whether any of the submissions is that of a student on the roster.
    pub(super) fn has_any_of(&self, class: &Class) -> bool {
        self.matches(class).iter().any(|found| !found.rows().is_empty())
    }

    fn name_at(&self, row: usize) -> String {
        self.columns.name_in(&self.table.rows[row])
    }

    fn id_at(&self, row: usize) -> Option<String> {
        let mut ids = self.columns.ids.iter().map(|&column| self.table.rows[row][column].trim());
        ids.find(|id| !id.is_empty()).map(str::to_owned)
    }

    fn time_at(&self, row: usize) -> Option<Moment> {
        let has_extension = self.table.rows[row].iter().any(|cell| cell.contains(MOODLE_EXTENSION));
        if !self.is_fresh || has_extension {
            return None;
        }
        Moment::from_moodle(&self.table.rows[row][self.columns.handed_in_at?])
    }

    /// Matches the students in `marks` with their rows of the roster. Each gets the roster's form of their name, since
    /// an export may have run its words together or left it out.
    pub fn join(&self, class: &Class, marks: &mut ClassMarks) {
        let keys = self.table.keys();
        for (mut student, found) in
            std::mem::take(&mut marks.students).into_iter().zip(self.matches(class))
        {
            let handed_in_as = student.name.clone();
            student.is_in_doubt =
                matches!(&found, RosterMatch::Refused(doubt) if *doubt != Doubt::Unknown);
            for &row in found.rows() {
                let id = match found {
                    RosterMatch::Team(_) => self.id_at(row),
                    _ => student.id.clone().or_else(|| self.id_at(row)),
                };
                let handed_in_at = student.handed_in_at.or_else(|| self.time_at(row));
                let (name, row) = (self.name_at(row), Some(keys[row].clone()));
                marks.students.push(StudentMarks {
                    name,
                    id,
                    row,
                    handed_in_at,
                    ..student.clone()
                });
            }
            match found {
                RosterMatch::OneOfAGroup(row) => marks.remarks.push(format!(
                    "{handed_in_as} looks like a group, of which Canvas names only {}; a teammate with no submission may share that mark.",
                    self.name_at(row)
                )),
                RosterMatch::Refused(doubt @ Doubt::Disagreement(..)) => {
                    student.marks.held_for = Some(format!("the submission {doubt}"));
                    student.marks.parts.clear();
                    marks.students.push(student);
                }
                RosterMatch::Refused(doubt) => {
                    marks.unplaced.push(format!("{handed_in_as} {doubt}, so the mark is not in the gradebook"));
                    marks.students.push(student);
                }
                RosterMatch::Student(_) | RosterMatch::Team(_) => {}
            }
        }
        marks.absent = self.absent_from(&marks.students);
    }

    pub(super) fn has_row(&self) -> impl Fn(&RowKey) -> bool {
        let rows = self.table.rows_by_key();
        move |key| rows.contains_key(key)
    }

    /// Returns the names on the roster that have no submission among `students`.
    pub(super) fn absent_from(&self, students: &[StudentMarks]) -> Vec<String> {
        let mut rows: HashMap<RowKey, usize> = self.table.rows_by_key();
        for key in students.iter().filter_map(|student| student.row.as_ref()) {
            rows.remove(key);
        }
        let keys = self.table.keys();
        let absent = self.columns.students.iter().filter(|&&row| rows.contains_key(&keys[row]));
        absent.map(|&row| self.name_at(row)).collect()
    }

    /// Returns the roster with the marks filled in. Every other cell stays as it is, since the LMS reads some of them
    /// back. A mark that the teacher has entered stays too, and is reported in `differences`.
    pub(super) fn filled(&self, class: &ClassMarks, differences: &mut Vec<String>) -> Gradebook {
        let (mut table, rows) = (self.table.clone(), self.table.rows_by_key());
        let is_decimal_comma =
            |cell: &String| cell.contains(',') && cell.replace(',', ".").parse::<f64>().is_ok();
        let has_decimal_comma = match self.columns.points_possible {
            Some((row, _)) => table.rows[row].iter().any(is_decimal_comma),
            None => table.delimiter == b';',
        };
        for student in &class.students {
            let row = student.row.as_ref().and_then(|key| rows.get(key));
            let Some((&row, score)) = row.zip(class.total(student).mark()) else { continue };
            let cell = &mut table.rows[row][self.columns.grade];
            let mut ours = student.earlier_scores.iter().chain([&score]);
            if NO_MARK.contains(&cell.trim()) || ours.any(|it| is_same_cell(cell, &it.to_string()))
            {
                *cell = score.to_string().replace('.', if has_decimal_comma { "," } else { "." });
            } else if cell.trim() != EXCUSED {
                differences.push(format!(
                    "{} has {cell} in the roster, which stays; the work earns {score}.",
                    student.name
                ));
            }
        }
        table
    }
}
