//! Finding the expected files in what a student has handed in.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
use tempfile::TempDir;

use super::definition::{Assignment, InnerPath};
use super::lms::archive::{ArchiveError, is_other_archive, is_zip, unpack};
use super::lms::class::HandedIn;
use super::lms::file_names::{Origin, is_a_name_for};
use crate::process::{Allowance, CopyError, file_name, temporary_folder, visible_files};
use crate::support::files::{self, FileError, has_extension};
use crate::support::interrupt::{Interrupt, Interrupted};

/// The most levels of zip files within zip files that are unpacked.
const MAX_NESTING: usize = 4;
const NAMES_SHOWN: usize = 8;

#[derive(Debug, thiserror::Error)]
pub enum WorkError {
    /// A person must decide what is to be graded, for the reason given.
    #[error("{0}")]
    Unclear(String),
    /// A file operation failed on this machine, which is not the student's fault.
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

impl From<CopyError> for WorkError {
    fn from(error: CopyError) -> Self {
        match error {
            CopyError::File(error @ FileError::Write { .. }) => error.into(),
            other => Self::Unclear(other.to_string()),
        }
    }
}

#[derive(Debug, Clone)]
pub struct StudentFile {
    /// The file's path within the submission, where an archive counts as a folder.
    pub name: PathBuf,
    /// Where the file is on this machine.
    pub path: PathBuf,
}

impl StudentFile {
    /// Checks whether the file is named like one that the teacher provides.
    pub fn is_named_as_provided(&self, assignment: &Assignment) -> bool {
        assignment.all_provided().any(|(name, _)| is_a_name_for(&self.name, name))
    }

    /// Returns the file's text, which is empty if the file cannot be read.
    pub fn text(&self) -> String {
        UTF_8.decode(&fs::read(&self.path).unwrap_or_default()).0.into_owned()
    }
}

/// A file that the assignment expects, paired with the student's file that was chosen for it.
pub struct ChosenFile<'a> {
    pub expected: &'a InnerPath,
    pub file: StudentFile,
}

/// Counts how many of the parent folders of `file` and `expected` have the same names, from the innermost outwards.
fn matching_folders(file: &Path, expected: &Path) -> usize {
    let pairs = file.iter().rev().zip(expected.iter().rev()).skip(1);
    pairs.take_while(|(own, wanted)| own.eq_ignore_ascii_case(wanted)).count()
}

/// Returns the student's folder whose files are copied along with `file`, and the folder that they are copied to. If
/// `hw/src/Main.java` is graded as `src/Main.java`, these are `hw` and the top of the private folder.
pub fn roots_of(file: &Path, expected: &Path) -> (PathBuf, PathBuf) {
    let levels = 1 + matching_folders(file, expected);
    let above = |path: &Path| path.ancestors().nth(levels).unwrap_or(Path::new("")).to_owned();
    (above(file), above(expected))
}

/// Lists the first few names, for a message.
pub fn listed<'a>(files: impl Iterator<Item = &'a StudentFile>) -> String {
    let mut names: Vec<String> =
        files.take(NAMES_SHOWN + 1).map(|it| it.name.display().to_string()).collect();
    if let Some(one_too_many) = names.get_mut(NAMES_SHOWN) {
        *one_too_many = "and more".to_owned();
    }
    if names.is_empty() { "nothing".to_owned() } else { names.join(", ") }
}

/// Drops each file that lies in a subfolder of the folder of another of `files`. Such a copy is taken for a backup.
fn without_backups<'a>(mut files: Vec<&'a StudentFile>, expected: &Path) -> Vec<&'a StudentFile> {
    let root_of = |file: &StudentFile| roots_of(&file.name, expected).0;
    let roots: BTreeSet<PathBuf> = files.iter().map(|file| root_of(file)).collect();
    files.retain(|file| !root_of(file).ancestors().skip(1).any(|above| roots.contains(above)));
    files
}

/// The files of one submission, among which the expected ones are looked for.
pub struct FileSearch {
    pub files: Vec<StudentFile>,
    /// Whether the LMS adds a number to a file name that was uploaded before. If so, a numbered file may be newer than
    /// the one with the exact name.
    pub is_renamed: bool,
    allowance: Allowance,
    /// The folders of the unpacked archives, which must last as long as `files`.
    unpacked: Vec<TempDir>,
    pub notes: Vec<String>,
}

impl FileSearch {
    pub fn of(handed_in: &HandedIn) -> Result<Self, WorkError> {
        let mut search = Self {
            files: Vec::new(),
            is_renamed: handed_in.origin == Origin::Canvas,
            allowance: Allowance::ONE_SUBMISSION,
            unpacked: Vec::new(),
            notes: handed_in.notes.clone(),
        };
        let mut counted = Allowance::ONE_SUBMISSION;
        for upload in &handed_in.uploads {
            search.add(&upload.path, &upload.name, &mut counted)?;
        }
        Ok(search)
    }

    /// Adds the files at or below `root`, which has this `name` within the submission.
    fn add(&mut self, root: &Path, name: &Path, counted: &mut Allowance) -> Result<(), CopyError> {
        for path in visible_files(root) {
            let path = path?;
            counted.spend(0)?;
            let name = name.iter().chain(path.strip_prefix(root).into_iter().flatten()).collect();
            self.files.push(StudentFile { name, path });
        }
        Ok(())
    }

