//! The console of a person at a terminal.

use std::cell::RefCell;
use std::io::{self, IsTerminal};
use std::rc::Rc;

use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::console::{Console, ConsoleError, PlainConsole, Screen};
use crate::interrupt::{Interrupt, Interrupted};

pub struct Terminal {
    plain: PlainConsole,
    interrupt: Interrupt,
    editor: RefCell<DefaultEditor>,
}

impl Terminal {
    pub fn open(interrupt: &Interrupt) -> Option<Rc<Self>> {
        let editor = (io::stdin().is_terminal() && io::stdout().is_terminal())
            .then(DefaultEditor::new)?
            .ok()?;
        Some(Rc::new(Self {
            plain: PlainConsole::new(interrupt.clone()),
            interrupt: interrupt.clone(),
            editor: editor.into(),
        }))
    }
}

impl Console for Terminal {
    fn write(&self, text: &str) -> Result<(), ConsoleError> {
        self.plain.write(text)
    }

    fn write_error(&self, text: &str) {
        self.plain.write_error(text);
    }

    fn read_line(&self, prompt: &str) -> Result<Option<String>, ConsoleError> {
        match self.editor.borrow_mut().readline(prompt) {
            Ok(line) => Ok(Some(line)),
            Err(ReadlineError::Eof) => Ok(None),
            Err(ReadlineError::Interrupted) => {
                self.interrupt.raise();
                Err(Interrupted.into())
            }
            Err(error) => Err(ConsoleError::Broken(error.to_string())),
        }
    }

    fn is_interactive(&self) -> bool {
        true
    }

    fn screen(&self) -> Screen {
        self.plain.screen()
    }
}
