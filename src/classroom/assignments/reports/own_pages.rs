//! Writing pages into a folder in which a teacher may have edited the earlier ones.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::classroom::assignments::marks::StudentMarks;
use crate::process::{file_name, visible_entries};
use crate::report::is_our_page;
use crate::support::digest::digest;
use crate::support::files::{self, FileError};

pub const FEEDBACK: &str = "feedback";
/// A page's name is cut to this length, which leaves room for a number and the extension within a
/// file name's 255 bytes.
const MAX_NAME_CHARACTERS: usize = 56;

pub struct Pages<'a> {
    pub folder: &'a Path,
    /// The digest of each page as it was last written, by its name.
    pub written: &'a mut BTreeMap<String, u64>,
}

impl Pages<'_> {
    /// Chooses an unused file name for the page of each student who has none yet.
    pub fn name_all(&self, students: &mut [StudentMarks]) -> Result<(), FileError> {
        let entries = visible_entries(&self.folder.join(FEEDBACK))?;
        let foreign = entries
            .iter()
            .filter(|page| !is_ours(page))
            .map(|page| format!("{FEEDBACK}/{}", file_name(page)));
        let named = students.iter().filter_map(|student| student.page.clone());
        let mut taken: HashSet<String> =
            foreign.chain(named).map(|name| name.to_lowercase()).collect();
        for student in students.iter_mut().filter(|student| student.page.is_none()) {
            let stem = stem_for(student);
            let mut names = (1..).map(|number| match number {
                1 => format!("{FEEDBACK}/{stem}.html"),
                _ => format!("{FEEDBACK}/{stem}-{number}.html"),
            });
            student.page = names.find(|name| taken.insert(name.clone()));
        }
        Ok(())
    }

    /// Deletes a page, unless the teacher has edited it.
    pub fn remove(&mut self, name: &str) -> Result<(), FileError> {
        let path = self.folder.join(name);
        let present = fs::read(&path).ok().map(|bytes| digest(&[&bytes]));
        if present.is_some() && present == self.written.remove(name) {
            fs::remove_file(&path).map_err(FileError::writing(&path))?;
        }
        Ok(())
    }

    /// Writes a page. If the teacher has edited the existing page, that page is kept, the new one is written beside it,
    /// and a message that says so is returned.
    pub fn write(&mut self, name: &str, page: &str) -> Result<Option<String>, FileError> {
        let (path, new) = (self.folder.join(name), digest(&[page.as_bytes()]));
        let present = fs::read(&path).ok().map(|bytes| digest(&[&bytes]));
        match (present, self.written.insert(name.to_owned(), new)) {
            (Some(present), _) if present == new => return Ok(None),
            (Some(present), Some(old)) if present != old => {
                let beside = beside(&path);
                if old == new && !beside.exists() {
                    return Ok(Some(format!("{name} has been edited, and stays.")));
                }
                files::write_atomically(&beside, page)?;
                return Ok(Some(format!(
                    "{name} has been edited, and stays; the new page is {}.",
                    file_name(&beside)
                )));
            }
            // Without a recorded digest, an edited page cannot be told from an outdated one, so the page is backed up.
            (Some(_), None) => back_up(&path)?,
            _ => {}
        }
        files::write_atomically(&path, page).map(|()| None)
    }
}

/// Returns where the new page goes when the teacher has edited `page`.
pub fn beside(page: &Path) -> PathBuf {
    page.with_extension("new.html")
}

/// Copies a file to the first free name of `FILE.1.bak`, `FILE.2.bak` and so on.
pub fn back_up(path: &Path) -> Result<(), FileError> {
    let mut names = (1..).map(|number| path.with_added_extension(format!("{number}.bak")));
    let name: PathBuf = names.find(|name| !name.exists()).expect("the numbers never end");
    files::write_atomically(&name, &fs::read(path).map_err(FileError::reading(path))?)
}

pub fn is_ours(page: &Path) -> bool {
    page.extension().is_some_and(|it| it == "html")
        && files::read_text(page).is_ok_and(|text| is_our_page(&text))
}

/// Names a student's page with only letters, digits and hyphens, which are safe in a file's name and
/// in a link.
fn stem_for(student: &StudentMarks) -> String {
    let id = student.id.iter().filter(|&id| *id != student.name);
    let texts = [&student.name]
        .into_iter()
        .chain(id)
        .map(|text| text.to_lowercase())
        .collect::<Vec<_>>()
        .join(" ");
    let words: Vec<&str> =
        texts.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() {
        "student".to_owned()
    } else {
        words.join("-").chars().take(MAX_NAME_CHARACTERS).collect()
    }
}
