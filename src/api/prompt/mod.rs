//! The prompt, for a front end that has its own line editor.

mod console;
mod recording;

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::rc::Rc;

use super::session::console_error;
use super::{Console, Error, PromptOptions};
use crate::language::{Host, Source};
use crate::repl::{self, EntryDraft, Highlight, Repl, Step};
use crate::support::chance::Chance;
use crate::support::platform;
use crate::transcript::Recorder;
use console::QueuedConsole;
use recording::Recording;

/// What the line editor should hold after [`Prompt::enter`].
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum NextEntry {
    /// The editor should be empty.
    #[default]
    Empty,
    /// An entry that needs more lines, with the indentation of the next one. It has not run.
    Unfinished(String),
    /// A correction of the entry that failed, or that entry itself for the user to correct.
    Offered(String),
    /// The lines that [`Prompt::enter_first`] has not run.
    Waiting(String),
}

/// The ways to complete some code, as [`Prompt::complete`] returns them.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completions {
    /// The byte offset from which each of the words would replace the rest of the code.
    pub start: usize,
    /// The possible words, in alphabetical order.
    pub words: Vec<String>,
    /// The signature of the function being called, if the code ends inside a call.
    pub signature: Option<String>,
}

/// The command's prompt: results after `=>`, errors, `:help` and the other commands, and completion.
pub struct Prompt {
    /// This is `None` only while the prompt is being dropped.
    repl: Option<Repl>,
    host: Rc<Host>,
    console: Rc<QueuedConsole>,
    recording: Recording,
    /// The recordings of the sessions before the last restart.
    earlier: Vec<Recording>,
    options: PromptOptions,
}

impl Prompt {
    /// Starts a session over `console`.
    pub fn new(console: impl Console + 'static, options: &PromptOptions) -> Self {
        let console = Rc::new(QueuedConsole::new(Box::new(console), options.interrupt.clone()));
        Self::start(console, options.clone())
    }

    fn start(console: Rc<QueuedConsole>, options: PromptOptions) -> Self {
        let seed = options.seed.unwrap_or_else(Chance::fresh_seed);
        let recorder = Rc::new(Recorder::new(console.clone(), options.interrupt.clone()));
        let host = options.host(recorder.clone(), Chance::from_seed(seed), None);
        let repl = Repl::new(host.clone(), options.setup(Vec::new()), Some(console.clone()), None);
        let recording = Recording::new(recorder, seed);
        Self { repl: Some(repl), host, console, recording, earlier: Vec::new(), options }
    }

    /// Starts a new session, as after `exit`. The transcript keeps the old one as a run of its own.
    pub fn restart(&mut self) {
        let mut next = Self::start(self.console.clone(), self.options.clone());
        next.earlier = std::mem::take(&mut self.earlier);
        let unused = Recording::new(self.recording.recorder.clone(), 0);
        next.earlier.push(std::mem::replace(&mut self.recording, unused));
        *self = next;
    }

    /// Replaces [`PromptOptions::files`] for the entries that follow.
    pub fn set_files(&mut self, files: BTreeMap<String, String>) {
        self.options.files = files;
        self.host.given_files.replace(self.options.given_files());
    }

    /// Takes typed or pasted lines. Each line goes to whatever reads next: the prompt, or a
    /// question that an entry asks. An entry's own errors are shown on the console; `exit` gives
    /// [`Error::Exit`].
    pub fn enter(&mut self, lines: &str) -> Result<NextEntry, Error> {
        self.options.interrupt.clear();
        self.console.set_lines(Some(lines));
        while !self.options.interrupt.is_raised() && self.run_next_entry()? {}
        Ok(self.console.next_entry.take())
    }

    /// Takes lines like [`Self::enter`], but runs only the first entry. The remaining lines are
    /// returned as [`NextEntry::Waiting`].
    pub fn enter_first(&mut self, lines: &str) -> Result<NextEntry, Error> {
        self.options.interrupt.clear();
        self.console.set_lines(Some(lines));
        self.run_next_entry()?;
        Ok(match self.console.take_lines() {
            Some(rest) if !self.options.interrupt.is_raised() => NextEntry::Waiting(rest),
            _ => self.console.next_entry.take(),
        })
    }

