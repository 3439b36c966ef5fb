//! The subcommands that search for strategies and check them.

use super::{Context, Outcome};

#[derive(Debug, clap::Subcommand)]
pub enum Command {}

pub fn run(command: Command, _context: &Context) -> Outcome {
    match command {}
}
