//! The options that `test`, `grade` and `arena` share.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::cli::outputs::{OutputFile, OutputKind};
use crate::cli::{Context, Failure, Settings};
use crate::process::{DEFAULT_MEMORY_MIB, Sandbox, file_name, visible_entries};
use crate::repl::Profile;
use crate::report::{self, Score, Sheet};
use crate::support::files::{self, FileError};
use crate::support::printable::one_line;
use crate::support::table::Table;

/// More threads would only run into the system's limit on open files.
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
    /// Fail a program that uses more than MIB mebibytes of memory [default: 1024]
    #[arg(long, value_name = "MIB")]
    pub memory: Option<NonZeroU64>,
    /// Run even a single program in a private copy of its folder, away from other files and the network
    #[arg(long)]
    pub sandbox: bool,
    /// Let students' programs reach your files and the network
    #[arg(long, conflicts_with = "sandbox")]
    pub no_sandbox: bool,
    /// Let sandboxed programs read PATH too, such as a folder of libraries
    #[arg(long, value_name = "PATH")]
    pub readable: Vec<PathBuf>,
}

/// One student's folder.
#[derive(Debug)]
pub struct StudentFolder {
    pub name: String,
    pub folder: PathBuf,
}

impl ClassOptions {
    pub fn memory_mib(&self) -> u64 {
        self.memory.map_or(DEFAULT_MEMORY_MIB, NonZeroU64::get)
    }

    /// Makes a sandbox for these programs, in which `private` and the submissions cannot be read.
    pub fn new_sandbox(
        &self,
        programs: &[PathBuf],
        readable: &[PathBuf],
        private: &[PathBuf],
    ) -> Result<Sandbox, Failure> {
        let key = Profile::find().map(|profile| profile.class_key());
        let private: Vec<PathBuf> =
            private.iter().chain(&self.submissions).chain(&key).cloned().collect();
        Sandbox::new(programs, &[&self.readable, readable].concat(), &private).map_err(|lack| {
            Failure::new(format!(
                "{lack}; --no-sandbox runs the programs with your rights, so use it only in a container or a spare account"
            ))
        })
    }

    pub fn pool(&self) -> Result<ThreadPool, Failure> {
        let threads = self.threads.map_or(0, |threads| threads.get().min(MAX_THREADS));
        Ok(ThreadPoolBuilder::new().num_threads(threads).build()?)
    }

    /// Lists the students' folders, or returns `None` without `--submissions`.
    pub fn submissions(&self, context: &Context) -> Result<Option<Vec<StudentFolder>>, Failure> {
        let Some(class) = &self.submissions else { return Ok(None) };
        let (folders, loose): (Vec<_>, Vec<_>) =
            visible_entries(class)?.into_iter().partition(|it| it.is_dir());
        let found: Vec<_> = folders
            .into_iter()
            .map(|folder| StudentFolder { name: file_name(&folder), folder })
            .collect();
        if found.is_empty() {
            let class = class.display();
            return Err(Failure::new(format!(
                "{class} has no subfolders; each submission needs one"
            )));
        }
        for file in loose {
            let file = one_line(&file.to_string_lossy());
            context
                .console
                .warn(&format!("warning: {file} is in no subfolder, so it is left out\n"));
        }
        Ok(Some(found))
    }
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
    pub gradescope: Option<PathBuf>,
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
        self.write_with(&|| table.to_csv(), &|| report::junit(sheets), &|| {
            report::gradescope(sheets, scores)
        })
    }

    /// Writes the reports that were asked for. Each function makes one report's text, and is called only if that report
    /// is wanted.
    pub fn write_with(
        &self,
        csv: &dyn Fn() -> String,
        junit: &dyn Fn() -> String,
        gradescope: &dyn Fn() -> String,
    ) -> Result<(), FileError> {
        let write = |path: &Option<PathBuf>, contents: &dyn Fn() -> String| match path {
            Some(path) => files::write_atomically(path, &contents()),
            None => Ok(()),
        };
        write(&self.csv, csv)?;
        write(&self.junit, junit)?;
        write(&self.gradescope, gradescope)
    }
}

/// Refuses `--seed`, `--picks` and `--words`, which would silently have no effect on another program.
pub fn refuse_settings(settings: &Settings) -> Result<(), Failure> {
    if settings.seed.is_some() || !settings.picks.is_empty() || settings.words.is_some() {
        return Err(Failure::usage(
            "--seed, --picks and --words do not reach another program; put its options in --program",
        ));
    }
    Ok(())
}
