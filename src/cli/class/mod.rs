//! The subcommands for a teacher's class.

mod marking;
mod options;

use super::{Context, Outcome};
pub use marking::{conclude, mark_class};
pub use options::{Class, Reports, refuse_settings};

#[derive(Debug, clap::Subcommand)]
pub enum Command {}

pub fn run(command: Command, _context: &Context) -> Outcome {
    match command {}
}
