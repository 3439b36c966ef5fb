//! The prompt that opens when running code stops at a `breakpoint()`.

use std::rc::Rc;

use super::{LineEditor, Repl, SessionSetup, Stop};
use crate::language::compiler::{Pause, Resumption};
use crate::language::diagnostics::place::Place;
use crate::language::{Language, Session};
use crate::ruby::MixedSession;
use crate::support::console::ConsoleError;
use crate::support::interrupt::Interrupted;
use crate::support::printable::one_line;

impl Repl {
    /// Opens a prompt at a breakpoint, and takes entries until one of them resumes the stopped code. Leaving the prompt
    /// ends that code, as Ctrl-C would.
    pub(super) fn open_at(
        pause: &mut Pause,
        setup: &SessionSetup,
        editor: Option<Rc<dyn LineEditor>>,
    ) -> Result<Resumption, ConsoleError> {
        let place = Place { source: pause.source.clone(), position: pause.position };
        let mut session = MixedSession::around(Session::inside(pause));
        session.choose(Language::Rhai);
        let mut repl = Self::of_session(session, setup.clone(), editor.clone(), None);
        let outer = editor.as_ref().and_then(|editor| editor.assist(Some(repl.session.clone())));
        let resumption = repl.run_at(place);
        if let Some(editor) = &editor {
            editor.assist(outer);
        }
        repl.session.borrow_mut().leave(pause);
        resumption
    }

    fn run_at(&mut self, place: Place) -> Result<Resumption, ConsoleError> {
        self.end_line()?;
        self.console.say(&one_line(&format!(
            "Stopped at {}: {}",
            place.describe(),
            place.line().trim()
        )))?;
        self.console
            .say(":vars lists the variables, :continue goes on, and :quit ends the run.")?;
        self.breakpoint = Some(place);
        loop {
            match self.next_entry() {
                Ok(()) => {}
                Err(Stop::Continue) => return Ok(Resumption::Continue),
                Err(Stop::Exit(status)) => return Ok(Resumption::Exit(status)),
                Err(Stop::EndOfInput) => return Err(Interrupted.into()),
                Err(Stop::Console(error @ (ConsoleError::Closed | ConsoleError::Broken(_)))) => {
                    return Err(error);
                }
                Err(Stop::Console(error)) => self.fail(&error.to_string()),
            }
        }
    }
}
