//! Finding each student's submission in a folder or a zip file, as an LMS exports it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use tempfile::TempDir;

use super::archive::{ArchiveError, is_other_archive, is_zip, unpack};
use super::class::{Author, Class, HandedIn, Upload};
use super::file_names::{LmsName, Origin, is_a_name_for};
use crate::classroom::assignments::deadline::Moment;
use crate::classroom::assignments::definition::Assignment;
use crate::process::{Allowance, file_name, temporary_folder, visible_entries, visible_files};
use crate::support::files::{self, FileError};
use crate::support::interrupt::Interrupt;

const WHOLE_CLASS: Allowance = Allowance::of(500_000, 8 << 30);
const GRADESCOPE_INDEX: &str = "submission_metadata.yml";
const CLASSROOM_SUFFIX: &str = "-submissions";

#[derive(Debug, thiserror::Error)]
pub enum ClassError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("cannot read {} as a folder or a zip file: {cause}", path.display())]
    Archive { path: PathBuf, cause: ArchiveError },
    #[error("{} is one file of code; put it into a folder, and give that or the file its student's name", .0.display())]
    LoneFile(PathBuf),
    #[error("cannot read Gradescope's {GRADESCOPE_INDEX}: {0}")]
    Index(#[from] serde_norway::Error),
    #[error("{} holds no submissions: each is a folder, or a file with its student's name", .0.display())]
    Empty(PathBuf),
}

#[derive(Deserialize)]
struct GradescopeEntry {
    #[serde(rename = ":submitters", default)]
    submitters: Vec<Author>,
    #[serde(rename = ":created_at", default)]
    created_at: serde_norway::Value,
}

impl Class {
    /// Reads the export at `path`, which is a folder or a zip file. The submissions are sorted by name.
    pub fn find(
        path: &Path,
        assignment: &Assignment,
        interrupt: &Interrupt,
    ) -> Result<Self, ClassError> {
        let mut kinds = assignment.file.files.iter().filter_map(|file| file.extension());
        if path.is_file() && !is_zip(path) && kinds.any(|kind| path.extension() == Some(kind)) {
            return Err(ClassError::LoneFile(path.to_owned()));
        }
        let (unpacked, unplaced) = if path.is_dir() {
            (None, Vec::new())
        } else {
            let folder = temporary_folder()?;
            let refusals = unpack_export(path, folder.path(), interrupt)?;
            (Some(folder), refusals)
        };
        let root = unpacked.as_ref().map_or(path, TempDir::path);
        let mut reader = ExportReader { assignment, root, found: BTreeMap::new(), unplaced };
        reader.read_folder(root, &stem_of(path))?;
        if reader.is_one_submission() {
            let submissions = vec![lone_submission(path, root, unpacked.is_some())];
            return Ok(Self { submissions, unplaced: Vec::new(), _unpacked: unpacked });
        }
        let mut submissions: Vec<HandedIn> = reader.found.into_values().collect();
        submissions.sort_by_cached_key(|it| it.authors[0].name.to_lowercase());
        if submissions.is_empty() {
            return Err(ClassError::Empty(path.to_owned()));
        }
        Ok(Self { submissions, unplaced: reader.unplaced, _unpacked: unpacked })
    }
}

/// Unpacks `zip` into `folder`. Returns a line for each entry that is left out as unsafe.
fn unpack_export(
    zip: &Path,
    folder: &Path,
    interrupt: &Interrupt,
) -> Result<Vec<String>, ClassError> {
    zip.metadata().map_err(FileError::reading(zip))?;
    let refused = unpack(zip, folder, &mut { WHOLE_CLASS }, interrupt)
        .map_err(|cause| ClassError::Archive { path: zip.to_owned(), cause })?;
    Ok(refused
        .iter()
        .map(|name| format!("{name} is a link, or leads out of the archive"))
        .collect())
}

/// Returns the name, without its extension, of the file or folder that `path` leads to.
fn stem_of(path: &Path) -> String {
    file_name(&path.canonicalize().unwrap_or_default().with_extension(""))
}

/// Takes all of `root` as one student's work. The name of `path` says whose it is.
fn lone_submission(path: &Path, root: &Path, is_unpacked: bool) -> HandedIn {
    let name = if is_unpacked {
        file_name(path)
    } else {
        file_name(&path.canonicalize().unwrap_or_default())
    };
    let upload = Upload::whole(root);
    if let Some(LmsName { origin, student, id, is_late, feedback_name, .. }) = LmsName::parse(&name)
    {
        return HandedIn { is_late, feedback_name, ..HandedIn::of(origin, student, id, upload) };
    }
    let student = if is_unpacked { stem_of(path) } else { name };
    HandedIn::of(Origin::Plain, student, None, upload)
}

