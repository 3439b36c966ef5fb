//! The subcommands that search for strategies and check them.

mod figures;
mod progress;
mod solve;
mod verify;

use super::{Context, Outcome};

#[derive(Debug, clap::Subcommand)]
pub enum SolvingCommand {
    /// Find the best strategy for a game, and prove it
    Solve(solve::SolveArguments),
    /// Play a strategy file against every secret
    Verify(verify::VerifyArguments),
}

pub fn run(command: SolvingCommand, context: &Context) -> Outcome {
    match command {
        SolvingCommand::Solve(arguments) => solve::run(&arguments, context),
        SolvingCommand::Verify(arguments) => verify::run(&arguments, context),
    }
}
