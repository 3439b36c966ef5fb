//! Reads and validates an assignment, so that a teacher's mistake is reported before any work is marked.

mod built_in;
mod file;
mod own_files;
mod validation;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use super::deadline::{Deadline, LatePenalty};
use super::examiner::Examiner;
use super::points::Points;
use crate::classroom::arena::BackgroundConsole;
use crate::classroom::graders::{
    CheckPlan, Grader, GraderError, GraderRun, Launch, Parameters, Submission,
};
use crate::games::rules::{BadGame, Dictionary, Game, Variant};
use crate::language::Host;
use crate::process::{Command, DEFAULT_MEMORY_MIB, NotInstalled};
use crate::support::chance::{Chance, Seed};
use crate::support::files::{self, FileError};
use crate::support::interrupt::Interrupt;
use crate::support::memory::MemoryLimit;
use built_in::built_in_assignment;
pub use built_in::built_in_file;
pub use file::{AssignmentFile, ContestEntry, ExaminerPath, InnerPath, PartEntry, TestEntry};
pub use own_files::Provided;

/// In a command, this argument stands for the student's files that the command builds or runs.
pub const FILES_PLACEHOLDER: &str = "{files}";
const USUAL_WORD_LENGTH: usize = 5;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
pub enum AssignmentError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{name}: {}", error.to_string().trim_end())]
    Syntax { name: String, error: toml::de::Error },
    #[error("{name}: {mistake}")]
    Mistake { name: String, mistake: String },
}

/// The settings from the command line, which take the place of those in the assignment's file.
#[derive(Debug)]
pub struct Overrides {
    /// The seed to mark with. The caller has chosen it, and it may be the file's own.
    pub seed: Seed,
    pub timeout: Option<Duration>,
    pub memory_mib: Option<u64>,
    pub dictionary: Option<OwnDictionary>,
}

/// The teacher's own word list. Students get an unchanged copy of its file.
#[derive(Debug)]
pub struct OwnDictionary {
    pub words: Dictionary,
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

#[derive(Debug)]
pub struct Assignment {
    /// The assignment's name or path, as it was typed.
    name: String,
    pub text: String,
    /// The folder that the paths in the assignment's file are relative to.
    pub(super) folder: PathBuf,
    pub(super) file: AssignmentFile,
    pub(super) seed: Seed,
    pub(super) timeout: Duration,
    pub(super) memory_mib: u64,
    /// The word list of the games. It supplies both the secrets and the guesses, since students get only one list.
    pub(super) dictionary: Dictionary,
    pub(super) own_dictionary: Option<OwnDictionary>,
    pub(super) examiners: BTreeMap<ExaminerPath, Examiner>,
    /// A digest of everything in the assignment that can change the mark of a check.
    pub(super) fingerprint: u64,
}

impl Assignment {
    pub fn is_named_by(name: &Path) -> bool {
        name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
            || name.to_str().and_then(built_in_assignment).is_some()
    }

    /// Parses the assignment's file. It is ready for marking only after [`Self::load_and_validate`].
    pub fn read(path: &Path) -> Result<Self, AssignmentError> {
        let name = path.display().to_string();
        let text = match built_in_assignment(&name) {
            Some(text) => text.to_owned(),
            None => files::read_text(path)?,
        };
        let file: AssignmentFile = match toml::from_str(&text) {
            Ok(file) => file,
            Err(error) => return Err(AssignmentError::Syntax { name, error }),
        };
        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        Ok(Self { name, text, folder, ..Self::of_file(file) })
    }

    /// Makes an assignment from a single grader or from transcripts, without a TOML file. It runs `command` in each
    /// student's whole folder, and gives a point for each check.
    pub fn of_examiner(examiner: Examiner, command: Command, overrides: Overrides) -> Self {
        let unnamed = ExaminerPath::Grader(PathBuf::new());
        let test = TestEntry {
            name: None,
            examiner: unnamed.clone(),
            provided: BTreeMap::new(),
            command,
            files: None,
            points: Vec::new(),
        };
        let part = PartEntry {
            name: String::new(),
            choice: None,
            manual: None,
            parameters: Parameters::default(),
            tests: vec![test],
            contests: Vec::new(),
        };
        let mut assignment =
            Self::of_file(AssignmentFile { parts: vec![part], ..Default::default() });
        assignment.examiners.insert(unnamed, examiner);
        assignment.apply(overrides);
        assignment
    }

