//! The boards. The page keeps each game as plain data, from which it is played again for each question.

use guesswork::{Board, DailyResults, Game, GuessRule, Preset};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wasm_bindgen::prelude::*;

const CANDIDATES_LISTED: usize = 60;

/// `StoredGame` in `src/protocol.ts`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredGame {
    preset: Preset,
    length: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pegs: Option<Pegs>,
    is_hard: bool,
    keeper: Keeper,
    moves: Vec<StoredMove>,
    hints: u32,
    is_given_up: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pegs {
    colours: usize,
    has_blank: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "mode", rename_all = "lowercase")]
enum Keeper {
    Play { seed: u64 },
    Daily { date: String },
    Assist,
}

#[derive(Serialize, Deserialize)]
struct StoredMove {
    guess: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    clue: Option<String>,
}

impl StoredGame {
    fn opening(&self) -> Result<Board, guesswork::Error> {
        let rule = if self.is_hard { GuessRule::Hard } else { GuessRule::Any };
        let mut builder = Game::builder(self.preset).length(self.length).guess_rule(rule);
        if let Some(Pegs { colours, has_blank }) = self.pegs {
            builder = builder.colours(colours, has_blank)?;
        }
        let game = builder.build()?;
        match &self.keeper {
            Keeper::Play { seed } => Board::dealt(&game, *seed),
            Keeper::Daily { date } => Board::daily(&game, date),
            Keeper::Assist => Board::assisted(&game),
        }
    }

    fn board(&self) -> Result<Board, guesswork::Error> {
        let mut board = self.opening()?;
        for StoredMove { guess, clue } in &self.moves {
            board.play(guess, clue.as_deref())?;
        }
        if self.is_given_up {
            board.give_up();
        }
        Ok(board)
    }
}

fn read(game: &str) -> Result<StoredGame, JsError> {
    Ok(serde_json::from_str(game)?)
}

fn read_results(text: Option<String>) -> Result<DailyResults, JsError> {
    Ok(text.as_deref().map(DailyResults::parse).transpose()?.unwrap_or_default())
}

#[wasm_bindgen]
pub fn view(game: &str) -> Result<String, JsError> {
    let game = read(game)?;
    Ok(game.board()?.view(game.hints))
}

#[wasm_bindgen]
pub fn advice(game: &str) -> Result<String, JsError> {
    Ok(read(game)?.board()?.advice(CANDIDATES_LISTED)?)
}

#[wasm_bindgen]
pub fn review(game: &str) -> Result<String, JsError> {
    Ok(read(game)?.board()?.review()?)
}

/// Gives a daily game as the results have it.
#[wasm_bindgen(js_name = resumeDaily)]
pub fn resume_daily(game: &str, results: Option<String>) -> Result<String, JsError> {
    let mut game = read(game)?;
    let (board, hints) = read_results(results)?.resume(&game.opening()?)?;
    let view: Value = serde_json::from_str(&board.view(hints))?;
    game.moves = Vec::deserialize(&view["moves"])?;
    game.moves.iter_mut().for_each(|played| played.clue = None);
    (game.hints, game.is_given_up) = (hints, view["result"] == "lost");
    // The results do not say whether a game was begun in hard mode.
    game.is_hard = game.is_hard && game.board().is_ok();
    Ok(serde_json::to_string(&game)?)
}

/// Gives the results with this daily game in them.
#[wasm_bindgen(js_name = keepDaily)]
pub fn keep_daily(game: &str, results: Option<String>) -> Result<String, JsError> {
    let (game, mut results) = (read(game)?, read_results(results)?);
    results.keep(&game.board()?, game.hints)?;
    Ok(results.to_json())
}

#[wasm_bindgen]
pub fn statistics(game: &str, results: Option<String>, today: &str) -> Result<String, JsError> {
    Ok(read_results(results)?.statistics(&read(game)?.opening()?, today)?)
}
