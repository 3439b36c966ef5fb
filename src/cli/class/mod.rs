//! The subcommands for a teacher's class.

use super::{Context, Outcome};

#[derive(Debug, clap::Subcommand)]
pub enum Command {}

pub fn run(command: Command, _context: &Context) -> Outcome {
    match command {}
}
