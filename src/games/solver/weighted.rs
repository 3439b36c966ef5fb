//! Plays out guesses where some secrets are likelier than others, or where not all can be found in
//! time. Nothing here is a proof.
//!
//! A playout makes the given first guess. In each cell it then rates a pool of guesses, and goes on
//! with the best one or two. Its cost is the weighted number of guesses, plus a penalty for each
//! secret that is found too late.

use std::cmp::Reverse;

use super::scoring::{ClueId, Columns, Scorer};
use super::weights::{Pace, UNIT};
use super::{Candidates, lookahead};
use crate::games::rules::lexicon::{self, Rarity};
use crate::games::rules::{Code, Game, Move};
use crate::support::interrupt::{Interrupt, Interrupted};

/// If there are more candidates than this, only this many are played out: the likeliest, or a
/// sample.
pub const MAX_SECRETS: usize = 3_000;
/// In a game with more guesses than this, only a sample of them is rated.
const MAX_GUESSES: u64 = 20_000;
/// The guesses after the first come from a pool. Its size is about this number divided by the number of secrets.
const POOL_SCORINGS: usize = 1_000_000;
const LEAST_POOL: usize = 1_500;
/// The range of how many first guesses are played out. A larger position gets fewer.
const FIRST_GUESSES: std::ops::RangeInclusive<usize> = 12..=40;
const FIRST_GUESS_SECRETS: usize = 6_000;
/// In a set of up to this size, the two most promising guesses are played out instead of one.
const TRIES_TWO: usize = 30;
/// With more candidates than this, a rare word is not suggested, since some common word does as well.
const FEW: usize = 50;
/// Returns the penalty for a lost game, in guesses. If words are weighted, losing on a rare word
/// may be worth a shorter game on the others. If all are equally likely, it never is.
pub fn loss_cost(weighs_words: bool) -> u64 {
    if weighs_words { 10 } else { 10_000 }
}

/// The result of a playout. Both figures are weighted sums over the secrets.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Playout {
    pub guesses: u64,
    /// The weight of the secrets that are not found within the allowed guesses.
    pub lost: u64,
}

/// The total weight of the secrets that give one clue, and the greatest weight among them.
#[derive(Debug, Clone, Copy, Default)]
struct CellWeight {
    weight: u32,
    heaviest: u32,
}

#[derive(Debug)]
pub struct WeightedSearch {
    game: Game,
    scorer: Scorer,
    secrets: Columns,
    weights: Vec<u32>,
    loss_cost: u64,
    /// For each size of a set of equally likely secrets, an estimate of how many guesses beyond two
    /// each secret needs, in [`UNIT`]s.
    excess: Vec<u64>,
    /// The possible first guesses, with the most promising first.
    openers: Vec<Code>,
    /// The guesses that a playout can make: first the secrets, and then the pool.
    guesses: Vec<Code>,
    /// A row for each secret, with its clue to each of `guesses`.
    table: Vec<ClueId>,
}

