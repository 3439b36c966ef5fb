//! Parses what people type and save: guesses and clues in any notation, and word lists as they are published.

mod command_line;
mod share_grid;
mod typed_clue;
mod typed_guess;
mod word_file;

pub use command_line::{BadCommand, split_command};
pub use share_grid::ShareGrid;
pub use typed_clue::BadClue;
pub use word_file::{BadWordFile, ListOptions, WordFile};
