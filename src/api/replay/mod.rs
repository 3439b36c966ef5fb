//! Replaying a log of the prompt or of a script, without the command.

mod command;
mod handout;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::{Error, PromptOptions};
use crate::games::input::split_command;
use crate::support::console::{Console, ENTRY_PROMPT};
use crate::transcript::{DEFAULT_TIME_LIMIT, Document, Fault, NOTHING_TO_RUN, Replay, Run};
use command::PreparedRun;

/// One run of a log.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReplayedRun {
    /// The line of its command, counted from 1.
    pub line: usize,
    /// The command, as the log has it.
    pub command: String,
    /// The path of the script that ran, if one did.
    pub script: Option<String>,
    /// The fault as `guesswork test` shows it: its line, its cause and the lines that differ. It is
    /// `None` if the run passed.
    pub fault: Option<String>,
}

/// The script that a log is checked against, whatever its commands name.
#[derive(Debug, Clone)]
struct Substitute {
    script: String,
    /// These picks replace the log's own, unless there are none.
    picks: Vec<String>,
}

/// Does what `guesswork test` does for a log that is not Markdown. A log that starts with `>> ` needs no
/// command. A command may have `--seed`, `--picks`, `--words`, `-e`, `-i` and a script with its
/// arguments; any other fails its run.
pub fn replay(log: &str, options: &PromptOptions) -> Result<Vec<ReplayedRun>, Error> {
    let log = log.trim_start_matches('\u{feff}');
    let mut runs = Document::of_text(log.to_owned()).runs;
    if runs.is_empty() && log.trim_start().starts_with(ENTRY_PROMPT) {
        runs = handout::runs_in(log, &BTreeMap::new());
    }
    replay_runs(&runs, None, options)
}

/// Replays a log like [`replay`], but with `script` in place of the one that each command names. At
/// a prompt, it is loaded first. The log may also be a handout's, with commands such as
/// `attu1% ruby bagels.rb` or none.
///
/// If `picks` is empty, each run uses the picks of its command. A handout's run uses the picks of a
/// transcript in [`PromptOptions::files`] that shows the same lines.
pub fn replay_script(
    log: &str,
    script: &str,
    picks: &[String],
    options: &PromptOptions,
) -> Result<Vec<ReplayedRun>, Error> {
    let log = log.trim_start_matches('\u{feff}');
    let mut runs = Document::of_text(log.to_owned()).runs;
    if runs.is_empty() {
        runs = handout::runs_in(log, &options.files);
    }
    let substitute = Substitute { script: script.to_owned(), picks: picks.to_vec() };
    replay_runs(&runs, Some(substitute), options)
}

fn replay_runs(
    runs: &[Run],
    substitute: Option<Substitute>,
    options: &PromptOptions,
) -> Result<Vec<ReplayedRun>, Error> {
    if runs.is_empty() {
        return Err(Error::Transcript(NOTHING_TO_RUN.to_owned()));
    }
    let replay = replayer(substitute.clone(), options);
    let replay_run = |run: &Run| {
        let (line, command) = (run.line.max(1), format!("guesswork{}", run.arguments));
        // The command is checked first, since a wildcard in the run's output could hide that it
        // cannot run.
        let words = split_command(&run.arguments).unwrap_or_default();
        let (script, fault) = match PreparedRun::of(words, substitute.as_ref(), options) {
            Err(cause) => (None, Some(format!("line {line}: {cause}"))),
            Ok(prepared) => {
                let fault = replay.check(run).map_err(|_| Error::Interrupted)?;
                (prepared.script(), fault.as_ref().map(describe))
            }
        };
        Ok(ReplayedRun { line, command, script, fault })
    };
    runs.iter().map(replay_run).collect()
}

/// Replays a transcript of one run.
pub(super) fn first_fault(log: &str, options: &PromptOptions) -> Result<Option<Fault>, Error> {
    let document = Document::of_text(log.to_owned());
    replayer(None, options).check(&document.runs[0]).map_err(|_| Error::Interrupted)
}

fn describe(fault: &Fault) -> String {
    format!("line {fault}")
}

fn replayer(substitute: Option<Substitute>, options: &PromptOptions) -> Replay {
    let (options, interrupt) = (options.clone(), options.interrupt.clone());
    let runner = Arc::new(move |words: Vec<String>, console: Rc<dyn Console>, interrupt| {
        let options = PromptOptions { interrupt, ..options.clone() };
        let prepared = PreparedRun::of(words, substitute.as_ref(), &options);
        let ended = prepared.and_then(|it| Ok(it.run(&options, console.clone())?));
        ended.unwrap_or_else(|error| {
            console.complain(&error.to_string());
            if options.interrupt.is_raised() { 130 } else { 1 }
        })
    });
    Replay { runner, time_limit: DEFAULT_TIME_LIMIT, interrupt }
}
