//! A class's submissions: who has handed in what.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use tempfile::TempDir;

use super::file_names::{FeedbackName, Origin};
use crate::classroom::assignments::deadline::Moment;
use crate::process::{Allowance, file_name, visible_files};
use crate::support::digest::digest;

/// A student who has handed something in. The renamed keys are those of Gradescope's index.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
pub struct Author {
    #[serde(rename = ":name")]
    pub name: String,
    #[serde(rename = ":sid")]
    pub id: Option<String>,
    #[serde(rename = ":email")]
    pub email: Option<String>,
}

/// A file or a folder of a submission.
#[derive(Debug)]
pub struct Upload {
    pub path: PathBuf,
    /// The path that the upload has within the submission.
    pub name: PathBuf,
}

impl Upload {
    /// Makes an upload from a file or a folder that holds the whole submission.
    pub(super) fn whole(path: &Path) -> Self {
        Self { path: path.to_owned(), name: PathBuf::new() }
    }
}

/// One submission, as the export has it.
#[derive(Debug)]
pub struct HandedIn {
    /// There is at least one author, and a group on Gradescope has several.
    pub authors: Vec<Author>,
    pub origin: Origin,
    pub is_late: bool,
    pub time: Option<Moment>,
    pub feedback_name: Option<FeedbackName>,
    /// If a student has handed in several times, the highest version counts.
    pub(super) version: u64,
    pub uploads: Vec<Upload>,
    pub notes: Vec<String>,
}

impl HandedIn {
    /// Takes `folder` as one student's submission, and its name as the student's.
    pub fn of_folder(folder: &Path) -> Self {
        let name = file_name(&folder.canonicalize().unwrap_or_else(|_| folder.to_owned()));
        Self::of_student(name, folder)
    }

    pub fn of_student(name: String, folder: &Path) -> Self {
        let upload = Upload::whole(folder);
        Self::of(Origin::Plain, name, None, upload)
    }

    /// Returns a digest of the student's name and of each file's name and contents. Returns `None` if a file cannot be
    /// read, or if the submission is too large.
    pub fn digest(&self) -> Option<u64> {
        let (mut allowance, name) = (Allowance::ONE_SUBMISSION, &self.authors[0].name);
        let mut all = digest(&[format!("{name} {:?} {:?}", self.origin, self.notes).as_bytes()]);
        for upload in &self.uploads {
            for file in visible_files(&upload.path) {
                let file = file.ok()?;
                allowance.spend(file.metadata().ok()?.len()).ok()?;
                let name = upload.name.join(file.strip_prefix(&upload.path).ok()?);
                let contents = std::fs::read(&file).ok()?;
                all = digest(&[&all.to_be_bytes(), name.as_os_str().as_encoded_bytes(), &contents]);
            }
        }
        Some(all)
    }

    pub(super) fn of(origin: Origin, name: String, id: Option<&str>, upload: Upload) -> Self {
        let author = Author { name, id: id.map(str::to_owned), email: None };
        Self {
            authors: vec![author],
            origin,
            is_late: false,
            time: None,
            feedback_name: None,
            version: 0,
            uploads: vec![upload],
            notes: Vec::new(),
        }
    }
}

#[derive(Debug)]
pub struct Class {
    pub submissions: Vec<HandedIn>,
    /// A line for each thing in the export that belongs to no student, with the reason.
    pub unplaced: Vec<String>,
    /// The folder of an unpacked export, which must last as long as the submissions.
    pub(super) _unpacked: Option<TempDir>,
}

impl Class {
    pub fn of(submissions: Vec<HandedIn>) -> Self {
        Self { submissions, unplaced: Vec::new(), _unpacked: None }
    }
}
