//! Building and checking one submission.

use std::path::PathBuf;
use std::time::Instant;

use super::contests;
use super::definition::{ContestEntry, FILES_PLACEHOLDER, InnerPath, PartEntry, TestEntry};
use super::dictionary::{self, LetterCase};
use super::examiner::{Examiner, Replay};
use super::file_search::WorkError;
use super::lms::class::HandedIn;
use super::marks::{MarkedCheck, MarkedPart, Marks};
use super::points::Points;
use super::setting::{MarkingError, Setting};
use super::work::Work;
use crate::classroom::arena::{Entrant, EntrantStatus};
use crate::classroom::graders::{Grader, GraderError};
use crate::process::{Command, PrivateFolder};
use crate::report::Check;
use crate::support::chance::Seed;
use crate::support::digest::digest;
use crate::support::interrupt::Interrupted;
use crate::support::printable::excerpt;
use crate::transcript::Document;

/// Why the marking of one submission ends early.
#[derive(Debug)]
enum Stop {
    /// The work gets no mark until a person has looked at it, for this reason.
    Held(String),
    Error(MarkingError),
}

impl<E: Into<MarkingError>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

impl From<WorkError> for Stop {
    fn from(error: WorkError) -> Self {
        match error {
            WorkError::Unclear(reason) => Self::Held(reason),
            WorkError::File(error) => error.into(),
            WorkError::Interrupted(interrupted) => interrupted.into(),
        }
    }
}

pub fn mark(setting: &Setting<'_>, handed_in: &HandedIn) -> Result<Marks, MarkingError> {
    match Marking::start(setting, handed_in).and_then(Marking::finish) {
        Ok(marks) => Ok(marks),
        Err(Stop::Held(reason)) => Ok(Marks { held_for: Some(reason), ..Marks::default() }),
        Err(Stop::Error(error)) => Err(error),
    }
}

/// The state of one submission while it is being marked.
struct Marking<'a> {
    setting: &'a Setting<'a>,
    student: &'a str,
    work: Work,
    deadline: Option<Instant>,
    /// The files that were last built, and the errors if that failed.
    last_build: Option<(Vec<InnerPath>, Option<String>)>,
    is_wholly_built: bool,
    held_for: Option<String>,
}

impl<'a> Marking<'a> {
    fn start(setting: &'a Setting<'a>, handed_in: &'a HandedIn) -> Result<Self, Stop> {
        setting.interrupt.check()?;
        Ok(Self {
            setting,
            student: &handed_in.authors[0].name,
            deadline: setting.time_limit.and_then(|limit| Instant::now().checked_add(limit)),
            work: Work::lay_out(handed_in, setting.assignment, &setting.interrupt)?,
            last_build: None,
            is_wholly_built: false,
            held_for: None,
        })
    }

    fn finish(mut self) -> Result<Marks, Stop> {
        let assignment = self.setting.assignment;
        if !self.work.present.is_empty() {
            self.is_wholly_built = self.build(&self.work.present.clone())?.is_none();
        }
        let mut parts = Vec::new();
        for choice in assignment.choices() {
            if assignment.file.parts[choice[0]].manual.is_none() {
                parts.extend(self.best_of(&choice)?);
            }
        }
        let Work { mut notes, present, listing, source, code, .. } = self.work;
        let fingerprint = digest(&[self.student.as_bytes(), source.as_bytes()]);
        if self.held_for.is_some() {
            return Ok(Marks { held_for: self.held_for, fingerprint, code, ..Marks::default() });
        }
        if present.is_empty() && !assignment.takes_whole_folder() {
            notes.push(format!("No expected file was found. Handed in: {listing}."));
        }
        notes.dedup();
        Ok(Marks { parts, notes, fingerprint, code, ..Marks::default() })
    }

