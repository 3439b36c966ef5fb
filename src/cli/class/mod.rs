//! The subcommands for a teacher's class.

mod arena;
mod entrants;
mod grade;
mod marking;
mod options;

use super::{Context, Outcome};
pub use marking::{conclude, mark_class};
pub use options::{Class, Reports, refuse_settings};

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Play finders and keepers, in any language, and rank them
    Arena(Box<arena::Arguments>),
    /// Grade a student's game or functions by using them
    Grade(Box<grade::Arguments>),
    /// Play a Rhai entrant over the arena's protocol
    #[command(hide = true)]
    Entrant(entrants::Arguments),
}

pub fn run(command: Command, context: &Context) -> Outcome {
    match command {
        Command::Arena(arguments) => arena::run(&arguments, context),
        Command::Grade(arguments) => grade::run(&arguments, context),
        Command::Entrant(arguments) => entrants::serve(&arguments, context),
    }
}
