//! Finding the expected files in what a student has handed in, and laying them out to be run.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
use tempfile::TempDir;

use super::archive::{ArchiveError, has_extension, is_other_archive, is_zip, unpack};
use super::class::HandedIn;
use super::definition::{Assignment, InnerPath, Provided};
use super::dictionary::{self, LetterCase};
use super::lms_names::{Origin, is_number};
use crate::process::{
    Allowance, CopyError, PrivateFolder, copy_tree, file_name, make_parent, temporary_folder,
    visible_files,
};
use crate::support::files::FileError;
use crate::support::interrupt::{Interrupt, Interrupted};

/// Of archives within archives.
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
    /// Within the submission, where an archive counts as a folder.
    name: PathBuf,
    path: PathBuf,
}

/// A submission in its private folder, beside the teacher's files.
pub struct Work {
    pub folder: PrivateFolder,
    /// Those of the expected files that are there.
    pub present: Vec<InnerPath>,
    /// Their contents.
    pub source: String,
    /// The names under which they seem to read the word list.
    pub list_names: Vec<PathBuf>,
    /// What the teacher and the student should know of how the files were read.
    pub notes: Vec<String>,
    /// The first few names of what was handed in.
    pub listing: String,
}

impl Work {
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
                list_names: Vec::new(),
                notes: Vec::new(),
                listing: String::new(),
            });
        }
        let mut search = FileSearch::of(handed_in)?;
        let expected = &assignment.file.files;
        for _ in 0..MAX_NESTING {
            if !expected
                .iter()
                .all(|name| search.files.iter().any(|file| is_a_name_for(&file.name, name)))
            {
                search.unpack_archives(interrupt)?;
            }
        }
        let mut chosen = Vec::new();
        for name in expected {
            chosen.extend(search.choose(name, assignment)?.map(|file| (name, file)));
        }
        let packed =
            search.files.iter().find(|file| is_zip(&file.name) || is_other_archive(&file.name));
        if let Some(archive) = packed.filter(|_| chosen.is_empty()) {
            return Err(WorkError::Unclear(format!(
                "{} cannot be opened: only zip files are, up to {MAX_NESTING} within each other",
                archive.name.display()
            )));
        }

        let mut layout = FileLayout {
            folder: provided_folder(assignment)?,
            assignment,
            allowance: Allowance::ONE_SUBMISSION,
        };
        chosen.iter().try_for_each(|(name, file)| layout.place(file, name))?;
        let roots: BTreeSet<_> =
            chosen.iter().map(|(name, file)| roots_of(&file.name, name)).collect();
        for (from, to) in roots {
            for file in &search.files {
                let Ok(within) = file.name.strip_prefix(&from) else { continue };
                layout.place(file, &to.join(within))?;
                if let Some(name) = without_number(within).filter(|_| search.is_renamed) {
                    layout.place(file, &to.join(name))?;
                }
            }
        }
        let read = |file: &StudentFile| {
            UTF_8.decode(&fs::read(&file.path).unwrap_or_default()).0.into_owned()
        };
        let folder = layout.folder.path();
        let is_code =
            |file: &&StudentFile| expected.iter().any(|it| it.extension() == file.name.extension());
        let all_code: String = chosen
            .iter()
            .map(|(_, file)| file)
            .chain(search.files.iter().filter(is_code))
            .map(read)
            .collect();
        let list_names = Vec::from_iter(dictionary::names_in(&all_code, assignment, |name| {
            folder.join(name).exists()
        }));
        dictionary::write(&folder, &list_names, LetterCase::Lower, assignment)?;
        Ok(Self {
            source: chosen.iter().map(|(_, file)| read(file)).collect(),
            list_names,
            present: chosen.into_iter().map(|(name, _)| name.clone()).collect(),
            listing: listed(search.files.iter()),
            notes: search.notes,
            folder: layout.folder,
        })
    }
}

