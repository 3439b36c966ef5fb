//! The interface between the prompt and a console on which a person edits entries.

use std::cell::RefCell;
use std::rc::Rc;

use crate::language::{Language, Layout};
use crate::ruby::MixedSession;
use crate::support::console::ConsoleError;

/// One step of an entry's indentation.
pub const INDENT: &str = "  ";

pub type SharedSession = Rc<RefCell<MixedSession>>;

pub trait LineEditor {
    /// Gives the editor the session from which it completes entries, and returns the one that it had.
    fn assist(&self, _session: Option<SharedSession>) -> Option<SharedSession> {
        None
    }

    /// Adds an entry to those that the up arrow recalls.
    fn remember(&self, _entry: &str) {}

    /// Shows the Rhai that runs for a line of Ruby.
    fn show_translation(&self, rhai: &str) -> Result<(), ConsoleError>;

    /// Shows that all later entries are read only in this language.
    fn show_language(&self, language: Language) -> Result<(), ConsoleError>;

    /// Fills in the next entry, for Enter to run or for typing to replace.
    fn suggest(&self, entry: String);

    /// Returns the layout of results, or `None` if they are to fit the screen.
    fn layout(&self) -> Option<Layout> {
        None
    }
}
