//! The entrants of a contest: built-in players, scripts and other programs.

use std::ffi::OsString;
use std::fmt;
use std::path::Path;

use crate::process::Command;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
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

/// Whether a script may use `solve` and the built-in players.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Solver {
    #[default]
    Allowed,
    Barred,
}

#[derive(Debug, Clone)]
pub struct Entrant {
    pub name: String,
    /// The name to show on a page, which other students see too.
    pub public_name: String,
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
    /// Whether the entrant is a script. Its process is then guesswork, which reports what the
    /// script threw.
    pub is_script: bool,
}

impl Entrant {
    fn new(name: String, player: Player) -> Self {
        Self { public_name: name.clone(), name, player }
    }

    pub fn built_in(name: String, built_in: BuiltIn) -> Self {
        Self::new(name, Player::BuiltIn(built_in))
    }

    /// Makes an entrant of a script. Its child process runs [`super::serve`].
    pub fn script(name: String, role: Role, path: &Path, solver: Solver) -> Self {
        let solver = format!("--solver={solver:?}").to_lowercase();
        let words = ["entrant".into(), role.to_string(), solver, "--".into()].map(OsString::from);
        let command = Command::guesswork(words.into_iter().chain([path.into()]));
        Self::new(name, Player::Outside(Outsider { command, is_script: true }))
    }

    pub fn program(name: String, command: Command) -> Self {
        Self::new(name, Player::Outside(Outsider { command, is_script: false }))
    }

    pub fn known_as(self, public_name: String) -> Self {
        Self { public_name, ..self }
    }

    /// Passes the entrant's command, if it has one, through `place`, which can set its folder or
    /// limits.
    pub fn placed(mut self, place: impl FnOnce(Command) -> Command) -> Self {
        if let Player::Outside(outsider) = &mut self.player {
            outsider.command = place(outsider.command.clone());
        }
        self
    }
}