/// A new private folder with the teacher's files in it.
pub fn provided_folder(assignment: &Assignment) -> Result<PrivateFolder, FileError> {
    let folder = PrivateFolder::new()?;
    for (name, provided) in &assignment.provided {
        let path = folder.path().join(&**name);
        match provided {
            Provided::BuiltIn(text) => write(&path, text)?,
            Provided::Own(own) => copy_tree(own, &path, &mut { Allowance::ONE_SUBMISSION })
                .map_err(|error| FileError::reading(own)(std::io::Error::other(error)))?,
        }
    }
    dictionary::write(
        &folder.path(),
        &dictionary::given_names(assignment),
        LetterCase::Lower,
        assignment,
    )?;
    Ok(folder)
}

fn write(path: &Path, text: &str) -> Result<(), FileError> {
    make_parent(path)?;
    fs::write(path, text).map_err(FileError::writing(path))
}

/// Whether `file` has the name of `expected`, but for capitals, an added `.txt`, and what an LMS or a
/// desktop adds to a second copy.
pub fn is_a_name_for(file: &Path, expected: &Path) -> bool {
    let [name, wanted] = [file, expected].map(|path| file_name(path).to_lowercase());
    let (stem, extension) = wanted.split_at(wanted.rfind('.').unwrap_or(wanted.len()));
    let added = [&name[..], name.trim_end_matches(".txt")]
        .into_iter()
        .find_map(|name| name.strip_prefix(stem)?.strip_suffix(extension));
    added.is_some_and(|added| {
        let mut words = added.split(['-', ' ', '(', ')']);
        let is_part_of_a_uuid =
            |word: &str| added.len() > 32 && word.chars().all(|it| it.is_ascii_hexdigit());
        words.next() == Some("")
            && words.all(|word| {
                matches!(word, "" | "copy") || is_number(word) || is_part_of_a_uuid(word)
            })
    })
}

/// `Helper.java` for `Helper-1.java`.
fn without_number(file: &Path) -> Option<PathBuf> {
    let (stem, number) = file.file_stem()?.to_str()?.rsplit_once('-')?;
    let name = format!("{stem}.{}", file.extension()?.to_str()?);
    is_number(number).then(|| file.with_file_name(name))
}

/// How many of the folders around `file` are named as those around `expected`.
fn matching_folders(file: &Path, expected: &Path) -> usize {
    let pairs = file.iter().rev().zip(expected.iter().rev()).skip(1);
    pairs.take_while(|(own, wanted)| own.eq_ignore_ascii_case(wanted)).count()
}

/// The student's folder whose files come along with `file`, and where they go.
fn roots_of(file: &Path, expected: &Path) -> (PathBuf, PathBuf) {
    let levels = 1 + matching_folders(file, expected);
    let above = |path: &Path| path.ancestors().nth(levels).unwrap_or(Path::new("")).to_owned();
    (above(file), above(expected))
}

fn listed<'a>(files: impl Iterator<Item = &'a StudentFile>) -> String {
    let mut names: Vec<String> =
        files.take(NAMES_SHOWN + 1).map(|it| it.name.display().to_string()).collect();
    names.iter_mut().skip(NAMES_SHOWN).for_each(|more| *more = "and more".to_owned());
    if names.is_empty() { "nothing".to_owned() } else { names.join(", ") }
}

struct FileSearch {
    files: Vec<StudentFile>,
    /// Whether the LMS numbers a file whose name it has seen before, so that a number may mark the newer.
    is_renamed: bool,
    allowance: Allowance,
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

    fn add(&mut self, root: &Path, name: &Path, counted: &mut Allowance) -> Result<(), CopyError> {
        for path in visible_files(root) {
            let path = path?;
            counted.spend(0)?;
            let name = name.iter().chain(path.strip_prefix(root).into_iter().flatten()).collect();
            self.files.push(StudentFile { name, path });
        }
        Ok(())
    }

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

