//! The advice before the first move of the built-in word games, from `data/openings.json`.
//!
//! These are the largest positions that a player meets, and the same in every game. A test checks that
//! the file has what the search finds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Advice, Aim, Certainty, Evaluation, Outlook, Suggestion};
use crate::games::rules::Game;
use crate::support::digest::digest;

const OPENINGS: &str = include_str!("../../../../data/openings.json");
const GUESSES_STORED: usize = 5;

/// A word, and the `total`, `weight` and `lost` of its [`Outlook`].
#[derive(Debug, Serialize, Deserialize)]
struct StoredGuess(String, u64, u64, u64);

/// Returns a hash of everything that the advice depends on. It is the key of an opening in the file.
fn fingerprint(game: &Game, aim: Aim) -> String {
    let rules = format!("{:?} {:?} {aim:?}", game.clue_rule(), game.guess_rule());
    let dictionary = game.dictionary();
    let [secrets, guesses] =
        [dictionary.answers(), dictionary.guesses()].map(|list| list.words().concat());
    format!("{:016x}", digest(&[rules.as_bytes(), secrets.as_bytes(), guesses.as_bytes()]))
}

impl Advice {
    /// Takes the best `count` guesses from the file, and returns whether it has them.
    pub(super) fn take_stored_opening(&mut self, count: usize) -> bool {
        let game = self.candidates.game();
        let is_opening =
            self.moves.is_empty() && self.candidates.len() as u64 == game.secret_count();
        if !is_opening || !game.has_words() || count > GUESSES_STORED {
            return false;
        }
        let openings: BTreeMap<String, Vec<StoredGuess>> =
            serde_json::from_str(OPENINGS).expect("a test reads it");
        let Some(stored) = openings.get(&fingerprint(game, self.aim)) else {
            return false;
        };
        let suggestion = |&StoredGuess(ref word, total, weight, lost): &StoredGuess| {
            let guess = game.parse_guess(word).expect("the fingerprint covers the words");
            let outlook = Outlook { total, weight, lost, certainty: Certainty::Estimate };
            Suggestion { guess, is_candidate: self.candidates.contains(guess), outlook }
        };
        self.best = stored.iter().take(count).map(suggestion).collect();
        self.evaluation =
            if self.aim.weighs_words { Evaluation::Weighted(None) } else { Evaluation::Playout };
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::rules::{Dictionary, GuessRule, Preset};
    use crate::games::solver::Candidates;
    use crate::support::interrupt::Interrupt;

    /// Returns the games of `assist` with built-in words and no other option than `--length` and `--hard`.
    fn games() -> Vec<(Game, Aim)> {
        let plain = Aim { prefers_common_words: true, ..Aim::default() };
        let real =
            Aim { guesses_left: Some(Preset::Wordle.usual_guesses()), weighs_words: true, ..plain };
        let mut games = Vec::new();
        for length in 4..=8 {
            let of_words =
                |preset| Game::of_words(preset, length, &Dictionary::of_length(length)).unwrap();
            let wordle = of_words(Preset::Wordle).with_every_possible_secret().unwrap();
            games.push((wordle.clone().with_guess_rule(GuessRule::Hard).unwrap(), real));
            games.extend([(wordle, real), (of_words(Preset::Jotto), plain)]);
        }
        games
    }

    #[test]
    fn the_stored_openings_are_those_that_the_search_finds() {
        let (mut lines, interrupt) = (Vec::new(), Interrupt::default());
        for (game, aim) in games() {
            let mut advice =
                Advice::without_guesses(&Candidates::all(&game).unwrap(), &[], aim).unwrap();
            advice.search_for_player(GUESSES_STORED, &interrupt).unwrap();
            assert!(matches!(advice.evaluation, Evaluation::Weighted(_) | Evaluation::Playout));
            let stored = advice.best.iter().map(|&Suggestion { guess, outlook, .. }| {
                StoredGuess(game.spell(guess), outlook.total, outlook.weight, outlook.lost)
            });
            let stored = serde_json::to_string(&Vec::from_iter(stored)).unwrap();
            lines.push(format!("  \"{}\": {stored}", fingerprint(&game, aim)));
        }
        let text = format!("{{\n{}\n}}\n", lines.join(",\n"));
        if std::env::var_os("UPDATE_OPENINGS").is_some() {
            return std::fs::write(
                concat!(env!("CARGO_MANIFEST_DIR"), "/data/openings.json"),
                text,
            )
            .unwrap();
        }
        assert_eq!(text, OPENINGS, "run with UPDATE_OPENINGS=1");
    }

    #[test]
    fn a_guess_is_judged_beside_a_stored_opening_as_beside_a_searched_one() {
        let interrupt = Interrupt::default();
        for (game, aim) in games().into_iter().take(3) {
            let mut searched =
                Advice::without_guesses(&Candidates::all(&game).unwrap(), &[], aim).unwrap();
            let mut stored = searched.clone();
            assert!(stored.take_stored_opening(1));
            searched.search_for_player(1, &interrupt).unwrap();
            let guess = game.parse_guess("jump").unwrap();
            assert_eq!(stored.judge(guess, &interrupt), searched.judge(guess, &interrupt));
            assert_eq!(stored.mean_cost(stored.outlook()), searched.mean_cost(searched.outlook()));
        }
    }
}
