//! A program to start: its words, folder, environment and limits.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Instant;

use super::java;
use super::sandbox::{self, Restriction, Sandbox};
use crate::games::input::{BadCommand, split_command};

pub const DEFAULT_MEMORY_MIB: u64 = 1024;
/// The environment variable that holds a number from which a program can seed its random generator.
pub const SEED_VARIABLE: &str = "GUESSWORK_SEED";

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("there is no program {0} on this machine; install it, or correct the command")]
pub struct NotInstalled(pub String);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Command {
    /// The program and its arguments, so there is always at least one word.
    words: Vec<OsString>,
    folder: Option<PathBuf>,
    variables: Vec<(&'static str, OsString)>,
    pub(super) memory_mib: u64,
    /// The time at which the program is ended, whatever it is doing.
    pub(super) last_moment: Option<Instant>,
    confinement: Option<Confinement>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Confinement {
    sandbox: Sandbox,
    /// The only folder that the program can change.
    home: PathBuf,
    /// The files that were made for the program, which it may read.
    files: Vec<PathBuf>,
}

impl Command {
    /// Returns a command that runs this same executable, with these arguments.
    pub fn guesswork(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self::of(std::iter::once("guesswork".into()).chain(arguments.into_iter().map(Into::into)))
    }

    pub(super) fn of(words: impl Iterator<Item = OsString>) -> Self {
        Self {
            words: words.collect(),
            folder: None,
            variables: Vec::new(),
            memory_mib: DEFAULT_MEMORY_MIB,
            last_moment: None,
            confinement: None,
        }
    }

    pub fn in_folder(self, folder: &Path) -> Self {
        Self { folder: Some(folder.to_owned()), ..self }
    }

    pub fn with_memory_mib(self, memory_mib: u64) -> Self {
        Self { memory_mib, ..self }
    }

    pub fn with_variable(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    /// Passes a seed in the environment. It also sets Python's hash seed, which decides the order
    /// of sets and has only 32 bits.
    pub fn with_seed(self, seed: u64) -> Self {
        self.with_variable(SEED_VARIABLE, seed.to_string())
            .with_variable("PYTHONHASHSEED", (seed as u32).to_string())
    }

    /// Sets a variable to the path of a file, and lets a sandboxed program read that file.
    pub fn with_file(self, variable: &'static str, file: &Path) -> Self {
        self.with_readable(file).with_variable(variable, file)
    }

    pub(super) fn with_readable(mut self, path: &Path) -> Self {
        if let Some(confinement) = &mut self.confinement {
            confinement.files.push(path.to_owned());
        }
        self
    }

    pub(super) fn with_first_argument(mut self, argument: OsString) -> Self {
        self.words.insert(1, argument);
        self
    }

    pub fn until(self, last_moment: Option<Instant>) -> Self {
        Self { last_moment, ..self }
    }

    pub(super) fn confined(self, sandbox: &Sandbox, home: &Path) -> Self {
        let (sandbox, home) = (sandbox.clone(), home.to_owned());
        Self { confinement: Some(Confinement { sandbox, home, files: Vec::new() }), ..self }
    }

    /// Replaces each argument that is `placeholder` with all of `words`.
    pub fn filled_in(mut self, placeholder: &str, words: &[PathBuf]) -> Self {
        while let Some(at) = self.arguments().iter().position(|word| word == placeholder) {
            self.words.splice(at + 1..=at + 1, words.iter().map(Into::into));
        }
        self
    }

    pub fn program(&self) -> String {
        self.words[0].to_string_lossy().into_owned()
    }

    pub fn arguments(&self) -> &[OsString] {
        &self.words[1..]
    }

    /// Finds the program's file. Returns `None` for a relative path such as `./run`, which depends
    /// on the folder that the program runs in.
    pub fn find_program(&self) -> Result<Option<PathBuf>, NotInstalled> {
        let name = Path::new(&self.words[0]);
        let found = match self.is_guesswork() {
            true => std::env::current_exe().ok(),
            false if name.is_relative() && name.components().count() > 1 => return Ok(None),
            false => which::which(name).ok(),
        };
        found.map(Some).ok_or_else(|| NotInstalled(self.program()))
    }

    /// Checks whether the program is `guesswork`. As in a transcript, that word means the running executable, whether
    /// or not it is installed.
    fn is_guesswork(&self) -> bool {
        self.words[0] == "guesswork"
    }

    /// Returns the only folder that the program can change, if it is sandboxed.
    pub(super) fn home(&self) -> Option<&Path> {
        self.confinement.as_ref().map(|confinement| &*confinement.home)
    }

    /// Builds the rules for a sandboxed program. `terminal` is the device that the program's
    /// streams lead to.
    pub(super) fn restriction(
        &self,
        terminal: Option<PathBuf>,
    ) -> std::io::Result<Option<Restriction>> {
        let Some(Confinement { sandbox, home, files }) = &self.confinement else { return Ok(None) };
        let writable: Vec<PathBuf> = terminal.into_iter().chain([home.clone()]).collect();
        Restriction::new(&[&sandbox.readable, &files[..]].concat(), &writable).map(Some)
    }

    pub(super) fn runs(&self, name: &str) -> bool {
        Path::new(&self.words[0]).ends_with(name)
    }

    pub(super) fn prepare(&self) -> std::io::Result<std::process::Command> {
        let is_ours = self.is_guesswork();
        let program = if is_ours { std::env::current_exe()? } else { (&self.words[0]).into() };
        let mut command = std::process::Command::new(&program);
        if let Some(Confinement { home, .. }) = &self.confinement {
            let inherited = std::env::vars_os().filter(|(name, _)| sandbox::is_inherited(name));
            command.env_clear().envs(inherited).env("LC_ALL", "C.UTF-8");
            command.envs([("HOME", home), ("TMPDIR", home)]);
        }
        if self.runs("java") || self.runs("javac") {
            let heap = java::heap_option(self.arguments(), self.home().is_none(), self.memory_mib);
            // Java takes no notice of TMPDIR.
            let homes = self.confinement.iter().map(|it| it.home.display());
            let options = homes.map(|home| format!("-Djava.io.tmpdir={home}")).chain(heap);
            let prefix = if self.runs("javac") { "-J" } else { "" };
            command.args(options.map(|option| format!("{prefix}{option}")));
        }
        if self.runs("irb") {
            // Some versions of irb redraw their line on a dumb terminal too.
            command.args(["--nomultiline", "--nosingleline"]);
        }
        command.args(&self.words[1..]).envs([("TERM", "dumb"), ("NO_COLOR", "1")]);
        command.env_remove("CLICOLOR_FORCE").envs(self.variables.iter().cloned());
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        Ok(command)
    }
}

impl FromStr for Command {
    type Err = BadCommand;

    fn from_str(line: &str) -> Result<Self, BadCommand> {
        let words = split_command(line)?;
        if words.is_empty() {
            return Err(BadCommand::Empty);
        }
        Ok(Self::of(words.into_iter().map(Into::into)))
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<_> = self.words.iter().map(|word| word.to_string_lossy()).collect();
        let quoter = shlex::Quoter::new().allow_nul(true);
        f.write_str(&quoter.join(words.iter().map(AsRef::as_ref)).map_err(|_| fmt::Error)?)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    #[test]
    fn only_an_unquoted_operator_asks_for_a_shell() {
        assert_eq!(split_command("a | b"), Err(BadCommand::Shell("|".into())));
        assert_eq!(split_command("a '|' 'b | c'").unwrap(), ["a", "|", "b | c"]);
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn a_command_reads_back_from_how_it_is_shown(
            words in prop::collection::vec(r#"[a |;<'"\\$#é]{0,4}"#, 1..5),
        ) {
            let command = Command::of(words.into_iter().map(Into::into));
            prop_assert_eq!(command.to_string().parse(), Ok(command));
        }
    }
}
