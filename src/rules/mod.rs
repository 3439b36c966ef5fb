//! A game as data: its codes, its clue rule and its guess rule. Nothing here does I/O.

mod clue;
mod clue_rule;
mod clue_table;
mod code;
mod codes;
mod dictionary;
mod game;
mod game_file;
mod guess_rule;
mod letters;
mod preset;
mod score;
mod typed_clue;
mod word_file;

pub use clue::{Clue, Move, Pairs, Tile, Tiles};
pub use clue_rule::ClueRule;
pub use clue_table::ClueTable;
pub use code::Code;
pub use codes::{BadCode, Pattern, TextCodes};
pub use dictionary::{Dictionary, WORDS_NOTICE, WordList};
pub use game::{BadGame, Game, IllegalMove};
pub use game_file::{BadGameFile, GameFile};
pub use guess_rule::{Demand, GuessRule};
pub use letters::{Letters, as_written, fold_case};
pub use preset::{Preset, Variant};
pub use score::pairs;
pub use typed_clue::BadClue;
pub use word_file::{ListOptions, WordFile};
