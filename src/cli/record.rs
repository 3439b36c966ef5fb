//! `guesswork record`

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::class::refuse_settings;
use super::outputs::{self, OutputKind};
use super::settings::Settings;
use super::{Context, Failure, Outcome, Status, run, test};
use crate::process::{Command, SeederError, Seeders};
use crate::support::files::{self, Access};
use crate::transcript::{Commands, DEFAULT_TIME_LIMIT, Document, Recorder, record_program};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct RecordArguments {
    /// The transcript to write
    file: PathBuf,
    #[command(flatten)]
    run: run::RunArguments,
    /// Record another program, such as 'ruby bagels.rb'
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["script", "code", "interactive", "arguments"])]
    program: Option<Command>,
}

pub fn run(arguments: &RecordArguments, context: &Context) -> Outcome {
    outputs::check([OutputKind::Recording.at(&arguments.file)], &arguments.run.script, context)?;
    let context = &context.ignoring_closed_output_if(true);
    match &arguments.program {
        Some(program) => record_other(&arguments.file, program, context)?,
        None => record_own(arguments, context)?,
    }
    context.console.write_error(&format!("saved {}\n", arguments.file.display()));
    Ok(Status::SUCCESS)
}

fn record_other(file: &Path, program: &Command, context: &Context) -> Result<(), Failure> {
    refuse_settings(&Settings { seed: None, ..context.settings.clone() })?;
    if context.replay_depth > 0 {
        return Err(Failure::new("a transcript cannot type into a recording of another program"));
    }
    let command = on_one_line(program.to_string())?;
    program.find_program()?;
    let (seeders, seed) = (Seeders::default(), Some(context.seed()));
    let (program, seed) = match seeders.seed(program.clone(), seed, &context.interrupt) {
        Ok(seeded) => (seeded, seed),
        // Seeding needs a Java compiler. Without one, a program that uses no random numbers can still be recorded.
        Err(error @ SeederError::Java(_)) => {
            context.console.warn(&format!("warning: the recording has no seed: {error}\n"));
            (program.clone(), None)
        }
        Err(error) => return Err(error.into()),
    };
    let text = record_program(&program, &command, seed, &*context.console, &context.interrupt)?;
    Ok(files::write_atomically(file, Document::of_log(file, text, Commands::Any).text())?)
}

fn record_own(arguments: &RecordArguments, context: &Context) -> Result<(), Failure> {
    let file = &arguments.file;
    // The inputs are read first, so that a mistyped path does not overwrite an older recording.
    if let Some(script) = arguments.run.script_file() {
        files::read_text(script)?;
    }
    context.dictionary()?;
    let settings = Settings { seed: Some(context.seed()), ..context.settings.clone() };
    let command = command_line(&settings, &arguments.run)?;

    let recorder = Rc::new(Recorder::new(context.console.clone(), context.interrupt.clone()));
    let recorded =
        Context { settings, ..Context::new(recorder.clone(), context.interrupt.clone()) };
    let status = run::run(&arguments.run, &recorded)
        .unwrap_or_else(|failure| failure.report(&*recorded.console, &recorded.interrupt));
    context.interrupt.clear();
    let is_ending = context.interrupt.ending_signal().is_some();
    // A prompt that a signal ended is recorded as a success, since a replay leaves it by ending its input.
    let status = if is_ending && arguments.run.opens_prompt() { Status::SUCCESS } else { status };
    let log = recorder.transcript(&command, status.code());
    let document = Document::of_log(file, log, Commands::Guesswork);
    files::write_atomically(file, document.text())?;
    if is_ending { Ok(()) } else { make_repeatable(&document, context) }
}

fn make_repeatable(document: &Document, context: &Context) -> Result<(), Failure> {
    let changes_files = Arc::new(AtomicBool::new(false));
    let read_only = Context { access: Access::ReadOnly(changes_files.clone()), ..context.clone() };
    let (file, replay) = (document.path.display(), test::replay(DEFAULT_TIME_LIMIT, &read_only)?);
    let Some(recorded) = document.runs.first() else { return Ok(()) };
    let replayed = replay.loosened(recorded)?;
    if changes_files.load(Ordering::Relaxed) {
        context
            .console
            .write_error("it writes files or starts programs, so it was not replayed as a check\n");
        return Ok(());
    }
    let run = replayed.map_err(|fault| {
        Failure::new(format!("{file} is saved, but it does not replay\n{file}:{fault}"))
    })?;
    if run != *recorded {
        document.save(&document.text_with(&[run]))?;
        context.console.write_error("some output differs from run to run, and has wildcards\n");
    }
    Ok(())
}

fn command_line(settings: &Settings, run: &run::RunArguments) -> Result<String, Failure> {
    let path = |path: &PathBuf| path.to_string_lossy().into_owned();
    let picks = if settings.picks.is_empty() { None } else { Some(settings.picks.join(",")) };
    let options = [
        ("--seed", settings.seed.map(|seed| seed.to_string())),
        ("--picks", picks),
        ("--words", settings.words.as_ref().map(path)),
        ("--max-memory", settings.max_memory.map(|mib| mib.to_string())),
        ("-e", run.code.clone()),
    ];
    let mut words = vec!["guesswork".to_owned()];
    words.extend(
        options.into_iter().filter_map(|(name, value)| Some([name.to_owned(), value?])).flatten(),
    );
    words.extend(settings.list_options());
    if run.interactive {
        words.push("-i".to_owned());
    }
    if run.ruby {
        words.push("--ruby".to_owned());
    }
    words.extend(run.script.as_ref().map(path));
    if !run.arguments.is_empty() {
        words.push("--".to_owned());
    }
    words.extend(run.arguments.clone());
    on_one_line(shlex::try_join(words.iter().map(String::as_str))?)
}

fn on_one_line(line: String) -> Result<String, Failure> {
    if line.contains('\n') {
        return Err(Failure::usage(
            "a transcript's command must fit on one line; put the code in a script",
        ));
    }
    Ok(line)
}
