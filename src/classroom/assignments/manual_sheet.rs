//! `manual.csv`, in which a teacher enters marks, late days and comments. A run only adds rows and columns to it.

use std::collections::{BTreeSet, HashMap};

use super::lms::gradebook::{header_starts, is_same_cell, normalized};
use super::lms::student_names::squeezed;
use super::manual_columns::{ADJUSTMENT, COMMENT, DAYS_LATE, ID, NAME, header, is_same_header};
use super::marks::StudentMarks;
use super::points::Points;
use super::totals::{Adjustment, ManualMarks, MarkScheme};
use crate::language::closest;
use crate::support::printable::one_line;
use crate::support::table::{
    BYTE_ORDER_MARK, never_a_formula, read_rows, row_with_open_quote, without_formula_guard,
    write_rows,
};

const MAX_DAYS_LATE: u32 = 1000;

/// A spreadsheet saves one of these in place of a text that it took for a formula.
const FORMULA_ERRORS: [&str; 4] = ["#NAME?", "#VALUE!", "#ERROR!", "Err:5"];

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SheetMistake {
    #[error("it has no column {NAME:?}")]
    NoHeader,
    #[error("it has two columns {0:?}")]
    RepeatedColumn(String),
    #[error(
        "it has no column {missing:?}; if its column {present:?} is that, correct the name, and otherwise add one"
    )]
    MisspeltColumn { missing: String, present: String },
    #[error("row {0} has a quote that is never closed")]
    OpenQuote(usize),
    #[error("row {0} has more cells than the header; a cell with a comma needs quotes around it")]
    LongRow(usize),
    #[error(
        "row {row}: {student:?} is none of the students who have handed in work; a mark for anybody else goes into gradebook.csv"
    )]
    UnknownStudent { row: usize, student: String },
    #[error("row {row}: the id beside {student:?} is another student's")]
    WrongId { row: usize, student: String },
    #[error("row {row}: {student:?} fits several students")]
    Ambiguous { row: usize, student: String },
    #[error("row {row}: {student:?} has an earlier row too")]
    RepeatedStudent { row: usize, student: String },
    #[error("row {row}: {student:?} has {cell:?} for {column}, which must be {expected}")]
    Cell { row: usize, student: String, cell: String, column: String, expected: String },
}

#[derive(Debug)]
pub struct ManualSheet {
    /// The lines above the header, such as a title.
    opening: String,
    /// The rows of the sheet, starting with the header. All rows have the same length.
    rows: Vec<Vec<String>>,
    delimiter: u8,
    /// Whether rows or columns have been added since the sheet was read, so that it must be written again.
    pub has_grown: bool,
}

impl Default for ManualSheet {
    fn default() -> Self {
        Self { opening: String::new(), rows: vec![Vec::new()], delimiter: b',', has_grown: false }
    }
}

impl ManualSheet {
    pub fn parse(text: &str) -> Result<Self, SheetMistake> {
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let has_header = |&start: &usize| {
            let (rows, _) = read_rows(&text[start..]);
            let names_students =
                |row: &Vec<String>| row.iter().any(|cell| is_same_header(cell, NAME));
            !text[start..].starts_with(['\r', '\n']) && rows.first().is_some_and(names_students)
        };
        let start = header_starts(text).find(has_header).ok_or(SheetMistake::NoHeader)?;
        let (opening, table) = text.split_at(start);
        let (rows, delimiter) = read_rows(table);
        let mut sheet = Self { opening: opening.to_owned(), rows, delimiter, has_grown: false };
        if let Some(number) = row_with_open_quote(table) {
            return Err(SheetMistake::OpenQuote(sheet.row_number(number - 1)));
        }
        let width = sheet.rows[0].len();
        if let Some(index) = sheet.rows.iter().position(|row| row.len() > width) {
            return Err(SheetMistake::LongRow(sheet.row_number(index)));
        }
        sheet.widen_to(width);
        Ok(sheet)
    }

    pub fn to_csv(&self) -> String {
        [BYTE_ORDER_MARK, &self.opening, &write_rows(&self.rows, self.delimiter)].concat()
    }

    /// Adds the columns that the sheet lacks, and returns their names.
    pub fn add_columns(&mut self, scheme: &MarkScheme) -> Result<Vec<String>, SheetMistake> {
        let (mut added, wanted) = (Vec::new(), header(scheme.manual_parts().map(|(name, _)| name)));
        let is_other = |cell: &&String| !wanted.iter().any(|name| is_same_header(cell, name));
        let others: Vec<String> =
            self.rows[0].iter().filter(is_other).map(|it| it.to_lowercase()).collect();
        for &name in &wanted {
            match self.rows[0].iter().filter(|cell| is_same_header(cell, name)).count() {
                0 if let Some(near) =
                    closest(&name.to_lowercase(), others.iter().map(String::as_str)) =>
                {
                    let (missing, present) = (name.to_owned(), near.to_string());
                    return Err(SheetMistake::MisspeltColumn { missing, present });
                }
                0 => added.push(never_a_formula(name.to_owned())),
                1 => {}
                _ => return Err(SheetMistake::RepeatedColumn(name.to_owned())),
            }
        }
        self.has_grown |= !added.is_empty();
        self.rows[0].extend_from_slice(&added);
        self.widen_to(self.rows[0].len());
        Ok(added)
    }

