//! The options that `test`, `grade` and `arena` share.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::cli::outputs::{OutputFile, OutputKind};
use crate::cli::{Failure, Settings};
use crate::files::{self, FileError};
use crate::process::DEFAULT_MEMORY_MIB;
use crate::report::{self, Score, Sheet, Table};

/// More would only run into the system's limit on open files.
const MAX_THREADS: usize = 256;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "A whole class")]
pub struct ClassOptions {
    /// Run in each subfolder of DIR, and show the class as one table
    #[arg(long, value_name = "DIR")]
    pub submissions: Option<PathBuf>,
    /// Programs to run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Fail a program that uses more than MIB mebibytes of memory
    #[arg(long, value_name = "MIB", default_value_t = NonZeroU64::new(DEFAULT_MEMORY_MIB).unwrap())]
    pub memory: NonZeroU64,
}

/// One student's folder.
#[derive(Debug)]
pub struct StudentFolder {
    pub name: String,
    pub folder: PathBuf,
}

impl ClassOptions {
    pub fn pool(&self) -> Result<ThreadPool, Failure> {
        let threads = self.threads.map_or(0, |threads| threads.get().min(MAX_THREADS));
        Ok(ThreadPoolBuilder::new().num_threads(threads).build()?)
    }

    /// `None` without `--submissions`.
    pub fn submissions(&self) -> Result<Option<Vec<StudentFolder>>, Failure> {
        let Some(class) = &self.submissions else { return Ok(None) };
        let folders = entries(class)?.into_iter().filter(|path| path.is_dir());
        let found: Vec<_> =
            folders.map(|folder| StudentFolder { name: file_name(&folder), folder }).collect();
        if found.is_empty() {
            let class = class.display();
            return Err(Failure::new(format!(
                "{class} has no subfolders; each submission needs one"
            )));
        }
        Ok(Some(found))
    }
}

/// What a folder holds, in order, but for hidden files and those that macOS adds to an archive.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let listed =
        folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(FileError::reading(folder))?;
    paths.retain(|path| !file_name(path).starts_with('.') && !path.ends_with("__MACOSX"));
    paths.sort();
    Ok(paths)
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct Reports {
    /// Write the table for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write the results as Gradescope's results.json
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
}

impl Reports {
    pub fn outputs(&self) -> impl Iterator<Item = OutputFile<'_>> {
        let outputs = [
            OutputKind::Csv.if_at(&self.csv),
            OutputKind::JUnit.if_at(&self.junit),
            OutputKind::Gradescope.if_at(&self.gradescope),
        ];
        outputs.into_iter().flatten()
    }

    pub fn are_wanted(&self) -> bool {
        self.outputs().next().is_some()
    }

    pub fn write(
        &self,
        table: &Table,
        sheets: &[Sheet],
        scores: &[Score],
    ) -> Result<(), FileError> {
        let write = |path: &Option<PathBuf>, contents: &dyn Fn() -> String| {
            path.iter().try_for_each(|path| files::write_atomically(path, &contents()))
        };
        write(&self.csv, &|| table.to_csv())?;
        write(&self.junit, &|| report::junit(sheets))?;
        write(&self.gradescope, &|| report::gradescope(sheets, scores))
    }
}

/// Options that another program would never hear of must not seem to work.
pub fn refuse_settings(settings: &Settings) -> Result<(), Failure> {
    if settings.seed.is_some() || !settings.picks.is_empty() || settings.words.is_some() {
        return Err(Failure::usage(
            "--seed, --picks and --words do not reach another program; put its options in --program",
        ));
    }
    Ok(())
}
