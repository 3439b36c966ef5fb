//! `guesswork test`

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::context::parse_seconds;
use super::{Context, Failure, Outcome, Status};
use crate::files;
use crate::transcript::{self, Document, Fault, Replay};

/// A transcript may show `guesswork test`, but one that tests itself must come to an end.
const MAX_REPLAY_DEPTH: usize = 2;
pub const DEFAULT_TIMEOUT: &str = "10";

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// Transcripts, Markdown files, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Fail a run that takes longer than S seconds
    #[arg(long, value_name = "S", default_value = DEFAULT_TIMEOUT, value_parser = parse_seconds)]
    timeout: Duration,
    /// Rewrite the expected output, keeping input, prose and wildcards
    #[arg(long)]
    update: bool,
}

#[derive(Debug, Default)]
struct Tally {
    passed: usize,
    failed: usize,
}

pub fn run(arguments: &Arguments, context: &Context) -> Outcome {
    let replay = replay(arguments.timeout, context)?;
    let mut tally = Tally::default();
    for path in &arguments.paths {
        let found = transcript::find_files(path);
        let documents = found.map_or_else(
            |error| vec![Err(error)],
            |paths| paths.iter().map(|path| Document::read(path)).collect(),
        );
        for document in documents {
            match document {
                Ok(document) => test_document(&document, arguments, &replay, context, &mut tally)?,
                Err(error) => {
                    context.console.complain(&error.to_string());
                    tally.failed += 1;
                }
            }
        }
    }
    if tally.passed + tally.failed == 0 {
        context
            .console
            .complain("found nothing to run: a run starts with a line `$ guesswork ARGS`");
    }
    context.console.say(&format!("{} passed, {} failed", tally.passed, tally.failed))?;
    Ok(Status::success_if(tally.failed == 0 && tally.passed > 0))
}

/// Replays each command in this process, with a console of its own.
pub fn replay(time_limit: Duration, context: &Context) -> Result<Replay, Failure> {
    let replay_depth = context.replay_depth + 1;
    if replay_depth > MAX_REPLAY_DEPTH {
        return Err(Failure::new(format!(
            "transcripts test each other more than {MAX_REPLAY_DEPTH} deep"
        )));
    }
    let runner = Arc::new(move |arguments: Vec<String>, console, interrupt| {
        super::execute(arguments, Context { replay_depth, ..Context::new(console, interrupt) })
            .code()
    });
    Ok(Replay { runner, time_limit, interrupt: context.interrupt.clone() })
}

fn test_document(
    document: &Document,
    arguments: &Arguments,
    replay: &Replay,
    context: &Context,
    tally: &mut Tally,
) -> Result<(), Failure> {
    let mut failed = Vec::new();
    for run in &document.runs {
        let fault = replay.check(run)?;
        failed.push(fault.is_some());
        if let Some(fault) = fault.filter(|_| !arguments.update) {
            report(&document.path, &fault, context)?;
        }
    }
    let mut failures = failed.iter().filter(|&&failed| failed).count();
    if arguments.update && failures > 0 {
        match replay.update(document, &failed)? {
            Ok(text) => {
                files::write_atomically(&document.path, &text)?;
                context.console.say(&format!("updated {}", document.path.display()))?;
                failures = 0;
            }
            Err(fault) => report(&document.path, &fault, context)?,
        }
    }
    tally.failed += failures;
    tally.passed += failed.len() - failures;
    Ok(())
}

fn report(path: &Path, fault: &Fault, context: &Context) -> Result<(), Failure> {
    Ok(context.console.say(&format!("FAIL {}:{fault}", path.display()))?)
}
