//! The console of a script that works in the background.

use std::io::{self, Write};

use crate::support::console::{Console, ConsoleError};
use crate::support::printable::printable;

/// A console that has no input and prints to stderr, so that a stray `puts` does not disturb the real output.
pub struct BackgroundConsole;

impl Console for BackgroundConsole {
    fn write(&self, text: &str) -> Result<(), ConsoleError> {
        self.write_error(text);
        Ok(())
    }

    fn write_error(&self, text: &str) {
        let _ = io::stderr().write_all(printable(text).as_bytes());
    }

    fn read_line(&self, _prompt: &str) -> Result<Option<String>, ConsoleError> {
        Ok(None)
    }

    fn is_interactive(&self) -> bool {
        false
    }
}
