//! A contest's settings, secrets and random numbers, which are the same for every entrant.

use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::games::rules::{Code, Game};
use crate::games::solver::{Candidates, FabulousFinder, Histogram, TooManyCodes, proven_optimum};
use crate::support::chance::{Chance, Seed};
use crate::support::interrupt::Interrupt;

/// This is mixed into the seed, so that the referee's random numbers differ from the entrants'. Any constant but 0
/// would do.
const SALT: u64 = u64::from_be_bytes(*b"referee!");

/// How many games a keeper plays by default: one against the fabulous finder, one against the
/// finder that guesses the smallest candidate, and the rest against random ones.
const PANEL_GAMES: usize = 10;

/// The chance that luck puts a mean this many standard errors below the true one is under one in a million.
const STANDARD_ERRORS_OF_LUCK: f64 = 5.0;
/// A 95% margin of error is this many standard errors.
const STANDARD_ERRORS_IN_A_MARGIN: f64 = 1.96;
/// No game with short codes has more different clues than this.
const MOST_CLUES: f64 = 256.0;

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub one_answer: Duration,
    pub all_games: Duration,
    pub memory_mib: u64,
    /// The most guesses that a finder may make in one game. The number of secrets is a limit too.
    pub guesses: Option<u64>,
}

/// How the finders' secrets are chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Draw {
    EachOnce,
    /// Secrets may repeat. A finder then gains nothing from remembering earlier games, so one process can play them
    /// all.
    WithReplacement,
}

#[derive(Debug, Clone, Copy)]
pub struct Terms {
    pub seed: Seed,
    /// How many of the secrets are played, if not all.
    pub sample: Option<u64>,
    pub draw: Draw,
    /// How many games a keeper plays, if not the usual ten.
    pub panel: Option<u64>,
    pub has_liar: bool,
    pub limits: Limits,
}

/// What random numbers are used for. Each use has its own independent stream.
#[derive(Debug, Clone, Copy)]
pub enum ChanceUse {
    Shuffle,
    RandomFinder,
    Panel,
    Keeper,
    Replacement,
}

pub struct Contest {
    pub(super) terms: Terms,
    pub(super) interrupt: Interrupt,
    /// Every secret of the game.
    pub(super) candidates: Candidates,
    /// The secrets that the finders play, in the order of play.
    pub(super) secrets: Vec<Code>,
    /// The whole contest has one fabulous finder, since its clones share the guesses that they have computed.
    pub(super) fabulous: FabulousFinder,
}

impl Contest {
    pub fn new(game: &Game, terms: Terms, interrupt: &Interrupt) -> Result<Self, TooManyCodes> {
        let mut contest = Self {
            terms,
            interrupt: interrupt.clone(),
            candidates: Candidates::all(game)?,
            secrets: Vec::new(),
            fabulous: FabulousFinder::new(game)?,
        };
        let count = terms.sample.unwrap_or(game.secret_count());
        contest.secrets = match terms.draw {
            Draw::WithReplacement => contest.drawn_with_replacement(count),
            Draw::EachOnce => {
                let mut chance = contest.chance(ChanceUse::Shuffle, 0);
                shuffled(game, count.min(game.secret_count()), &mut chance)
            }
        };
        Ok(contest)
    }

    pub fn game(&self) -> &Game {
        self.candidates.game()
    }

    /// Checks whether the games are too good to be the luck of a finder that does not know the
    /// secrets.
    pub(super) fn is_too_good(&self, games: &Histogram) -> bool {
        // A finder that always wins at once has no variance, so the standard deviation is taken as at least one guess.
        let least_error = (games.secrets() as f64).sqrt().recip();
        let error = games.margin().unwrap_or_default() / STANDARD_ERRORS_IN_A_MARGIN;
        games.secrets() > 0
            && games.mean() + STANDARD_ERRORS_OF_LUCK * error.max(least_error) < self.least_mean()
    }

    /// Returns a lower bound on any strategy's mean. It is the proven optimum if there is one.
    /// Otherwise each guess is assumed to split the secrets into as many groups as there can be
    /// clues.
    pub(super) fn least_mean(&self) -> f64 {
        let secrets = self.game().secret_count() as f64;
        if let Some(optimum) = proven_optimum(self.game()) {
            return optimum.total as f64 / secrets;
        }
        let clues = MOST_CLUES.max(3f64.powi(self.game().length() as i32));
        let (mut left, mut found_next, mut total) = (secrets, 1.0, 0.0);
        while left > 0.0 {
            total += left;
            left -= found_next;
            found_next *= clues;
        }
        total / secrets
    }

    pub(super) fn panel_games(&self) -> usize {
        self.terms.panel.map_or(PANEL_GAMES, |games| games as usize)
    }

    pub(super) fn plays_each_secret(&self) -> bool {
        self.terms.draw == Draw::EachOnce && self.secrets.len() as u64 == self.game().secret_count()
    }

    pub(super) fn drawn_with_replacement(&self, count: u64) -> Vec<Code> {
        let (game, mut chance) = (self.game(), self.chance(ChanceUse::Replacement, 0));
        (0..count).map(|_| game.secret(chance.below(game.secret_count()))).collect()
    }

    /// Returns the random generator for one game. It does not depend on what was played before.
    pub(super) fn chance(&self, stream: ChanceUse, game: usize) -> Chance {
        let mut streams = Chance::from_seed(self.terms.seed.0 ^ SALT);
        let seeds = std::iter::repeat_with(|| streams.below(u64::MAX));
        let first = seeds.take(stream as usize + 1).last().unwrap_or_default();
        Chance::from_seed(first.wrapping_add(game as u64))
    }
}

/// Returns the first `count` secrets of a Fisher-Yates shuffle. Only the positions that were swapped are stored.
fn shuffled(game: &Game, count: u64, chance: &mut Chance) -> Vec<Code> {
    let mut moved = FxHashMap::default();
    let mut draw = |place: u64| {
        let chosen = place + chance.below(game.secret_count() - place);
        let displaced = moved.remove(&place).unwrap_or(place);
        if chosen == place { displaced } else { moved.insert(chosen, displaced).unwrap_or(chosen) }
    };
    (0..count).map(|place| game.secret(draw(place))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::rules::Preset;

    #[test]
    fn a_shuffle_has_each_secret_once_and_a_sample_is_its_start() {
        let game = Game::of_digits(Preset::Numbers, 3, 10).unwrap();
        let all = shuffled(&game, 648, &mut Chance::from_seed(1));
        assert_eq!(shuffled(&game, 20, &mut Chance::from_seed(1)), all[..20]);
        let mut sorted = all.clone();
        sorted.sort();
        assert_eq!(sorted, game.secrets().collect::<Vec<_>>());
        assert_ne!(sorted, all);
    }
}
