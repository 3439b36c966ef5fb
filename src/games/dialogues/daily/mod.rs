//! The daily game, in which every player gets the same secret on the same date.

mod record;
mod results;
mod statistics;

use chrono::{Datelike, NaiveDate};

pub use record::{DailyRecord, DailyResult};
pub use results::{BadResults, DailyResults};
pub use statistics::Statistics;

use super::wording::counted;
use super::{Palette, Round, RoundEnd, Secret};
use crate::games::rules::{BadGame, Code, Game, Preset, lexicon};
use crate::support::chance::Chance;

/// In a game with at most this many secrets, no secret repeats until all have been used.
const MAX_SHUFFLED: u64 = 100_000;

/// Returns the round for `date`, before its first move.
pub fn daily_round(listed: &Game, date: NaiveDate) -> Result<Round, BadGame> {
    let game = daily_game(listed)?;
    let (secret, max_guesses) = (daily_secret(&game, day_number(date)), usual_guesses(&game));
    Ok(Round::new(game, Secret::Fixed(secret), Some(max_guesses)).assuming(listed))
}

/// Returns the game from which daily secrets are dealt. If `game` has the built-in words, only the
/// likely ones remain secrets.
fn daily_game(game: &Game) -> Result<Game, BadGame> {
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

/// Returns a name that identifies a game by its secrets. It does not depend on the guess rule or on
/// how symbols are spelled.
fn daily_name(game: &Game) -> String {
    let size = format!("{} {}", game.name(), game.length());
    if game.symbol_codes().is_some() {
        return format!("{size}x{}", game.symbol_count());
    }
    let digest =
        game.secrets().fold(Chance::from_seed(0), |chance, code| chance.branch(&game.spell(code)));
    format!("{size} {:08x}", { digest }.below(1 << 32))
}

fn day_number(date: NaiveDate) -> u32 {
    date.num_days_from_ce().unsigned_abs()
}

/// Returns the secret of a day, counted from 1 January of the year 1. Players compare results, so
/// the secret of a day must never change.
fn daily_secret(game: &Game, day: u32) -> Code {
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

/// Returns the text that a player posts about a finished round. It does not reveal any guess.
pub fn share_grid(round: &Round, date: NaiveDate, palette: Palette) -> String {
    let (game, moves) = (&round.game, round.moves());
    let is_won = round.end() == Some(RoundEnd::Won);
    let used = if is_won { moves.len().to_string() } else { "X".to_owned() };
    let limit = round.max_guesses.unwrap_or_else(|| usual_guesses(game));
    let is_strict = !game.guess_rule().is_any()
        && (0..moves.len()).all(|turn| game.allows(&moves[..turn], moves[turn].guess));
    let star = if is_strict { "*" } else { "" };
    let hints = match round.hints {
        0 => String::new(),
        count => format!(" with {}", counted(count as usize, "hint", "hints")),
    };
    let rows: String =
        moves.iter().map(|played| palette.squares(game, played.clue) + "\n").collect();
    format!("guesswork {} {date}{hints} {used}/{limit}{star}\n{rows}", game.name())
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
}