impl WeightedSearch {
    pub fn new(
        candidates: &Candidates,
        moves: &[Move],
        weighs_words: bool,
        guesses_left: Option<u32>,
        interrupt: &Interrupt,
    ) -> Result<Self, Interrupted> {
        let game = candidates.game();
        let (secrets, weights) = likeliest(candidates, weighs_words);
        let excess = |size: usize| {
            ((Pace::USUAL.total(size) + UNIT) / size.max(1) as u64).saturating_sub(2 * UNIT)
        };
        let mut search = Self {
            game: game.clone(),
            scorer: Scorer::new(game),
            secrets: Columns::new(game, secrets.iter().copied()),
            loss_cost: loss_cost(weighs_words),
            excess: (0..=secrets.len()).map(excess).collect(),
            weights,
            openers: Vec::new(),
            guesses: secrets,
            table: Vec::new(),
        };
        let (size, mut clues, mut tallies) = (search.weights.len(), Vec::new(), search.tallies());
        // A game that is played elsewhere may refuse a rare word. So a rare word is suggested only
        // near the end, and only if it is among the likeliest candidates.
        let heaviest = search.weights.iter().copied().max().unwrap_or(0);
        let is_near_the_end = candidates.len() <= FEW || guesses_left == Some(1);
        let is_a_favourite = |guess| {
            is_near_the_end
                && search
                    .guesses
                    .binary_search(&guess)
                    .is_ok_and(|at| 2 * search.weights[at] >= heaviest)
        };
        let mut ranked = Vec::new();
        for (rarity, guess) in legal_guesses(candidates, moves) {
            if weighs_words && rarity > Some(Rarity::IN_DICTIONARIES) && !is_a_favourite(guess) {
                continue;
            }
            interrupt.check()?;
            search.scorer.score_secrets(guess, &search.secrets, &mut clues);
            let weighted_clues = clues.iter().copied().zip(&search.weights);
            if let Some(rating) = search.rate(weighted_clues, guesses_left, &mut tallies) {
                ranked.push((rating, rarity, guess));
            }
        }
        ranked.sort_unstable();
        // The best first guesses have much the same letters, so only half of the pool comes from
        // them. The other half is spread over the remaining guesses.
        let half = (POOL_SCORINGS / size).max(LEAST_POOL) / 2;
        let (best, rest) = ranked.split_at(half.min(ranked.len()));
        let pool = best.iter().chain(rest.iter().step_by(rest.len().div_ceil(half).max(1)));
        search.guesses.extend(pool.map(|&(.., guess)| guess));
        search.fill_table();
        // With one guess left, only a candidate can win.
        let can_win = |guess: &Code| guesses_left != Some(1) || candidates.contains(*guess);
        search.openers = ranked.into_iter().map(|(.., guess)| guess).filter(can_win).collect();
        if search.openers.is_empty() {
            // Only rare words are legal, as can happen in hard mode.
            search.openers = search.guesses[..size].to_vec();
        }
        Ok(search)
    }

    fn fill_table(&mut self) {
        let (width, mut clues) = (self.guesses.len(), Vec::new());
        self.table = vec![0; width * self.weights.len()];
        for (place, &guess) in self.guesses.iter().enumerate() {
            self.scorer.score_secrets(guess, &self.secrets, &mut clues);
            for (row, &clue) in self.table.chunks_exact_mut(width).zip(&clues) {
                row[place] = clue;
            }
        }
    }

    pub fn total_weight(&self) -> u64 {
        self.weights.iter().map(|&weight| u64::from(weight)).sum()
    }

    /// Returns the first guesses that are worth playing out, among those that `is_wanted` accepts.
    pub fn openers(&self, is_wanted: impl Fn(Code) -> bool) -> Vec<Code> {
        let count = (FIRST_GUESS_SECRETS / self.weights.len())
            .clamp(*FIRST_GUESSES.start(), *FIRST_GUESSES.end());
        let wanted = || self.openers.iter().copied().filter(|&guess| is_wanted(guess));
        let mut openers: Vec<Code> = wanted().take(count).collect();
        let secrets = &self.guesses[..self.weights.len()];
        openers
            .extend(wanted().filter(|guess| secrets.binary_search(guess).is_ok()).take(count / 4));
        openers.sort_unstable();
        openers.dedup();
        openers
    }

    /// Plays out the game that starts with `first`, which need not be in the pool.
    pub fn play_out(&self, first: Code, guesses_left: Option<u32>) -> Playout {
        let mut clues = Vec::new();
        self.scorer.score_secrets(first, &self.secrets, &mut clues);
        let (all, pool) = (
            Vec::from_iter(0..self.weights.len()),
            Vec::from_iter(self.weights.len()..self.guesses.len()),
        );
        self.after(first, &|secret| clues[secret], &all, &pool, guesses_left, &mut self.tallies())
    }

    fn tallies(&self) -> Vec<CellWeight> {
        vec![CellWeight::default(); self.scorer.clue_count()]
    }

    fn clues_from(&self, secret: usize) -> &[ClueId] {
        &self.table[secret * self.guesses.len()..][..self.guesses.len()]
    }

    fn weight_of(&self, set: &[usize]) -> u64 {
        set.iter().map(|&secret| u64::from(self.weights[secret])).sum()
    }

