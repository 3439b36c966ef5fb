//! Who has handed in what, from a folder or a zip file as an LMS exports it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use tempfile::TempDir;

use super::archive::{ArchiveError, is_other_archive, is_zip, unpack};
use super::definition::Assignment;
use super::lms_names::{LmsName, Origin};
use super::work::is_a_name_for;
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
    #[error("cannot read Gradescope's {GRADESCOPE_INDEX}: {0}")]
    Index(#[from] serde_norway::Error),
    #[error("{} holds no submissions: each is a folder, or a file with its student's name", .0.display())]
    Empty(PathBuf),
}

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
    /// Where it belongs within the submission.
    pub name: PathBuf,
}

#[derive(Debug)]
pub struct HandedIn {
    /// Several for a group on Gradescope, and never none.
    pub(super) authors: Vec<Author>,
    pub(super) origin: Origin,
    pub(super) is_late: bool,
    /// Of several hand-ins, the one with the highest counts.
    version: u64,
    pub(super) uploads: Vec<Upload>,
    pub(super) notes: Vec<String>,
}

impl HandedIn {
    /// One student's own folder.
    pub fn of_folder(folder: &Path) -> Self {
        let name = file_name(&folder.canonicalize().unwrap_or_else(|_| folder.to_owned()));
        Self::of_student(name, folder)
    }

    pub fn of_student(name: String, folder: &Path) -> Self {
        let upload = Upload { path: folder.to_owned(), name: PathBuf::new() };
        Self::of(Origin::Plain, name, None, upload)
    }

    fn of(origin: Origin, name: String, id: Option<&str>, upload: Upload) -> Self {
        let author = Author { name, id: id.map(str::to_owned), email: None };
        Self {
            authors: vec![author],
            origin,
            is_late: false,
            version: 0,
            uploads: vec![upload],
            notes: Vec::new(),
        }
    }
}

#[derive(Debug)]
pub struct Class {
    pub submissions: Vec<HandedIn>,
    /// What belongs to no student, each with the reason.
    pub(super) unplaced: Vec<String>,
    _unpacked: Option<TempDir>,
}

#[derive(Deserialize)]
struct GradescopeEntry {
    #[serde(rename = ":submitters", default)]
    submitters: Vec<Author>,
}

impl Class {
    pub fn of(submissions: Vec<HandedIn>) -> Self {
        Self { submissions, unplaced: Vec::new(), _unpacked: None }
    }

    pub fn find(
        path: &Path,
        assignment: &Assignment,
        interrupt: &Interrupt,
    ) -> Result<Self, ClassError> {
        let mut unplaced = Vec::new();
        let unpacked = (!path.is_dir()).then(temporary_folder).transpose()?;
        if let Some(folder) = &unpacked {
            path.metadata().map_err(FileError::reading(path))?;
            let refused = unpack(path, folder.path(), &mut { WHOLE_CLASS }, interrupt)
                .map_err(|cause| ClassError::Archive { path: path.to_owned(), cause })?;
            unplaced.extend(
                refused.iter().map(|name| format!("{name} is a link, or leads out of the archive")),
            );
        }
        let root = unpacked.as_ref().map_or(path, TempDir::path);
        let mut sorter = Sorter { assignment, root, found: BTreeMap::new(), unplaced };
        let own_name = file_name(&path.canonicalize().unwrap_or_default().with_extension(""));
        sorter.sort(root, &own_name)?;
        if sorter.is_one_submission() {
            (sorter.found, sorter.unplaced) = (BTreeMap::new(), Vec::new());
            let name = if unpacked.is_some() {
                file_name(path)
            } else {
                file_name(&path.canonicalize().unwrap_or_default())
            };
            let upload = Upload { path: root.to_owned(), name: PathBuf::new() };
            let handed_in = match LmsName::parse(&name) {
                Some(LmsName { origin, student, id, .. }) => {
                    HandedIn::of(origin, student, id, upload)
                }
                None => HandedIn::of(
                    Origin::Plain,
                    if unpacked.is_some() { own_name } else { name.clone() },
                    None,
                    upload,
                ),
            };
            sorter.add(String::new(), handed_in);
        }
        let mut submissions: Vec<HandedIn> = sorter.found.into_values().collect();
        submissions.sort_by_cached_key(|it| it.authors[0].name.to_lowercase());
        if submissions.is_empty() {
            return Err(ClassError::Empty(path.to_owned()));
        }
        Ok(Self { submissions, unplaced: sorter.unplaced, _unpacked: unpacked })
    }
}

struct Sorter<'a> {
    assignment: &'a Assignment,
    root: &'a Path,
    /// By what tells students apart in the export: an id, or else a name.
    found: BTreeMap<(Origin, String), HandedIn>,
    unplaced: Vec<String>,
}

