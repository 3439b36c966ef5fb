//! The console of a command whose result is a file.

use std::rc::Rc;
use std::task::Poll;

use super::{Console, ConsoleError, Draft, Screen};

/// A console that ignores a closed output, as after `| head -1`, so that the command continues and writes its file.
pub struct IgnoringClosedOutput(pub Rc<dyn Console>);

impl Console for IgnoringClosedOutput {
    fn write(&self, text: &str) -> Result<(), ConsoleError> {
        match self.0.write(text) {
            Err(ConsoleError::Closed | ConsoleError::Broken(_)) => Ok(()),
            written => written,
        }
    }

    fn write_error(&self, text: &str) {
        self.0.write_error(text);
    }

    fn warn(&self, text: &str) {
        self.0.warn(text);
    }

    fn read_line(&self, prompt: &str) -> Result<Option<String>, ConsoleError> {
        self.0.read_line(prompt)
    }

    fn poll_line(&self) -> Poll<Result<Option<String>, ConsoleError>> {
        self.0.poll_line()
    }

    fn read_entry(&self, draft: &mut dyn Draft) -> Result<bool, ConsoleError> {
        self.0.read_entry(draft)
    }

    fn reopen_entry(&self, entry: &str) {
        self.0.reopen_entry(entry);
    }

    fn is_interactive(&self) -> bool {
        self.0.is_interactive()
    }

    fn screen(&self) -> Screen {
        self.0.screen()
    }
}
