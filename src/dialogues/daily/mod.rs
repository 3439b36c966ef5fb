//! The daily game: one secret for everyone on a date, and what a player's results add up to.

use std::collections::BTreeMap;

use chrono::{Datelike, NaiveDate};
use serde::{Deserialize, Serialize};

use super::Palette;
use super::wording::counted;
use crate::bars::{self, Bar};
use crate::chance::Chance;
use crate::rules::{BadGame, Code, Game, Move, Preset, lexicon};

/// With up to so many secrets, none comes again before all have come.
const MAX_SHUFFLED: u64 = 100_000;

/// The game that is dealt from. Of the built-in words, it has only the likely ones as secrets.
pub fn daily_game(game: &Game) -> Result<Game, BadGame> {
    if !game.has_built_in_words() {
        return Ok(game.clone());
    }
    let likely = lexicon::likely_words(game.length());
    let is_likely =
        |word: &str| likely.words().binary_search_by(|it| it.as_str().cmp(word)).is_ok();
    game.with_words(&game.dictionary().with_answers_where(is_likely))
}

pub fn usual_guesses(game: &Game) -> u32 {
    game.preset().unwrap_or(Preset::Mastermind).usual_guesses()
}

/// Tells games with different secrets apart. The guess rule and the spelling of symbols are no part of it.
pub fn daily_name(game: &Game) -> String {
    let size = format!("{} {}", game.name(), game.length());
    if game.symbol_codes().is_some() {
        return format!("{size}x{}", game.symbol_count());
    }
    let digest =
        game.secrets().fold(Chance::from_seed(0), |chance, code| chance.branch(&game.spell(code)));
    format!("{size} {:08x}", { digest }.below(1 << 32))
}

pub fn day_number(date: NaiveDate) -> u32 {
    date.num_days_from_ce().unsigned_abs()
}

/// `day` counts from 1 January of the year 1. Players compare results, so this must never change.
pub fn daily_secret(game: &Game, day: u32) -> Code {
    let (count, day) = (game.secret_count(), u64::from(day));
    let chance_of = |number| Chance::from_seed(number).branch(&daily_name(game));
    if count > MAX_SHUFFLED {
        return game.secret(chance_of(day).below(count));
    }
    let (mut chance, mut order) = (chance_of(day / count), Vec::from_iter(0..count));
    for place in 0..=day % count {
        order.swap(place as usize, (place + chance.below(count - place)) as usize);
    }
    game.secret(order[(day % count) as usize])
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

pub fn share_grid(
    game: &Game,
    moves: &[Move],
    date: NaiveDate,
    record: &DailyRecord,
    palette: Palette,
) -> String {
    let used = if record.result == Some(DailyResult::Won) {
        moves.len().to_string()
    } else {
        "X".to_owned()
    };
    let is_strict = !game.guess_rule().is_any()
        && (0..moves.len()).all(|turn| game.allows(&moves[..turn], moves[turn].guess));
    let star = if is_strict { "*" } else { "" };
    let hints = Some(record.hints as usize)
        .filter(|&it| it > 0)
        .map(|it| format!(" with {}", counted(it, "hint", "hints")));
    let rows: String =
        moves.iter().map(|played| palette.squares(game, played.clue) + "\n").collect();
    format!(
        "guesswork {} {date}{} {used}/{}{star}\n{rows}",
        game.name(),
        hints.unwrap_or_default(),
        record.max_guesses
    )
}

/// The games that have ended, the streaks up to `today`, and a histogram of the wins.
pub fn statistics(records: &BTreeMap<u32, DailyRecord>, today: u32) -> String {
    let days_won: Vec<u32> = records
        .iter()
        .filter(|(_, it)| it.result == Some(DailyResult::Won))
        .map(|(&day, _)| day)
        .collect();
    let streaks = || days_won.chunk_by(|day, next| day + 1 == *next);
    // A streak lasts through today until today's game is lost.
    let is_open = records.get(&today).is_none_or(|it| it.result.is_none());
    let current = streaks()
        .next_back()
        .filter(|days| days[days.len() - 1] + u32::from(is_open) >= today)
        .map_or(0, <[_]>::len);
    let longest = streaks().map(<[_]>::len).max().unwrap_or(0);
    let played = records.values().filter(|it| it.result.is_some()).count();

    let lengths: Vec<usize> = days_won.iter().map(|day| records[day].guesses.len()).collect();
    let bar = |guesses: usize| Bar {
        label: guesses.to_string(),
        count: lengths.iter().filter(|&&it| it == guesses).count() as u64,
    };
    let rows: Vec<Bar> = (1..=lengths.iter().copied().max().unwrap_or(0)).map(bar).collect();
    format!(
        "Played {played}, won {}. Streak {current}, longest {longest}.\n{}",
        days_won.len(),
        bars::draw(&rows)
    )
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn no_secret_comes_again_before_all_have_come() {
        let game = Game::of_digits(Preset::Bulls, 2, 10).unwrap();
        assert_eq!(
            (900..990).map(|day| daily_secret(&game, day)).collect::<BTreeSet<_>>().len(),
            90
        );
    }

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
            statistics(&(1..).zip(results.chars().map(record)).collect(), today)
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