    /// Sets each student's manual marks from their row, and adds a blank row for each student who has none.
    /// [`Self::add_columns`] must have been called first.
    pub fn take_in(
        &mut self,
        students: &mut [StudentMarks],
        scheme: &MarkScheme,
    ) -> Result<(), Vec<SheetMistake>> {
        let (index, mut mistakes) = (StudentIndex::of(students), Vec::new());
        let mut entered: HashMap<usize, ManualMarks> = HashMap::new();
        for row in (1..self.rows.len()).map(|index| Row { sheet: self, index }) {
            let marks = match row.marks(scheme) {
                Ok(marks) => marks,
                Err(mistake) => {
                    mistakes.push(mistake);
                    continue;
                }
            };
            let is_blank = marks == ManualMarks::default();
            if is_blank && row.student().is_empty() {
                continue;
            }
            let (number, student) = (row.number(), row.student());
            match index.find(&row).as_deref() {
                Err(mistake) => mistakes.push(mistake.clone()),
                // A row without marks may be ambiguous: it goes to the first student whom it fits
                // and who has no row yet.
                Ok(fitting) if is_blank => {
                    let free = fitting.iter().find(|student| !entered.contains_key(student));
                    entered.extend(free.map(|&student| (student, marks)));
                }
                Ok([only]) => {
                    if entered.insert(*only, marks).is_some_and(|it| it != ManualMarks::default()) {
                        mistakes.push(SheetMistake::RepeatedStudent { row: number, student });
                    }
                }
                Ok(_) => mistakes.push(SheetMistake::Ambiguous { row: number, student }),
            }
        }
        if !mistakes.is_empty() {
            return Err(mistakes);
        }
        for (index, student) in students.iter_mut().enumerate() {
            match entered.remove(&index) {
                Some(marks) => student.manual = marks,
                None => self.add_row(student),
            }
        }
        Ok(())
    }

    fn add_row(&mut self, student: &StudentMarks) {
        let mut row = vec![String::new(); self.rows[0].len()];
        row[self.column(NAME)] = never_a_formula(one_line(&student.name));
        row[self.column(ID)] = never_a_formula(one_line(student.id.as_deref().unwrap_or_default()));
        self.rows.push(row);
        self.has_grown = true;
    }

    fn widen_to(&mut self, width: usize) {
        for row in &mut self.rows {
            row.resize(width, String::new());
        }
    }

    fn column(&self, name: &str) -> usize {
        let found = self.rows[0].iter().position(|cell| is_same_header(cell, name));
        found.expect("the missing columns have been added")
    }

    /// Returns the number that a spreadsheet shows beside the row with this index.
    fn row_number(&self, index: usize) -> usize {
        self.opening.lines().count() + index + 1
    }
}

struct Row<'a> {
    sheet: &'a ManualSheet,
    index: usize,
}

impl Row<'_> {
    fn number(&self) -> usize {
        self.sheet.row_number(self.index)
    }

    fn cell(&self, column: &str) -> &str {
        without_formula_guard(self.sheet.rows[self.index][self.sheet.column(column)].trim())
    }

    /// Returns the student's name in this row, or the id if the name is blank.
    fn student(&self) -> String {
        if self.cell(NAME).is_empty() { self.cell(ID) } else { self.cell(NAME) }.to_owned()
    }

    fn marks(&self, scheme: &MarkScheme) -> Result<ManualMarks, SheetMistake> {
        let mut marks = ManualMarks::default();
        for (part, most) in scheme.manual_parts() {
            let expected = format!("a number from 0 to {most}, with at most two decimals");
            let mark = self.read(part, expected, |cell| points_up_to(most, cell))?;
            marks.parts.extend(mark.map(|mark| (part.to_owned(), mark)));
        }
        let most = scheme.max_score;
        let expected = format!("a number from -{most} to {most}, with at most two decimals");
        marks.adjustment = self.read(ADJUSTMENT, expected, |cell| adjustment_up_to(most, cell))?;
        let expected = format!("a whole number from 0 to {MAX_DAYS_LATE}");
        marks.days_late = self.read(DAYS_LATE, expected, whole_days)?;
        let expected =
            "text; a spreadsheet takes a comment that starts with - + or = for a formula";
        marks.comment = self.read(COMMENT, expected.to_owned(), comment)?.unwrap_or_default();
        Ok(marks)
    }

    /// Parses the cell in `column`, and returns `None` if it is blank. `expected` describes a valid cell for the error.
    fn read<T>(
        &self,
        column: &str,
        expected: String,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, SheetMistake> {
        match self.cell(column) {
            "" => Ok(None),
            cell => parse(cell).map(Some).ok_or_else(|| SheetMistake::Cell {
                row: self.number(),
                student: self.student(),
                cell: cell.to_owned(),
                column: column.to_owned(),
                expected,
            }),
        }
    }
}

