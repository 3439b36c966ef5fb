//! The folder of `--out`, which holds the gradebook, the teacher's sheet, the pages, and a record of what was written.
//! A run changes only the students that it marks, and nothing that the teacher has edited.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use super::feedback::HomeCommand;
use super::own_pages::{FEEDBACK, Pages, back_up, is_ours};
use super::written_folder::WrittenFolder;
use crate::classroom::arena::anonymous_page;
use crate::classroom::assignments::lms::class::Class;
use crate::classroom::assignments::lms::gradebook::{Gradebook, RowKey};
use crate::classroom::assignments::manual_sheet::{ManualSheet, SheetMistake};
use crate::classroom::assignments::marker::Marker;
use crate::classroom::assignments::marks::{ClassMarks, StudentMarks};
use crate::classroom::assignments::regrading::{self, Merged, is_known_as};
use crate::classroom::assignments::roster::Roster;
use crate::support::files::{self, Destination, FileError};
use crate::support::printable::{indented, one_line};

const GRADEBOOK: &str = "gradebook.csv";
const MANUAL_SHEET: &str = "manual.csv";
const CLASS_PAGE: &str = "index.html";
const LEADERBOARD: &str = "leaderboard.html";
const RECORD: &str = "record.json";
const RECORD_FORMAT: u32 = 1;

/// A spreadsheet program offers to save `manual.csv` in these formats, which guesswork does not read.
const WORKBOOK_EXTENSIONS: [&str; 4] = ["xlsx", "xls", "ods", "numbers"];
const MISTAKES_SHOWN: usize = 10;

#[derive(Debug, thiserror::Error)]
pub enum OutError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{} is an input of this run; choose another folder for --out", .0.display())]
    Input(PathBuf),
    #[error("{} lies among the submissions; choose a folder outside them for --out", .0.display())]
    AmongSubmissions(PathBuf),
    #[error("{} is no page of guesswork's; choose another folder for --out, or remove it", .0.display())]
    Foreign(PathBuf),
    #[error("{} is no record of marks in format {RECORD_FORMAT}; restore it, or choose another folder for --out", .0.display())]
    Record(PathBuf),
    #[error("{} holds the marks of {title:?}; choose another folder for --out", folder.display())]
    OtherAssignment { folder: PathBuf, title: String },
    #[error("{0}; save it as CSV in UTF-8, or name its encoding as in --encoding windows-1252")]
    Encoding(FileError),
    #[error(
        "{name:?} is the name or id of {count} students in the folder, and must be that of one"
    )]
    NotOneStudent { name: String, count: usize },
    #[error("{} cannot be taken in, so nothing was written\n{}", path.display(), listed(.mistakes))]
    Sheet { path: PathBuf, mistakes: Vec<SheetMistake> },
}

fn listed(mistakes: &[SheetMistake]) -> String {
    let mut lines: Vec<String> =
        mistakes.iter().take(MISTAKES_SHOWN).map(|it| one_line(&it.to_string())).collect();
    if mistakes.len() > MISTAKES_SHOWN {
        lines.push(format!("and {} more", mistakes.len() - MISTAKES_SHOWN));
    }
    indented(&lines.join("\n")).trim_end().to_owned()
}

/// The contents of `record.json`, which tells a run what the earlier runs have written.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Record {
    format: u32,
    title: String,
    /// Whether any run was given `--submissions`. If none was, the marks are those of a single student's own folder.
    #[serde(default)]
    is_of_a_class: bool,
    students: Vec<StudentMarks>,
    roster: Option<Roster>,
    /// The gradebook without the teacher's edits, which are found by comparing the file with it.
    gradebook: Option<Gradebook>,
    /// The gradebook that the folder had before it had a record.
    unrecorded: Option<Gradebook>,
    pages: BTreeMap<String, u64>,
}

