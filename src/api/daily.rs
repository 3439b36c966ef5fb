//! A player's daily games, for a front end that stores them itself.

use chrono::NaiveDate;

use super::board::{BoardState, parse_date};
use super::{Board, Error};
use crate::games::dialogues::Round;
use crate::games::dialogues::daily::{self, BadResults};

/// A player's results in all daily games, of every kind. Its text is that of the command's
/// `daily.json`.
#[derive(Debug, Clone, Default)]
pub struct DailyResults(daily::DailyResults);

impl DailyResults {
    /// Reads what [`Self::to_json`] or the command has written.
    pub fn parse(text: &str) -> Result<Self, Error> {
        daily::DailyResults::parse(text).map(Self).map_err(unreadable)
    }

    /// Returns the text to store.
    pub fn to_json(&self) -> String {
        self.0.to_json()
    }

    /// Takes a daily board with no moves yet. Returns it with the stored moves of its day, together
    /// with the number of hints that were taken.
    pub fn resume(&self, board: &Board) -> Result<(Board, u32), Error> {
        let (round, date) = daily_round(board)?;
        let round = self.0.resume(round.clone(), date).map_err(unreadable)?;
        let hints = round.hints;
        Ok((Board(BoardState::Dealt { round, date: Some(date) }), hints))
    }

    /// Stores a daily board as the game of its day.
    pub fn keep(&mut self, board: &Board, hints: u32) -> Result<(), Error> {
        let (round, date) = daily_round(board)?;
        let mut round = round.clone();
        round.hints = hints;
        self.0.keep(&round, date);
        Ok(())
    }

    /// Returns the statistics for the kind of game on a daily board, as a JSON object with
    /// `played`, `won`, `streak`, `longest_streak` and `wins_by_guesses`.
    pub fn statistics(&self, board: &Board, today: &str) -> Result<String, Error> {
        let statistics = self.0.statistics(daily_round(board)?.0, parse_date(today)?);
        Ok(serde_json::json!(statistics).to_string())
    }
}

fn daily_round(board: &Board) -> Result<(&Round, NaiveDate), Error> {
    match &board.0 {
        BoardState::Dealt { round, date: Some(date) } => Ok((round, *date)),
        _ => Err(Error::Daily("this board has no daily game".to_owned())),
    }
}

fn unreadable(cause: BadResults) -> Error {
    Error::Daily(format!("cannot read your daily results: {cause}"))
}
