//! What can be made from the folder of `--out` once it is written: feedback for an LMS, and the class's code.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::feedback::HomeCommand;
use super::own_pages::beside;
use crate::classroom::assignments::definition::InnerPath;
use crate::classroom::assignments::lms::archive::zipped;
use crate::classroom::assignments::lms::file_names::FeedbackName;
use crate::classroom::assignments::marks::{ClassMarks, StudentMarks};
use crate::process::make_parent;
use crate::support::files::{self, FileError};

#[derive(Debug, thiserror::Error)]
pub enum FeedbackError {
    #[error(
        "no submission came from an assignment's export of Moodle or Canvas, so no zip was written; send each student their page in {}",
        .0.display()
    )]
    NoLms(PathBuf),
    #[error(transparent)]
    File(#[from] FileError),
}

pub struct WrittenFolder {
    pub(super) path: PathBuf,
    /// All the students of the folder, and not only those of this run.
    pub(super) class: ClassMarks,
    /// The files that a teacher opens first.
    pub main_files: Vec<PathBuf>,
}

impl WrittenFolder {
    /// Writes the zip file of feedback to upload to Moodle or Canvas. Returns a line for each student who is left out.
    pub fn write_feedback(
        &self,
        zip: &Path,
        home: &HomeCommand,
    ) -> Result<Vec<String>, FeedbackError> {
        let (mut left_out, mut entries) = (Vec::new(), BTreeMap::new());
        let mut leave_out = |student: &StudentMarks, reason: &str| {
            left_out.push(format!("{} is not in the zip, since {reason}.", student.label()));
        };
        let mut teams: BTreeMap<&FeedbackName, Vec<&StudentMarks>> = BTreeMap::new();
        for student in &self.class.students {
            match &student.feedback_name {
                Some(name) => teams.entry(name).or_default().push(student),
                None => leave_out(student, "the name of their submission has no ids of an LMS"),
            }
        }
        if teams.is_empty() {
            return Err(FeedbackError::NoLms(self.path.clone()));
        }
        for (name, team) in teams {
            match self.obstacle(&team) {
                Some(reason) => team.iter().for_each(|student| leave_out(student, reason)),
                None => entries.extend([self.entry(name, team[0], home)?]),
            }
        }
        let archive = zipped(&entries, 0o644).map_err(FileError::writing(zip))?;
        files::write_atomically(zip, &archive)?;
        Ok(left_out)
    }

    /// Returns the reason why the students who share one submission cannot all be sent the first
    /// one's feedback, or `None` if they can.
    fn obstacle(&self, team: &[&StudentMarks]) -> Option<&'static str> {
        if team.iter().any(|student| student.manual != team[0].manual) {
            Some("a team gets one file, and its members' rows in manual.csv differ")
        } else if beside(&self.page_of(team[0])).exists() {
            Some("their edited page has a newer one beside it; merge the two, and remove that")
        } else {
            None
        }
    }

    fn entry(
        &self,
        name: &FeedbackName,
        student: &StudentMarks,
        home: &HomeCommand,
    ) -> Result<(PathBuf, Vec<u8>), FileError> {
        Ok(match name {
            // The page is read from its file, which the teacher may have edited.
            FeedbackName::Moodle(name) => {
                (name.into(), files::read_bytes(&self.page_of(student), files::MAX_TEXT_BYTES)?)
            }
            FeedbackName::Canvas(name) => {
                (name.into(), self.class.feedback_text(student, Some(home)).into_bytes())
            }
        })
    }

    fn page_of(&self, student: &StudentMarks) -> PathBuf {
        self.path.join(student.page.as_deref().unwrap_or_default())
    }

    /// Writes each submission's code into a folder of its own, which is named like its student's page.
    pub fn unpack(&self, folder: &Path) -> Result<(), FileError> {
        for student in self.class.one_for_each_submission() {
            let own = folder.join(self.page_of(student).file_stem().unwrap_or_default());
            for file in &student.marks.code {
                let Ok(name) = InnerPath::try_from(PathBuf::from(&file.name)) else { continue };
                let path = own.join(&*name);
                // The graded file is stored under its expected name, which another of the student's files may also
                // have. The first one is kept.
                if !path.exists() && !path.ancestors().any(Path::is_file) {
                    make_parent(&path)?;
                    fs::write(&path, &file.text).map_err(FileError::writing(&path))?;
                }
            }
        }
        Ok(())
    }
}

/// Checks whether `path` is a zip file that [`WrittenFolder::write_feedback`] could have written.
pub fn is_feedback_zip(path: &Path) -> bool {
    let Some(archive) = fs::File::open(path).ok().and_then(|file| ZipArchive::new(file).ok())
    else {
        return false;
    };
    let is_feedback =
        |name: &str| name.ends_with("_feedback.html") || name.ends_with("_feedback.txt");
    archive.file_names().all(|name| name.is_ok_and(|name| is_feedback(&name)))
}
