//! Building and checking each submission of a class.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::contests::{self, ContestsError};
use super::definition::{
    Assignment, ContestEntry, FILES_PLACEHOLDER, InnerPath, PartEntry, TestEntry,
};
use super::dictionary::{self, LetterCase};
use super::lms::class::{Class, HandedIn};
use super::marks::{ClassMarks, MarkedCheck, MarkedPart, Marks, StudentMarks};
use super::points::Points;
use super::work::{Work, WorkError, provided_folder};
use crate::classroom::arena::{Contest, Entrant, EntrantStatus, Leaderboard};
use crate::classroom::graders::GraderError;
use crate::process::{Command, Exit, PrivateFolder, ProcessError, Sandbox, run_to_end};
use crate::report::Check;
use crate::support::digest::digest;
use crate::support::files::FileError;
use crate::support::interrupt::{Interrupt, Interrupted};
use crate::support::printable::{excerpt, indented};

const BUILD_TIME_LIMIT: Duration = Duration::from_secs(120);

/// None of these is a student's fault, so each stops the run.
#[derive(Debug, thiserror::Error)]
pub enum MarkingError {
    #[error("the assignment needs `{command}`, which fails here:\n{}{help}", indented(.output))]
    Need { command: String, output: String, help: &'static str },
    #[error("while grading {student}, {error}")]
    Grader { student: String, error: GraderError },
    #[error(transparent)]
    Contests(#[from] ContestsError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

pub struct Marker<'a> {
    assignment: &'a Assignment,
    sandbox: Option<Sandbox>,
    /// The time that each submission may take.
    time_limit: Option<Duration>,
    /// The prepared contests, in the assignment's order.
    contests: Vec<Contest>,
    interrupt: Interrupt,
}

impl<'a> Marker<'a> {
    /// Makes sure that this machine has what the assignment needs.
    pub fn new(
        assignment: &'a Assignment,
        sandbox: Option<Sandbox>,
        time_limit: Option<Duration>,
        interrupt: &Interrupt,
    ) -> Result<Self, MarkingError> {
        let contests = contests::prepare(assignment, interrupt)?;
        let marker =
            Self { assignment, sandbox, time_limit, contests, interrupt: interrupt.clone() };
        let folder = provided_folder(assignment)?;
        for command in &assignment.file.needs {
            let Some(output) = marker.failure_of(&marker.placed(command.clone(), &folder))? else {
                continue;
            };
            let help = match marker.sandbox {
                Some(_) => {
                    "If it works outside the sandbox, add the folder that it lacks with --readable."
                }
                None => "Install it, or correct the assignment.",
            };
            return Err(MarkingError::Need { command: command.to_string(), output, help });
        }
        Ok(marker)
    }

    /// Marks the submissions on the current rayon pool, and counts them on `progress`.
    pub fn mark(&self, class: &Class, progress: &ProgressBar) -> Result<ClassMarks, MarkingError> {
        let mark = |handed_in| self.mark_one(handed_in).inspect(|_| progress.inc(1));
        let marks: Result<Vec<Marks>, _> =
            class.submissions.par_iter().with_max_len(1).map(mark).collect();
        Ok(ClassMarks::new(self.assignment, class, marks?))
    }

    pub(super) fn leaderboards(&self, students: &[StudentMarks]) -> Vec<Leaderboard> {
        contests::leaderboards(&self.contests, students)
    }

    fn mark_one(&self, handed_in: &HandedIn) -> Result<Marks, MarkingError> {
        self.interrupt.check()?;
        let deadline = self.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        let work = match Work::lay_out(handed_in, self.assignment, &self.interrupt) {
            Ok(work) => work,
            Err(WorkError::Unclear(reason)) => {
                return Ok(Marks { held_for: Some(reason), ..Marks::default() });
            }
            Err(WorkError::File(error)) => return Err(error.into()),
            Err(WorkError::Interrupted(interrupted)) => return Err(interrupted.into()),
        };
        let student = &handed_in.authors[0].name;
        let mut marking = Marking {
            marker: self,
            student,
            work,
            deadline,
            last_build: None,
            is_wholly_built: false,
            held_for: None,
        };
        if !marking.work.present.is_empty() {
            marking.is_wholly_built = marking.build(&marking.work.present.clone())?.is_none();
        }
        let mut parts = Vec::new();
        for choice in self.assignment.choices() {
            parts.extend(marking.best_of(&choice)?);
        }
        if marking.held_for.is_some() {
            return Ok(Marks { held_for: marking.held_for, ..Marks::default() });
        }
        let Work { mut notes, present, listing, source, .. } = marking.work;
        if present.is_empty() && !self.assignment.takes_whole_folder() {
            notes.push(format!("No expected file was found. Handed in: {listing}."));
        }
        notes.dedup();
        Ok(Marks {
            parts,
            held_for: None,
            notes,
            fingerprint: digest(&[student.as_bytes(), source.as_bytes()]),
        })
    }

    fn placed(&self, command: Command, folder: &PrivateFolder) -> Command {
        folder.host(command.with_memory_mib(self.assignment.memory_mib), self.sandbox.as_ref())
    }

    /// Runs a command, and returns what it says if it fails.
    fn failure_of(&self, command: &Command) -> Result<Option<String>, Interrupted> {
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

/// One submission, while it is marked.
struct Marking<'a> {
    marker: &'a Marker<'a>,
    student: &'a str,
    work: Work,
    deadline: Option<Instant>,
    /// The files that were last built, and the errors if that failed.
    last_build: Option<(Vec<InnerPath>, Option<String>)>,
    is_wholly_built: bool,
    held_for: Option<String>,
}

impl Marking<'_> {
    /// Marks each part of a choice, and returns the best. Between equal scores, a part whose name is
    /// in the student's code wins, and then the one that is worth more.
    fn best_of(&mut self, choice: &[usize]) -> Result<Option<MarkedPart>, MarkingError> {
        let marked: Vec<MarkedPart> = choice
            .iter()
            .map(|&index| self.mark_in_either_case(index))
            .collect::<Result<_, _>>()?;
        let tried = marked.iter().filter(|part| part.score() > Points::ZERO);
        let tried: Vec<String> =
            tried.map(|part| format!("{} earns {}", part.name, part.score())).collect();
        if tried.len() > 1 {
            self.work
                .notes
                .push(format!("Only the best of these parts counts: {}.", tried.join(", ")));
        }
        let merit = |part: &MarkedPart| {
            (part.score(), self.work.source.contains(&part.name), part.max_score())
        };
        Ok(marked.into_iter().max_by_key(merit))
    }

    /// Work that loses points with the built-in words in lower case is tried with them in capitals.
    fn mark_in_either_case(&mut self, index: usize) -> Result<MarkedPart, MarkingError> {
        let assignment = self.marker.assignment;
        let first = self.mark_part(index)?;
        let depends_on_case = assignment.own_dictionary.is_none()
            && assignment.file.parts[index].plays_with_words()
            && !self.work.list_names.is_empty();
        if first.score() == first.max_score() || !depends_on_case {
            return Ok(first);
        }
        let (folder, names) = (
            self.work.folder.path(),
            [&self.work.list_names[..], &dictionary::given_names(assignment)].concat(),
        );
        dictionary::write(&folder, &names, LetterCase::Capitals, assignment)?;
        let second = self.mark_part(index)?;
        dictionary::write(&folder, &names, LetterCase::Lower, assignment)?;
        Ok(if second.score() > first.score() { second } else { first })
    }

    fn mark_part(&mut self, index: usize) -> Result<MarkedPart, MarkingError> {
        let parts = &self.marker.assignment.file.parts;
        let part = &parts[index];
        let mut marked =
            MarkedPart { name: part.name.clone(), checks: Vec::new(), standings: Vec::new() };
        for test in &part.tests {
            marked.checks.extend(self.run_test(part, test)?);
        }
        let earlier_contests: usize = parts[..index].iter().map(|part| part.contests.len()).sum();
        for (index, entry) in (earlier_contests..).zip(&part.contests) {
            self.enter_contest(index, entry, &mut marked)?;
        }
        for MarkedCheck { check, .. } in &mut marked.checks {
            check.output = self.work.folder.unnamed_in(&check.output);
        }
        Ok(marked)
    }

    fn run_test(
        &mut self,
        part: &PartEntry,
        test: &TestEntry,
    ) -> Result<Vec<MarkedCheck>, MarkingError> {
        let assignment = self.marker.assignment;
        let files = test.files.as_ref().unwrap_or(&assignment.file.files);
        let names = test.points.iter().map(|(name, _)| name);
        let blame = |error| MarkingError::Grader { student: self.student.to_owned(), error };
        let checks = match self.obstacle(files)? {
            Some(obstacle) => names.map(|name| Check::new(name, Some(obstacle.clone()))).collect(),
            None => {
                let (command, interrupt) =
                    (self.placed(test.command.clone(), files), &self.marker.interrupt);
                let only = if assignment.has_point_for_each_check() {
                    None
                } else {
                    Some(names.cloned().collect())
                };
                let run = assignment.examine(part, test, command, only, interrupt);
                interrupt.check()?;
                run.map_err(blame)?.checks
            }
        };
        if assignment.has_point_for_each_check() {
            return Ok(checks
                .into_iter()
                .map(|check| MarkedCheck::new(check, Points::ONE))
                .collect());
        }
        let mark = |(name, points): &(String, Points)| {
            let found = checks.iter().find(|check: &&Check| check.name == *name);
            let check = found.ok_or_else(|| blame(GraderError::LeftOut(name.clone())))?.clone();
            let name =
                test.name.as_ref().map_or(name.clone(), |prefix| format!("{prefix}: {name}"));
            Ok(MarkedCheck::new(Check { name, ..check }, *points))
        };
        test.points.iter().map(mark).collect()
    }

    /// Enters the work in the assignment's contest at `index`, and adds the result to `part`.
    fn enter_contest(
        &mut self,
        index: usize,
        entry: &ContestEntry,
        part: &mut MarkedPart,
    ) -> Result<(), MarkingError> {
        let script = entry.script.clone().map(|script| vec![script]);
        let files =
            entry.files.as_ref().or(script.as_ref()).unwrap_or(&self.marker.assignment.file.files);
        if let Some(obstacle) = self.obstacle(files)? {
            part.checks
                .push(MarkedCheck::new(Check::new(&entry.name, Some(obstacle)), entry.points));
            return Ok(());
        }
        let name = self.student.to_owned();
        let entrant = match (&entry.command, &entry.script) {
            (Some(command), _) => Entrant::program(name, command.clone()),
            (_, Some(script)) => Entrant::script(name, entry.role, script, entry.solver),
            (None, None) => unreachable!("an assignment with neither is refused"),
        };
        let entrant = entrant.placed(|command| self.placed(command, files));
        let (check, standing) = contests::mark(entry, &self.marker.contests[index], &entrant)?;
        if standing.status() == EntrantStatus::Held {
            self.held_for = Some(format!("in {:?}, {}", entry.name, check.check.output));
        }
        part.checks.push(check);
        if entry.full_at.is_some() {
            part.standings.push((index, standing.to_public()));
        }
        Ok(())
    }

    /// Returns the reason, if a test that needs these files cannot run. When the whole submission has
    /// failed to build, these files are built on their own.
    fn obstacle(&mut self, files: &[InnerPath]) -> Result<Option<String>, Interrupted> {
        match files.iter().find(|file| !self.work.present.contains(file)) {
            Some(file) => Ok(Some(format!(
                "{} was not handed in. Handed in: {}.",
                file.display(),
                self.work.listing
            ))),
            None if self.is_wholly_built => Ok(None),
            None => self.build(files),
        }
    }

    /// Tries the build commands in turn. Returns the errors if none of them builds these files.
    fn build(&mut self, files: &[InnerPath]) -> Result<Option<String>, Interrupted> {
        if let Some((last, errors)) = &self.last_build
            && last == files
        {
            return Ok(errors.clone());
        }
        let mut failures = Vec::new();
        for command in &self.marker.assignment.file.build {
            let Some(failure) = self.marker.failure_of(&self.placed(command.clone(), files))?
            else {
                if !failures.is_empty() {
                    self.work.notes.push(format!(
                        "It builds only with a later command of the assignment: {command}"
                    ));
                }
                failures.clear();
                break;
            };
            failures.push(failure);
        }
        // The shortest errors are shown, since they come from the command that suits the work best.
        let errors = failures.iter().min_by_key(|output| output.len()).map(|output| {
            let quoted: String =
                excerpt(output).lines().map(|line| format!("\n| {line}")).collect();
            format!("It does not build.{quoted}")
        });
        self.last_build = Some((files.to_vec(), errors.clone()));
        Ok(errors)
    }

    fn placed(&self, command: Command, files: &[InnerPath]) -> Command {
        let files: Vec<PathBuf> = files.iter().map(|file| file.to_path_buf()).collect();
        let command = command.filled_in(FILES_PLACEHOLDER, &files).until(self.deadline);
        self.marker.placed(command, &self.work.folder)
    }
}