    /// Unpacks zip files, a level at a time, for as long as an expected file is missing.
    pub fn unpack_until_found(
        &mut self,
        expected: &[InnerPath],
        interrupt: &Interrupt,
    ) -> Result<(), WorkError> {
        for _ in 0..MAX_NESTING {
            let is_found =
                |name: &InnerPath| self.files.iter().any(|file| is_a_name_for(&file.name, name));
            if expected.iter().all(is_found) {
                break;
            }
            self.unpack_archives(interrupt)?;
        }
        Ok(())
    }

    /// Replaces each zip file with the files in it.
    fn unpack_archives(&mut self, interrupt: &Interrupt) -> Result<(), WorkError> {
        let archives: Vec<StudentFile> =
            self.files.extract_if(.., |file| is_zip(&file.name)).collect();
        for archive in archives {
            let (folder, shown) = (temporary_folder()?, archive.name.display());
            let refused = match unpack(&archive.path, folder.path(), &mut self.allowance, interrupt)
            {
                Ok(refused) => refused,
                Err(ArchiveError::Interrupted(interrupted)) => return Err(interrupted.into()),
                Err(error) => {
                    return Err(WorkError::Unclear(format!("{shown} cannot be opened: {error}")));
                }
            };
            if let Some(first) = refused.first() {
                self.notes.push(format!(
                    "Left out of {shown}: links, and names that lead out of it, such as {first}."
                ));
            }
            self.add(folder.path(), &archive.name, &mut { Allowance::ONE_SUBMISSION })?;
            self.unpacked.push(folder);
        }
        Ok(())
    }

    /// Chooses a student's file for each expected file that was handed in. If none is found and an archive is still
    /// packed, the work may be inside it, so the error asks a person to look.
    pub fn choose_all<'a>(
        &mut self,
        assignment: &'a Assignment,
    ) -> Result<Vec<ChosenFile<'a>>, WorkError> {
        let mut chosen = Vec::new();
        for expected in &assignment.file.files {
            if let Some(file) = self.choose(expected, assignment)? {
                chosen.push(ChosenFile { expected, file });
            }
        }
        let is_packed = |file: &&StudentFile| is_zip(&file.name) || is_other_archive(&file.name);
        if chosen.is_empty()
            && let Some(archive) = self.files.iter().find(is_packed)
        {
            return Err(WorkError::Unclear(format!(
                "{} cannot be opened: only zip files are, up to {MAX_NESTING} within each other",
                archive.name.display()
            )));
        }
        Ok(chosen)
    }

    /// Returns the files that are named like `expected`. If there are none and the assignment expects only one file,
    /// returns all files with its extension, except those that are named like a provided file.
    fn possible_files(&self, expected: &Path, assignment: &Assignment) -> Vec<&StudentFile> {
        let named: Vec<&StudentFile> =
            self.files.iter().filter(|it| is_a_name_for(&it.name, expected)).collect();
        if !named.is_empty() || assignment.file.files.len() != 1 {
            return named;
        }
        let extension = expected.extension().unwrap_or_default().to_string_lossy();
        self.files
            .iter()
            .filter(|it| {
                has_extension(&it.name, &extension) && !it.is_named_as_provided(assignment)
            })
            .collect()
    }

    /// Ranks how well `file` fits `expected`: first by the folders around it, then by an exact name.
    fn rank(&self, file: &StudentFile, expected: &Path) -> (usize, bool) {
        let is_exact =
            !self.is_renamed && file_name(&file.name).eq_ignore_ascii_case(&file_name(expected));
        (matching_folders(&file.name, expected), is_exact)
    }

    /// Chooses the file to grade as `expected`. It is an error if the files that fit best differ.
    fn choose(
        &mut self,
        expected: &Path,
        assignment: &Assignment,
    ) -> Result<Option<StudentFile>, WorkError> {
        let possible = self.possible_files(expected, assignment);
        let Some(top) = possible.iter().map(|file| self.rank(file, expected)).max() else {
            return Ok(None);
        };
        let top_ranked = possible.iter().copied().filter(|file| self.rank(file, expected) == top);
        let best = without_backups(top_ranked.collect(), expected);
        let chosen = best[0].clone();

        let contents =
            files::read_bytes(&chosen.path, files::MAX_TEXT_BYTES).map_err(CopyError::from)?;
        let differs = |file: &&StudentFile| {
            !file.path.metadata().is_ok_and(|it| it.len() == contents.len() as u64)
                || !fs::read(&file.path).is_ok_and(|other| other == contents)
        };
        let (wanted, taken) = (file_name(expected), chosen.name.display());
        if best.iter().any(differs) {
            let names = listed(best.into_iter());
            return Err(WorkError::Unclear(format!(
                "several files could be {wanted}, and they differ: {names}"
            )));
        }
        let others: Vec<&StudentFile> = possible.into_iter().filter(differs).collect();
        if !others.is_empty() {
            self.notes.push(format!("Graded {taken}, and not {}.", listed(others.into_iter())));
        } else if !is_a_name_for(&chosen.name, expected) {
            self.notes.push(format!("Graded {taken} as {wanted}."));
        }
        Ok(Some(chosen))
    }
}
