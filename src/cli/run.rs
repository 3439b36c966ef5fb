//! Runs a script, `-e` code or the prompt, when there is no subcommand.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Context, Failure, Outcome, Status};
use crate::classroom::graders;
use crate::language::{Language, Source};
use crate::repl::{LineEditor, Repl, SessionSetup};
use crate::ruby::SourceKind;

const STDIN: &str = "-";

#[derive(Debug, Clone, Default, PartialEq, Eq, clap::Args)]
#[group(skip)]
pub struct RunArguments {
    /// A script to run (Ruby if its name ends in .rb), or - for stdin; with none, the prompt opens
    #[arg(value_name = "SCRIPT", conflicts_with = "code")]
    pub script: Option<PathBuf>,
    /// Run CODE and print its value
    #[arg(short = 'e', long = "eval", value_name = "CODE", allow_hyphen_values = true)]
    pub code: Option<String>,
    /// Open the prompt after the script, with its variables and functions
    #[arg(short, long)]
    pub interactive: bool,
    /// Read the script, -e and the prompt's entries as Ruby
    #[arg(long)]
    pub ruby: bool,
    /// Give all that follows SCRIPT to the script, guesswork's own options too
    #[arg(long = "script", requires = "script")]
    passes_all: bool,
    /// Given to the script as ARGS
    #[arg(value_name = "ARGS", last = true)]
    pub arguments: Vec<String>,
}

impl RunArguments {
    pub fn script_file(&self) -> Option<&Path> {
        self.script.as_deref().filter(|script| script.as_os_str() != STDIN)
    }

    pub fn opens_prompt(&self) -> bool {
        self.interactive || (self.script.is_none() && self.code.is_none())
    }

    fn source(&self, context: &Context) -> Result<Option<Source>, Failure> {
        Ok(match (self.script_file(), &self.script) {
            (Some(file), _) => Some(Source::read(file)?),
            (None, Some(_)) => Some(Source::new("stdin", &context.console.read_to_end()?)),
            (None, None) => self.code.as_ref().map(|code| Source::new("-e", code)),
        })
    }
}

pub fn run(arguments: &RunArguments, context: &Context) -> Outcome {
    let source = arguments.source(context)?;
    let host = context.host()?;
    let setup = SessionSetup {
        topics: graders::all_topics(),
        arguments: arguments.arguments.clone(),
        language: Language::of_run(arguments.ruby, source.as_ref()),
    };
    let editor = context.terminal.clone().map(|terminal| terminal as Rc<dyn LineEditor>);
    if !arguments.interactive
        && let Some(source) = &source
    {
        let kind =
            if arguments.code.is_some() { SourceKind::Expression } else { SourceKind::Script };
        return Ok(Status::new(setup.run(host, editor, source, kind)?));
    }
    let repl = Repl::new(host, setup, editor, context.profile.clone());
    let status = Status::new(repl.run(source.as_ref())?);
    Ok(if context.interrupt.ending_signal().is_some() { Status::INTERRUPTED } else { status })
}