    /// Plays out `set` after `guess`. `clue_from` gives each secret's clue to that guess.
    fn after(
        &self,
        guess: Code,
        clue_from: &dyn Fn(usize) -> ClueId,
        set: &[usize],
        pool: &[usize],
        guesses_left: Option<u32>,
        tallies: &mut [CellWeight],
    ) -> Playout {
        let weight = self.weight_of(set);
        let mut played =
            Playout { guesses: weight, lost: if guesses_left == Some(0) { weight } else { 0 } };
        let mut missed: Vec<(ClueId, usize)> = set.iter().map(|&it| (clue_from(it), it)).collect();
        missed.retain(|&(clue, _)| clue != self.scorer.win());
        missed.sort_by_key(|&(clue, secret)| (clue, Reverse(self.weights[secret])));
        for cell in missed.chunk_by(|one, other| one.0 == other.0) {
            let cell = &Vec::from_iter(cell.iter().map(|&(_, secret)| secret));
            let legal: Option<Vec<usize>> = if cell.len() > 2 && !self.game.guess_rule().is_any() {
                let made = [Move { guess, clue: self.game.score(guess, self.guesses[cell[0]]) }];
                let is_legal = |&it: &usize| self.game.allows(&made, self.guesses[it]);
                Some(pool.iter().copied().filter(is_legal).collect())
            } else {
                None
            };
            let left = guesses_left.and_then(|left| left.checked_sub(1));
            let rest = self.best(cell, legal.as_deref().unwrap_or(pool), left, tallies);
            played =
                Playout { guesses: played.guesses + rest.guesses, lost: played.lost + rest.lost };
        }
        played
    }

    /// Plays out `set` with its best one or two guesses, and returns the better result. `set` must
    /// have its likelier secrets first.
    fn best(
        &self,
        set: &[usize],
        pool: &[usize],
        guesses_left: Option<u32>,
        tallies: &mut [CellWeight],
    ) -> Playout {
        let to_likeliest = |secret| self.clues_from(secret)[set[0]];
        let is_alone = |(at, &secret): (usize, &usize)| {
            set[..at].iter().all(|&it| to_likeliest(it) != to_likeliest(secret))
        };
        // The likeliest secret is the best guess if it gives all the others different clues, or if
        // this guess is the last.
        let leaders = if guesses_left == Some(1) || set.iter().enumerate().all(is_alone) {
            [(u64::MAX, set[0]); 2]
        } else {
            self.leaders(set, pool, guesses_left, tallies)
        };
        let tried = if set.len() <= TRIES_TWO && leaders[1].0 < u64::MAX { 2 } else { 1 };
        let play = |&(_, guess): &(u64, usize)| {
            let clue_from = |secret| self.clues_from(secret)[guess];
            self.after(self.guesses[guess], &clue_from, set, pool, guesses_left, tallies)
        };
        let cost = |played: &Playout| played.guesses + self.loss_cost * played.lost;
        leaders[..tried].iter().map(play).min_by_key(cost).expect("one guess is tried")
    }

