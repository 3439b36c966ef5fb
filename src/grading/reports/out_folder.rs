//! The folder of `--out`: the gradebook and the pages. Only what an earlier run wrote is replaced.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::arena::anonymous_page;
use crate::files::{self, Destination, FileError};
use crate::grading::marks::{ClassMarks, StudentMarks};
use crate::grading::roster::Roster;
use crate::process::visible_entries;
use crate::report::is_our_page;

const GRADEBOOK: &str = "gradebook.csv";
const CLASS_PAGE: &str = "index.html";
const LEADERBOARD: &str = "leaderboard.html";
const FEEDBACK: &str = "feedback";
/// Leaves room for a number and the extension within the 255 bytes of a file's name.
const MAX_NAME_CHARACTERS: usize = 56;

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
}

#[derive(Debug)]
pub struct OutFolder(PathBuf);

impl OutFolder {
    /// Makes the folder, and refuses now whatever would fail after the grading.
    pub fn prepare(
        path: &Path,
        submissions: Option<&Path>,
        inputs: &[PathBuf],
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
        let mut pages = [CLASS_PAGE, LEADERBOARD].map(|name| path.join(name)).into_iter();
        if let Some(page) = pages.find(|page| page.exists() && !is_ours(page)) {
            return Err(OutError::Foreign(page));
        }
        fs::create_dir_all(path.join(FEEDBACK)).map_err(FileError::writing(path))?;
        Destination::check(&gradebook)?;
        Ok(Self(path.to_owned()))
    }

    /// Gives the files that a teacher opens first.
    pub fn write(
        &self,
        marks: &ClassMarks,
        roster: Option<&Roster>,
    ) -> Result<Vec<PathBuf>, FileError> {
        self.write_gradebook(
            &roster.map_or_else(|| marks.to_csv(), |roster| roster.filled(marks)),
        )?;

        let earlier = visible_entries(&self.0.join(FEEDBACK))?;
        let (mut stale, foreign): (HashSet<PathBuf>, HashSet<PathBuf>) =
            earlier.into_iter().chain([self.0.join(LEADERBOARD)]).partition(|page| is_ours(page));
        let mut taken: HashSet<String> =
            foreign.iter().map(|it| it.to_string_lossy().to_lowercase()).collect();
        let mut write = |name: &str, page: String| {
            stale.remove(&self.0.join(name));
            files::write_atomically(&self.0.join(name), &page)
        };
        let mut links = Vec::new();
        for student in &marks.students {
            let stem = stem_for(student);
            let names = (1..).map(|number| match number {
                1 => format!("{FEEDBACK}/{stem}.html"),
                _ => format!("{FEEDBACK}/{stem}-{number}.html"),
            });
            let is_free =
                |name: &String| taken.insert(self.0.join(name).to_string_lossy().to_lowercase());
            let link = { names }.find(is_free).expect("the numbers never end");
            write(&link, marks.feedback_page(student))?;
            links.push(link);
        }
        let leaderboard = (!marks.leaderboards.is_empty()).then_some(LEADERBOARD);
        if let Some(name) = leaderboard {
            write(name, anonymous_page(&marks.title, &marks.leaderboards))?;
        }
        write(CLASS_PAGE, marks.class_page(&links, leaderboard))?;
        for page in stale {
            fs::remove_file(&page).map_err(FileError::writing(&page))?;
        }
        Ok([GRADEBOOK, CLASS_PAGE]
            .into_iter()
            .chain(leaderboard)
            .map(|name| self.0.join(name))
            .collect())
    }

    /// A teacher may have added to the earlier one, so it is kept.
    fn write_gradebook(&self, text: &str) -> Result<(), FileError> {
        let path = self.0.join(GRADEBOOK);
        if let Some(earlier) = fs::read(&path).ok().filter(|earlier| earlier != text.as_bytes()) {
            let mut names = (1..).map(|number| self.0.join(format!("{GRADEBOOK}.{number}.bak")));
            files::write_atomically(
                &names.find(|name| !name.exists()).expect("the numbers never end"),
                &earlier,
            )?;
        }
        files::write_atomically(&path, text)
    }
}

fn is_ours(page: &Path) -> bool {
    page.extension().is_some_and(|it| it == "html")
        && files::read_text(page).is_ok_and(|text| is_our_page(&text))
}

/// Only letters, digits and hyphens, so that it is safe as a file's name and in a link.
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
