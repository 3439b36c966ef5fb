//! `guesswork completions`

use clap::CommandFactory;
use clap_complete::Shell;

use super::{CommandLine, Context, Outcome};

#[derive(Debug, clap::Args)]
pub struct CompletionsArguments {
    /// The shell to write the script for
    shell: Shell,
}

pub fn run(arguments: &CompletionsArguments, context: &Context) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut CommandLine::command(), "guesswork", &mut script);
    context.print(&String::from_utf8(script)?)
}
