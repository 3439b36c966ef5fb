//! Checks the files that a command is going to write, before the command starts its work.

use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;

use super::{Context, Failure};
use crate::classroom::assignments::{is_an_autograder, is_feedback_zip};
use crate::support::files::{self, Destination};
use crate::transcript::{Commands, Document};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutputKind {
    Csv,
    JUnit,
    Gradescope,
    Html,
    Strategy,
    Checkpoint,
    StrategyPage,
    Graph,
    Recording,
    Autograder,
    Feedback,
}

#[derive(Debug, Clone, Copy)]
pub struct OutputFile<'a> {
    kind: OutputKind,
    path: &'a Path,
}

impl OutputKind {
    pub fn at(self, path: &Path) -> OutputFile<'_> {
        OutputFile { kind: self, path }
    }

    /// Returns the output file of an option, if the option was given.
    pub fn if_at(self, path: &Option<PathBuf>) -> Option<OutputFile<'_>> {
        path.as_deref().map(|path| self.at(path))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Csv => "a --csv report",
            Self::JUnit => "a JUnit report",
            Self::Gradescope => "a Gradescope report",
            Self::Html => "a leaderboard page",
            Self::Strategy => "a strategy",
            Self::Checkpoint => "a checkpoint",
            Self::StrategyPage => "a strategy's page",
            Self::Graph => "a graph",
            Self::Recording => "a recording",
            Self::Autograder => "an autograder",
            Self::Feedback => "the feedback",
        }
    }

    /// Checks whether `text` looks like an output of this kind, which an earlier run could have written.
    fn looks_like_own_output(self, path: &Path, text: String) -> bool {
        let has_fields = |names: &[&str]| {
            serde_json::from_str::<std::collections::HashMap<String, IgnoredAny>>(&text)
                .is_ok_and(|fields| names.iter().all(|&name| fields.contains_key(name)))
        };
        match self {
            Self::Csv => {
                ["submission,passed,failed", "role,rank,name,", "name,id,score,max_score,"]
                    .iter()
                    .any(|it| text.starts_with(it))
            }
            Self::JUnit => text.trim_start().starts_with('<') && text.contains("<testsuite"),
            Self::Gradescope => has_fields(&["tests"]) || has_fields(&["score"]),
            Self::Html => text.starts_with("<!DOCTYPE") && text.contains("<title>Leaderboard: "),
            Self::StrategyPage => {
                text.starts_with("<!DOCTYPE") && text.contains("<title>Strategy: ")
            }
            Self::Graph => text.starts_with("digraph strategy {"),
            Self::Checkpoint => text.starts_with(r#"{"checkpoint":"#),
            Self::Strategy => has_fields(&["format", "game", "tree"]),
            Self::Recording => [Commands::Guesswork, Commands::Any]
                .into_iter()
                .any(|commands| Document::parse(path, text.clone(), commands).is_a_single_run()),
            Self::Autograder | Self::Feedback => false,
        }
    }
}

/// Refuses to replace an input, another output, or a file that is not empty and of another kind.
pub fn check<'a>(
    outputs: impl IntoIterator<Item = OutputFile<'a>>,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    context: &Context,
) -> Result<(), Failure> {
    let inputs = inputs.into_iter().map(|input| input.as_ref().to_owned());
    let inputs: Vec<PathBuf> = (inputs.chain(context.settings.words.clone()))
        .filter_map(|input| input.canonicalize().ok())
        .collect();
    let mut taken = Vec::new();
    for OutputFile { kind, path } in outputs {
        let Destination::File(file) = Destination::check(path)? else { continue };
        let (shown, name) = (path.display(), kind.name());
        let complaint = if inputs.contains(&file) {
            format!("{shown} is an input of this run; choose another name for {name}")
        } else if taken.contains(&file) {
            format!("{shown} is named for two outputs; choose another name for {name}")
        } else if file.exists() && !is_replaceable(path, kind) {
            format!("{shown} holds something other than {name}; choose another name, or remove it")
        } else {
            taken.push(file);
            continue;
        };
        return Err(Failure::new(complaint));
    }
    Ok(())
}

fn is_replaceable(path: &Path, kind: OutputKind) -> bool {
    match kind {
        OutputKind::Autograder if is_an_autograder(path) => true,
        OutputKind::Feedback if is_feedback_zip(path) => true,
        _ => files::read_text(path)
            .is_ok_and(|text| text.trim().is_empty() || kind.looks_like_own_output(path, text)),
    }
}
