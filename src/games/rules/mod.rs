//! A game as data: its codes, its clue rule and its guess rule. Nothing here does I/O.

mod bad_game;
mod clue;
mod clue_rule;
mod clue_table;
mod code;
mod codes;
mod colours;
mod dictionary;
mod game;
mod game_file;
mod guess_rule;
mod letters;
pub mod lexicon;
mod preset;
mod score;
mod variant;
mod word_list;

pub use bad_game::BadGame;
pub use clue::{Clue, Move, Pairs, Tile, Tiles};
pub use clue_rule::ClueRule;
pub use clue_table::ClueTable;
pub use code::Code;
pub use codes::{BadCode, Pattern, TextCodes, only_one_in_any_case};
pub use colours::{BadColours, Colour};
pub use dictionary::{Dictionary, WORDS_NOTICE, repeated_letter};
pub use game::{Game, IllegalMove};
pub use game_file::{BadGameFile, GameFile};
pub use guess_rule::{GuessRule, Hint, for_each_hint};
pub use letters::{Letters, as_written, fold_case, is_word, without_accent};
pub use preset::Preset;
pub use score::{TooLong, pairs, typed_pairs};
pub use variant::Variant;
pub use word_list::WordList;
