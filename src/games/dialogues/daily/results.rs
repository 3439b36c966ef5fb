//! All of a player's daily games, as `daily.json` and the page store them.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::{Statistics, daily_name, day_number, usual_guesses};
use crate::games::dialogues::{Round, RoundEnd};
use crate::games::rules::{Code, Game};
use crate::support::interrupt::Interrupt;

const FORMAT: u64 = 1;

#[derive(Debug, thiserror::Error)]
pub enum BadResults {
    #[error("it has format {0}, which is from a later release")]
    LaterFormat(u64),
    #[error(transparent)]
    Damaged(#[from] serde_json::Error),
    #[error("this day's game was begun with other options, in which {0:?} was a guess")]
    Unplayable(String),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DailyResults {
    format: u64,
    /// Listed by the game's daily name, and then by date.
    games: BTreeMap<String, BTreeMap<NaiveDate, DailyRecord>>,
}

/// One day's game, as it is stored.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DailyRecord {
    pub guesses: Vec<String>,
    pub max_guesses: u32,
    pub hints: u32,
    /// `None` while the game goes on.
    pub result: Option<DailyResult>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DailyResult {
    Won,
    Lost,
}

impl Default for DailyResults {
    fn default() -> Self {
        Self { format: FORMAT, games: BTreeMap::new() }
    }
}

impl DailyResults {
    pub fn parse(text: &str) -> Result<Self, BadResults> {
        let json: serde_json::Value = serde_json::from_str(text)?;
        match json["format"].as_u64() {
            Some(format) if format > FORMAT => Err(BadResults::LaterFormat(format)),
            _ => Ok(serde_json::from_value(json)?),
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("each key is a text") + "\n"
    }

    /// Makes the stored moves of `date` in a round that has none yet.
    pub fn resume(&self, mut round: Round, date: NaiveDate) -> Result<Round, BadResults> {
        let days = self.games.get(&daily_name(&round.game));
        let Some(record) = days.and_then(|days| days.get(&date)) else { return Ok(round) };
        (round.max_guesses, round.hints) = (Some(record.max_guesses), record.hints);
        for stored in &record.guesses {
            let guess = read_stored(&round, stored);
            let played = guess.and_then(|guess| round.play(guess, &Interrupt::default()).ok());
            played.ok_or_else(|| BadResults::Unplayable(stored.clone()))?;
        }
        if record.result == Some(DailyResult::Lost) {
            round.give_up();
        }
        Ok(round)
    }

    pub fn keep(&mut self, round: &Round, date: NaiveDate) {
        let days = self.games.entry(daily_name(&round.game)).or_default();
        days.insert(date, DailyRecord::of(round));
    }

    pub fn statistics(&self, round: &Round, today: NaiveDate) -> Statistics {
        let days = self.games.get(&daily_name(&round.game)).into_iter().flatten();
        let records = days.map(|(&date, record)| (day_number(date), record)).collect();
        Statistics::of(&records, day_number(today))
    }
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

/// Pegs are stored as their numbers, so that a game goes on in colours or in digits alike.
fn spell_stored(game: &Game, guess: Code) -> String {
    if game.symbol_codes().is_none() {
        return game.spell(guess);
    }
    guess.symbols().iter().filter_map(|&symbol| char::from_digit(symbol.into(), 36)).collect()
}

fn read_stored(round: &Round, stored: &str) -> Option<Code> {
    let Some(codes) = round.game.symbol_codes() else { return round.read_guess(stored).ok() };
    let symbols: Option<String> =
        stored.chars().map(|it| codes.alphabet().get(it.to_digit(36)? as usize)).collect();
    round.read_guess(&symbols?).ok()
}
