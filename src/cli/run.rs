//! With no subcommand: a script, `-e`, or the prompt.

use std::path::PathBuf;

use super::{Context, Failure, Outcome, Status};
use crate::repl::Repl;
use crate::script::{self, Ending, Session, Source, lexer};

#[derive(Debug, Clone, Default, PartialEq, Eq, clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// A Rhai script to run; with none, the prompt opens
    #[arg(value_name = "SCRIPT", conflicts_with = "code")]
    pub script: Option<PathBuf>,
    /// Run CODE and print its value
    #[arg(short = 'e', long = "eval", value_name = "CODE", allow_hyphen_values = true)]
    pub code: Option<String>,
    /// Open the prompt after the script, with its variables and functions
    #[arg(short, long)]
    pub interactive: bool,
    /// What a `#!` line passes on, which has no `--` before it
    #[arg(hide = true)]
    bare_arguments: Vec<String>,
    /// Given to the script as ARGS
    #[arg(value_name = "ARGS", last = true)]
    arguments: Vec<String>,
}

impl Arguments {
    pub fn for_the_script(&self) -> Vec<String> {
        [&self.bare_arguments[..], &self.arguments].concat()
    }

    pub fn source(&self) -> Result<Option<Source>, Failure> {
        let code = self.code.as_ref().map(|code| Source::new("-e", code));
        Ok(self.script.as_deref().map(Source::read).transpose()?.or(code))
    }
}

pub fn run(arguments: &Arguments, context: &Context) -> Outcome {
    let source = arguments.source()?;
    let host = context.host()?;
    let Some(source) = source.as_ref().filter(|_| !arguments.interactive) else {
        let repl = Repl::new(
            host,
            &arguments.for_the_script(),
            context.terminal.clone(),
            context.profile.clone(),
        );
        let status = Status::new(repl.run(source.as_ref())?);
        return Ok(context.interrupt.ending_signal().map_or(status, |_| Status::INTERRUPTED));
    };
    let mut session = Session::new(host);
    session.set_arguments(&arguments.for_the_script());
    let rhai = arguments.code.as_deref().and_then(|code| session.translate(code));
    let source = &rhai.map_or_else(|| source.clone(), |rhai| Source::new(source.name(), &rhai));
    let shows_value = arguments.code.is_some() && !lexer::lex(source.text()).ends_statement();
    let ended = if shows_value { session.run_entry(source) } else { session.run_script(source) };
    if let (true, Ok(Ending::Value(value))) = (shows_value, &ended)
        && !value.is_unit()
    {
        session.puts(value)?;
    }
    conclude(ended, context)
}

/// The status of a program whose script ended this way.
pub fn conclude(ended: Result<Ending, script::Failure>, context: &Context) -> Outcome {
    match ended {
        Ok(Ending::Value(_)) => Ok(Status::SUCCESS),
        Ok(Ending::Exit(status)) => Ok(Status::new(status)),
        Err(script::Failure::Console(error)) => Err(error.into()),
        Err(script::Failure::Script(diagnostic)) => {
            context.console.write_error(&diagnostic.render(context.console.screen().error_colour));
            Ok(Status::FAILURE)
        }
    }
}
