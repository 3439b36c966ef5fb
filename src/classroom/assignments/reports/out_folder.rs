//! The folder of `--out`: the gradebook, the pages, and a record of them. A run changes only the
//! students that it marks, and nothing that the teacher has edited.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use super::own_pages::{FEEDBACK, Pages, back_up, is_ours};
use crate::classroom::arena::anonymous_page;
use crate::classroom::assignments::lms::gradebook::{Gradebook, RowKey};
use crate::classroom::assignments::marker::Marker;
use crate::classroom::assignments::marks::{ClassMarks, StudentMarks};
use crate::classroom::assignments::regrading;
use crate::classroom::assignments::roster::Roster;
use crate::support::files::{self, Destination, FileError};

const GRADEBOOK: &str = "gradebook.csv";
const CLASS_PAGE: &str = "index.html";
const LEADERBOARD: &str = "leaderboard.html";
const RECORD: &str = "record.json";
const RECORD_FORMAT: u32 = 1;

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
}

/// What the runs so far have written.
#[derive(Debug, Serialize, Deserialize)]
struct Record {
    format: u32,
    title: String,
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
    /// The gradebook may have been saved again in this encoding.
    encoding: &'static Encoding,
}

impl OutFolder {
    /// Makes the folder, and refuses now whatever would fail after the grading.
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
        let record = read_record(path, title)?;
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
        let out = Self { path: path.to_owned(), record, encoding };
        out.read_gradebook().map(|_| out)
    }

    /// Returns the roster of the last run, which is used by a run that names none.
    pub fn roster(&self) -> Option<&Roster> {
        self.record.roster.as_ref()
    }

    fn read_gradebook(&self) -> Result<Option<String>, OutError> {
        let path = self.path.join(GRADEBOOK);
        if !path.exists() {
            return Ok(None);
        }
        let bytes = files::read_bytes(&path, files::MAX_TEXT_BYTES)?;
        // `--encoding` is meant for the roster, so a gradebook that is valid UTF-8 is read as that.
        let encoding =
            if str::from_utf8(&bytes).is_ok() { encoding_rs::UTF_8 } else { self.encoding };
        files::decode(&bytes, &path, encoding).map(Some).map_err(OutError::Encoding)
    }

    /// Merges `marks` with the recorded ones, writes the folder, and notes in `marks` what has changed.
    /// Returns the files that a teacher opens first.
    pub fn write(
        mut self,
        marks: &mut ClassMarks,
        roster: Option<&Roster>,
        marker: &Marker<'_>,
    ) -> Result<Vec<PathBuf>, OutError> {
        // Another run may have ended since this one began.
        self.record = read_record(&self.path, &marks.title)?;
        let mut students = std::mem::take(&mut self.record.students);
        if let Some(roster) = roster {
            let has_row = roster.has_row();
            for student in &mut students {
                if student.row.as_ref().is_some_and(|row| !has_row(row)) {
                    student.row = None;
                }
            }
        }
        marks.changes = regrading::merge(&mut students, &marks.students);
        Pages { folder: &self.path, written: &mut self.record.pages }.name_all(&mut students)?;
        marks.absent = roster.map(|roster| roster.absent_from(&students)).unwrap_or_default();
        let mut class = ClassMarks { students, ..marks.clone() };

        self.write_gradebook(&mut class, roster)?;
        let mut pages = Pages { folder: &self.path, written: &mut self.record.pages };
        let mut remarks = Vec::new();
        for student in &class.students {
            remarks.extend(pages.write(
                student.page.as_deref().unwrap_or_default(),
                &class.feedback_page(student),
            )?);
        }
        let leaderboards = marker.leaderboards(&class.students);
        let leaderboard = if leaderboards.is_empty() { None } else { Some(LEADERBOARD) };
        if let Some(name) = leaderboard {
            remarks.extend(pages.write(name, &anonymous_page(&class.title, &leaderboards))?);
        }
        class.remarks.append(&mut remarks);
        let remark = pages.write(CLASS_PAGE, &class.class_page(leaderboard))?;
        marks.remarks = class.remarks.into_iter().chain(remark).collect();

        let record = Record { students: class.students, roster: roster.cloned(), ..self.record };
        let json = serde_json::to_string_pretty(&record).expect("all keys are strings");
        files::write_atomically(&self.path.join(RECORD), &(json + "\n"))?;
        Ok([GRADEBOOK, CLASS_PAGE]
            .into_iter()
            .chain(leaderboard)
            .map(|name| self.path.join(name))
            .collect())
    }

    fn write_gradebook(
        &mut self,
        class: &mut ClassMarks,
        roster: Option<&Roster>,
    ) -> Result<(), OutError> {
        let (mut table, recorded): (Gradebook, HashSet<RowKey>) = match roster {
            Some(roster) => (
                roster.filled(&class.students, &mut class.remarks),
                class.students.iter().filter_map(|it| it.row.clone()).collect(),
            ),
            None => (class.to_gradebook(), class.to_gradebook().keys().into_iter().collect()),
        };
        let present = self.read_gradebook()?;
        let edited = present.as_ref().and_then(|text| table.read_alike(text));
        let written = self.record.gradebook.take().and_then(|written| table.alike(written.rows));
        // A folder without a record has only its gradebook to tell of the other students.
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
        let (path, text) = (self.path.join(GRADEBOOK), table.to_csv());
        if fs::read(&path).is_ok_and(|earlier| earlier != text.as_bytes()) {
            back_up(&path)?;
        }
        Ok(files::write_atomically(&path, &text)?)
    }
}

fn read_record(folder: &Path, title: &str) -> Result<Record, OutError> {
    let path = folder.join(RECORD);
    if !path.exists() {
        let (title, pages) = (title.to_owned(), BTreeMap::new());
        return Ok(Record {
            format: RECORD_FORMAT,
            title,
            students: Vec::new(),
            roster: None,
            gradebook: None,
            unrecorded: None,
            pages,
        });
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
