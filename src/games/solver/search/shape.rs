//! Renames the places and symbols of a set into a standard order, so that symmetric sets usually
//! get the same key.
//!
//! A renaming keeps every clue, so a set and its renamed *image* cost the same. The order comes
//! from hashes of how the set uses each place and symbol. Ties in it may give two symmetric sets
//! different keys, which costs only time. Sets that are not symmetric do not share a key, since it
//! is made from the renamed members.

use super::set_key::SetKey;
use super::symmetry::MAX_SYMBOLS;
use crate::games::rules::{Code, Game};

/// The key of a renamed set, and the renaming that was applied to it.
pub struct SetShape {
    pub key: SetKey,
    /// The new index of each place.
    places: [u8; Code::MAX_LENGTH],
    /// The new name of each symbol.
    symbols: [u8; MAX_SYMBOLS],
}

impl SetShape {
    /// Applies the renaming to `code`.
    pub fn image(&self, code: Code) -> Code {
        let mut image = [0; Code::MAX_LENGTH];
        for (&place, &symbol) in self.places.iter().zip(code.symbols()) {
            image[usize::from(place)] = self.symbols[usize::from(symbol)];
        }
        Code::new(&image[..code.symbols().len()])
    }

    /// Undoes the renaming of `image`.
    pub fn original(&self, image: Code) -> Code {
        let (image, mut code) = (image.symbols(), [0; Code::MAX_LENGTH]);
        for (symbol, &place) in code.iter_mut().zip(&self.places[..image.len()]) {
            let named = self.symbols.iter().position(|&name| name == image[usize::from(place)]);
            *symbol = named.expect("a renaming is a permutation") as u8;
        }
        Code::new(&code[..image.len()])
    }
}

/// Renames the places and symbols of a set, in an order that depends on how the set uses them. Ties are broken
/// arbitrarily. The result is always an image of the set, so sets with the same key have the same cost.
#[derive(Debug, Clone, Copy)]
pub struct SetRenamer {
    length: usize,
    symbol_count: usize,
    /// Whether zero and the first place keep their names.
    bars_leading_zero: bool,
}

impl SetRenamer {
    /// Makes the renamer for `game`. It returns `None` unless every renaming of a legal guess is
    /// legal in every position.
    pub fn of(game: &Game, guess_count: usize) -> Option<Self> {
        let codes = game.symbol_codes()?;
        if !game.guess_rule().is_any() || guess_count as u64 != game.guess_count() {
            return None;
        }
        Some(Self {
            length: game.length(),
            symbol_count: game.symbol_count(),
            bars_leading_zero: codes.secrets.bars_leading_zero(),
        })
    }

