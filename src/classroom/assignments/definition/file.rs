//! The contents of an assignment's TOML file. `docs/assignments.md` describes each key.

use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::classroom::arena::{Role, Solver};
use crate::classroom::assignments::deadline::{LatePenalty, Moment};
use crate::classroom::assignments::points::{Percentage, Points};
use crate::classroom::graders::Parameters;
use crate::games::rules::Preset;
use crate::process::Command;
use crate::support::chance::Seed;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AssignmentFile {
    pub title: String,
    /// The files that a student hands in. If the list is empty, each student's whole folder is their work. A TOML file
    /// must name at least one.
    pub files: Vec<InnerPath>,
    #[serde(default)]
    pub text_files: Vec<String>,
    #[serde(default)]
    pub replace: BTreeMap<String, String>,
    #[serde(default)]
    pub provided: BTreeMap<InnerPath, String>,
    pub words: Option<InnerPath>,
    pub dictionary: Option<PathBuf>,
    #[serde(default, deserialize_with = "commands")]
    pub needs: Vec<Command>,
    #[serde(default)]
    pub packages: Vec<String>,
    #[serde(default, deserialize_with = "commands")]
    pub build: Vec<Command>,
    pub seed: Option<Seed>,
    pub timeout: Option<Seconds>,
    pub memory: Option<NonZeroU64>,
    #[serde(default, deserialize_with = "some_moment")]
    pub due: Option<Moment>,
    #[serde(default)]
    pub late_days: u32,
    pub late_penalty: Option<LatePenalty>,
    /// The share of its points that a transcript's test loses if the output differs only in spacing or letter case. If
    /// no share is set, such a test fails.
    pub spacing_and_case_penalty: Option<Percentage>,
    pub parts: Vec<PartEntry>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PartEntry {
    pub name: String,
    pub choice: Option<String>,
    /// The maximum score of a part that the teacher marks by hand. It is `None` for any other part.
    pub manual: Option<Points>,
    #[serde(default)]
    pub parameters: Parameters,
    #[serde(default)]
    pub tests: Vec<TestEntry>,
    #[serde(default)]
    pub contests: Vec<ContestEntry>,
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "TestKeys")]
pub struct TestEntry {
    /// A prefix for the name of each of the grader's checks.
    pub name: Option<String>,
    pub examiner: ExaminerPath,
    pub command: Command,
    pub files: Option<Vec<InnerPath>>,
    /// The teacher's files for this test alone.
    pub provided: BTreeMap<InnerPath, String>,
    /// The points of each check, by its name. A transcript is one check.
    pub points: Vec<(String, Points)>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum ExaminerPath {
    Grader(PathBuf),
    Transcript(PathBuf),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TestKeys {
    name: Option<String>,
    grader: Option<PathBuf>,
    transcript: Option<PathBuf>,
    #[serde(deserialize_with = "command")]
    command: Command,
    files: Option<Vec<InnerPath>>,
    #[serde(default)]
    provided: BTreeMap<InnerPath, String>,
    points: toml::Value,
}

impl TryFrom<TestKeys> for TestEntry {
    type Error = String;

    fn try_from(keys: TestKeys) -> Result<Self, String> {
        let TestKeys { mut name, grader, transcript, command, files, provided, points } = keys;
        let (examiner, checks) = match (grader, transcript, points) {
            (Some(grader), None, toml::Value::Table(checks)) => {
                (ExaminerPath::Grader(grader), Vec::from_iter(checks))
            }
            (Some(_), None, _) => {
                return Err("a grader's `points` are a table of checks and their points".to_owned());
            }
            (None, Some(path), points) => {
                let stem = || path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                let name = name.take().unwrap_or_else(stem);
                (ExaminerPath::Transcript(path), vec![(name, points)])
            }
            _ => return Err("a test needs either `grader` or `transcript`".to_owned()),
        };
        let read = |(check, points): (String, toml::Value)| match Points::deserialize(points) {
            Ok(points) => Ok((check, points)),
            Err(error) => Err(format!("the points of {check:?}: {}", error.message())),
        };
        let points = checks.into_iter().map(read).collect::<Result<_, _>>()?;
        Ok(Self { name, examiner, command, files, provided, points })
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ContestEntry {
    pub name: String,
    pub points: Points,
    pub full_at: Option<f64>,
    pub zero_at: Option<f64>,
    pub role: Role,
    #[serde(default, deserialize_with = "some_command")]
    pub command: Option<Command>,
    pub script: Option<InnerPath>,
    #[serde(default)]
    pub solver: Solver,
    pub files: Option<Vec<InnerPath>>,
    pub game: Preset,
    pub length: Option<usize>,
    pub symbols: Option<usize>,
    pub games: u32,
    #[serde(default)]
    pub liar: bool,
    pub time_limit: Option<Seconds>,
}

impl TestEntry {
    /// Returns the name under which one of the test's checks is shown.
    pub fn name_of(&self, check: &str) -> String {
        self.name.as_ref().map_or(check.to_owned(), |prefix| format!("{prefix}: {check}"))
    }
}

impl ContestEntry {
    /// Checks whether the contest has a leaderboard, which it does if its points depend on the mean number of guesses.
    pub fn is_ranked(&self) -> bool {
        self.full_at.is_some()
    }
}

impl PartEntry {
    /// Checks whether the part plays a word game. A `length` parameter shows that it does, since the graders of the
    /// word games take one.
    pub fn plays_with_words(&self) -> bool {
        self.parameters.contains_key("length") || self.contests.iter().any(|it| it.game.has_words())
    }

    pub fn max_score(&self) -> Points {
        let of_tests = self.tests.iter().flat_map(|test| &test.points).map(|&(_, points)| points);
        let of_contests = self.contests.iter().map(|contest| contest.points);
        of_tests.chain(of_contests).chain(self.manual).sum()
    }
}

/// A relative path without `..`, which therefore stays inside the folder that it is joined to.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "PathBuf")]
pub struct InnerPath(PathBuf);

impl TryFrom<PathBuf> for InnerPath {
    type Error = &'static str;

    fn try_from(path: PathBuf) -> Result<Self, Self::Error> {
        let path: PathBuf = path.components().filter(|it| *it != Component::CurDir).collect();
        let is_inner = path.components().all(|it| matches!(it, Component::Normal(_)));
        if is_inner && path.file_name().is_some() {
            return Ok(Self(path));
        }
        Err("expected a name within the student's folder, such as src/Main.java")
    }
}

impl std::ops::Deref for InnerPath {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Seconds(pub Duration);

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        let time = Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero());
        time.map(Self).ok_or("expected a positive number of seconds")
    }
}

fn command<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Command, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
}

fn some_command<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Option<Command>, D::Error> {
    command(deserializer).map(Some)
}

fn commands<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<Command>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a command, or a list of them")]
    enum Lines {
        One(String),
        Several(Vec<String>),
    }
    let lines = match Lines::deserialize(deserializer)? {
        Lines::One(line) => vec![line],
        Lines::Several(lines) => lines,
    };
    lines.iter().map(|line| line.parse().map_err(D::Error::custom)).collect()
}

fn some_moment<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Option<Moment>, D::Error> {
    let written = match toml::Value::deserialize(deserializer)? {
        toml::Value::Datetime(written) => Some(written),
        toml::Value::String(text) => text.parse().ok(),
        _ => None,
    };
    match written.and_then(Moment::from_toml) {
        Some(moment) => Ok(Some(moment)),
        None => {
            Err(D::Error::custom("expected a date, as in 2026-11-20 or 2026-11-20T23:59:00-08:00"))
        }
    }
}
