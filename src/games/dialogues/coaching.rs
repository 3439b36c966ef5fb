//! The settings under which a player is advised.

use crate::games::rules::{ClueRule, Game, Preset};
use crate::games::solver::Aim;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Coaching {
    pub max_guesses: Option<u32>,
    /// Whether the secret may be any known word, and common words are likelier.
    pub weighs_words: bool,
}

impl Coaching {
    /// Returns the settings for a game that is played elsewhere, whose secret may be outside the built-in lists.
    pub fn for_real_game(game: &Game, max_guesses: Option<u32>) -> Self {
        let is_wordle = *game.clue_rule() == ClueRule::Tiles;
        let weighs_words = is_wordle && game.has_built_in_words();
        let usual_limit = if is_wordle { Some(Preset::Wordle.usual_guesses()) } else { None };
        Self { max_guesses: max_guesses.or(usual_limit), weighs_words }
    }

    /// Returns how many guesses remain, or `None` if there is no limit or it is used up.
    pub fn guesses_left(self, moves_made: usize) -> Option<u32> {
        self.max_guesses?.checked_sub(moves_made.try_into().ok()?).filter(|&left| left > 0)
    }

    pub(super) fn aim(self, moves_made: usize) -> Aim {
        Aim {
            guesses_left: self.guesses_left(moves_made),
            weighs_words: self.weighs_words,
            prefers_common_words: true,
        }
    }
}