    /// Marks each part of a choice, and returns the one with the highest score. A tie goes to a part whose name appears
    /// in the student's code, and then to the part that is worth more.
    fn best_of(&mut self, choice: &[usize]) -> Result<Option<MarkedPart>, Stop> {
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

    /// Marks a part. If it loses points with the built-in word list in lower case, it is marked again with the list in
    /// capitals, and the better result counts.
    fn mark_in_either_case(&mut self, index: usize) -> Result<MarkedPart, Stop> {
        let assignment = self.setting.assignment;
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

    fn mark_part(&mut self, index: usize) -> Result<MarkedPart, Stop> {
        let parts = &self.setting.assignment.file.parts;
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
            check.output = self.work.folder.without_path(&check.output);
        }
        Ok(marked)
    }

    fn run_test(&mut self, part: &PartEntry, test: &TestEntry) -> Result<Vec<MarkedCheck>, Stop> {
        let assignment = self.setting.assignment;
        if let Some(obstacle) = self.obstacle(assignment.files_of(test))? {
            let failed = |(name, points): &(String, Points)| {
                MarkedCheck::new(Check::new(test.name_of(name), Some(obstacle.clone())), *points)
            };
            return Ok(test.points.iter().map(failed).collect());
        }
        let checks = match &assignment.examiners[&test.examiner] {
            Examiner::Grader(grader) if assignment.has_point_for_each_check() => {
                self.run_grader(grader, part, test, None)?
            }
            Examiner::Transcripts(documents) if assignment.has_point_for_each_check() => {
                let command = self.placed(test.command.clone(), &[], &self.work.folder);
                self.replay(None).each_run(documents, &command)?
            }
            Examiner::Grader(grader) => return self.mark_by_grader(grader, part, test),
            Examiner::Transcripts(documents) => {
                return Ok(vec![self.mark_by_transcript(&documents[0], test)?]);
            }
        };
        Ok(checks.into_iter().map(|check| MarkedCheck::new(check, Points::ONE)).collect())
    }

    fn run_grader(
        &self,
        grader: &Grader,
        part: &PartEntry,
        test: &TestEntry,
        only: Option<Vec<String>>,
    ) -> Result<Vec<Check>, Stop> {
        let Setting { assignment, seed, interrupt, .. } = self.setting;
        let copy = if test.provided.is_empty() {
            None
        } else {
            Some(self.work.copy_for(test, assignment)?)
        };
        let folder = copy.as_ref().unwrap_or(&self.work.folder);
        let command = self.placed(test.command.clone(), assignment.files_of(test), folder);
        let run = assignment.run_grader(grader, part, command, only, *seed, interrupt);
        interrupt.check()?;
        let mut checks = run.map_err(|error| self.blamed(error))?.checks;
        for check in &mut checks {
            check.output = folder.without_path(&check.output);
        }
        Ok(checks)
    }

    fn blamed(&self, error: GraderError) -> MarkingError {
        MarkingError::Grader { student: self.student.to_owned(), error }
    }

    fn mark_by_grader(
        &self,
        grader: &Grader,
        part: &PartEntry,
        test: &TestEntry,
    ) -> Result<Vec<MarkedCheck>, Stop> {
        let names = test.points.iter().map(|(name, _)| name.clone()).collect();
        let checks = self.run_grader(grader, part, test, Some(names))?;
        let mark = |(name, points): &(String, Points)| {
            let found = checks.iter().find(|check| check.name == *name);
            let check = found.ok_or_else(|| self.blamed(GraderError::LeftOut(name.clone())))?;
            let marked =
                MarkedCheck::new(Check { name: test.name_of(name), ..check.clone() }, *points);
            Ok(MarkedCheck { seed: Some(self.setting.seed.for_check(name)), ..marked })
        };
        test.points.iter().map(mark).collect()
    }

    /// Marks a transcript as one check. Each attempt runs in a fresh copy of the work, since a program may write files.
    fn mark_by_transcript(
        &self,
        document: &Document,
        test: &TestEntry,
    ) -> Result<MarkedCheck, Stop> {
        let (assignment, (name, points)) = (self.setting.assignment, &test.points[0]);
        let seed = self.setting.seed.for_check(name);
        let replay = self.replay(Some(seed));

        let folder = self.work.copy_for(test, assignment)?;
        let command = self.placed(test.command.clone(), assignment.files_of(test), &folder);
        let fault = replay.first_fault(document, &command)?;
        let evidence = fault.map(|fault| folder.without_path(&fault));
        let mut marked = MarkedCheck::new(Check::new(name, evidence), *points);
        if document.runs.iter().any(|run| run.recorded_seed().is_none()) {
            marked.seed = Some(seed);
        }
        if let (false, Some(share)) =
            (marked.check.has_passed, assignment.file.spacing_and_case_penalty)
        {
            let folder = self.work.copy_for(test, assignment)?;
            let command = self.placed(test.command.clone(), assignment.files_of(test), &folder);
            if replay.nearly_follows(document, &command)? {
                let cost = share.of(*points);
                marked.score = points.saturating_sub(cost);
                marked.check.has_passed = cost == Points::ZERO;
                marked.check.output.insert_str(
                    0,
                    &format!(
                        "Only spacing or letter case differ, which costs {cost} of the points.\n"
                    ),
                );
            }
        }
        Ok(marked)
    }

    fn replay(&self, seed: Option<Seed>) -> Replay<'a> {
        let Setting { assignment, uses_recorded_seeds, seeders, interrupt, .. } = self.setting;
        let uses_recorded_seeds = *uses_recorded_seeds;
        Replay { seed, uses_recorded_seeds, seeders, time_limit: assignment.timeout, interrupt }
    }

    /// Enters the work in the assignment's contest at `index`, and adds the result to `part`.
    fn enter_contest(
        &mut self,
        index: usize,
        entry: &ContestEntry,
        part: &mut MarkedPart,
    ) -> Result<(), Stop> {
        let script = entry.script.clone().map(|script| vec![script]);
        let files =
            entry.files.as_ref().or(script.as_ref()).unwrap_or(&self.setting.assignment.file.files);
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
        let entrant = entrant.placed(|command| self.placed(command, files, &self.work.folder));
        let (check, standing) = contests::mark(entry, &self.setting.contests[index], &entrant)?;
        if standing.status() == EntrantStatus::Held {
            self.held_for = Some(format!("in {:?}, {}", entry.name, check.check.output));
        }
        let seed = contests::shown_seed(entry, self.setting.seed);
        part.checks.push(MarkedCheck { seed, ..check });
        if entry.is_ranked() {
            part.standings.push((index, standing.to_public()));
        }
        Ok(())
    }

    /// Returns the reason why a test that needs these files cannot run, or `None` if it can. If the submission as a
    /// whole has failed to build, these files are built on their own.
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
        for command in &self.setting.assignment.file.build {
            let Some(failure) =
                self.setting.failure_of(&self.placed(command.clone(), files, &self.work.folder))?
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

    fn placed(&self, command: Command, files: &[InnerPath], folder: &PrivateFolder) -> Command {
        let files: Vec<PathBuf> = files.iter().map(|file| file.to_path_buf()).collect();
        let command = command.filled_in(FILES_PLACEHOLDER, &files).until(self.deadline);
        self.setting.placed(command, folder)
    }
}