/// Reads Gradescope's list of who has handed in each folder. Other exports have none.
fn read_gradescope_index(index: &Path) -> Result<BTreeMap<String, GradescopeEntry>, ClassError> {
    if !index.is_file() {
        return Ok(BTreeMap::new());
    }
    // Gradescope writes `...` between the entries, which YAML takes for the end of the document.
    let text = files::read_text(index)?;
    let lines = text.split_inclusive('\n').filter(|line| line.trim_end() != "...");
    Ok(serde_norway::from_str(&lines.collect::<String>())?)
}

/// Returns the login in the name of a repository. GitHub Classroom puts `SLUG-LOGIN` into a folder
/// `SLUG-submissions`.
fn classroom_login<'a>(folder_name: &str, name: &'a str) -> Option<&'a str> {
    let slug = folder_name.strip_suffix(CLASSROOM_SUFFIX)?;
    name.strip_prefix(slug)?.strip_prefix('-')
}

/// Walks through an export, and decides whose each file or folder is.
struct ExportReader<'a> {
    assignment: &'a Assignment,
    root: &'a Path,
    /// The submissions found so far. The key is the origin and whatever identifies a student there:
    /// an id, or else a name.
    found: BTreeMap<(Origin, String), HandedIn>,
    unplaced: Vec<String>,
}

