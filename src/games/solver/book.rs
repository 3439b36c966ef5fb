//! The precomputed strategies and keeper's clues for the Number Game, from the files in `data/number-game`.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::search::Symmetry;
use super::{Strategy, Tree};
use crate::games::rules::{Clue, Code, Game, Preset};
use crate::support::platform::data_file;

const FINDERS: [fn() -> &'static str; 4] = [
    || data_file!("number-game/finder-1.json"),
    || data_file!("number-game/finder-2.json"),
    || data_file!("number-game/finder-3.json"),
    || data_file!("number-game/finder-4.json"),
];
const KEEPER: &str = include_str!("../../../data/number-game/keeper-4.json");

fn number_game_digits(game: &Game) -> Option<usize> {
    let is_number_game = Game::of_digits(Preset::Numbers, game.length(), 10).as_ref() == Ok(game);
    if is_number_game { Some(game.length()) } else { None }
}

/// Returns a stored strategy of the least total, if `game` has one.
pub fn strategy(game: &Game) -> Option<&'static Tree> {
    static READ: [OnceLock<Strategy>; FINDERS.len()] = [const { OnceLock::new() }; FINDERS.len()];
    let index = number_game_digits(game)? - 1;
    let read = || Strategy::from_json(FINDERS[index]()).expect("a test reads each of them");
    Some(&READ.get(index)?.get_or_init(read).tree)
}

/// The keeper's clue for one class of symmetric openings.
#[derive(Debug, Serialize, Deserialize)]
pub struct OpeningClue {
    pub clue: String,
    /// The number of guesses that any finder needs after this clue.
    pub guesses_left: u32,
}

/// Returns the clue to a first guess that makes the game last longest, and how many more guesses
/// any finder needs after it.
pub fn first_clue(game: &Game, guess: Code) -> Option<(Clue, u32)> {
    if number_game_digits(game) != Some(4) {
        return None;
    }
    let table: BTreeMap<String, OpeningClue> =
        serde_json::from_str(KEEPER).expect("a test reads it");
    let first = Symmetry::of(game).classes(game.secrets()).representative(guess);
    let entry = table.get(&game.spell(first))?;
    Some((game.parse_typed_clue(guess, &entry.clue).ok()?, entry.guesses_left))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::solver::proven_optimum;
    use crate::games::solver::samples::numbers;
    use crate::support::interrupt::Interrupt;

    #[test]
    fn the_stored_strategies_find_every_secret_with_the_least_total() {
        for (text, digits) in FINDERS.iter().zip(1..) {
            let strategy = Strategy::from_json(text()).unwrap();
            assert_eq!(strategy.game, numbers(digits));
            let total = strategy.verify(&Interrupt::default()).unwrap().total();
            assert_eq!(Some(total), proven_optimum(&strategy.game).map(|best| best.total));
        }
    }
}
