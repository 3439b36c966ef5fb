//! Finding the expected files in what a student has handed in, and laying them out to be run.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
use tempfile::TempDir;

use super::definition::{Assignment, InnerPath, Provided, TestEntry};
use super::dictionary::{self, LetterCase};
use super::lms::archive::{ArchiveError, is_other_archive, is_zip, unpack};
use super::lms::class::HandedIn;
use super::lms::file_names::{Origin, is_a_name_for, without_number};
use super::source::{SourceFile, Sources};
use crate::process::{
    Allowance, CopyError, PrivateFolder, copy_tree, file_name, make_parent, temporary_folder,
    visible_files,
};
use crate::support::files::{self, FileError, has_extension};
use crate::support::interrupt::{Interrupt, Interrupted};

/// The most levels of zip files within zip files that are unpacked.
const MAX_NESTING: usize = 4;
const NAMES_SHOWN: usize = 8;

#[derive(Debug, thiserror::Error)]
pub enum WorkError {
    /// Only a person can say what is to be graded.
    #[error("{0}")]
    Unclear(String),
    /// The fault is the machine's.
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
struct StudentFile {
    /// The file's path within the submission, where an archive counts as a folder.
    name: PathBuf,
    /// Where the file is on this machine.
    path: PathBuf,
}

impl StudentFile {
    /// Checks whether the file has the extension of one of the assignment's files.
    fn is_code(&self, assignment: &Assignment) -> bool {
        assignment.file.files.iter().any(|expected| expected.extension() == self.name.extension())
    }

    /// Returns the file's text, which is empty if the file cannot be read.
    fn text(&self) -> String {
        UTF_8.decode(&fs::read(&self.path).unwrap_or_default()).0.into_owned()
    }
}

/// One of the assignment's files, with the student's file that is graded as it.
struct ChosenFile<'a> {
    expected: &'a InnerPath,
    file: StudentFile,
}

/// A submission in its private folder, beside the teacher's files.
pub struct Work {
    pub folder: PrivateFolder,
    /// The expected files that the student has handed in.
    pub present: Vec<InnerPath>,
    /// The text of those files, joined.
    pub source: String,
    /// Those files, and the student's other code.
    pub code: Vec<SourceFile>,
    /// The names under which the student's code seems to read the word list.
    pub list_names: Vec<PathBuf>,
    /// What the teacher and the student should know of how the files were read.
    pub notes: Vec<String>,
    /// The first few names of what was handed in.
    pub listing: String,
}

impl Work {
    /// Finds the assignment's files in a submission, and copies them into a new private folder.
    pub fn lay_out(
        handed_in: &HandedIn,
        assignment: &Assignment,
        interrupt: &Interrupt,
    ) -> Result<Self, WorkError> {
        if assignment.takes_whole_folder() {
            return Ok(Self {
                folder: PrivateFolder::copy_of(&handed_in.uploads[0].path)?,
                present: Vec::new(),
                source: String::new(),
                code: Vec::new(),
                list_names: Vec::new(),
                notes: Vec::new(),
                listing: String::new(),
            });
        }
        let mut search = FileSearch::of(handed_in)?;
        search.unpack_until_found(&assignment.file.files, interrupt)?;
        let chosen = search.choose_all(assignment)?;
        let folder = FileLayout::fill(assignment, &chosen, &search)?;

        let path = folder.path();
        let code = all_code(&chosen, &search.files, assignment);
        let is_handed_in = |name: &Path| path.join(name).exists();
        let list_names = Vec::from_iter(dictionary::names_in(&code, assignment, is_handed_in));
        dictionary::write(&path, &list_names, LetterCase::Lower, assignment)?;
        Ok(Self {
            source: chosen.iter().map(|it| it.file.text()).collect(),
            code: sources(&chosen, &search.files, assignment),
            list_names,
            present: chosen.iter().map(|it| it.expected.clone()).collect(),
            listing: listed(search.files.iter()),
            notes: search.notes,
            folder,
        })
    }