impl Sorter<'_> {
    fn sort(&mut self, folder: &Path, folder_name: &str) -> Result<(), ClassError> {
        let index = folder.join(GRADESCOPE_INDEX);
        let mut gradescope: BTreeMap<String, GradescopeEntry> = match index.is_file() {
            true => {
                // Gradescope writes YAML's mark for the end of a document between the entries of one.
                let text = files::read_text(&index)?;
                let lines = text.split_inclusive('\n').filter(|line| line.trim_end() != "...");
                serde_norway::from_str(&lines.collect::<String>())?
            }
            false => BTreeMap::new(),
        };
        let entries = visible_entries(folder)?;
        let has_one_with_work =
            entries.iter().filter(|entry| self.holds_work(entry)).take(2).count() == 1;
        for entry in entries.into_iter().filter(|entry| *entry != index) {
            let name = file_name(&entry);
            let upload = |name: &str| Upload { path: entry.clone(), name: name.into() };
            let listed = gradescope.remove(&name).filter(|it| !it.submitters.is_empty());
            let repository = (folder_name.strip_suffix(CLASSROOM_SUFFIX))
                .and_then(|slug| name.strip_prefix(slug)?.strip_prefix('-'));
            if let Some(GradescopeEntry { submitters: authors }) = listed {
                let handed_in = HandedIn::of(Origin::Gradescope, name.clone(), None, upload(""));
                self.add(name, HandedIn { authors, ..handed_in });
            } else if let Some(LmsName { origin, student, id, is_late, version, file }) =
                LmsName::parse(&name)
            {
                // Moodle numbers teams and participants apart, so there the name counts too.
                let key =
                    format!("{id:?} {}", if origin == Origin::Canvas { "" } else { &student });
                // Autolab gives every student's file one name.
                let file = if origin == Origin::Autolab {
                    self.expected_name(&entry).unwrap_or(file)
                } else {
                    file
                };
                self.add(
                    key,
                    HandedIn {
                        is_late,
                        version,
                        ..HandedIn::of(origin, student, id, upload(&file))
                    },
                );
            } else if let Some(login) = repository.filter(|_| entry.is_dir()) {
                self.add(
                    name.clone(),
                    HandedIn::of(Origin::Classroom, login.to_owned(), Some(login), upload("")),
                );
            } else if entry.is_dir()
                && (is_an_export(&entry) || has_one_with_work && self.holds_a_class(&entry))
            {
                self.sort(&entry, &name)?;
            } else if entry.is_dir() {
                self.add(self.shown(&entry), HandedIn::of(Origin::Plain, name, None, upload("")));
            } else if self.holds_work(&entry)
                && !self.is_expected(&entry)
                && !self.is_provided(&entry)
            {
                let owner = entry.with_extension("");
                let name = self.expected_name(&entry).unwrap_or(name);
                self.add(
                    self.shown(&owner),
                    HandedIn::of(Origin::Plain, file_name(&owner), None, upload(&name)),
                );
            } else {
                self.unplaced.push(format!(
                    "{} is in no student's folder, and was not graded",
                    self.shown(&entry)
                ));
            }
        }
        for (name, GradescopeEntry { submitters }) in gradescope {
            let names: Vec<String> = submitters.into_iter().map(|author| author.name).collect();
            self.unplaced.push(format!(
                "{name} of {} is listed, but is not in the export",
                names.join(", ")
            ));
        }
        Ok(())
    }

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
                earlier.uploads.extend(handed_in.uploads);
            }
            None => drop(self.found.insert((handed_in.origin, key), handed_in)),
        }
    }

    /// Whether the folder is one student's own: the work starts there, and nobody's lies beside it.
    fn is_one_submission(&self) -> bool {
        let expected = &self.assignment.file.files;
        let is_folder_of_work =
            |name: &str| expected.iter().any(|path| path.iter().any(|part| part == name));
        let is_students = |it: &HandedIn| {
            !is_folder_of_work(&it.authors[0].name)
                && it.uploads.iter().any(|upload| self.holds_work(&upload.path))
        };
        let entries = visible_entries(self.root).unwrap_or_default();
        entries.iter().any(|entry| {
            self.is_expected(entry) || (entry.is_dir() && is_folder_of_work(&file_name(entry)))
        }) && !self.found.values().any(is_students)
    }

    /// The name of the assignment's only file, if `file` is of its kind.
    fn expected_name(&self, file: &Path) -> Option<String> {
        match &self.assignment.file.files[..] {
            [only] if only.extension() == file.extension() => Some(file_name(only)),
            _ => None,
        }
    }

    fn shown(&self, path: &Path) -> String {
        path.strip_prefix(self.root).unwrap_or(path).display().to_string()
    }

    fn is_expected(&self, file: &Path) -> bool {
        self.assignment.file.files.iter().any(|expected| is_a_name_for(file, expected))
    }

    fn is_provided(&self, file: &Path) -> bool {
        self.assignment.provided.iter().any(|(name, _)| name.file_name() == file.file_name())
    }

    fn holds_work(&self, entry: &Path) -> bool {
        let extension = |path: &Path| path.extension().map(|it| it.to_ascii_lowercase());
        visible_files(entry).flatten().any(|file| {
            let is_of_its_kind =
                self.assignment.file.files.iter().any(|it| extension(it) == extension(&file));
            is_of_its_kind || is_zip(&file) || is_other_archive(&file)
        })
    }

    /// Whether a folder only wraps the students' own, as one does that was zipped from outside.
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

fn is_an_export(folder: &Path) -> bool {
    let entries = visible_entries(folder).unwrap_or_default();
    let slug = file_name(folder).strip_suffix(CLASSROOM_SUFFIX).map(str::to_owned);
    let is_named_by_an_lms = |entry: &PathBuf| {
        let name = file_name(entry);
        LmsName::parse(&name).is_some()
            || slug.as_ref().is_some_and(|slug| name.starts_with(slug) && entry.is_dir())
    };
    // One student's folder may hold a file that still has its name from Canvas.
    let named: Vec<&PathBuf> = entries.iter().filter(|entry| is_named_by_an_lms(entry)).collect();
    let owner = |entry: &PathBuf| LmsName::parse(&file_name(entry)).map(|it| it.student);
    let is_of_several =
        named.iter().any(|entry| owner(entry).is_none() || owner(entry) != owner(named[0]));
    !folder.is_symlink() && (is_of_several || folder.join(GRADESCOPE_INDEX).is_file())
}
