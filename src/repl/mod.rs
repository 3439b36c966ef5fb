//! The prompt: its loop, its commands, and the terminal that edits its lines.

mod breakpoint;
mod colouring;
mod commands;
mod completion;
mod draft;
#[cfg(feature = "cli")]
mod editing;
mod file_names;
mod help;
mod history;
mod keywords;
mod line_editor;
mod profile;
#[cfg(feature = "cli")]
mod reference;
mod run_command;
mod saved;
mod setup;
#[cfg(feature = "cli")]
mod terminal;

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;

pub use colouring::{Highlight, colours};
pub use commands::code_in;
pub use completion::{complete, open_call};
pub use draft::EntryDraft;
pub use help::page as help_page;
pub use line_editor::{INDENT, LineEditor};
pub use profile::Profile;
#[cfg(feature = "cli")]
pub use reference::reference_pages;
pub use setup::SessionSetup;
#[cfg(feature = "cli")]
pub use terminal::Terminal;

use crate::language::diagnostics::place::Place;
use crate::language::syntax::lexer;
use crate::language::{Ending, Host, Language, Layout, RunError, Source};
use crate::ruby::{MixedSession, SourceKind};
use crate::support::console::{Console, ConsoleError, RESULT_MARK};
use commands::PromptCommand;
use history::History;
use saved::{EntryOutcome, ExecutedSource};

/// Why the loop does not go on to the next entry.
enum Stop {
    Exit(u8),
    EndOfInput,
    /// The code that is stopped at a breakpoint is to go on.
    Continue,
    Console(ConsoleError),
}

impl From<ConsoleError> for Stop {
    fn from(error: ConsoleError) -> Self {
        Self::Console(error)
    }
}

/// The outcome of one entry: the prompt either continues, or ends with an exit status or a console error.
pub type Step = ControlFlow<Result<u8, ConsoleError>>;

pub struct Repl {
    /// The session is shared with the editor, which reads it for completion while no entry runs.
    session: Rc<RefCell<MixedSession>>,
    host: Rc<Host>,
    console: Rc<dyn Console>,
    editor: Option<Rc<dyn LineEditor>>,
    profile: Option<Profile>,
    history: Option<History>,
    setup: SessionSetup,
    entries: usize,
    last_entry: String,
    /// The entries of this session, which `:history` lists where there is no history file.
    typed: Vec<String>,
    ran: Vec<ExecutedSource>,
    any_failed: bool,
    /// The place of the breakpoint, if this prompt was opened at one.
    breakpoint: Option<Place>,
}

impl Repl {
    /// Makes a prompt. Without a `profile` there is no history and no init file, as in a test.
    pub fn new(
        host: Rc<Host>,
        setup: SessionSetup,
        editor: Option<Rc<dyn LineEditor>>,
        profile: Option<Profile>,
    ) -> Self {
        Self::of_session(setup.start(host, editor.clone()), setup, editor, profile)
    }

    fn of_session(
        session: MixedSession,
        setup: SessionSetup,
        editor: Option<Rc<dyn LineEditor>>,
        profile: Option<Profile>,
    ) -> Self {
        let host = session.host().clone();
        host.backtrace.is_on.set(true);
        Self {
            session: Rc::new(RefCell::new(session)),
            console: host.console.clone(),
            host,
            history: match &profile {
                Some(profile) if editor.is_some() => Some(History::at(profile.history())),
                _ => None,
            },
            editor,
            profile,
            setup,
            entries: 0,
            last_entry: String::new(),
            typed: Vec::new(),
            ran: Vec::new(),
            any_failed: false,
            breakpoint: None,
        }
    }

    /// Runs `script`, then entries until the input ends, and gives the exit status.
    pub fn run(mut self, script: Option<&Source>) -> Result<u8, ConsoleError> {
        let opened = self.open(script);
        let mut step = self.step_after(opened);
        loop {
            if let ControlFlow::Break(ending) = step {
                self.host.report_on_chance(ending == Ok(0));
                return ending;
            }
            step = self.take_entry();
        }
    }

    /// Reads one entry, and runs it.
    pub fn take_entry(&mut self) -> Step {
        let ended = self.next_entry();
        self.step_after(ended)
    }

    /// Runs a script, as `:load` does.
    pub fn take_script(&mut self, script: &Source) -> Step {
        let ended = self.load(script);
        self.step_after(ended)
    }