#[derive(Debug)]
pub struct OutFolder {
    path: PathBuf,
    record: Record,
    /// The encoding in which the gradebook and the sheet are read if they are not valid UTF-8.
    encoding: &'static Encoding,
    /// The pages of the students whom this run takes out of the record.
    removed_pages: Vec<Option<String>>,
}

impl OutFolder {
    /// Creates the folder and reads its record. Whatever would keep the results from being written
    /// is reported now, before the marking.
    pub fn prepare(
        path: &Path,
        title: &str,
        submissions: Option<&Path>,
        inputs: &[PathBuf],
        encoding: &'static Encoding,
    ) -> Result<Self, OutError> {
        let whole = std::path::absolute(path).map_err(FileError::writing(path))?;
        let nearest =
            whole.ancestors().find_map(|above| above.canonicalize().ok()).unwrap_or_default();
        if submissions
            .and_then(|it| it.canonicalize().ok())
            .is_some_and(|it| nearest.starts_with(it))
        {
            return Err(OutError::AmongSubmissions(path.to_owned()));
        }
        let gradebook = path.join(GRADEBOOK);
        if gradebook
            .canonicalize()
            .is_ok_and(|own| inputs.iter().flat_map(|it| it.canonicalize()).any(|it| it == own))
        {
            return Err(OutError::Input(gradebook));
        }
        let mut record = read_record(path, title)?;
        record.is_of_a_class |= submissions.is_some();
        let is_foreign = |name: &&str| {
            path.join(name).exists()
                && !is_ours(&path.join(name))
                && !record.pages.contains_key(*name)
        };
        if let Some(name) = [CLASS_PAGE, LEADERBOARD].into_iter().find(is_foreign) {
            return Err(OutError::Foreign(path.join(name)));
        }
        fs::create_dir_all(path.join(FEEDBACK)).map_err(FileError::writing(path))?;
        Destination::check(&gradebook)?;
        Destination::check(&path.join(MANUAL_SHEET))?;
        let out = Self { path: path.to_owned(), record, encoding, removed_pages: Vec::new() };
        out.read_table(GRADEBOOK).map(|_| out)
    }

    /// Returns the roster of the last run, which is used by a run that names none.
    pub fn roster(&self) -> Option<&Roster> {
        self.record.roster.as_ref()
    }

    pub fn is_of_a_class(&self) -> bool {
        self.record.is_of_a_class
    }

    /// Returns the students of the earlier runs.
    pub fn students(&self) -> &[StudentMarks] {
        &self.record.students
    }

    /// Checks whether any of the submissions is that of a student who is in the folder or on its roster.
    pub fn knows_any_of(&self, class: &Class) -> bool {
        let mut names = class.submissions.iter().map(|it| &it.authors[0].name);
        names.any(|name| self.students().iter().any(|student| is_known_as(student, name)))
            || self.roster().is_some_and(|roster| roster.has_any_of(class))
    }

    /// Notes that the student with this name or id is to be removed when the folder is next written.
    pub fn remove(&mut self, name: &str) -> Result<(), OutError> {
        let fitting: Vec<&StudentMarks> =
            self.students().iter().filter(|it| is_known_as(it, name)).collect();
        let [student] = fitting[..] else {
            return Err(OutError::NotOneStudent { name: name.to_owned(), count: fitting.len() });
        };
        self.removed_pages.push(student.page.clone());
        Ok(())
    }

    fn read_table(&self, name: &str) -> Result<Option<String>, OutError> {
        let path = self.path.join(name);
        if !path.exists() {
            return Ok(None);
        }
        let bytes = files::read_bytes(&path, files::MAX_TEXT_BYTES)?;
        // `--encoding` is meant for the roster, so a file that is valid UTF-8 is read as that.
        let encoding =
            if str::from_utf8(&bytes).is_ok() { encoding_rs::UTF_8 } else { self.encoding };
        files::decode(&bytes, &path, encoding).map(Some).map_err(OutError::Encoding)
    }