    /// Returns the two lowest ratings, each with the first guess that has it. The second is
    /// reliable only in a set small enough for two guesses to be played out.
    fn leaders(
        &self,
        set: &[usize],
        pool: &[usize],
        guesses_left: Option<u32>,
        tallies: &mut [CellWeight],
    ) -> [(u64, usize); 2] {
        let rows = Vec::from_iter(set.iter().map(|&it| (self.clues_from(it), &self.weights[it])));
        // `least` is a lower bound on the rating of a guess outside the set. The bound grows for
        // each secret that shares its clue with a likelier one. It does not hold for a member of
        // the set that is also in the pool, but the members are rated first.
        let least = self.weight_of(set) * UNIT;
        let per_weight = UNIT * (1 + if guesses_left == Some(2) { self.loss_cost } else { 0 });
        let mut last_guess_with = vec![usize::MAX; tallies.len()];
        let mut stays_under = |guess: usize, limit: u64| {
            let mut rating = least;
            rows.iter().all(|&(clues, &weight)| {
                let last =
                    std::mem::replace(&mut last_guess_with[usize::from(clues[guess])], guess);
                rating += u64::from(last == guess) * u64::from(weight) * per_weight;
                rating < limit
            })
        };
        let mut leaders = [(u64::MAX, set[0]); 2];
        for (place, &guess) in set.iter().chain(pool).enumerate() {
            let limit = leaders[usize::from(set.len() <= TRIES_TWO)].0;
            if place >= set.len() && limit <= least {
                break;
            } else if place >= set.len() && !stays_under(guess, limit) {
                continue;
            }
            let clues = rows.iter().map(|&(clues, weight)| (clues[guess], weight));
            let Some(rating) = self.rate(clues, guesses_left, tallies) else { continue };
            if rating < leaders[0].0 {
                leaders = [(rating, guess), leaders[0]];
            } else if rating < leaders[1].0 && rating != leaders[0].0 {
                leaders[1] = (rating, guess);
            }
        }
        leaders
    }

    /// Estimates the cost that remains after a guess, from the clue and the weight of each secret. It returns `None` if
    /// the guess tells nothing. `tallies` is scratch space, which is all zero before and after the call.
    fn rate<'a>(
        &self,
        clues: impl ExactSizeIterator<Item = (ClueId, &'a u32)> + Clone,
        guesses_left: Option<u32>,
        tallies: &mut [CellWeight],
    ) -> Option<u64> {
        for (clue, &weight) in clues.clone() {
            let cell = &mut tallies[usize::from(clue)];
            *cell =
                CellWeight { weight: cell.weight + weight, heaviest: cell.heaviest.max(weight) };
        }
        let mut cells = 2 * usize::from(
            std::mem::take(&mut tallies[usize::from(self.scorer.win())]).weight > 0,
        );
        let mut rating = 0;
        let mut add = |CellWeight { weight, heaviest }: CellWeight| {
            if weight == 0 {
                return;
            }
            let excess = u64::from(weight) * self.excess[(weight / heaviest) as usize];
            let (all, others) = (u64::from(weight) * UNIT, u64::from(weight - heaviest) * UNIT);
            let lost = match guesses_left {
                Some(1) => all,
                Some(2) => others,
                Some(3) => excess,
                _ => 0,
            };
            cells += 1;
            rating += all + others + excess + self.loss_cost * lost;
        };
        if clues.len() < tallies.len() {
            clues.for_each(|(clue, _)| add(std::mem::take(&mut tallies[usize::from(clue)])));
        } else {
            tallies.iter_mut().for_each(|cell| add(std::mem::take(cell)));
        }
        if cells > 1 { Some(rating) } else { None }
    }
}

/// Returns the secrets to play out, in ascending order, and their weights.
fn likeliest(candidates: &Candidates, weighs_words: bool) -> (Vec<Code>, Vec<u32>) {
    if !weighs_words {
        return lookahead::some_of(candidates, MAX_SECRETS).map(|secret| (secret, 1)).unzip();
    }
    let weigh = |secret| (secret, lexicon::likelihood(&candidates.game().spell(secret)));
    let mut weighed: Vec<(Code, u32)> = candidates.iter().map(weigh).collect();
    weighed.sort_by_key(|&(_, weight)| Reverse(weight));
    weighed.truncate(MAX_SECRETS);
    weighed.sort_unstable();
    weighed.into_iter().unzip()
}

fn legal_guesses(candidates: &Candidates, moves: &[Move]) -> Vec<(Option<Rarity>, Code)> {
    let game = candidates.game();
    let guesses = if game.guess_count() <= MAX_GUESSES {
        game.guesses().filter(|&guess| game.allows(moves, guess)).collect()
    } else {
        lookahead::some_guesses(candidates, moves, MAX_SECRETS, 2 * MAX_SECRETS)
    };
    let with_rarity = |guess| {
        let rarity = if game.has_words() { Some(Rarity::of(&game.spell(guess))) } else { None };
        (rarity, guess)
    };
    guesses.into_iter().map(with_rarity).collect()
}
