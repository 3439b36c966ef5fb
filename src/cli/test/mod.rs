//! `guesswork test`

mod scripts;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::class::{
    ClassOptions, Examination, Reports, Workplaces, conclude, examine_class, refuse_settings,
};
use super::context::parse_seconds;
use super::{Context, Failure, Outcome, outputs};
use crate::classroom::assignments::{Examiner, transcript_checks};
use crate::process::{Command, Seeders};
use crate::report::{Check, Sheet};
use crate::support::chance::Seed;
use crate::support::files::{self, FileError};
use crate::support::printable::printable;
use crate::transcript::{
    self, Commands, Document, Fault, NOTHING_TO_RUN, Replay, Run, check_program,
};

/// A transcript may run `guesswork test`. This limit on nesting stops one that tests itself.
const MAX_REPLAY_DEPTH: usize = 2;

#[derive(Debug, clap::Args)]
#[command(mut_arg("submissions", |option| option.requires("program")))]
#[command(mut_arg("sandbox", |option| option.requires("program")))]
pub struct TestArguments {
    /// Transcripts, Markdown files, scripts with `fn test_*`, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Fail a run or a test that takes longer than S seconds [default: 10]
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    timeout: Option<Duration>,
    /// Rewrite the expected output, keeping input, prose and wildcards
    #[arg(long, conflicts_with = "program")]
    update: bool,
    /// Run this in place of each command, such as 'ruby student.rb'; input must be «marked»
    #[arg(long, value_name = "COMMAND")]
    program: Option<Command>,
    #[command(flatten)]
    class: ClassOptions,
    #[command(flatten)]
    reports: Reports,
}

struct Unreadable {
    path: PathBuf,
    error: FileError,
}

pub fn run(arguments: &TestArguments, context: &Context) -> Outcome {
    let paths = find(arguments);
    outputs::check(arguments.reports.outputs(), paths.iter().flatten(), context)?;
    let context =
        &context.ignoring_closed_output_if(arguments.update || arguments.reports.are_wanted());
    let commands = if arguments.program.is_some() { Commands::Any } else { Commands::Guesswork };
    // Each file is read only when its turn comes, so that an update starts from its latest text.
    let found = paths.into_iter().map(|path| {
        let path = path?;
        Document::read(&path, commands).map_err(|error| Unreadable { path, error })
    });
    let timeout = arguments.timeout.unwrap_or(transcript::DEFAULT_TIME_LIMIT);
    let Some(program) = &arguments.program else {
        let replay = replay(timeout, context)?;
        return test_each(found, arguments, "guesswork", context, |document| {
            if scripts::is_script(&document.path) {
                return scripts::test(&document.path, document.text(), timeout, context);
            }
            test_document(document, arguments, &replay, context)
        });
    };
    refuse_settings(&context.settings)?;
    let program = program.clone().with_memory_mib(arguments.class.memory_mib());
    let interrupt = &context.interrupt;
    let seeders = Seeders::default();
    let check = |run: &Run, program: &Command| -> Result<Option<Fault>, Failure> {
        let program = seeders.seed(program.clone(), run.recorded_seed(), interrupt)?;
        Ok(check_program(run, &program, timeout, interrupt)?)
    };
    let Some(submissions) = arguments.class.submissions(context)? else {
        let workplaces = Workplaces::prepare([&program], None, &arguments.class)?;
        let (program, _copy) = workplaces.place(program, Path::new("."))?;
        return test_each(found, arguments, &program.to_string(), context, |document| {
            let faults = faults(document, |run| check(run, &program))?;
            for fault in faults.iter().flatten() {
                report(&document.path, fault, context)?;
            }
            Ok(transcript_checks(document, &faults))
        });
    };

    let documents: Result<Vec<_>, _> = found.collect();
    let documents = documents.map_err(|unreadable| unreadable.error)?;
    if documents.iter().all(|document| document.runs.is_empty()) {
        return Err(Failure::new(NOTHING_TO_RUN));
    }
    let examiner = Examiner::Transcripts(documents);
    // A recording has its own seed, so any seed will do here.
    let examination = Examination { examiner, command: program, seed: Seed(0), timeout };
    examine_class(examination, &submissions, &arguments.class, &arguments.reports, context)
}

/// Makes a [`Replay`] that runs each command in this process, with a console of its own.
pub fn replay(time_limit: Duration, context: &Context) -> Result<Replay, Failure> {
    let replay_depth = context.replay_depth + 1;
    if replay_depth > MAX_REPLAY_DEPTH {
        return Err(Failure::new(format!(
            "transcripts test each other more than {MAX_REPLAY_DEPTH} deep"
        )));
    }
    let access = context.access.clone();
    let runner = Arc::new(move |arguments: Vec<String>, console, interrupt| {
        super::execute(
            arguments,
            Context { replay_depth, access: access.clone(), ..Context::new(console, interrupt) },
        )
        .code()
    });
    Ok(Replay { runner, time_limit, interrupt: context.interrupt.clone() })
}

fn find(arguments: &TestArguments) -> Vec<Result<PathBuf, Unreadable>> {
    let is_wanted = |path: &Path| {
        transcript::is_document(path) || (arguments.program.is_none() && scripts::has_tests(path))
    };
    let files_at = |path: &PathBuf| match files::find(path, is_wanted) {
        Ok(paths) => paths.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(Unreadable { path: path.clone(), error })],
    };
    arguments.paths.iter().flat_map(files_at).collect()
}

fn test_each(
    found: impl Iterator<Item = Result<Document, Unreadable>>,
    arguments: &TestArguments,
    program: &str,
    context: &Context,
    test: impl Fn(&Document) -> Result<Vec<Check>, Failure>,
) -> Outcome {
    let mut checks = Vec::new();
    for document in found {
        match document {
            Ok(document) => checks.extend(test(&document)?),
            Err(Unreadable { path, error }) => {
                context.console.complain(&error.to_string());
                checks.push(Check::new(path.to_string_lossy(), Some(error.to_string())));
            }
        }
    }
    if checks.is_empty() {
        context.console.complain(NOTHING_TO_RUN);
    }
    conclude(Sheet { name: program.to_owned(), checks }, &arguments.reports, context)
}

fn test_document(
    document: &Document,
    arguments: &TestArguments,
    replay: &Replay,
    context: &Context,
) -> Result<Vec<Check>, Failure> {
    let mut faults = faults(document, |run| replay.check(run))?;
    let failed: Vec<bool> = faults.iter().map(Option::is_some).collect();
    if !arguments.update {
        for fault in faults.iter().flatten() {
            report(&document.path, fault, context)?;
        }
    } else if failed.contains(&true) {
        match replay.update(document, &failed)? {
            Ok(text) => match document.save(&text) {
                Ok(()) => {
                    context.console.say(&format!("updated {}", document.path.display()))?;
                    faults.fill(None);
                }
                Err(error) => context.console.complain(&error.to_string()),
            },
            Err(fault) => report(&document.path, &fault, context)?,
        }
    }
    Ok(transcript_checks(document, &faults))
}

fn faults<E>(
    document: &Document,
    check: impl Fn(&Run) -> Result<Option<Fault>, E>,
) -> Result<Vec<Option<Fault>>, E> {
    document.runs.iter().map(check).collect()
}

fn report(path: &Path, fault: &Fault, context: &Context) -> Result<(), Failure> {
    Ok(context.console.say(&printable(&format!("FAIL {}:{fault}", path.display())))?)
}