    /// Checks the teacher's sheet before the marking, so that a mistake in it is not reported only after a long wait.
    pub fn check_sheet(
        &self,
        unmarked: &ClassMarks,
        roster: Option<&Roster>,
    ) -> Result<(), OutError> {
        self.read_sheet(&mut self.whole_class(unmarked, roster).0).map(drop)
    }

    /// Merges the marks of a run with the recorded ones. Also returns where the run's students are in the result.
    fn whole_class(&self, marks: &ClassMarks, roster: Option<&Roster>) -> (ClassMarks, Merged) {
        let mut students = self.record.students.clone();
        students.retain(|student| !self.removed_pages.contains(&student.page));
        if let Some(roster) = roster {
            let has_row = roster.has_row();
            for student in &mut students {
                student.row.take_if(|row| !has_row(row));
            }
        }
        let merged = regrading::merge(&mut students, &marks.students);
        let absent = roster.map(|roster| roster.absent_from(&students)).unwrap_or_default();
        (ClassMarks { students, absent, ..marks.clone() }, merged)
    }

    /// Reads the teacher's sheet into each student's manual marks. Returns the sheet, with any
    /// missing rows and columns added.
    fn read_sheet(&self, class: &mut ClassMarks) -> Result<ManualSheet, OutError> {
        let (path, text) = (self.path.join(MANUAL_SHEET), self.read_table(MANUAL_SHEET)?);
        let refuse = |mistakes| OutError::Sheet { path: path.clone(), mistakes };
        let mut sheet = ManualSheet::parse(text.as_deref().unwrap_or_default())
            .map_err(|it| refuse(vec![it]))?;
        let added = sheet.add_columns(&class.scheme).map_err(|it| refuse(vec![it]))?;
        sheet.take_in(&mut class.students, &class.scheme).map_err(refuse)?;
        if text.is_some() && !added.is_empty() {
            class
                .remarks
                .push(format!("{MANUAL_SHEET} has new, empty columns: {}.", added.join(", ")));
        }
        let saved_at = |path: &Path| path.metadata().and_then(|it| it.modified()).ok();
        for extension in WORKBOOK_EXTENSIONS {
            if saved_at(&path.with_extension(extension)) > saved_at(&path) {
                class.remarks.push(format!(
                    "The sheet was last saved as .{extension}, which is not read; save it as {MANUAL_SHEET}."
                ));
            }
        }
        Ok(sheet)
    }

    /// Merges `marks` with the recorded ones and with the teacher's sheet, and writes the folder. Afterwards `marks`
    /// has its students' totals and the list of changes. If the run updated no student, `marks` gets the whole class.
    pub fn write(
        mut self,
        marks: &mut ClassMarks,
        roster: Option<&Roster>,
        marker: &Marker<'_>,
        home: &HomeCommand,
    ) -> Result<WrittenFolder, OutError> {
        // The record is read again, since another run may have ended after this one began.
        let is_of_a_class = self.record.is_of_a_class;
        self.record = Record { is_of_a_class, ..read_record(&self.path, &marks.title)? };
        let (mut class, merged) = self.whole_class(marks, roster);
        let sheet = self.read_sheet(&mut class)?;
        if sheet.has_grown {
            replace_with_backup(&self.path.join(MANUAL_SHEET), &sheet.to_csv())?;
        }
        class.note_what_needs_attention();
        let changes = regrading::note_changes(&mut class, &merged);
        class.changes.splice(..0, changes);
        self.write_gradebook(&mut class, roster)?;
        let class_pages = self.write_pages(&mut class, marker, home)?;

        let record =
            Record { students: class.students.clone(), roster: roster.cloned(), ..self.record };
        let json = serde_json::to_string_pretty(&record).expect("all keys are strings");
        files::write_atomically(&self.path.join(RECORD), &(json + "\n"))?;
        *marks = class.clone();
        if !merged.places.is_empty() {
            marks.students = merged.places.iter().map(|&at| class.students[at].clone()).collect();
        }
        let names = [GRADEBOOK, MANUAL_SHEET].into_iter().chain(class_pages);
        let main_files = names.map(|name| self.path.join(name)).collect();
        Ok(WrittenFolder { path: self.path, class, main_files })
    }

