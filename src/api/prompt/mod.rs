//! The prompt, for a front end that has its own line editor.

mod console;
mod options;

use std::ops::{ControlFlow, Range};
use std::rc::Rc;

pub use options::PromptOptions;

use super::replay::repeatable;
use super::session::console_error;
use super::{Console, Error};
use crate::chance::Chance;
use crate::platform;
use crate::repl::{self, EntryDraft, Highlight, Repl, Step};
use crate::script::{Host, Source};
use crate::transcript::Recorder;
use console::QueuedConsole;

/// An entry that prints more is left out of the transcript.
const MAX_RECORDED_ENTRY_BYTES: usize = 1 << 20;
const MAX_RECORDED_BYTES: usize = 16 << 20;

/// What the line editor should hold after [`Prompt::enter`].
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum NextEntry {
    /// Nothing.
    #[default]
    Empty,
    /// An entry that needs more lines, with the indentation of the next one. It has not run.
    Unfinished(String),
    /// A correction of the entry that failed, or that entry to be mended.
    Offered(String),
}

/// What could follow some code.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completions {
    /// The byte from which each of the words could replace the code.
    pub start: usize,
    /// In alphabetical order.
    pub words: Vec<String>,
    /// Of the call that the code ends inside.
    pub signature: Option<String>,
}

/// The command's prompt: results after `=>`, errors, `:help` and the other commands, and completion.
pub struct Prompt {
    /// `None` only while it is dropped.
    repl: Option<Repl>,
    host: Rc<Host>,
    console: Rc<QueuedConsole>,
    recorder: Rc<Recorder>,
    seed: u64,
    options: PromptOptions,
    left_out: usize,
}

impl Prompt {
    /// Starts a session over `console`.
    pub fn new(console: impl Console + 'static, options: &PromptOptions) -> Self {
        let seed = options.seed.unwrap_or_else(Chance::fresh_seed);
        let console = Rc::new(QueuedConsole::new(Box::new(console), options.interrupt.clone()));
        let recorder = Rc::new(Recorder::new(console.clone(), options.interrupt.clone()));
        let host = options.host(recorder.clone(), Chance::from_seed(seed), None);
        let repl = Repl::new(host.clone(), options.setup(Vec::new()), Some(console.clone()), None);
        let options = options.clone();
        Self { repl: Some(repl), host, console, recorder, seed, options, left_out: 0 }
    }

    /// Takes typed or pasted lines. Each goes to whatever reads next: an entry, or its question. An
    /// entry's own errors are shown on the console; `exit` gives [`Error::Exit`].
    pub fn enter(&mut self, lines: &str) -> Result<NextEntry, Error> {
        self.options.interrupt.clear();
        self.console.set_lines(Some(lines));
        while !self.options.interrupt.is_raised() && self.has_entry() {
            self.record(Repl::take_entry)?;
        }
        Ok(self.console.next_entry.take())
    }

    /// Runs a script as `:load` would. Its imports start from the folder in `path`. The transcript
    /// leaves it out.
    pub fn load(&mut self, path: &str, script: &str) -> Result<(), Error> {
        self.options.interrupt.clear();
        self.console.set_lines(None);
        self.record(|repl| {
            platform::note_difference();
            repl.take_script(&Source::new(path, script))
        })
    }

    /// `code` ends at the cursor. None of it is run.
    pub fn complete(&self, code: &str) -> Completions {
        let session = self.repl().session().borrow();
        let found = repl::complete(code, session.vocabulary());
        let signature =
            repl::code_in(code).and_then(|it| repl::signature(it, session.vocabulary()));
        Completions { start: found.start, words: found.words, signature }
    }

    /// The parts of `code` that have a colour, in order, by their bytes.
    pub fn colours(code: &str, cursor: Option<usize>) -> Vec<(Range<usize>, Highlight)> {
        repl::code_in(code).map_or_else(Vec::new, |_| repl::colours(code, cursor))
    }

    /// The session as `guesswork record` would save it. For that it is replayed, and output that
    /// differs becomes a wildcard. Entries that the command would answer differently are left out.
    pub fn transcript(&self) -> Result<String, Error> {
        self.options.interrupt.clear();
        self.recorder.resume();
        let log = self.recorder.transcript(&format!("guesswork --seed {}", self.seed), 0);
        let preface = match self.left_out {
            0 => String::new(),
            count => format!(
                "Entries left out, as too long or answered differently by the command: {count}\n\n"
            ),
        };
        Ok(preface + repeatable(log, &self.options)?.as_str())
    }

    fn repl(&self) -> &Repl {
        self.repl.as_ref().expect("the prompt has not been dropped")
    }

    fn has_entry(&self) -> bool {
        let mut draft = EntryDraft::new(self.repl().session());
        self.host.on_own_stack(|| self.console.prepare_entry(&mut draft))
    }

    fn record(&mut self, run: impl FnOnce(&mut Repl) -> Step) -> Result<(), Error> {
        let repl = self.repl.as_mut().expect("the prompt has not been dropped");
        let before = self.recorder.length();
        self.recorder.resume();
        platform::take_difference();
        let step = self.host.on_own_stack(|| {
            let step = run(repl);
            repl.end_line().map_or_else(|error| ControlFlow::Break(Err(error)), |()| step)
        });
        let limit = MAX_RECORDED_BYTES.min(before + MAX_RECORDED_ENTRY_BYTES);
        if platform::take_difference() || self.recorder.length() > limit || step.is_break() {
            self.recorder.truncate(before);
            self.left_out += 1;
        }
        match step {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(ended) => Err(ended.map_or_else(console_error, Error::Exit)),
        }
    }
}

impl Drop for Prompt {
    /// Rhai drops nested values by recursion.
    fn drop(&mut self) {
        self.host.on_own_stack(|| drop(self.repl.take()));
    }
}