    /// The file that stands for `expected`. Of several that differ, one must clearly be meant.
    fn choose(
        &mut self,
        expected: &Path,
        assignment: &Assignment,
    ) -> Result<Option<StudentFile>, WorkError> {
        let mut named: Vec<&StudentFile> =
            self.files.iter().filter(|it| is_a_name_for(&it.name, expected)).collect();
        if named.is_empty() && assignment.file.files.len() == 1 {
            let extension = expected.extension().unwrap_or_default().to_string_lossy();
            let is_provided =
                |file: &Path| assignment.provided.iter().any(|(name, _)| is_a_name_for(file, name));
            named.extend(
                self.files
                    .iter()
                    .filter(|it| has_extension(&it.name, &extension) && !is_provided(&it.name)),
            );
        }
        let rank = |file: &StudentFile| {
            let is_exact = !self.is_renamed
                && file_name(&file.name).eq_ignore_ascii_case(&file_name(expected));
            (matching_folders(&file.name, expected), is_exact)
        };
        let Some(top) = named.iter().map(|file| rank(file)).max() else { return Ok(None) };
        let ranked: Vec<&StudentFile> =
            named.iter().copied().filter(|file| rank(file) == top).collect();
        let roots: BTreeSet<PathBuf> =
            ranked.iter().map(|file| roots_of(&file.name, expected).0).collect();
        // A copy in a subfolder of another is a backup.
        let is_outermost = |file: &&StudentFile| {
            !roots_of(&file.name, expected).0.ancestors().skip(1).any(|above| roots.contains(above))
        };
        let best: Vec<&StudentFile> = ranked.into_iter().filter(is_outermost).collect();
        let chosen = best[0].clone();
        let contents =
            crate::support::files::read_bytes(&chosen.path, crate::support::files::MAX_TEXT_BYTES)
                .map_err(CopyError::from)?;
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
        let others: Vec<&StudentFile> = named.into_iter().filter(differs).collect();
        if !others.is_empty() {
            self.notes.push(format!("Graded {taken}, and not {}.", listed(others.into_iter())));
        } else if !is_a_name_for(&chosen.name, expected) {
            self.notes.push(format!("Graded {taken} as {wanted}."));
        }
        Ok(Some(chosen))
    }
}

struct FileLayout<'a> {
    folder: PrivateFolder,
    assignment: &'a Assignment,
    allowance: Allowance,
}

impl FileLayout<'_> {
    /// What is placed first stays, so the teacher's files are never replaced.
    fn place(&mut self, file: &StudentFile, name: &Path) -> Result<(), WorkError> {
        let target = self.folder.path().join(name);
        if target.exists() || target.ancestors().any(Path::is_file) || is_zip(name) {
            return Ok(());
        }
        copy_tree(&file.path, &target, &mut self.allowance)?;
        let settings = &self.assignment.file;
        if settings.text_files.iter().any(|extension| has_extension(name, extension)) {
            let bytes = fs::read(&target).map_err(FileError::reading(&target))?;
            let text = UTF_8.decode(&bytes).0.into_owned();
            write(
                &target,
                &settings.replace.iter().fold(text, |text, (old, new)| text.replace(old, new)),
            )?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_have_what_systems_add_to_it() {
        let is_hw9 = |name: &&str| is_a_name_for(name.as_ref(), "hw9.rb".as_ref());
        let uuid = "hw9-0b1f6c1e-52a4-4f0e-9d5b-3c2f1a7e8d90.rb";
        let right = [
            "a/HW9.RB",
            "hw9-1.rb",
            "hw9 (2).rb",
            "hw9(1).rb",
            "hw9 copy 2.rb",
            "hw9.rb.txt",
            uuid,
        ];
        assert!(right.iter().all(is_hw9));
        assert!(
            !["hw90.rb", "hw9_test.rb", "hw9-bad.rb", "myhw9.rb", "hw9.rb~", "hw9.txt"]
                .iter()
                .any(is_hw9)
        );
    }
}
