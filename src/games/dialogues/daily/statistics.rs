//! A player's wins and streaks in the daily game.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::{DailyRecord, DailyResult};
use crate::support::bars::{self, Bar};

#[derive(Debug, Serialize)]
pub struct Statistics {
    /// The number of games that have ended.
    played: usize,
    won: usize,
    streak: usize,
    longest_streak: usize,
    /// How many games were won with one guess, with two, and so on.
    wins_by_guesses: Vec<u64>,
}

impl Statistics {
    /// Adds up `records`, whose keys are day numbers.
    pub(super) fn of(records: &BTreeMap<u32, &DailyRecord>, today: u32) -> Self {
        let is_won = |day: &u32| records[day].result == Some(DailyResult::Won);
        let days_won: Vec<u32> = records.keys().copied().filter(is_won).collect();
        let streaks: Vec<&[u32]> = days_won.chunk_by(|day, next| day + 1 == *next).collect();
        // A streak that reaches yesterday still counts, unless today's game has been lost.
        let is_open = records.get(&today).is_none_or(|it| it.result.is_none());
        let streak = match (streaks.last(), days_won.last()) {
            (Some(days), Some(&last)) if last + u32::from(is_open) >= today => days.len(),
            _ => 0,
        };
        let lengths: Vec<usize> = days_won.iter().map(|day| records[day].guesses.len()).collect();
        let wins_with = |guesses| lengths.iter().filter(|&&it| it == guesses).count() as u64;
        Self {
            played: records.values().filter(|it| it.result.is_some()).count(),
            won: days_won.len(),
            streak,
            longest_streak: streaks.iter().map(|days| days.len()).max().unwrap_or(0),
            wins_by_guesses: (1..=lengths.iter().copied().max().unwrap_or(0))
                .map(wins_with)
                .collect(),
        }
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { played, won, streak, longest_streak, wins_by_guesses } = self;
        writeln!(f, "Played {played}, won {won}. Streak {streak}, longest {longest_streak}.")?;
        let bar = |(guesses, &count): (u32, &u64)| Bar { label: guesses.to_string(), count };
        f.write_str(&bars::draw(&(1..).zip(wins_by_guesses).map(bar).collect::<Vec<_>>()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_streak_ends_with_a_loss_or_a_missed_day() {
        let line = |results: &str, today| {
            let record = |mark| DailyRecord {
                guesses: vec![String::new()],
                result: [('w', DailyResult::Won), ('l', DailyResult::Lost)]
                    .into_iter()
                    .find(|it| it.0 == mark)
                    .map(|it| it.1),
                ..DailyRecord::default()
            };
            let records: Vec<DailyRecord> = results.chars().map(record).collect();
            Statistics::of(&(1..).zip(&records).collect(), today)
                .to_string()
                .lines()
                .next()
                .unwrap()
                .to_owned()
        };
        assert_eq!(line("wwwlww", 6), "Played 6, won 5. Streak 2, longest 3.");
        assert_eq!(line("w.w.", 4), "Played 2, won 2. Streak 1, longest 1.");
        assert_eq!(
            [line("wwl", 3), line("ww", 4)],
            ["Played 3, won 2. Streak 0, longest 2.", "Played 2, won 2. Streak 0, longest 2."]
        );
    }
}