    /// Runs a script as `:load` would. Its imports start from the folder in `path`. The transcript
    /// leaves it out.
    pub fn load(&mut self, path: &str, script: &str) -> Result<(), Error> {
        self.options.interrupt.clear();
        self.console.set_lines(None);
        self.record(path, |repl| {
            platform::mark_entry_unrepeatable();
            repl.take_script(&Source::new(path, script))
        })
    }

    /// Returns the completions for `code`, which is the text before the cursor. None of it is run.
    pub fn complete(&self, code: &str) -> Completions {
        let session = self.repl().session().borrow();
        let found = repl::complete(code, session.vocabulary());
        let call = repl::code_in(code).and_then(|it| repl::open_call(it, session.vocabulary()));
        let signature = call.map(|call| call.signature.to_string());
        Completions { start: found.start, words: found.words, signature }
    }

    /// Returns the names of the session's variables and functions, in alphabetical order.
    pub fn names(&self) -> Vec<String> {
        let session = self.repl().session().borrow();
        let known = session.vocabulary();
        let variables = known.variables().map(|(name, _)| name.to_owned());
        let variables = variables.filter(|name| name != "_" && name != "ARGS");
        let mut names: Vec<String> =
            variables.chain(known.own_functions().map(|it| it.name)).collect();
        names.sort();
        names.dedup();
        names
    }

    /// Returns the byte ranges of `code` that have a colour, in order.
    pub fn colours(code: &str, cursor: Option<usize>) -> Vec<(Range<usize>, Highlight)> {
        if repl::code_in(code).is_some() { repl::colours(code, cursor) } else { Vec::new() }
    }

    /// Returns the session as a transcript that `guesswork test` passes. To make sure of that, the
    /// session is replayed without [`PromptOptions::files`]. Entries that then show something else
    /// are left out, and are named at the top.
    pub fn transcript(&self) -> Result<String, Error> {
        self.options.interrupt.clear();
        let options = PromptOptions { files: BTreeMap::new(), ..self.options.clone() };
        let (mut runs, mut left_out) = (Vec::new(), Vec::new());
        for recording in self.earlier.iter().chain([&self.recording]) {
            if !recording.is_empty() || runs.is_empty() {
                let run = recording.check(&options)?;
                runs.push(run.text);
                left_out.extend(run.left_out);
            }
        }
        if !left_out.is_empty() {
            let titles = left_out.join("\n  - ");
            runs.insert(
                0,
                format!("Left out, since the command would not show the same:\n  - {titles}\n"),
            );
        }
        Ok(runs.join("\n"))
    }

    fn repl(&self) -> &Repl {
        self.repl.as_ref().expect("the prompt has not been dropped")
    }

    /// Runs one entry. Returns false if no whole entry is left.
    fn run_next_entry(&mut self) -> Result<bool, Error> {
        let mut draft = EntryDraft::new(self.repl().session());
        if !self.host.on_own_stack(|| self.console.prepare_entry(&mut draft)) {
            return Ok(false);
        }
        let typed = draft.into_text();
        self.record(&typed, Repl::take_entry).map(|()| true)
    }

    fn record(&mut self, typed: &str, run: impl FnOnce(&mut Repl) -> Step) -> Result<(), Error> {
        let repl = self.repl.as_mut().expect("the prompt has not been dropped");
        self.recording.recorder.resume();
        platform::take_difference();
        let step = self.host.on_own_stack(|| {
            let step = run(repl);
            repl.end_line().map_or_else(|error| ControlFlow::Break(Err(error)), |()| step)
        });
        let is_repeatable = !platform::take_difference();
        match step {
            ControlFlow::Continue(()) => {
                self.recording.add(typed, is_repeatable, None);
                Ok(())
            }
            ControlFlow::Break(Ok(status)) => {
                self.recording.add(typed, is_repeatable, Some(status));
                Err(Error::Exit(status))
            }
            ControlFlow::Break(Err(error)) => {
                self.recording.add(typed, false, None);
                Err(console_error(error))
            }
        }
    }
}

impl Drop for Prompt {
    /// Rhai drops nested values by recursion, so this needs the session's big stack.
    fn drop(&mut self) {
        self.host.on_own_stack(|| drop(self.repl.take()));
    }
}
