//! An assignment as its TOML file has it. `docs/assignments.md` describes each key.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroU64;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::classroom::arena::{Role, Solver};
use crate::classroom::assignments::points::Points;
use crate::classroom::graders::Parameters;
use crate::games::rules::Preset;
use crate::process::Command;
use crate::support::chance::Seed;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AssignmentFile {
    pub title: String,
    /// The files that a student hands in. If there are none, which a TOML file may not say, each
    /// student's whole folder is their work.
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
    pub parts: Vec<PartEntry>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PartEntry {
    pub name: String,
    pub choice: Option<String>,
    #[serde(default)]
    pub parameters: Parameters,
    #[serde(default)]
    pub tests: Vec<TestEntry>,
    #[serde(default)]
    pub contests: Vec<ContestEntry>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TestEntry {
    /// The test's name is put before the name of each of its checks.
    pub name: Option<String>,
    pub grader: PathBuf,
    #[serde(deserialize_with = "command")]
    pub command: Command,
    pub files: Option<Vec<InnerPath>>,
    #[serde(deserialize_with = "in_order")]
    pub points: Vec<(String, Points)>,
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

impl PartEntry {
    /// The graders of the word games take the words' length as a parameter.
    pub fn plays_with_words(&self) -> bool {
        self.parameters.contains_key("length") || self.contests.iter().any(|it| it.game.has_words())
    }

    pub fn max_score(&self) -> Points {
        let of_tests = self.tests.iter().flat_map(|test| &test.points).map(|&(_, points)| points);
        of_tests.chain(self.contests.iter().map(|contest| contest.points)).sum()
    }
}

/// A path that stays inside the folder that it starts from.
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

/// Reads a table of checks and their points, keeping the file's order.
fn in_order<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<(String, Points)>, D::Error> {
    struct InOrder;

    impl<'a> Visitor<'a> for InOrder {
        type Value = Vec<(String, Points)>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a table of checks and their points")
        }

        fn visit_map<Table: MapAccess<'a>>(
            self,
            mut table: Table,
        ) -> Result<Self::Value, Table::Error> {
            std::iter::from_fn(|| table.next_entry().transpose()).collect()
        }
    }
    deserializer.deserialize_map(InOrder)
}
