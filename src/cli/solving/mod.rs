//! The subcommands that search for strategies and check them.

mod figures;
mod progress;
mod solve;
mod verify;

use super::{Context, Outcome};

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Find the best strategy for a game, and prove it
    Solve(solve::Arguments),
    /// Play a strategy file against every secret
    Verify(verify::Arguments),
}

pub fn run(command: Command, context: &Context) -> Outcome {
    match command {
        Command::Solve(arguments) => solve::run(&arguments, context),
        Command::Verify(arguments) => verify::run(&arguments, context),
    }
}