    fn of_file(file: AssignmentFile) -> Self {
        Self {
            name: String::new(),
            text: String::new(),
            folder: PathBuf::new(),
            seed: file.seed.unwrap_or(Seed(0)),
            timeout: file.timeout.map_or(DEFAULT_TIMEOUT, |seconds| seconds.0),
            memory_mib: file.memory.map_or(DEFAULT_MEMORY_MIB, Into::into),
            dictionary: Dictionary::new(Dictionary::built_in().answers().clone()),
            own_dictionary: None,
            fingerprint: 0,
            examiners: BTreeMap::new(),
            file,
        }
    }

    /// Returns the path of the word list that the assignment names. The caller reads the list, since it has the options
    /// for that, such as `--column`.
    pub fn dictionary_path(&self) -> Option<PathBuf> {
        let provided = self.file.words.as_ref().and_then(|name| self.file.provided.get(name));
        self.file
            .dictionary
            .as_deref()
            .or(provided.map(Path::new))
            .map(|path| self.folder.join(path))
    }

    pub fn own_seed(&self) -> Option<Seed> {
        self.file.seed
    }

    /// Keeps only the parts with these names. Their names are added to the title, so that the marks are never mixed
    /// with those of the whole assignment.
    pub fn keep_parts(&mut self, names: &[String]) -> Result<(), AssignmentError> {
        let is_named = |part: &PartEntry, name: &String| part.name.eq_ignore_ascii_case(name);
        let parts = &mut self.file.parts;
        if let Some(name) = names.iter().find(|name| !parts.iter().any(|it| is_named(it, name))) {
            let known: Vec<&String> = parts.iter().map(|part| &part.name).collect();
            let mistake = format!("there is no part {name:?}; there are {known:?}");
            return Err(AssignmentError::Mistake { name: self.name.clone(), mistake });
        }
        parts.retain(|part| names.iter().any(|name| is_named(part, name)));
        let kept: Vec<&str> = parts.iter().map(|part| part.name.as_str()).collect();
        self.file.title += &format!(" ({})", kept.join(", "));
        Ok(())
    }

    /// Makes the assignment ready for marking: applies the overrides, reads the graders and transcripts, validates the
    /// result, and takes its fingerprint.
    pub fn load_and_validate(
        mut self,
        overrides: Overrides,
        interrupt: &Interrupt,
    ) -> Result<Self, AssignmentError> {
        self.apply(overrides);
        if let Err(mistake) = self.find_files().and_then(|()| validation::check(&self, interrupt)) {
            return Err(AssignmentError::Mistake { name: self.name, mistake });
        }
        self.fingerprint = self.take_fingerprint()?;
        Ok(self)
    }

    fn apply(&mut self, overrides: Overrides) {
        self.seed = overrides.seed;
        self.timeout = overrides.timeout.unwrap_or(self.timeout);
        self.memory_mib = overrides.memory_mib.unwrap_or(self.memory_mib);
        if let Some(own) = &overrides.dictionary {
            self.dictionary = own.words.clone();
        }
        self.own_dictionary = overrides.dictionary;
    }

    /// Checks whether the assignment names no files, which means that it was made by
    /// [`Self::of_examiner`].
    pub(super) fn takes_whole_folder(&self) -> bool {
        self.file.files.is_empty()
    }

    /// Checks whether each check earns one point, as in an assignment that was made by
    /// [`Self::of_examiner`].
    pub(super) fn has_point_for_each_check(&self) -> bool {
        self.takes_whole_folder()
    }

    pub fn title(&self) -> &str {
        &self.file.title
    }

    pub(super) fn deadline(&self) -> Deadline {
        let daily_penalty = self.file.late_penalty.map(|penalty| match penalty {
            LatePenalty::Points(points) => points,
            LatePenalty::Share(share) => share.of(self.max_score()),
        });
        Deadline { due: self.file.due, allowed_days: self.file.late_days, daily_penalty }
    }

