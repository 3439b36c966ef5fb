//! The settings that all submissions of a run share: the seed, the contests, the sandbox and the limits.

use std::sync::Arc;
use std::time::Duration;

use super::contests::{self, ContestsError};
use super::definition::Assignment;
use crate::classroom::arena::Contest;
use crate::classroom::graders::GraderError;
use crate::process::{
    Command, Exit, PrivateFolder, ProcessError, Sandbox, SeederError, Seeders, run_to_end,
};
use crate::support::chance::Seed;
use crate::support::files::FileError;
use crate::support::interrupt::{Interrupt, Interrupted};
use crate::support::printable::indented;

const BUILD_TIME_LIMIT: Duration = Duration::from_secs(120);

/// An error that stops the whole run, because it is not a student's fault.
#[derive(Debug, thiserror::Error)]
pub enum MarkingError {
    #[error("the assignment needs `{command}`, which fails here:\n{}{help}", indented(.output))]
    Need { command: String, output: String, help: &'static str },
    #[error("while grading {student}, {error}")]
    Grader { student: String, error: GraderError },
    #[error(
        "the export's times have a time zone, so `due` needs one too, as in 2026-11-20T23:59:00-08:00"
    )]
    DueWithoutOffset,
    #[error(transparent)]
    Contests(#[from] ContestsError),
    #[error(transparent)]
    Seeder(#[from] SeederError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

pub struct Setting<'a> {
    pub assignment: &'a Assignment,
    pub seed: Seed,
    /// If this is false, even a transcript that has a seed of its own gets one from `seed`.
    pub uses_recorded_seeds: bool,
    /// The prepared contests, in the assignment's order.
    pub contests: Vec<Contest>,
    pub sandbox: Option<Sandbox>,
    /// The time that each submission may take.
    pub time_limit: Option<Duration>,
    pub seeders: Arc<Seeders>,
    pub interrupt: Interrupt,
}

impl Setting<'_> {
    pub fn with_seed(&self, seed: Seed) -> Result<Self, MarkingError> {
        Ok(Self {
            seed,
            contests: contests::prepare(self.assignment, seed, &self.interrupt)?,
            sandbox: self.sandbox.clone(),
            seeders: self.seeders.clone(),
            interrupt: self.interrupt.clone(),
            ..*self
        })
    }

    pub fn placed(&self, command: Command, folder: &PrivateFolder) -> Command {
        folder.host(command.with_memory_mib(self.assignment.memory_mib), self.sandbox.as_ref())
    }

    /// Runs a command. Returns its output or another explanation if it fails, and `None` if it succeeds.
    pub fn failure_of(&self, command: &Command) -> Result<Option<String>, Interrupted> {
        Ok(match run_to_end(command, BUILD_TIME_LIMIT, &self.interrupt) {
            Ok(finished) if finished.exit == Exit::Status(0) => None,
            Ok(finished) if finished.output.trim().is_empty() => {
                Some(format!("it {}", finished.exit))
            }
            Ok(finished) => Some(finished.output),
            Err(ProcessError::Interrupted(interrupted)) => return Err(interrupted),
            Err(error) => Some(error.to_string()),
        })
    }
}
