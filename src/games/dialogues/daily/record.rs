//! One day's game, in the form in which it is stored.

use serde::{Deserialize, Serialize};

use super::usual_guesses;
use crate::games::dialogues::{Round, RoundEnd};
use crate::games::rules::{Code, Game};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DailyRecord {
    pub guesses: Vec<String>,
    pub max_guesses: u32,
    pub hints: u32,
    /// How the game ended, or `None` while it goes on.
    pub result: Option<DailyResult>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DailyResult {
    Won,
    Lost,
}

impl DailyRecord {
    pub fn of(round: &Round) -> Self {
        Self {
            guesses: round.moves().iter().map(|it| spell_stored(&round.game, it.guess)).collect(),
            max_guesses: round.max_guesses.unwrap_or_else(|| usual_guesses(&round.game)),
            hints: round.hints,
            result: round.end().map(DailyResult::from),
        }
    }
}

impl From<RoundEnd> for DailyResult {
    fn from(end: RoundEnd) -> Self {
        if end == RoundEnd::Won { Self::Won } else { Self::Lost }
    }
}

/// Spells a guess for storing. Pegs are stored as their numbers, so that the game can be resumed in
/// either colours or digits.
fn spell_stored(game: &Game, guess: Code) -> String {
    if game.symbol_codes().is_none() {
        return game.spell(guess);
    }
    guess.symbols().iter().filter_map(|&symbol| char::from_digit(symbol.into(), 36)).collect()
}

pub(super) fn read_stored(round: &Round, stored: &str) -> Option<Code> {
    let Some(codes) = round.game.symbol_codes() else { return round.read_guess(stored).ok() };
    let symbols: Option<String> =
        stored.chars().map(|it| codes.alphabet().get(it.to_digit(36)? as usize)).collect();
    round.read_guess(&symbols?).ok()
}