    pub fn shape<'a>(self, set: impl Iterator<Item = &'a Code> + Clone) -> SetShape {
        // The common sizes are passed as constants, so that the tables are small and the compiler can unroll the loops.
        match (self.length, self.symbol_count) {
            (4, ..=16) => self.shape_within::<4, 16>(4, set),
            (5, ..=16) => self.shape_within::<5, 16>(5, set),
            (length, _) => self.shape_within::<{ Code::MAX_LENGTH }, MAX_SYMBOLS>(length, set),
        }
    }

    #[inline(always)]
    fn shape_within<'a, const PLACES: usize, const SYMBOLS: usize>(
        self,
        length: usize,
        set: impl Iterator<Item = &'a Code> + Clone,
    ) -> SetShape {
        let codes = || set.clone().map(|code| &code.symbols()[..length]);
        let mut counts = [[0_u32; SYMBOLS]; PLACES];
        for code in codes() {
            for (place, &symbol) in code.iter().enumerate() {
                counts[place][usize::from(symbol) % SYMBOLS] += 1;
            }
        }
        // A mark is a hash of how a place or a symbol is used, which no renaming changes.
        let by_count = counts.map(|row| row.map(scramble));
        let (of_symbols, mut marks) = (column_sums(&by_count), [[0_u32; SYMBOLS]; PLACES]);
        for code in codes() {
            let at = |place: usize| usize::from(code[place]) % SYMBOLS;
            let part =
                |place: usize| by_count[place][at(place)].wrapping_mul(of_symbols[at(place)] | 1);
            let of_code = scramble((0..length).map(part).fold(0, u32::wrapping_add));
            for (place, row) in marks[..length].iter_mut().enumerate() {
                row[at(place)] = row[at(place)].wrapping_add(of_code);
            }
        }
        let mut marks = marks.map(|row| row.map(scramble));
        let of_places = marks.map(|row| row.into_iter().fold(0, u32::wrapping_add));
        let places = self.ranks(&of_places, length);
        for (row, &rank) in marks.iter_mut().zip(&places) {
            *row = row.map(|mark| mark.wrapping_mul(scramble(rank + 1) | 1));
        }
        let symbols = self.ranks(&column_sums(&marks), self.symbol_count);
        let units = places.map(|rank| (self.symbol_count as u64).wrapping_pow(rank));
        let key = codes().fold(SetKey::default(), |key, code| {
            let digits =
                code.iter().map(|&symbol| u64::from(symbols[usize::from(symbol) % SYMBOLS]));
            key.with(SetKey::of_number(digits.zip(units).map(|(digit, unit)| digit * unit).sum()))
        });
        SetShape { key, places: as_bytes(&places), symbols: as_bytes(&symbols) }
    }

    /// Returns the rank of each of the first `count` marks among them, which is a permutation of
    /// `0..count`.
    #[inline(always)]
    fn ranks<const N: usize>(self, marks: &[u32; N], count: usize) -> [u32; N] {
        // Each mark gets its index as its low bits, so that no two are equal.
        let mut distinct: [u32; N] = std::array::from_fn(|at| marks[at] & !127 | 64 | at as u32);
        if self.bars_leading_zero {
            distinct[0] = 0;
        }
        let mut ranks = [0; N];
        for &other in &distinct[..count] {
            for (rank, &own) in ranks.iter_mut().zip(&distinct) {
                *rank += u32::from(other < own);
            }
        }
        ranks
    }
}

#[inline(always)]
fn as_bytes<const N: usize>(ranks: &[u32]) -> [u8; N] {
    std::array::from_fn(|at| ranks.get(at).map_or(0, |&rank| rank as u8))
}

#[inline(always)]
fn column_sums<const N: usize>(rows: &[[u32; N]]) -> [u32; N] {
    rows.iter().fold([0; N], |sums, row| std::array::from_fn(|at| sums[at].wrapping_add(row[at])))
}

#[inline(always)]
fn scramble(number: u32) -> u32 {
    let number = (number ^ number >> 15).wrapping_mul(0x9e37_79b1);
    (number ^ number >> 13).wrapping_mul(0x85eb_ca6b)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::rules::Preset;
    use crate::games::solver::search::Board;
    use crate::support::chance::Chance;
    use crate::support::testing::seeded;

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn a_key_names_an_image_that_has_the_same_clues(
            preset in prop::sample::select(&[Preset::Numbers, Preset::Bulls, Preset::Mastermind]),
            (length, symbols) in prop::sample::select(&[(2, 20), (3, 9), (4, 6), (5, 5), (6, 3)]),
            size in 1..30_usize,
            seed: u64,
        ) {
            let Ok(game) = Game::of_digits(preset, length, symbols) else { return Ok(()) };
            let (board, mut chance) = (Board::new(&game, game.guesses().collect()), Chance::from_seed(seed));
            let mut set = Vec::from_iter((0..size).map(|_| game.secret(chance.below(game.secret_count()))));
            set.sort_unstable();
            set.dedup();
            let shape = board.shapes.unwrap().shape(set.iter());
            let number = |code: Code| code.symbols().iter().rev().fold(0, |sum, &it| sum * symbols as u64 + u64::from(it));
            let keys = set.iter().map(|&secret| SetKey::of_number(number(shape.image(secret))));
            prop_assert_eq!(shape.key, keys.fold(SetKey::default(), SetKey::with));
            for guess in game.guesses().step_by(7) {
                let image = shape.image(guess);
                prop_assert!(board.codes.binary_search(&image).is_ok() && shape.original(image) == guess);
                prop_assert!(set.iter().all(|&it| game.score(guess, it) == game.score(image, shape.image(it))));
            }
        }
    }
}