    pub fn session(&self) -> &RefCell<MixedSession> {
        &self.session
    }

    /// Decides from the way that an entry ended whether the prompt goes on.
    fn step_after(&mut self, ended: Result<(), Stop>) -> Step {
        ControlFlow::Break(match ended {
            Ok(()) | Err(Stop::Continue) => return ControlFlow::Continue(()),
            Err(Stop::Exit(0) | Stop::EndOfInput) => {
                Ok((self.any_failed && !self.console.is_interactive()).into())
            }
            Err(Stop::Exit(status)) => Ok(status),
            Err(Stop::Console(error @ (ConsoleError::Closed | ConsoleError::Broken(_)))) => {
                Err(error)
            }
            Err(Stop::Console(error)) => {
                self.fail(&error.to_string());
                return ControlFlow::Continue(());
            }
        })
    }

    fn open(&mut self, script: Option<&Source>) -> Result<(), Stop> {
        if let Some(editor) = &self.editor {
            editor.assist(Some(self.session.clone()));
            if let Some(history) = &self.history {
                for entry in history.entries() {
                    editor.remember(&entry);
                }
            }
            let version = env!("CARGO_PKG_VERSION");
            self.console
                .say(&format!("guesswork {version}. Type :help for help, and Ctrl-D to leave."))?;
        }
        if let Some(language) = self.setup.language {
            self.choose(language)?;
        }
        self.load_init_file()?;
        match script {
            Some(script) => self.load(&self.setup.main_script(script)),
            None => Ok(()),
        }
    }

    /// Chooses the language of all later entries. The choice outlasts `:reset`.
    fn choose(&mut self, language: Language) -> Result<(), ConsoleError> {
        self.setup.language = Some(language);
        self.session.borrow_mut().choose(language);
        match &self.editor {
            Some(editor) => editor.show_language(language),
            None => Ok(()),
        }
    }

    fn load_init_file(&mut self) -> Result<(), Stop> {
        if let Some(file) = self.profile.as_ref().map(Profile::init_file)
            && file.exists()
        {
            match Source::read(&file) {
                Ok(init) => self.load(&init)?,
                Err(error) => self.fail(&error.to_string()),
            }
        }
        Ok(())
    }

    fn next_entry(&mut self) -> Result<(), Stop> {
        self.end_line()?;
        self.host.interrupt.clear();
        if self.host.interrupt.ending_signal().is_some() {
            return Err(Stop::EndOfInput);
        }
        let entry = match self.read_entry() {
            // Ctrl-C only drops what was typed.
            Err(ConsoleError::Interrupted(_)) => return Ok(()),
            read => read?.ok_or(Stop::EndOfInput)?,
        };
        if entry.trim().is_empty() {
            return Ok(());
        }
        self.remember(&entry);
        let is_variable = |name: &str| self.session.borrow().has_variable(name);
        match PromptCommand::parse(&entry, is_variable) {
            Some(Ok((command, argument))) => self.run_command(command, argument),
            Some(Err(complaint)) => {
                self.fail(&complaint);
                Ok(())
            }
            None => self.evaluate(&entry, SourceKind::Entry),
        }
    }

    fn remember(&mut self, entry: &str) {
        self.typed.push(entry.to_owned());
        if let Some(editor) = &self.editor {
            editor.remember(entry);
        }
        if let Some(Err(error)) = self.history.as_ref().map(|history| history.append(entry)) {
            self.history = None;
            self.console.write_error(&format!("warning: {error}; history is not being saved\n"));
        }
    }

    /// Returns the Rhai to run for a source. If the source cannot be translated, this reports why and returns `None`.
    fn in_rhai(&mut self, source: &Source, kind: SourceKind) -> Result<Option<Source>, Stop> {
        let rhai = self.session.borrow_mut().in_rhai(source, kind);
        match rhai {
            Ok(rhai) => Ok(Some(rhai)),
            Err(refusal) => self.value_or_report(Err(refusal)).map(|_| None),
        }
    }

    fn read_entry(&self) -> Result<Option<String>, ConsoleError> {
        let mut draft = EntryDraft::new(&self.session);
        if self.console.read_entry(&mut draft)? { Ok(Some(draft.into_text())) } else { Ok(None) }
    }