    /// Copies the built work for one test, with that test's own files. What the test changes is seen by no other.
    pub fn copy_for(
        &self,
        test: &TestEntry,
        assignment: &Assignment,
    ) -> Result<PrivateFolder, WorkError> {
        let folder = PrivateFolder::copy_of(&self.folder.path())?;
        for (name, source) in assignment.file.provided.iter().chain(&test.provided) {
            provide(&folder.path().join(&**name), source, assignment)?;
        }
        // A test's own dictionary must be found under each name that the assignment's has.
        if let Some(source) = assignment.file.words.as_ref().and_then(|it| test.provided.get(it)) {
            for name in self.list_names.iter().chain(&dictionary::given_names(assignment)) {
                provide(&folder.path().join(name), source, assignment)?;
            }
        }
        Ok(folder)
    }
}

/// Collects the chosen files, and then the student's other files of the same kinds.
fn sources(
    chosen: &[ChosenFile<'_>],
    files: &[StudentFile],
    assignment: &Assignment,
) -> Vec<SourceFile> {
    let mut sources = Sources::default();
    for ChosenFile { expected, file } in chosen {
        sources.add(expected, || file.text(), true);
    }
    for file in files.iter().filter(|file| file.is_code(assignment)) {
        let is_provided =
            assignment.all_provided().any(|(name, _)| is_a_name_for(&file.name, name));
        if !is_provided && chosen.iter().all(|it| it.file.path != file.path) {
            sources.add(&file.name, || file.text(), false);
        }
    }
    sources.files
}

/// Joins the text of the chosen files and of every file that has an expected file's extension.
fn all_code(chosen: &[ChosenFile<'_>], files: &[StudentFile], assignment: &Assignment) -> String {
    let chosen = chosen.iter().map(|it| &it.file);
    chosen
        .chain(files.iter().filter(|file| file.is_code(assignment)))
        .map(StudentFile::text)
        .collect()
}

/// Makes a private folder with the teacher's files in it.
pub fn provided_folder(assignment: &Assignment) -> Result<PrivateFolder, FileError> {
    let folder = PrivateFolder::new()?;
    for (name, source) in &assignment.file.provided {
        provide(&folder.path().join(&**name), source, assignment)
            .map_err(|error| FileError::reading(source.as_ref())(std::io::Error::other(error)))?;
    }
    dictionary::write(
        &folder.path(),
        &dictionary::given_names(assignment),
        LetterCase::Lower,
        assignment,
    )?;
    Ok(folder)
}

fn provide(path: &Path, source: &str, assignment: &Assignment) -> Result<(), CopyError> {
    match assignment.provided_from(source) {
        Provided::BuiltIn(text) => Ok(write(path, text)?),
        Provided::Own(own) => copy_tree(&own, path, &mut { Allowance::ONE_SUBMISSION }),
    }
}

fn write(path: &Path, text: &str) -> Result<(), FileError> {
    make_parent(path)?;
    fs::write(path, text).map_err(FileError::writing(path))
}

/// Counts the folders around `file`, from the innermost, that are named like those around `expected`.
fn matching_folders(file: &Path, expected: &Path) -> usize {
    let pairs = file.iter().rev().zip(expected.iter().rev()).skip(1);
    pairs.take_while(|(own, wanted)| own.eq_ignore_ascii_case(wanted)).count()
}

/// Returns the student's folder whose files come along with `file`, and the folder that they go to.
/// For `hw/src/Main.java` as `src/Main.java`, these are `hw` and the top of the private folder.
fn roots_of(file: &Path, expected: &Path) -> (PathBuf, PathBuf) {
    let levels = 1 + matching_folders(file, expected);
    let above = |path: &Path| path.ancestors().nth(levels).unwrap_or(Path::new("")).to_owned();
    (above(file), above(expected))
}

/// Lists the first few names, for a message.
fn listed<'a>(files: impl Iterator<Item = &'a StudentFile>) -> String {
    let mut names: Vec<String> =
        files.take(NAMES_SHOWN + 1).map(|it| it.name.display().to_string()).collect();
    if let Some(one_too_many) = names.get_mut(NAMES_SHOWN) {
        *one_too_many = "and more".to_owned();
    }
    if names.is_empty() { "nothing".to_owned() } else { names.join(", ") }
}

/// Drops each file that lies in a subfolder of another's folder, since such a copy is a backup.
fn without_backups<'a>(mut files: Vec<&'a StudentFile>, expected: &Path) -> Vec<&'a StudentFile> {
    let root_of = |file: &StudentFile| roots_of(&file.name, expected).0;
    let roots: BTreeSet<PathBuf> = files.iter().map(|file| root_of(file)).collect();
    files.retain(|file| !root_of(file).ancestors().skip(1).any(|above| roots.contains(above)));
    files
}