fn points_up_to(most: Points, cell: &str) -> Option<Points> {
    Points::from_cell(cell).filter(|&points| points <= most)
}

fn adjustment_up_to(most: Points, cell: &str) -> Option<Adjustment> {
    match cell.strip_prefix(['-', '\u{2212}']) {
        Some(size) => points_up_to(most, size.trim()).map(Adjustment::Subtract),
        None => points_up_to(most, cell.trim_start_matches('+').trim()).map(Adjustment::Add),
    }
}

fn whole_days(cell: &str) -> Option<u32> {
    let days = Points::from_cell(cell)?.to_f64();
    if days.fract() == 0.0 && days <= MAX_DAYS_LATE.into() { Some(days as u32) } else { None }
}

fn comment(cell: &str) -> Option<String> {
    let is_error = FORMULA_ERRORS.iter().any(|error| cell.starts_with(error));
    if is_error { None } else { Some(cell.replace("\r\n", "\n")) }
}

/// An index that finds a row's student, even if a spreadsheet has dropped an id's leading zeros or rounded a long id.
struct StudentIndex<'a> {
    students: &'a [StudentMarks],
    /// Each student is listed under their name, their id and their name in the export. The last is needed because a
    /// roster may have renamed them after the sheet was made.
    by_name: HashMap<String, BTreeSet<usize>>,
    by_id: HashMap<String, BTreeSet<usize>>,
}

impl<'a> StudentIndex<'a> {
    fn of(students: &'a [StudentMarks]) -> Self {
        let mut index = Self { students, by_name: HashMap::new(), by_id: HashMap::new() };
        for (at, StudentMarks { name, handed_in_as, id, .. }) in students.iter().enumerate() {
            for name in [name, handed_in_as].into_iter().chain(id) {
                index.by_name.entry(name_key(name)).or_default().insert(at);
            }
            if let Some(id) = id.as_ref().filter(|id| !id.trim().is_empty()) {
                index.by_id.entry(normalized(&one_line(id))).or_default().insert(at);
            }
        }
        index
    }

    /// Returns the students whom the row fits best. There is at least one.
    fn find(&self, row: &Row<'_>) -> Result<Vec<usize>, SheetMistake> {
        let (name, id) = (row.cell(NAME), row.cell(ID));
        let by_id = self.by_id.get(&normalized(id));
        let by_name = if name.is_empty() { by_id } else { self.by_name.get(&name_key(name)) };
        let (row, student) = (row.number(), row.student());
        let mut fitting: Vec<usize> = match (by_name, by_id) {
            (None, _) => return Err(SheetMistake::UnknownStudent { row, student }),
            (Some(named), None) => named.iter().copied().collect(),
            (Some(named), Some(identified)) => named.intersection(identified).copied().collect(),
        };
        if fitting.is_empty() {
            return Err(SheetMistake::WrongId { row, student });
        }
        let is_exact = |&at: &usize| {
            let student = &self.students[at];
            is_same_cell(&student.name, name)
                && is_same_cell(student.id.as_deref().unwrap_or_default(), id)
        };
        if fitting.iter().any(is_exact) {
            fitting.retain(is_exact);
        }
        Ok(fitting)
    }
}

fn name_key(name: &str) -> String {
    let name = normalized(&one_line(name));
    let letters = squeezed(&name);
    if letters.is_empty() { name } else { letters }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::classroom::assignments::Assignment;
    use crate::support::testing::seeded;

    fn scheme() -> MarkScheme {
        MarkScheme::of(&Assignment::read("java-number-game".as_ref()).unwrap())
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_sheet_that_grows_keeps_every_cell(
            cells in prop::collection::vec(prop::collection::vec("[a1 ,;\t\n\"'=é]{0,4}", 3), 0..5),
            delimiter in prop::sample::select(vec![b',', b';', b'\t']),
        ) {
            let rows = [vec![["notes", "name", "id"].map(str::to_owned).to_vec()], cells].concat();
            let mut sheet = ManualSheet::parse(&write_rows(&rows, delimiter)).unwrap();
            prop_assert_eq!(sheet.add_columns(&scheme()).unwrap().len(), 5);
            let grown = ManualSheet::parse(&sheet.to_csv()[BYTE_ORDER_MARK.len()..]).unwrap();
            prop_assert_eq!(grown.rows.iter().map(|row| row[..3].to_vec()).collect::<Vec<_>>(), rows);
        }

        #[test]
        fn no_text_makes_it_panic(text in "(name|id|comment|[1,;\t\r\n\"é]){0,16}") {
            if let Ok(mut sheet) = ManualSheet::parse(&text) && sheet.add_columns(&scheme()).is_ok() {
                let _ = sheet.take_in(&mut [], &scheme());
                prop_assert!(ManualSheet::parse(&sheet.to_csv()[BYTE_ORDER_MARK.len()..]).is_ok());
            }
        }
    }
}
