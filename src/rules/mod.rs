//! What the games are: codes, clues, scoring and word lists. Nothing here does I/O.

mod clue;
mod code;
mod dictionary;
mod game;
mod kind;
mod score;
mod typed_clue;
mod word_file;

pub use clue::{Clue, Pairs, Tile, Tiles};
pub use code::Code;
pub use dictionary::{Dictionary, WORDS_NOTICE, WordList, fold_case};
pub use game::{BadCode, BadGame, Game};
pub use kind::Kind;
pub use score::pairs;
pub use typed_clue::BadClue;
pub use word_file::WordFile;
