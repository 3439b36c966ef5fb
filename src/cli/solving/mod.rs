//! The subcommands that search for strategies and check them.

mod checkpoint;
mod figures;
mod join;
mod progress;
mod show;
mod solve;
mod verify;

use super::{Context, Outcome};
pub use verify::read_strategy;

#[derive(Debug, clap::Subcommand)]
pub enum SolvingCommand {
    /// Find the best strategy for a game, and prove it
    Solve(solve::SolveArguments),
    /// Make one proof of the parts that `solve --part` has done
    Join(join::JoinArguments),
    /// Play a strategy file against every secret
    Verify(verify::VerifyArguments),
    /// Show a strategy file as a tree, a page or a graph
    Show(show::ShowArguments),
}

pub fn run(command: SolvingCommand, context: &Context) -> Outcome {
    match command {
        SolvingCommand::Solve(arguments) => solve::run(&arguments, context),
        SolvingCommand::Join(arguments) => join::run(&arguments, context),
        SolvingCommand::Verify(arguments) => verify::run(&arguments, context),
        SolvingCommand::Show(arguments) => show::run(&arguments, context),
    }
}
