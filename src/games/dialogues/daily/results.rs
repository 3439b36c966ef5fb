//! All of a player's daily games, as `daily.json` and the web page store them.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::record::read_stored;
use super::{DailyRecord, DailyResult, Statistics, daily_name, day_number};
use crate::games::dialogues::Round;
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
    /// The records, by the game's daily name and then by date.
    games: BTreeMap<String, BTreeMap<NaiveDate, DailyRecord>>,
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

    /// Plays the stored moves of `date` in `round`, which must have no moves yet.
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
