//! The command line: a file for each subcommand, and the one place where errors become a status.

mod assist;
mod check;
mod class;
mod completions;
mod context;
mod daily;
mod failure;
mod game;
mod lsp;
mod notice;
mod outputs;
mod play;
mod record;
mod review;
mod run;
mod script_arguments;
mod settings;
mod signals;
mod solving;
mod test;
mod word_list;
mod words;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;

use clap::{CommandFactory, Parser};

use crate::language::{closest, hide_contained_panics, on_big_stack};
use crate::repl::{Profile, Terminal};
use crate::support::console::{Console, PlainConsole};
use context::Context;
use failure::{Failure, Outcome, Status};
use settings::Settings;

const EXAMPLES: &str = "\
Examples:
  guesswork                                  open the prompt
  guesswork -e 'fib(200)'                    print one value
  guesswork scripts/bagels.rhai              run a script
  guesswork play wordle --daily              play today's game
  guesswork assist wordle crane=GY..G        get the best next guess
  guesswork solve mastermind                 prove the best strategy
  guesswork check game.rhai                  find mistakes without running it
  guesswork test tests/transcripts           replay terminal logs as tests
  guesswork arena numbers --finder class/    rank a folder of finders
  guesswork grade ruby-homework --submissions submissions.zip --out marks/";

/// A scriptable REPL for numbers and code-breaking games
#[derive(Debug, Parser)]
#[command(name = "guesswork", version, after_help = EXAMPLES)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<TopCommand>,
    #[command(flatten)]
    run: run::RunArguments,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Debug, clap::Subcommand)]
enum TopCommand {
    /// Play a game against the computer
    Play(play::PlayArguments),
    /// Get the best next guess in a game played elsewhere
    Assist(assist::AssistArguments),
    /// Go over a game, move by move: skill and luck
    Review(review::ReviewArguments),
    #[command(flatten)]
    Solving(solving::SolvingCommand),
    /// Find the mistakes in scripts without running them
    Check(check::CheckArguments),
    /// Run the tests of scripts, and replay transcripts and the console blocks of Markdown files
    Test(test::TestArguments),
    /// Save a live run as a transcript
    Record(record::RecordArguments),
    #[command(flatten)]
    Class(class::ClassCommand),
    /// Print a word list as it is read
    Words(words::WordsArguments),
    /// Serve an editor, over the Language Server Protocol
    Lsp(lsp::LspArguments),
    /// Print a script that completes guesswork's arguments in a shell
    Completions(completions::CompletionsArguments),
    /// Print the licences of guesswork, its word lists and its libraries
    Notice,
}

/// Runs the `guesswork` command with this process's arguments and standard streams.
pub fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    crate::support::memory::use_one_malloc_arena();
    hide_contained_panics();
    signals::block_ctrl_z();
    let worker = on_big_stack(|| {
        let interrupt = signals::watch();
        let terminal = Terminal::open(&interrupt);
        let console: Rc<dyn Console> = match &terminal {
            Some(terminal) => terminal.clone(),
            None => Rc::new(PlainConsole::new(interrupt.clone())),
        };
        let context = Context {
            terminal,
            profile: Profile::find(),
            ..Context::new(console, interrupt.clone())
        };
        match (execute(std::env::args_os().skip(1), context), interrupt.ending_signal()) {
            (Status::INTERRUPTED, Some(signal)) => Status::after_signal(signal),
            (status, _) => status,
        }
    });
    match worker.map(|worker| worker.join()) {
        Ok(Ok(status)) => status.code().into(),
        Ok(Err(panic)) => std::panic::resume_unwind(panic),
        Err(error) => {
            eprintln!("error: cannot start a thread: {error}");
            ExitCode::FAILURE
        }
    }
}

fn execute(arguments: impl IntoIterator<Item = impl Into<OsString>>, context: Context) -> Status {
    let arguments = arguments.into_iter().map(Into::into).collect();
    let arguments = script_arguments::separate(arguments, &CommandLine::command());
    let outcome =
        match CommandLine::try_parse_from(["guesswork".into()].into_iter().chain(arguments)) {
            Ok(line) => dispatch(
                line.command,
                &line.run,
                &Context { settings: line.settings, ..context.clone() },
            ),
            Err(error) => show_usage(&error, &*context.console),
        };
    outcome.unwrap_or_else(|failure| failure.report(&*context.console, &context.interrupt))
}

fn dispatch(command: Option<TopCommand>, run: &run::RunArguments, context: &Context) -> Outcome {
    let Some(command) = command else {
        refuse_mistyped_command(run.script_file())?;
        return run::run(run, context);
    };
    if *run != run::RunArguments::default() {
        return Err(Failure::usage("a script, -e and -i cannot stand before a command"));
    }
    match command {
        TopCommand::Play(arguments) => play::run(&arguments, context),
        TopCommand::Assist(arguments) => assist::run(&arguments, context),
        TopCommand::Review(arguments) => review::run(&arguments, context),
        TopCommand::Check(arguments) => {
            check::run(&arguments, context).map_err(Failure::even_if_output_closed)
        }
        TopCommand::Lsp(_) => lsp::run(context),
        TopCommand::Test(arguments) => {
            test::run(&arguments, context).map_err(Failure::even_if_output_closed)
        }
        TopCommand::Record(arguments) => record::run(&arguments, context),
        TopCommand::Solving(command) => {
            solving::run(command, context).map_err(Failure::even_if_output_closed)
        }
        TopCommand::Class(command) => {
            class::run(command, context).map_err(Failure::even_if_output_closed)
        }
        TopCommand::Words(arguments) => words::run(&arguments, context),
        TopCommand::Completions(arguments) => completions::run(&arguments, context),
        TopCommand::Notice => notice::run(context),
    }
}

/// Suggests a subcommand if the script does not exist and has a similar name. clap cannot do this, since it takes any
/// unknown word for a script.
fn refuse_mistyped_command(script: Option<&Path>) -> Result<(), Failure> {
    let Some(typed) = script.filter(|script| !script.exists()).and_then(Path::to_str) else {
        return Ok(());
    };
    let definition = CommandLine::command();
    let names =
        definition.get_subcommands().filter(|it| !it.is_hide_set()).map(clap::Command::get_name);
    match closest(typed, names) {
        Some(name) => Err(Failure::usage(format!(
            "there is no script or command {typed}; did you mean {name}?"
        ))),
        None => Ok(()),
    }
}

/// Prints clap's message. That may be the text of `--help` or `--version`, which clap also returns as errors.
fn show_usage(error: &clap::Error, console: &dyn Console) -> Outcome {
    let styled = |colour| {
        if colour { error.render().ansi().to_string() } else { error.render().to_string() }
    };
    if error.use_stderr() {
        console.write_error(&styled(console.screen().error_colour));
        return Ok(Status::USAGE);
    }
    console.write(&styled(console.screen().colour))?;
    Ok(Status::SUCCESS)
}
