//! The prompt: its loop, its commands, and the terminal that edits its lines.

mod terminal;

use std::rc::Rc;

pub use terminal::Terminal;

use crate::console::{Console, ConsoleError, EntryLine};
use crate::script::{Ending, Failure, Layout, Session, Source, lexer};

pub struct Repl {
    session: Session,
    console: Rc<dyn Console>,
    entries: usize,
    any_failed: bool,
}

impl Repl {
    pub fn new(session: Session, _terminal: Option<Rc<Terminal>>) -> Self {
        Self { console: session.host().console.clone(), session, entries: 0, any_failed: false }
    }

    /// Runs `script`, then entries until the input ends, and gives the exit status.
    pub fn run(&mut self, script: Option<&Source>) -> Result<u8, ConsoleError> {
        if let Some(Err(failure)) = script.map(|script| self.session.run_script(script)) {
            self.report(failure)?;
        }
        while let Some(entry) = self.read_entry()? {
            let Some(last) = lexer::lex(&entry).code().next_back() else { continue };
            self.entries += 1;
            match self.session.run_entry(&Source::new(&format!("entry {}", self.entries), &entry)) {
                Ok(Ending::Exit(status)) => return Ok(status),
                Ok(Ending::Value(_)) if last.text == ";" => {}
                Ok(Ending::Value(value)) => {
                    self.console
                        .say(&format!("=> {}", self.session.inspect(&value, Layout::Plain)?))?;
                }
                Err(failure) => self.report(failure)?,
            }
        }
        Ok((self.any_failed && !self.console.is_interactive()).into())
    }

    fn read_entry(&self) -> Result<Option<String>, ConsoleError> {
        self.session.host().interrupt.clear();
        let Some(mut entry) = self.console.read_entry(EntryLine::First)? else { return Ok(None) };
        while self.session.is_unfinished(&entry) {
            let Some(line) = self.console.read_entry(EntryLine::After(&entry))? else { break };
            entry.extend(["\n", &line]);
        }
        Ok(Some(entry))
    }

    fn report(&mut self, failure: Failure) -> Result<(), ConsoleError> {
        self.any_failed = true;
        match failure {
            Failure::Script(diagnostic) => {
                self.console.write_error(&diagnostic.render(self.console.screen().error_colour))
            }
            Failure::Console(error @ (ConsoleError::Closed | ConsoleError::Broken(_))) => {
                return Err(error);
            }
            Failure::Console(error) => self.console.complain(&error.to_string()),
        }
        Ok(())
    }
}
