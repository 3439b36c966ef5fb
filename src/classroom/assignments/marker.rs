//! Marking each submission of a class that has changed since the last run.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::contests;
use super::definition::Assignment;
use super::lms::class::{Class, HandedIn};
use super::marking;
use super::marks::{ClassMarks, Marks, StudentMarks};
use super::setting::{MarkingError, Setting};
use super::work::provided_folder;
use crate::classroom::arena::Leaderboard;
use crate::games::dialogues::wording::counted;
use crate::process::Sandbox;
use crate::support::digest::digest;
use crate::support::interrupt::Interrupt;

pub struct Marker<'a> {
    pub(super) setting: Setting<'a>,
    /// The marks of earlier runs, keyed by their `made_from` digest.
    earlier: HashMap<u64, Marks>,
}

impl<'a> Marker<'a> {
    /// Makes a marker, after checking that each command in the assignment's `needs` works on this machine.
    pub fn new(
        assignment: &'a Assignment,
        sandbox: Option<Sandbox>,
        time_limit: Option<Duration>,
        interrupt: &Interrupt,
    ) -> Result<Self, MarkingError> {
        let setting = Setting {
            assignment,
            seed: assignment.seed,
            uses_recorded_seeds: true,
            contests: contests::prepare(assignment, assignment.seed, interrupt)?,
            sandbox,
            time_limit,
            seeders: Arc::default(),
            interrupt: interrupt.clone(),
        };
        let folder = provided_folder(assignment)?;
        for command in &assignment.file.needs {
            let Some(output) = setting.failure_of(&setting.placed(command.clone(), &folder))?
            else {
                continue;
            };
            let help = match setting.sandbox {
                Some(_) => {
                    "If it works outside the sandbox, add the folder that it lacks with --readable."
                }
                None => "Install it, or correct the assignment.",
            };
            return Err(MarkingError::Need { command: command.to_string(), output, help });
        }
        Ok(Self { setting, earlier: HashMap::new() })
    }

    /// Keeps these students' marks, so that work that has not changed is not marked again.
    pub fn remember(&mut self, students: &[StudentMarks]) {
        let marked = students.iter().map(|it| &it.marks).filter(|marks| marks.held_for.is_none());
        self.earlier.extend(marked.filter_map(|marks| Some((marks.made_from?, marks.clone()))));
    }

    /// Marks the submissions on the current rayon pool, and counts them on `progress`.
    pub fn mark(&self, class: &Class, progress: &ProgressBar) -> Result<ClassMarks, MarkingError> {
        let assignment = self.setting.assignment;
        let mut times = class.submissions.iter().filter_map(|handed_in| handed_in.time);
        if assignment
            .file
            .due
            .is_some_and(|due| !due.has_offset() && times.any(|it| it.has_offset()))
        {
            return Err(MarkingError::DueWithoutOffset);
        }
        let (circumstances, unchanged) = (self.circumstances(), AtomicUsize::new(0));
        let mark = |handed_in: &HandedIn| {
            let work = handed_in.digest();
            let made_from =
                work.map(|work| digest(&[circumstances.as_bytes(), &work.to_be_bytes()]));
            let marks = match made_from.and_then(|it| self.earlier.get(&it)) {
                Some(earlier) => {
                    unchanged.fetch_add(1, Ordering::Relaxed);
                    earlier.clone()
                }
                None => Marks { made_from, ..marking::mark(&self.setting, handed_in)? },
            };
            progress.inc(1);
            Ok(marks)
        };
        let marks: Result<Vec<Marks>, MarkingError> =
            class.submissions.par_iter().with_max_len(1).map(mark).collect();
        let mut marks = ClassMarks::new(assignment, class, marks?);
        if let unchanged @ 1.. = unchanged.into_inner() {
            marks.changes.push(format!(
                "Unchanged, and not run again without --regrade: {}.",
                counted(unchanged, "submission", "submissions")
            ));
        }
        Ok(marks)
    }

    /// Describes everything that marks depend on, apart from the student's work. It includes the size of this
    /// executable, since another build of the same version may have different built-in graders.
    fn circumstances(&self) -> String {
        let Setting { assignment, time_limit, sandbox, .. } = &self.setting;
        let size = std::env::current_exe().and_then(|path| path.metadata()).map(|it| it.len()).ok();
        let program = (env!("CARGO_PKG_VERSION"), size);
        format!("{:?}", (assignment.fingerprint, time_limit, sandbox.is_some(), program))
    }

    pub(super) fn leaderboards(&self, students: &[StudentMarks]) -> Vec<Leaderboard> {
        contests::leaderboards(&self.setting.contests, students)
    }
}
