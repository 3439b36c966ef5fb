//! A console that shows nothing and has no input.

use super::{Console, ConsoleError};

pub struct Silent;

impl Console for Silent {
    fn write(&self, _: &str) -> Result<(), ConsoleError> {
        Ok(())
    }

    fn write_error(&self, _: &str) {}

    fn read_line(&self, _: &str) -> Result<Option<String>, ConsoleError> {
        Ok(None)
    }

    fn is_interactive(&self) -> bool {
        false
    }
}
