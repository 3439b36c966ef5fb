//! The commands of a log that can run without the command line.

use std::path::Path;
use std::rc::Rc;

use super::Substitute;
use crate::api::PromptOptions;
use crate::games::input::{BadWordFile, ListOptions, WordFile};
use crate::games::rules::Dictionary;
use crate::language::{Language, Source};
use crate::repl::{Repl, SessionSetup};
use crate::ruby::SourceKind;
use crate::support::chance::Chance;
use crate::support::console::{Console, ConsoleError};
use crate::support::files::FileError;

#[derive(Debug, thiserror::Error)]
pub enum CannotRun {
    #[error("only the prompt and scripts replay here; for `{0}`, use `guesswork test`")]
    Unsupported(String),
    #[error("{0} lacks a valid value")]
    Value(String),
    #[error(transparent)]
    File(#[from] FileError),
    #[error("cannot use {0}: {1}")]
    Words(String, BadWordFile),
    #[error(transparent)]
    Console(#[from] ConsoleError),
}

#[derive(Debug, Default)]
struct ScriptCommand {
    seed: Option<u64>,
    picks: Vec<String>,
    words: Option<String>,
    code: Option<String>,
    is_interactive: bool,
    is_ruby: bool,
    script: Option<String>,
    arguments: Vec<String>,
}

impl ScriptCommand {
    fn parse(words: Vec<String>) -> Result<Self, CannotRun> {
        let (mut command, mut words) = (Self::default(), words.into_iter());
        while let Some(word) = words.next() {
            let (name, joined) = match word.split_once('=') {
                Some((name, value)) if word.starts_with("--") => (name, Some(value)),
                _ => (&*word, None),
            };
            let invalid = || CannotRun::Value(name.to_owned());
            let mut value =
                || joined.map(str::to_owned).or_else(|| words.next()).ok_or_else(invalid);
            match name {
                "-e" | "--eval" | "--ruby" if command.script.is_some() => {
                    command.arguments.push(word)
                }
                "--seed" => command.seed = Some(value()?.parse().map_err(|_| invalid())?),
                "--picks" => command.picks.extend(value()?.split(',').map(str::to_owned)),
                "--words" => command.words = Some(value()?),
                "-e" | "--eval" => command.code = Some(value()?),
                "-i" | "--interactive" => command.is_interactive = true,
                "--ruby" => command.is_ruby = true,
                "--" => command.arguments.extend(words.by_ref()),
                _ if name.starts_with('-') => return Err(CannotRun::Unsupported(word)),
                _ if command.script.is_some() => command.arguments.push(word),
                _ if name.contains(['.', '/']) => command.script = Some(word),
                _ => return Err(CannotRun::Unsupported(word)),
            }
        }
        Ok(command)
    }
}

/// A command with its files read.
pub struct PreparedRun {
    command: ScriptCommand,
    source: Option<(Source, SourceKind)>,
    words: Option<Dictionary>,
}

impl PreparedRun {
    pub fn of(
        words: Vec<String>,
        substitute: Option<&Substitute>,
        options: &PromptOptions,
    ) -> Result<Self, CannotRun> {
        let mut command = ScriptCommand::parse(words)?;
        if let Some(Substitute { script, picks }) = substitute
            && command.code.is_none()
        {
            command.is_interactive |= command.script.is_none();
            command.script = Some(script.clone());
            if !picks.is_empty() {
                command.picks.clone_from(picks);
            }
        }
        let files = options.given_files();
        let read = |path: &str| files.read(Path::new(path), &options.access());
        let source = match (&command.script, &command.code) {
            (Some(_), Some(_)) => return Err(CannotRun::Unsupported("-e".to_owned())),
            (Some(path), None) => Some((Source::new(path, &read(path)?), SourceKind::Script)),
            (None, code) => code.as_ref().map(|it| (Source::new("-e", it), SourceKind::Expression)),
        };
        let words = command.words.clone().map(|path| {
            let file = WordFile::parse(&read(&path)?, &ListOptions::default());
            file.map(|it| Dictionary::new(it.words)).map_err(|cause| CannotRun::Words(path, cause))
        });
        Ok(Self { command, source, words: words.transpose()? })
    }

    pub fn script(&self) -> Option<String> {
        self.command.script.clone()
    }

    /// Runs the command, and returns its exit status.
    pub fn run(
        self,
        options: &PromptOptions,
        console: Rc<dyn Console>,
    ) -> Result<u8, ConsoleError> {
        let Self { command, source, words } = self;
        let host = options.host(console, Chance::of_run(command.seed, command.picks), words);
        let setup = SessionSetup {
            language: Language::of_run(command.is_ruby, source.as_ref().map(|it| &it.0)),
            ..options.setup(command.arguments)
        };
        match source {
            Some((source, kind)) if !command.is_interactive => setup.run(host, None, &source, kind),
            _ => Repl::new(host, setup, None, None).run(source.as_ref().map(|it| &it.0)),
        }
    }
}
