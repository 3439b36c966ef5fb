//! The subcommands for a teacher's class.

mod aliases;
mod arena;
mod entrants;
mod grade;
mod key;
mod marking;
mod options;
mod workplace;

use super::{Context, Outcome};
pub use marking::{Examination, conclude, examine_class};
pub use options::{ClassOptions, Reports, refuse_settings};
pub use workplace::Workplaces;

#[derive(Debug, clap::Subcommand)]
pub enum ClassCommand {
    /// Play finders and keepers, in any language, and rank them
    Arena(Box<arena::ArenaArguments>),
    /// Grade an assignment for a whole class, or one program by using it
    Grade(Box<grade::GradeArguments>),
    /// Play a Rhai entrant over the arena's protocol
    #[command(hide = true)]
    Entrant(entrants::EntrantArguments),
}

pub fn run(command: ClassCommand, context: &Context) -> Outcome {
    match command {
        ClassCommand::Arena(arguments) => arena::run(&arguments, context),
        ClassCommand::Grade(arguments) => grade::run(&arguments, context),
        ClassCommand::Entrant(arguments) => entrants::serve(&arguments, context),
    }
}
