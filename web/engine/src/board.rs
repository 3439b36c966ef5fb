//! The boards. The page keeps each game as plain data, from which it is played again for each question.

use guesswork::{Game, GuessRule, Preset};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

const CANDIDATES_LISTED: usize = 60;

/// `StoredGame` in `src/protocol.ts`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredGame {
    preset: Preset,
    length: Option<usize>,
    is_hard: bool,
    keeper: Keeper,
    moves: Vec<StoredMove>,
    hints: u32,
    is_given_up: bool,
}

#[derive(Deserialize)]
#[serde(tag = "mode", rename_all = "lowercase")]
enum Keeper {
    Play { seed: u64 },
    Daily { date: String },
    Assist,
}

#[derive(Deserialize)]
struct StoredMove {
    guess: String,
    clue: Option<String>,
}

#[wasm_bindgen]
pub struct Board {
    board: guesswork::Board,
    hints: u32,
}

#[wasm_bindgen]
impl Board {
    #[wasm_bindgen(constructor)]
    pub fn new(stored: &str) -> Result<Self, JsError> {
        let stored: StoredGame = serde_json::from_str(stored)?;
        let rule = if stored.is_hard { GuessRule::Hard } else { GuessRule::Any };
        let builder = Game::builder(stored.preset).guess_rule(rule);
        let game =
            stored.length.into_iter().fold(builder, |it, length| it.length(length)).build()?;
        let mut board = match &stored.keeper {
            Keeper::Play { seed } => guesswork::Board::dealt(&game, *seed),
            Keeper::Daily { date } => guesswork::Board::daily(&game, date),
            Keeper::Assist => guesswork::Board::assisted(&game),
        }?;
        stored.moves.iter().try_for_each(|it| board.play(&it.guess, it.clue.as_deref()))?;
        if stored.is_given_up {
            board.give_up();
        }
        Ok(Self { board, hints: stored.hints })
    }

    pub fn view(&self) -> String {
        self.board.view(self.hints)
    }

    pub fn advice(&self) -> Result<String, JsError> {
        Ok(self.board.advice(CANDIDATES_LISTED)?)
    }

    pub fn review(&self) -> Result<String, JsError> {
        Ok(self.board.review()?)
    }
}
