//! What people type and save: clues in any notation, and word lists as they are published.

mod typed_clue;
mod word_file;

pub use typed_clue::BadClue;
pub use word_file::{ListOptions, WordFile};