    /// Groups the indexes of the parts by their `choice`. A part without one is a group of its own.
    pub(super) fn choices(&self) -> Vec<Vec<usize>> {
        let parts = &self.file.parts;
        let mut choices: Vec<Vec<usize>> = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let is_same_choice = |others: &&mut Vec<usize>| {
                part.choice.is_some() && parts[others[0]].choice == part.choice
            };
            match choices.iter_mut().find(is_same_choice) {
                Some(others) => others.push(index),
                None => choices.push(vec![index]),
            }
        }
        choices
    }

    /// Adds up the points, counting for each choice the part that is worth most.
    pub(super) fn max_score(&self) -> Points {
        let best =
            |choice: &Vec<usize>| choice.iter().map(|&at| self.file.parts[at].max_score()).max();
        self.choices().iter().filter_map(best).sum()
    }

    /// Finds the installed programs that the assignment's commands start.
    pub fn programs(&self) -> Result<Vec<PathBuf>, NotInstalled> {
        self.commands().filter_map(|command| command.find_program().transpose()).collect()
    }

    pub(super) fn commands(&self) -> impl Iterator<Item = &Command> {
        let tests = self.tests().map(|test| &test.command);
        let contests = self.contests().filter_map(|contest| contest.command.as_ref());
        self.file.needs.iter().chain(&self.file.build).chain(tests).chain(contests)
    }

    pub(super) fn tests(&self) -> impl Iterator<Item = &TestEntry> {
        self.file.parts.iter().flat_map(|part| &part.tests)
    }

    /// Checks whether `file` has the extension of one of the files that a student hands in.
    pub(super) fn is_code(&self, file: &Path) -> bool {
        self.file.files.iter().any(|expected| expected.extension() == file.extension())
    }

    /// Returns the student's files that a test needs.
    pub(super) fn files_of<'a>(&'a self, test: &'a TestEntry) -> &'a [InnerPath] {
        test.files.as_ref().unwrap_or(&self.file.files)
    }

    pub(super) fn contests(&self) -> impl Iterator<Item = &ContestEntry> {
        self.file.parts.iter().flat_map(|part| &part.contests)
    }

    /// Returns the lengths of the words that the parts and contests play with, or the usual length if none sets one.
    pub(super) fn word_lengths(&self) -> Vec<usize> {
        let of_parts =
            self.file.parts.iter().filter_map(|part| part.parameters.get("length")?.as_u64());
        let of_contests =
            self.contests().filter(|it| it.game.has_words()).filter_map(|it| it.length);
        let lengths: Vec<usize> =
            of_parts.map(|length| length as usize).chain(of_contests).collect();
        if lengths.is_empty() { vec![USUAL_WORD_LENGTH] } else { lengths }
    }

    pub(super) fn game_of(&self, contest: &ContestEntry) -> Result<Game, BadGame> {
        let variant =
            Variant { length: contest.length, symbols: contest.symbols, ..Variant::default() };
        contest.game.game(&variant, |_| self.dictionary.clone())
    }

    /// Runs a grader on `command`. It runs the checks that `only` names, or all of them if `only` is `None`.
    pub(super) fn run_grader(
        &self,
        grader: &Grader,
        part: &PartEntry,
        command: Command,
        only: Option<Vec<String>>,
        seed: Seed,
        interrupt: &Interrupt,
    ) -> Result<GraderRun, GraderError> {
        // A grader that runs without an assignment's file gives students no word list, so it plays with all the
        // built-in lists unless the teacher has named one.
        let has_one_list = self.own_dictionary.is_some() || !self.takes_whole_folder();
        let dictionary = if has_one_list { Some(self.dictionary.clone()) } else { None };
        let chance = Chance::from_seed(seed.0);
        let host = Host::new(Rc::new(BackgroundConsole), interrupt.clone(), chance, dictionary);
        host.memory_limit.set(MemoryLimit::for_this_system());
        let only = only.map(FromIterator::from_iter);
        let plan = CheckPlan { only, seed: Some(seed), parameters: part.parameters.clone() };
        grader.run(&Submission::new(Launch::new(command, self.timeout), plan), &host)
    }
}
