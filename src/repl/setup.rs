//! Starting a user's session, and running one source in it without a prompt.

use std::rc::Rc;

use super::{LineEditor, Repl};
use crate::language::compiler::Pause;
use crate::language::syntax::lexer;
use crate::language::{Ending, Host, Language, RunError, Source};
use crate::library::Topic;
use crate::ruby::{MixedSession, SourceKind};
use crate::support::console::{Console, ConsoleError};

#[derive(Debug, Clone)]
pub struct SessionSetup {
    pub topics: Vec<Topic>,
    /// The arguments that a script sees as `ARGS`.
    pub arguments: Vec<String>,
    /// The language of all entries, if one is chosen.
    pub language: Option<Language>,
}

impl SessionSetup {
    /// Starts a session. A `breakpoint()` in it opens a prompt, which uses `editor` if there is one.
    pub fn start(&self, host: Rc<Host>, editor: Option<Rc<dyn LineEditor>>) -> MixedSession {
        let (mut session, setup) = (MixedSession::new(host, &self.topics), self.clone());
        let handler = move |pause: &mut Pause| Repl::open_at(pause, &setup, editor.clone());
        session.compiler().breakpoint_handler.replace(Some(Rc::new(handler)));
        session.set_arguments(&self.arguments);
        if let Some(language) = self.language {
            session.choose(language);
        }
        session
    }

    /// Returns the script from the command line, marked with the chosen language if there is one.
    pub fn main_script(&self, script: &Source) -> Source {
        script.clone().written_in(self.language.unwrap_or(script.language()))
    }

    /// Runs one source in a new session, and gives the exit status.
    pub fn run(
        &self,
        host: Rc<Host>,
        editor: Option<Rc<dyn LineEditor>>,
        source: &Source,
        kind: SourceKind,
    ) -> Result<u8, ConsoleError> {
        let status = self.evaluate(self.start(host.clone(), editor), source, kind);
        host.report_on_chance(status == Ok(0));
        status
    }

    fn evaluate(
        &self,
        mut session: MixedSession,
        source: &Source,
        kind: SourceKind,
    ) -> Result<u8, ConsoleError> {
        let console = session.host().console.clone();
        let rhai = match session.in_rhai(&self.main_script(source), kind) {
            Ok(rhai) => rhai,
            Err(refusal) => return conclude(Err(refusal), &*console),
        };
        let shows_value = kind != SourceKind::Script && !lexer::lex(rhai.text()).ends_statement();
        let ended = match kind {
            SourceKind::Script => session.run_program(&rhai),
            _ if shows_value => session.run_entry(&rhai),
            _ => session.run_script(&rhai),
        };
        if shows_value
            && let Ok(Ending::Value(value)) = &ended
            && !value.is_unit()
            && let Err(error) = session.puts(value)
        {
            return conclude(Err(error), &*console);
        }
        conclude(ended, &*console)
    }
}

/// Reports the script's error, if it had one, and returns the program's exit status.
fn conclude(ended: Result<Ending, RunError>, console: &dyn Console) -> Result<u8, ConsoleError> {
    match ended {
        Ok(Ending::Value(_)) => Ok(0),
        Ok(Ending::Exit(status)) => Ok(status),
        Err(RunError::Console(error)) => Err(error),
        Err(RunError::Script(diagnostic)) => {
            console.write_error(&diagnostic.render(console.screen().error_colour));
            Ok(1)
        }
    }
}
