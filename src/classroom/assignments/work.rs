//! Laying a submission out in a private folder, to be built and run.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;

use super::definition::{Assignment, InnerPath, Provided, TestEntry};
use super::dictionary::{self, LetterCase};
use super::file_search::{ChosenFile, FileSearch, StudentFile, WorkError, listed, roots_of};
use super::lms::archive::is_zip;
use super::lms::class::HandedIn;
use super::lms::file_names::without_number;
use super::source::{SourceFile, Sources};
use crate::process::{Allowance, CopyError, PrivateFolder, copy_tree, make_parent};
use crate::support::files::{FileError, has_extension};
use crate::support::interrupt::Interrupt;

/// A submission in its private folder, beside the teacher's files.
pub struct Work {
    pub folder: PrivateFolder,
    /// The expected files that the student has handed in.
    pub present: Vec<InnerPath>,
    /// The text of the expected files, joined.
    pub source: String,
    /// The student's code for their page: the expected files, and then the others of the same kinds.
    pub code: Vec<SourceFile>,
    /// The names under which the student's code seems to read the word list.
    pub list_names: Vec<PathBuf>,
    /// Messages for the teacher and the student about how the files were chosen and built.
    pub notes: Vec<String>,
    /// The names of the first few files that were handed in, for use in messages.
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

    /// Copies the built work for one test, and adds that test's own files. No other test sees what this one changes.
    pub fn copy_for(
        &self,
        test: &TestEntry,
        assignment: &Assignment,
    ) -> Result<PrivateFolder, WorkError> {
        let folder = PrivateFolder::copy_of(&self.folder.path())?;
        for (name, source) in assignment.file.provided.iter().chain(&test.provided) {
            provide(&folder.path().join(&**name), source, assignment)?;
        }
        // If the test provides its own word list, that list replaces the assignment's under each of its names.
        if let Some(source) = assignment.file.words.as_ref().and_then(|it| test.provided.get(it)) {
            for name in self.list_names.iter().chain(&dictionary::given_names(assignment)) {
                let path = folder.path().join(name);
                if !dictionary::is_blocked(&path) {
                    provide(&path, source, assignment)?;
                }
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
    for file in files.iter().filter(|file| assignment.is_code(&file.name)) {
        if !file.is_named_as_provided(assignment)
            && chosen.iter().all(|it| it.file.path != file.path)
        {
            sources.add(&file.name, || file.text(), false);
        }
    }
    sources.files
}

/// Joins the text of the chosen files and of every file that has an expected file's extension.
fn all_code(chosen: &[ChosenFile<'_>], files: &[StudentFile], assignment: &Assignment) -> String {
    let chosen = chosen.iter().map(|it| &it.file);
    chosen
        .chain(files.iter().filter(|file| assignment.is_code(&file.name)))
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

/// A private folder that is being filled with a student's files.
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

    /// Copies a file to `name`, and applies the assignment's `replace` table to its text. An existing file is never
    /// overwritten, so the teacher's files, which are placed first, stay.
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
