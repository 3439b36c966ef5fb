//! `GAME` and its options, as every subcommand takes them.

use std::path::PathBuf;

use super::{Context, Failure, words};
use crate::rules::{BadGame, Game, Kind};

#[derive(Debug, Clone, clap::Args)]
pub struct GameArguments {
    /// The game
    #[arg(value_name = "GAME")]
    pub kind: Kind,
    /// Symbols in a code [default: 4; 3 for bagels, 5 for words]
    #[arg(long, value_name = "N")]
    pub length: Option<usize>,
    /// Digits to choose from; after 9 come A, B, C... [default: 10; 9 for bagels, 6 for mastermind]
    #[arg(long, value_name = "N")]
    pub symbols: Option<usize>,
    /// More words, which may be guessed but are never the secret
    #[arg(long, value_name = "FILE")]
    pub guesses: Option<PathBuf>,
}

impl GameArguments {
    pub fn game(&self, context: &Context) -> Result<Game, Failure> {
        let kind = self.kind;
        let length = self.length.unwrap_or(kind.default_length());
        let game = if kind.has_words() {
            if self.symbols.is_some() {
                return Err(Failure::usage(format!(
                    "{kind} takes its letters from its words, not from --symbols"
                )));
            }
            let more = self.guesses.as_deref().map(words::read).transpose()?;
            let dictionary = more
                .iter()
                .fold(context.dictionary()?, |known, more| known.with_guesses(&more.words));
            Game::of_words(kind, length, &dictionary)
        } else {
            if self.guesses.is_some() || context.settings.words.is_some() {
                return Err(Failure::usage(format!(
                    "{kind} is played with digits, not with a word list"
                )));
            }
            Game::of_digits(kind, length, self.symbols.unwrap_or(kind.default_symbols()))
        };
        game.map_err(|error| match error {
            BadGame::Length { .. } | BadGame::Symbols { .. } => Failure::usage(error),
            BadGame::NoWords(_) | BadGame::Letters(_) => error.into(),
        })
    }
}