/// The files of one submission, among which the expected ones are looked for.
struct FileSearch {
    files: Vec<StudentFile>,
    /// Whether the LMS numbers a file whose name it has seen before, so that a number may mark the newer.
    is_renamed: bool,
    allowance: Allowance,
    /// The folders of the unpacked archives, which must last as long as `files`.
    unpacked: Vec<TempDir>,
    notes: Vec<String>,
}

impl FileSearch {
    fn of(handed_in: &HandedIn) -> Result<Self, WorkError> {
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
    fn unpack_until_found(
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

    /// Chooses a file for each of the assignment's that was handed in. If there is none, but an
    /// archive is still packed, the work may be in there, so a person must look.
    fn choose_all<'a>(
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

    /// Returns the files that are named like `expected`. If there is none and the assignment has only
    /// one file, any file with its extension may be it, unless it is named like one of the teacher's.
    fn possible_files(&self, expected: &Path, assignment: &Assignment) -> Vec<&StudentFile> {
        let named: Vec<&StudentFile> =
            self.files.iter().filter(|it| is_a_name_for(&it.name, expected)).collect();
        if !named.is_empty() || assignment.file.files.len() != 1 {
            return named;
        }
        let extension = expected.extension().unwrap_or_default().to_string_lossy();
        let is_provided =
            |file: &Path| assignment.all_provided().any(|(name, _)| is_a_name_for(file, name));
        self.files
            .iter()
            .filter(|it| has_extension(&it.name, &extension) && !is_provided(&it.name))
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

/// A private folder, while a student's files are copied into it.
struct FileLayout<'a> {
    folder: PrivateFolder,
    assignment: &'a Assignment,
    allowance: Allowance,
}

impl FileLayout<'_> {
    /// Makes a folder with the teacher's files, the chosen files under their expected names, and the
    /// student's other files around them.
    fn fill(
        assignment: &Assignment,
        chosen: &[ChosenFile<'_>],
        search: &FileSearch,
    ) -> Result<PrivateFolder, WorkError> {
        let mut layout = FileLayout {
            folder: provided_folder(assignment)?,
            assignment,
            allowance: Allowance::ONE_SUBMISSION,
        };
        for ChosenFile { expected, file } in chosen {
            layout.place(file, expected)?;
        }
        let roots: BTreeSet<_> =
            chosen.iter().map(|it| roots_of(&it.file.name, it.expected)).collect();
        for (from, to) in roots {
            layout.place_folder(search, &from, &to)?;
        }
        Ok(layout.folder)
    }

    /// Copies the files below the student's folder `from` to `to`. A file that the LMS may have
    /// numbered is also copied under its name without the number.
    fn place_folder(
        &mut self,
        search: &FileSearch,
        from: &Path,
        to: &Path,
    ) -> Result<(), WorkError> {
        for file in &search.files {
            let Ok(within) = file.name.strip_prefix(from) else { continue };
            self.place(file, &to.join(within))?;
            if search.is_renamed
                && let Some(name) = without_number(within)
            {
                self.place(file, &to.join(name))?;
            }
        }
        Ok(())
    }

    /// Copies a file to `name`, with the assignment's replacements in its text. What is placed first
    /// stays, so the teacher's files are never replaced.
    fn place(&mut self, file: &StudentFile, name: &Path) -> Result<(), WorkError> {
        let target = self.folder.path().join(name);
        if target.exists() || target.ancestors().any(Path::is_file) || is_zip(name) {
            return Ok(());
        }
        copy_tree(&file.path, &target, &mut self.allowance)?;
        let settings = &self.assignment.file;
        if settings.text_files.iter().any(|extension| has_extension(name, extension)) {
            let bytes = fs::read(&target).map_err(FileError::reading(&target))?;
            let mut text = UTF_8.decode(&bytes).0.into_owned();
            for (old, new) in &settings.replace {
                text = text.replace(old, new);
            }
            write(&target, &text)?;
        }
        Ok(())
    }
}
