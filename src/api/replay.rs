//! Replaying a log of the prompt or of a script, without the command.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::{Error, PromptOptions};
use crate::chance::Chance;
use crate::console::{Console, ConsoleError, ENTRY_PROMPT};
use crate::files::{self, FileError};
use crate::input::{BadWordFile, ListOptions, WordFile};
use crate::repl::{Repl, SourceKind};
use crate::rules::Dictionary;
use crate::script::Source;
use crate::transcript::{DEFAULT_TIME_LIMIT, Document, Fault, NOTHING_TO_RUN, Replay};

/// One run of a log.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReplayedRun {
    /// The line of its command, counted from 1.
    pub line: usize,
    /// As the log has it.
    pub command: String,
    /// Its line, its cause and the lines that differ, as `guesswork test` shows them. `None` if it passed.
    pub fault: Option<String>,
}

/// Does what `guesswork test` does for a log that is not Markdown. A log that starts with `>> ` needs no
/// command. A command may have `--seed`, `--picks`, `--words`, `-e`, `-i` and a script with its
/// arguments; any other fails its run.
pub fn replay(log: &str, options: &PromptOptions) -> Result<Vec<ReplayedRun>, Error> {
    let log = log.trim_start_matches('\u{feff}');
    let mut runs = Document::of_text(log.to_owned()).runs;
    if runs.is_empty() && log.trim_start().starts_with(ENTRY_PROMPT) {
        runs = Document::of_text(format!("$ guesswork\n{}", log.trim_start())).runs;
        runs[0].line = log[..log.len() - log.trim_start().len()].matches('\n').count();
    }
    if runs.is_empty() {
        return Err(Error::Transcript(NOTHING_TO_RUN.to_owned()));
    }
    let replay = replayer(options);
    let replayed = runs.iter().map(|run| {
        let fault = replay.check(run).map_err(|_| Error::Interrupted)?;
        let (line, command) = (run.line.max(1), format!("guesswork{}", run.arguments));
        Ok(ReplayedRun { line, command, fault: fault.as_ref().map(describe) })
    });
    replayed.collect()
}

/// A recording of one run, with wildcards for what differs from run to run.
pub(super) fn repeatable(log: String, options: &PromptOptions) -> Result<String, Error> {
    let document = Document::of_text(log);
    let loosened = replayer(options).loosened(&document.runs[0]).map_err(|_| Error::Interrupted)?;
    let run = loosened.map_err(|fault| {
        Error::Transcript(format!("the session does not replay; {}", describe(&fault)))
    })?;
    Ok(document.text_with(&[run]))
}

fn describe(fault: &Fault) -> String {
    format!("line {fault}")
}

fn replayer(options: &PromptOptions) -> Replay {
    let (options, interrupt) = (options.clone(), options.interrupt.clone());
    let runner = Arc::new(move |words: Vec<String>, console: Rc<dyn Console>, interrupt| {
        let options = PromptOptions { interrupt, ..options.clone() };
        let ended = ScriptCommand::parse(words).and_then(|it| it.run(&options, console.clone()));
        ended.unwrap_or_else(|error| {
            console.complain(&error.to_string());
            if options.interrupt.is_raised() { 130 } else { 1 }
        })
    });
    Replay { runner, time_limit: DEFAULT_TIME_LIMIT, interrupt }
}

#[derive(Debug, thiserror::Error)]
enum CannotRun {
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
    script: Option<String>,
    arguments: Vec<String>,
}

impl ScriptCommand {
    fn parse(words: Vec<String>) -> Result<Self, CannotRun> {
        let (mut command, mut words) = (Self::default(), words.into_iter());
        while let Some(word) = words.next() {
            let joined = word.split_once('=').filter(|_| word.starts_with("--"));
            let (name, joined) = joined.map_or((&*word, None), |(name, value)| (name, Some(value)));
            let invalid = || CannotRun::Value(name.to_owned());
            let mut value =
                || joined.map(str::to_owned).or_else(|| words.next()).ok_or_else(invalid);
            match name {
                "--seed" => command.seed = Some(value()?.parse().map_err(|_| invalid())?),
                "--picks" => command.picks.extend(value()?.split(',').map(str::to_owned)),
                "--words" => command.words = Some(value()?),
                "-e" | "--eval" => command.code = Some(value()?),
                "-i" | "--interactive" => command.is_interactive = true,
                "--" => command.arguments.extend(words.by_ref()),
                _ if name.starts_with('-') => return Err(CannotRun::Unsupported(word)),
                _ if command.script.is_some() => command.arguments.push(word),
                _ if name.contains(['.', '/']) => command.script = Some(word),
                _ => return Err(CannotRun::Unsupported(word)),
            }
        }
        Ok(command)
    }

    fn run(self, options: &PromptOptions, console: Rc<dyn Console>) -> Result<u8, CannotRun> {
        let read = |path: &str| {
            let given = options.files.get(path.trim_start_matches("./"));
            given.cloned().map_or_else(|| files::read_text(Path::new(path)), Ok)
        };
        let source = match (&self.script, &self.code) {
            (Some(_), Some(_)) => return Err(CannotRun::Unsupported("-e".to_owned())),
            (Some(path), None) => Some((Source::new(path, &read(path)?), SourceKind::Script)),
            (None, code) => code.as_ref().map(|it| (Source::new("-e", it), SourceKind::Expression)),
        };
        let words = self.words.map(|path| {
            let file = WordFile::parse(&read(&path)?, &ListOptions::default());
            file.map(|it| Dictionary::new(it.words)).map_err(|cause| CannotRun::Words(path, cause))
        });
        let chance = Chance::from_seed(self.seed.unwrap_or_else(Chance::fresh_seed));
        let host = options.host(console, chance.with_picks(self.picks), words.transpose()?);
        let setup = options.setup(self.arguments);
        Ok(match source {
            Some((source, kind)) if !self.is_interactive => setup.run(host, &source, kind)?,
            _ => Repl::new(host, setup, None, None).run(source.as_ref().map(|it| &it.0))?,
        })
    }
}
