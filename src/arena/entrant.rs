//! Who takes part.

use std::fmt;

use crate::process::Command;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Role {
    Finder,
    Keeper,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Finder => "finder",
            Self::Keeper => "keeper",
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum BuiltIn {
    Naive,
    Random,
    Fabulous,
}

#[derive(Debug, Clone)]
pub struct Entrant {
    pub name: String,
    pub(super) player: Player,
}

#[derive(Debug, Clone)]
pub(super) enum Player {
    BuiltIn(BuiltIn),
    Outside(Outsider),
}

/// An entrant that runs in a child process.
#[derive(Debug, Clone)]
pub(super) struct Outsider {
    pub command: Command,
    /// A script's process is ours, and tells what the script threw.
    pub is_script: bool,
}

impl Entrant {
    pub fn built_in(name: String, built_in: BuiltIn) -> Self {
        Self { name, player: Player::BuiltIn(built_in) }
    }

    /// `command` must end up in [`super::serve`].
    pub fn script(name: String, command: Command) -> Self {
        Self { name, player: Player::Outside(Outsider { command, is_script: true }) }
    }

    pub fn program(name: String, command: Command) -> Self {
        Self { name, player: Player::Outside(Outsider { command, is_script: false }) }
    }
}