impl ExportReader<'_> {
    /// Gives each entry of `folder` to a student, by the first rule that fits it.
    fn read_folder(&mut self, folder: &Path, folder_name: &str) -> Result<(), ClassError> {
        let index = folder.join(GRADESCOPE_INDEX);
        let mut gradescope = read_gradescope_index(&index)?;
        let entries = visible_entries(folder)?;
        let has_one_with_work =
            entries.iter().filter(|entry| self.holds_work(entry)).take(2).count() == 1;
        for entry in entries.into_iter().filter(|entry| *entry != index) {
            let name = file_name(&entry);
            if let Some(listed) = gradescope.remove(&name)
                && !listed.submitters.is_empty()
            {
                self.add_from_gradescope(&entry, listed);
            } else if let Some(parsed) = LmsName::parse(&name) {
                self.add_named_by_lms(&entry, parsed);
            } else if !entry.is_dir() {
                self.add_loose_file(&entry);
            } else if let Some(login) = classroom_login(folder_name, &name) {
                self.add_repository(&entry, login);
            } else if is_an_export(&entry) || (has_one_with_work && self.holds_a_class(&entry)) {
                self.read_folder(&entry, &name)?;
            } else {
                let handed_in = HandedIn::of_student(name, &entry);
                self.add(self.shown(&entry), handed_in);
            }
        }
        for (name, GradescopeEntry { submitters, .. }) in gradescope {
            let names: Vec<String> = submitters.into_iter().map(|author| author.name).collect();
            self.unplaced.push(format!(
                "{name} of {} is listed, but is not in the export",
                names.join(", ")
            ));
        }
        Ok(())
    }

    fn add_from_gradescope(&mut self, entry: &Path, listed: GradescopeEntry) {
        let name = file_name(entry);
        let handed_in = HandedIn::of(Origin::Gradescope, name.clone(), None, Upload::whole(entry));
        let time = listed.created_at.as_str().and_then(Moment::from_gradescope);
        self.add(name, HandedIn { authors: listed.submitters, time, ..handed_in });
    }

    fn add_named_by_lms(&mut self, entry: &Path, name: LmsName<'_>) {
        let LmsName { origin, student, id, is_late, version, mut file, feedback_name } = name;
        // In Moodle a team and a participant can have the same number, so only Canvas's key leaves out the name.
        let key = format!("{id:?} {}", if origin == Origin::Canvas { "" } else { &student });
        // Autolab gives every student's file the same name, in place of the student's own.
        if origin == Origin::Autolab
            && let Some(expected) = self.expected_name(entry)
        {
            file = expected;
        }
        let upload = Upload { path: entry.to_owned(), name: file.into() };
        self.add(
            key,
            HandedIn {
                is_late,
                version,
                feedback_name,
                ..HandedIn::of(origin, student, id, upload)
            },
        );
    }

    fn add_repository(&mut self, folder: &Path, login: &str) {
        let upload = Upload::whole(folder);
        let handed_in = HandedIn::of(Origin::Classroom, login.to_owned(), Some(login), upload);
        self.add(file_name(folder), handed_in);
    }

    /// Takes a file such as `ann.rb` as Ann's work. Any other loose file belongs to nobody.
    fn add_loose_file(&mut self, file: &Path) {
        if !self.holds_work(file) || self.is_expected(file) || self.is_provided(file) {
            let shown = self.shown(file);
            self.unplaced.push(format!("{shown} is in no student's folder, and was not graded"));
            return;
        }
        let owner = file.with_extension("");
        let name = self.expected_name(file).unwrap_or_else(|| file_name(file));
        let upload = Upload { path: file.to_owned(), name: name.into() };
        self.add(self.shown(&owner), HandedIn::of(Origin::Plain, file_name(&owner), None, upload));
    }

    /// Records a submission. If the student already has one, the later version is kept, and uploads
    /// of the same version are combined.
    fn add(&mut self, key: String, handed_in: HandedIn) {
        match self.found.get_mut(&(handed_in.origin, key.clone())) {
            Some(earlier) if earlier.version != handed_in.version => {
                if handed_in.version > earlier.version {
                    *earlier = handed_in;
                }
                earlier.notes = vec![format!(
                    "Graded version {}, the last that was handed in.",
                    earlier.version
                )];
            }
            Some(earlier) => {
                earlier.is_late |= handed_in.is_late;
                earlier.feedback_name = earlier.feedback_name.take().or(handed_in.feedback_name);
                earlier.uploads.extend(handed_in.uploads);
            }
            None => {
                self.found.insert((handed_in.origin, key), handed_in);
            }
        }
    }

    /// Checks whether the root is one student's folder and not a class's. That is so if it holds an expected file or a
    /// folder on the path to one, and no other student's work.
    fn is_one_submission(&self) -> bool {
        let expected = &self.assignment.file.files;
        let is_folder_of_work =
            |name: &str| expected.iter().any(|path| path.iter().any(|part| part == name));
        let is_students = |it: &HandedIn| {
            !is_folder_of_work(&it.authors[0].name)
                && it.uploads.iter().any(|upload| self.holds_work(&upload.path))
        };
        let entries = visible_entries(self.root).unwrap_or_default();
        let starts_the_work = |entry: &PathBuf| {
            self.is_expected(entry) || (entry.is_dir() && is_folder_of_work(&file_name(entry)))
        };
        entries.iter().any(starts_the_work) && !self.found.values().any(is_students)
    }

    /// Returns the name of the assignment's only file, if `file` has the same extension.
    fn expected_name(&self, file: &Path) -> Option<String> {
        match &self.assignment.file.files[..] {
            [only] if only.extension() == file.extension() => Some(file_name(only)),
            _ => None,
        }
    }

    /// Returns `path` relative to the export's root, for a message.
    fn shown(&self, path: &Path) -> String {
        path.strip_prefix(self.root).unwrap_or(path).display().to_string()
    }

    fn is_expected(&self, file: &Path) -> bool {
        self.assignment.file.files.iter().any(|expected| is_a_name_for(file, expected))
    }

    fn is_provided(&self, file: &Path) -> bool {
        self.assignment.all_provided().any(|(name, _)| name.file_name() == file.file_name())
    }

    /// Checks whether `entry` is or holds an archive, or a file with an expected file's extension.
    fn holds_work(&self, entry: &Path) -> bool {
        let extension = |path: &Path| path.extension().map(|it| it.to_ascii_lowercase());
        visible_files(entry).flatten().any(|file| {
            let is_of_its_kind =
                self.assignment.file.files.iter().any(|it| extension(it) == extension(&file));
            is_of_its_kind || is_zip(&file) || is_other_archive(&file)
        })
    }

    /// Checks whether `folder` only wraps the students' submissions, as the top folder of a zip file
    /// often does.
    fn holds_a_class(&self, folder: &Path) -> bool {
        let mut entries = visible_entries(folder).unwrap_or_default();
        let starts_the_work = |entry: &PathBuf| {
            let mut expected = self.assignment.file.files.iter().flat_map(|path| path.iter());
            self.is_expected(entry) || expected.any(|name| entry.ends_with(name))
        };
        if entries.iter().any(starts_the_work) {
            return false;
        }
        entries.retain(|entry| self.holds_work(entry));
        match &entries[..] {
            [only] => {
                only.is_dir()
                    && !only.is_symlink()
                    && (is_an_export(only) || self.holds_a_class(only))
            }
            several => !several.is_empty(),
        }
    }
}

/// Checks whether an LMS made `folder` for a class, going by Gradescope's index or the entries' names.
fn is_an_export(folder: &Path) -> bool {
    let entries = visible_entries(folder).unwrap_or_default();
    let slug = file_name(folder).strip_suffix(CLASSROOM_SUFFIX).map(str::to_owned);
    let is_named_by_an_lms = |entry: &PathBuf| {
        let name = file_name(entry);
        LmsName::parse(&name).is_some()
            || slug.as_ref().is_some_and(|slug| name.starts_with(slug) && entry.is_dir())
    };
    // One student's folder may hold a file that still has its name from Canvas, so the names must
    // be those of several students.
    let named: Vec<&PathBuf> = entries.iter().filter(|entry| is_named_by_an_lms(entry)).collect();
    let owner = |entry: &PathBuf| LmsName::parse(&file_name(entry)).map(|it| it.student);
    let is_of_several =
        named.iter().any(|entry| owner(entry).is_none() || owner(entry) != owner(named[0]));
    !folder.is_symlink() && (is_of_several || folder.join(GRADESCOPE_INDEX).is_file())
}
