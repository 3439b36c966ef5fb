//! Replaying a log of the prompt or of a script, without the command.

mod command;

use std::rc::Rc;
use std::sync::Arc;

use super::{Error, PromptOptions};
use crate::console::{Console, ENTRY_PROMPT};
use crate::input::split_command;
use crate::transcript::{DEFAULT_TIME_LIMIT, Document, Fault, NOTHING_TO_RUN, Replay};
use command::PreparedRun;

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
        let (line, command) = (run.line.max(1), format!("guesswork{}", run.arguments));
        // In the run's output, a wildcard could hide this.
        let words = split_command(&run.arguments).ok();
        let fault = match words.and_then(|words| PreparedRun::of(words, options).err()) {
            Some(cause) => Some(format!("line {line}: {cause}")),
            None => replay.check(run).map_err(|_| Error::Interrupted)?.as_ref().map(describe),
        };
        Ok(ReplayedRun { line, command, fault })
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
        let prepared = PreparedRun::of(words, &options);
        let ended = prepared.and_then(|it| Ok(it.run(&options, console.clone())?));
        ended.unwrap_or_else(|error| {
            console.complain(&error.to_string());
            if options.interrupt.is_raised() { 130 } else { 1 }
        })
    });
    Replay { runner, time_limit: DEFAULT_TIME_LIMIT, interrupt }
}
