//! Scores one code against many at once, with vector instructions. Tests check that every path here
//! agrees with [`Game::score`].

mod blocks;
mod columns;
mod sorting;
mod tally;
pub mod vector;

pub use blocks::Blocks;
pub use columns::Columns;
pub use sorting::LaneSorter;
pub use tally::{COUNTABLE_CLUES, count_in_each_lane};
use vector::{Bytes, Kernel, LANES, Vector};

use crate::games::rules::{ClueRule, ClueTable, Code, Game};

/// A clue as a small number. The win has the highest number.
pub type ClueId = u16;

/// How many of Wordle's tiles fit in a byte, and how many values they take.
const TILES_PER_BYTE: usize = 5;
const TILE_VALUES: ClueId = 243;

/// The triangular numbers. A clue with `shared` matching pairs, of which `in_place` are in place,
/// has the id `TRIANGLE[shared] + in_place`.
const TRIANGLE: [u8; 16] = [0, 1, 3, 6, 10, 15, 21, 28, 36, 45, 55, 66, 78, 91, 105, 120];

#[derive(Debug, Clone)]
pub struct Scorer {
    rule: ClueRule,
    win: ClueId,
    length: usize,
    /// Whether no code repeats a symbol and the alphabet has at most 16. Shared symbols can then be
    /// counted with one table look-up for each place.
    counts_by_look_up: bool,
}

/// Whether the one code that is scored against many is the guess or the secret. This matters only for tiles and tables.
#[derive(Clone, Copy)]
enum Side {
    Guess,
    Secret,
}

impl Scorer {
    pub fn new(game: &Game) -> Self {
        let is_distinct = game.symbol_codes().is_some_and(|codes| codes.guesses.is_distinct());
        let (rule, length) = (game.clue_rule().clone(), game.code_width());
        let win = match &rule {
            ClueRule::Jots => length as ClueId + 1,
            ClueRule::Tiles => ClueId::pow(3, length as u32) - 1,
            ClueRule::Pairs => ClueId::from(TRIANGLE[length]) + length as ClueId,
            ClueRule::Table(table) => table.texts().len() as ClueId,
        };
        Self { rule, win, length, counts_by_look_up: is_distinct && game.symbol_count() <= 16 }
    }

    pub fn win(&self) -> ClueId {
        self.win
    }

    pub fn clue_count(&self) -> usize {
        usize::from(self.win) + 1
    }

    /// Replaces `clues` with the clue that each of `secrets` gives to `guess`.
    pub fn score_secrets(&self, guess: Code, secrets: &Columns, clues: &mut Vec<ClueId>) {
        clues.resize(secrets.len().next_multiple_of(LANES), 0);
        let blocks = clues.as_chunks_mut::<LANES>().0;
        Scoring { scorer: self, one: guess, side: Side::Guess, many: secrets, blocks }.dispatch();
        clues.truncate(secrets.len());
    }

    /// Fills `row` with the clue that `secret` gives to each of `guesses`. Clues must fit a byte.
    pub fn score_guesses(&self, secret: Code, guesses: &Columns, row: &mut [Bytes]) {
        Scoring { scorer: self, one: secret, side: Side::Secret, many: guesses, blocks: row }
            .dispatch();
    }
}

/// A place to store one block of clues. Each clue is `low + high * TILE_VALUES`.
trait ClueBlock {
    fn fill(&mut self, low: Bytes, high: Bytes);
    fn set(&mut self, lane: usize, clue: ClueId);
}

impl ClueBlock for Bytes {
    #[inline(always)]
    fn fill(&mut self, low: Bytes, _high: Bytes) {
        *self = low;
    }

    fn set(&mut self, lane: usize, clue: ClueId) {
        self[lane] = clue as u8;
    }
}

impl ClueBlock for [ClueId; LANES] {
    #[inline(always)]
    fn fill(&mut self, low: Bytes, high: Bytes) {
        for lane in 0..LANES {
            self[lane] = ClueId::from(low[lane]) + ClueId::from(high[lane]) * TILE_VALUES;
        }
    }

    fn set(&mut self, lane: usize, clue: ClueId) {
        self[lane] = clue;
    }
}

/// The kernel that scores `one` against each of `many`, and writes the clues to `blocks`.
struct Scoring<'a, B> {
    scorer: &'a Scorer,
    one: Code,
    side: Side,
    many: &'a Columns,
    blocks: &'a mut [B],
}

impl<B: ClueBlock> Kernel for Scoring<'_, B> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        // The common lengths are passed as constants, so that the compiler can keep a whole code in registers.
        match (&self.scorer.rule, self.scorer.length) {
            (ClueRule::Table(table), _) => self.look_up(table),
            (ClueRule::Tiles, 5) => self.tiles::<V>(5),
            (ClueRule::Tiles, length) => self.tiles::<V>(length),
            (ClueRule::Pairs | ClueRule::Jots, 4) => self.pairs::<V>(4),
            (ClueRule::Pairs | ClueRule::Jots, 5) => self.pairs::<V>(5),
            (ClueRule::Pairs | ClueRule::Jots, length) => self.pairs::<V>(length),
        }
    }
}