    fn evaluate(&mut self, entry: &str, kind: SourceKind) -> Result<(), Stop> {
        let owner = if self.breakpoint.is_some() { "breakpoint " } else { "" };
        let typed = Source::new(&format!("{owner}entry {}", self.entries + 1), entry);
        let rhai = self.in_rhai(&typed, kind)?;
        let lexed = lexer::lex(rhai.as_ref().map_or(entry, Source::text));
        if rhai.is_some() && lexed.code().next().is_none() && lexed.open_comment().is_none() {
            return Ok(());
        }
        self.entries += 1;
        entry.clone_into(&mut self.last_entry);
        let Some(source) = rhai.clone() else { return Ok(()) };
        if let Some(editor) = &self.editor
            && source.is_translated()
            && self.setup.language.is_none()
        {
            editor.show_translation(source.text().trim_start())?;
        }
        let ended = self.session.borrow_mut().run_entry(&source);
        if entry.contains('\n')
            && matches!(&ended, Err(RunError::Script(error)) if error.is_unparsed)
        {
            self.console.reopen_entry(entry);
        }
        let has_result = matches!(&ended, Ok(Ending::Value(value)) if !value.is_unit());
        self.record_run(
            source,
            &ended,
            if has_result { EntryOutcome::GaveResult } else { EntryOutcome::Worked },
        );
        let Some(value) = self.value_or_report(ended)? else { return Ok(()) };
        let shown = if lexed.ends_statement() {
            None
        } else {
            Some(self.session.borrow().inspect(&value, self.layout(RESULT_MARK.len())))
        };
        if !value.is_unit() {
            self.session.borrow_mut().set_variable("_", value);
        }
        let shown = match shown {
            Some(Ok(text)) => Some(text),
            Some(Err(error)) => return self.value_or_report(Err(error)).map(drop),
            None => None,
        };
        if let Some(shown) = shown {
            self.host.is_mid_line.set(false);
            self.console.say(&format!("{RESULT_MARK}{shown}"))?;
        }
        Ok(())
    }

    fn load(&mut self, script: &Source) -> Result<(), Stop> {
        let Some(script) = self.in_rhai(script, SourceKind::Script)? else { return Ok(()) };
        let ended = self.session.borrow_mut().run_script(&script);
        self.record_run(script, &ended, EntryOutcome::Worked);
        self.value_or_report(ended).map(drop)
    }

    /// Records a source that has run, for `:save`. `success` is its outcome if it had no error.
    fn record_run(
        &mut self,
        source: Source,
        ended: &Result<Ending, RunError>,
        success: EntryOutcome,
    ) {
        let outcome = match ended {
            Ok(_) => success,
            Err(RunError::Script(error)) if error.is_unparsed => return,
            Err(RunError::Script(error)) => EntryOutcome::Failed(error.failed_at.unwrap_or(0)),
            Err(RunError::Console(_)) => EntryOutcome::Failed(0),
        };
        self.ran.push(ExecutedSource { source, outcome });
    }

    /// Returns the value of a run, or reports its error and returns `None`.
    fn value_or_report(
        &mut self,
        ended: Result<Ending, RunError>,
    ) -> Result<Option<rhai::Dynamic>, Stop> {
        match ended {
            Ok(Ending::Value(value)) => Ok(Some(value)),
            Ok(Ending::Exit(status)) => Err(Stop::Exit(status)),
            Err(RunError::Console(error)) => Err(error.into()),
            Err(RunError::Script(diagnostic)) => {
                self.any_failed = true;
                self.end_line()?;
                self.console.write_error(&diagnostic.render(self.console.screen().error_colour));
                if let (Some(editor), Some(correction)) = (&self.editor, diagnostic.correction)
                    && !correction.contains('\n')
                {
                    editor.suggest(correction);
                }
                Ok(None)
            }
        }
    }

    fn layout(&self, margin: usize) -> Layout {
        if let Some(layout) = self.editor.as_ref().and_then(|editor| editor.layout()) {
            return layout;
        }
        let width = self.console.screen().width;
        width.map_or(Layout::Plain, |width| Layout::Terminal { width, margin })
    }

    /// Ends a line of output that a script left open, so that a prompt or an error starts on its
    /// own line.
    pub fn end_line(&self) -> Result<(), ConsoleError> {
        if self.host.is_mid_line.take() && self.console.is_interactive() {
            self.console.write("\n")?;
        }
        Ok(())
    }

    fn fail(&mut self, message: &str) {
        self.any_failed = true;
        let _ = self.end_line();
        self.console.complain(message);
    }
}