    /// Writes each student's page, and returns the names of the pages for the whole class.
    fn write_pages(
        &mut self,
        class: &mut ClassMarks,
        marker: &Marker<'_>,
        home: &HomeCommand,
    ) -> Result<Vec<&'static str>, OutError> {
        let mut pages = Pages { folder: &self.path, written: &mut self.record.pages };
        for page in self.removed_pages.iter().flatten() {
            pages.remove(page)?;
        }
        pages.name_all(&mut class.students)?;
        let mut remarks = Vec::new();
        for student in &class.students {
            remarks.extend(pages.write(
                student.page.as_deref().unwrap_or_default(),
                &class.feedback_page(student, home),
            )?);
        }
        let leaderboards = marker.leaderboards(&class.students);
        let leaderboard = if leaderboards.is_empty() { None } else { Some(LEADERBOARD) };
        if let Some(name) = leaderboard {
            remarks.extend(pages.write(name, &anonymous_page(&class.title, &leaderboards))?);
        }
        class.remarks.append(&mut remarks);
        let remark = pages.write(CLASS_PAGE, &class.class_page(leaderboard))?;
        class.remarks.extend(remark);
        Ok([CLASS_PAGE].into_iter().chain(leaderboard).collect())
    }

    fn write_gradebook(
        &mut self,
        class: &mut ClassMarks,
        roster: Option<&Roster>,
    ) -> Result<(), OutError> {
        let mut differences = Vec::new();
        let (mut table, recorded): (Gradebook, HashSet<RowKey>) = match roster {
            Some(roster) => (
                roster.filled(class, &mut differences),
                class.students.iter().filter_map(|it| it.row.clone()).collect(),
            ),
            None => (class.to_gradebook(), class.to_gradebook().keys().into_iter().collect()),
        };
        class.remarks.append(&mut differences);
        let present = self.read_table(GRADEBOOK)?;
        let edited = present.as_ref().and_then(|text| table.read_alike(text));
        let written = self.record.gradebook.take().and_then(|written| table.alike(written.rows));
        // In a folder without a record, the existing gradebook is the only source for the other students' marks.
        if self.record.pages.is_empty() {
            self.record.unrecorded = edited.clone();
        }
        if let Some(older) =
            self.record.unrecorded.as_ref().and_then(|older| table.alike(older.rows.clone()))
        {
            table.keep_unrecorded(&older, &recorded);
        }
        self.record.gradebook = Some(table.clone());
        match (&edited, &written) {
            (Some(edited), Some(written)) => {
                class.remarks.extend(table.keep_edits(edited, written))
            }
            (None, _) if present.is_some() => {
                class.remarks.push(format!(
                    "The earlier {GRADEBOOK} has other columns, and is kept as a backup."
                ));
            }
            _ => {}
        }
        Ok(replace_with_backup(&self.path.join(GRADEBOOK), &table.to_csv())?)
    }
}

fn replace_with_backup(path: &Path, text: &str) -> Result<(), FileError> {
    if fs::read(path).is_ok_and(|earlier| earlier != text.as_bytes()) {
        back_up(path)?;
    }
    files::write_atomically(path, text)
}

fn read_record(folder: &Path, title: &str) -> Result<Record, OutError> {
    let path = folder.join(RECORD);
    if !path.exists() {
        return Ok(Record { format: RECORD_FORMAT, title: title.to_owned(), ..Record::default() });
    }
    let record: Option<Record> = serde_json::from_str(&files::read_text(&path)?).ok();
    match record.filter(|record| record.format == RECORD_FORMAT) {
        Some(record) if record.title == title => Ok(record),
        Some(record) => {
            Err(OutError::OtherAssignment { folder: folder.to_owned(), title: record.title })
        }
        None => Err(OutError::Record(path)),
    }
}