impl<B: ClueBlock> Scoring<'_, B> {
    fn look_up(self, table: &ClueTable) {
        let one = self.one.number();
        for (block, clues) in self.many.blocks().zip(self.blocks) {
            let number =
                |lane: usize| u32::from_be_bytes(std::array::from_fn(|place| block[place][lane]));
            for (lane, other) in (0..LANES).map(number).enumerate() {
                let cell = match self.side {
                    _ if other == one => Some(self.scorer.win),
                    Side::Guess => table.cell(one, other),
                    Side::Secret => table.cell(other, one),
                };
                // Only a lane of padding can lack a clue.
                clues.set(lane, cell.unwrap_or(0));
            }
        }
    }

    /// Returns a vector for each place of the single code, with that place's symbol in every lane.
    #[inline(always)]
    fn splat_places<V: Vector>(&self) -> [V; Code::MAX_LENGTH] {
        let mut places = [V::splat(0); Code::MAX_LENGTH];
        for (place, &symbol) in places.iter_mut().zip(self.one.symbols()) {
            *place = V::splat(symbol);
        }
        places
    }

    #[inline(always)]
    fn pairs<V: Vector>(self, length: usize) {
        let (one, zero) = (self.splat_places::<V>(), V::splat(0));
        let symbols = self.one.symbols();
        let counts_jots = matches!(self.scorer.rule, ClueRule::Jots);
        let mut is_present = [0; 16];
        // `tallies` holds each different symbol of the single code, and how often it occurs there.
        let (mut tallies, mut different) = ([(zero, zero); Code::MAX_LENGTH], 0);
        for (place, symbol) in symbols.iter().enumerate() {
            is_present[usize::from(symbol & 15)] = 1;
            if !symbols[..place].contains(symbol) {
                let times = symbols.iter().filter(|&other| other == symbol).count();
                tallies[different] = (one[place], V::splat(times as u8));
                different += 1;
            }
        }
        for (block, clues) in self.many.blocks().zip(self.blocks) {
            let block = &block[..length];
            let (mut in_place, mut shared) = (zero, zero);
            for place in 0..length {
                in_place = in_place.sub(V::load(&block[place]).equals(one[place]));
            }
            if self.scorer.counts_by_look_up {
                for place in block {
                    shared = shared.add(V::load(place).look_up(&is_present));
                }
            } else {
                for &(symbol, times) in &tallies[..different] {
                    let mut found = zero;
                    for place in block {
                        found = found.sub(V::load(place).equals(symbol));
                    }
                    shared = shared.add(found.min(times));
                }
            }
            let ids = if counts_jots {
                shared.sub(in_place.equals(V::splat(length as u8)))
            } else {
                shared.look_up(&TRIANGLE).add(in_place)
            };
            clues.fill(ids.bytes(), [0; LANES]);
        }
    }

    #[inline(always)]
    fn tiles<V: Vector>(self, length: usize) {
        let (one, zero) = (self.splat_places::<V>(), V::splat(0));
        let (mut other, mut green) = (one, one);
        for (block, clues) in self.many.blocks().zip(self.blocks) {
            for place in 0..length {
                other[place] = V::load(&block[place]);
                green[place] = other[place].equals(one[place]);
            }
            let (guess, secret) = match self.side {
                Side::Guess => (&one, &other),
                Side::Secret => (&other, &one),
            };
            let mut halves = [zero; 2];
            for place in (0..length).rev() {
                // A tile is yellow if, leaving out the greens, the secret has more copies of its
                // letter than the guess has before this place.
                let (mut hidden, mut before) = (zero, zero);
                for at in 0..length {
                    hidden = hidden.sub(secret[at].equals(guess[place]).without(green[at]));
                }
                for at in 0..place {
                    before = before.sub(guess[at].equals(guess[place]).without(green[at]));
                }
                let yellow = hidden.saturating_sub(before).min(V::splat(1));
                let tile = yellow.max(green[place].and(V::splat(2)));
                let half = &mut halves[place / TILES_PER_BYTE];
                *half = half.add(*half).add(*half).add(tile);
            }
            clues.fill(halves[0].bytes(), halves[1].bytes());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::vector::Portable;
    use super::*;
    use crate::games::solver::samples::any_game;
    use crate::support::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn both_paths_number_the_clues_of_the_plain_rule(game in any_game()) {
            let scorer = &Scorer::new(&game);
            let step = game.guess_count() / 70 + 1;
            let codes = (0..game.guess_count()).step_by(step as usize).map(|at| game.guess(at));
            let many = Columns::new(&game, codes.filter(|&code| game.gives_clues(code)));
            let mut named = BTreeSet::from([(scorer.win(), game.winning_clue())]);
            for one in many.iter().step_by(5) {
                for side in [Side::Guess, Side::Secret] {
                    let mut fast = vec![[0 as ClueId; LANES]; many.blocks().len()];
                    let mut portable = fast.clone();
                    Scoring { scorer, one, side, many: &many, blocks: &mut fast }.dispatch();
                    Scoring { scorer, one, side, many: &many, blocks: &mut portable }
                        .run::<Portable>();
                    prop_assert_eq!(&fast, &portable);
                    let plain = many.iter().map(|other| match side {
                        Side::Guess => game.score(one, other),
                        Side::Secret => game.score(other, one),
                    });
                    named.extend(fast.into_iter().flatten().zip(plain));
                }
            }
            let (ids, clues): (BTreeSet<_>, BTreeSet<_>) = named.iter().copied().unzip();
            prop_assert_eq!((ids.len(), clues.len()), (named.len(), named.len()));
            prop_assert_eq!(ids.last(), Some(&scorer.win()));
        }

        #[test]
        fn columns_list_the_secrets_in_order(game in any_game()) {
            if game.secret_count() < 10_000 {
                prop_assert!(Columns::of_secrets(&game).iter().eq(game.secrets()));
            }
        }
    }
}
