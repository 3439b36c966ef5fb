//! Scores a guess against a secret. The clues of every built-in game are derived from [`pair_up`].

use super::{Code, Letters, Pairs, Tile, Tiles};

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the limit for scoring is {} symbols", Self::LIMIT)]
pub struct TooLong;

impl TooLong {
    pub const LIMIT: usize = 10_000;
}

/// Pairs equal symbols, each at most once: first those in the same place, then the others from the
/// left. It calls `paired` with the place in the guess of each pair.
fn pair_up<T: PartialEq>(guess: &[T], secret: &[T], mut paired: impl FnMut(usize, Tile)) {
    // Scoring runs millions of times, so it allocates only for a secret that is longer than a code, as in Bagels.
    let (mut short, mut long) = ([false; Code::MAX_LENGTH], Vec::new());
    let taken = short.get_mut(..secret.len()).unwrap_or_else(|| {
        long.resize(secret.len(), false);
        &mut long
    });
    for (place, (guessed, hidden)) in guess.iter().zip(secret).enumerate() {
        if guessed == hidden {
            taken[place] = true;
            paired(place, Tile::Green);
        }
    }
    for (place, guessed) in guess.iter().enumerate() {
        if secret.get(place) == Some(guessed) {
            continue;
        }
        if let Some(partner) = (0..secret.len()).find(|&at| !taken[at] && secret[at] == *guessed) {
            taken[partner] = true;
            paired(place, Tile::Yellow);
        }
    }
}

/// Counts the matching pairs in two rows of symbols. The shorter row must have at most 65,535 symbols.
pub fn pairs<T: PartialEq>(guess: &[T], secret: &[T]) -> Pairs {
    let mut pairs = Pairs { in_place: 0, out_of_place: 0 };
    pair_up(guess, secret, |_, tile| match tile {
        Tile::Green => pairs.in_place += 1,
        _ => pairs.out_of_place += 1,
    });
    pairs
}

/// Scores two rows of any symbols, which need not be codes of a game. It ignores letter case, and
/// spaces around them.
pub fn typed_pairs(guess: &str, secret: &str) -> Result<Pairs, TooLong> {
    let letters = Letters::of([guess, secret].into_iter());
    let [guess, secret] =
        [guess, secret].map(|text| letters.fold(text).chars().collect::<Vec<char>>());
    if guess.len().max(secret.len()) > TooLong::LIMIT {
        return Err(TooLong);
    }
    Ok(pairs(&guess, &secret))
}

pub(super) fn tiles(guess: &[u8], secret: &[u8]) -> Tiles {
    let mut tiles = [Tile::Grey; Tiles::MAX_LENGTH];
    pair_up(guess, secret, |place, tile| tiles[place] = tile);
    Tiles::new(&tiles[..guess.len()])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::rules::Clue;
    use crate::support::testing::seeded;

    #[test]
    fn the_examples_of_the_courses() {
        let counts = |guess: &str, secret: &str| {
            let pairs = pairs(guess.as_bytes(), secret.as_bytes());
            (pairs.in_place, pairs.out_of_place)
        };
        assert_eq!(counts("444", "249"), (1, 0));
        assert_eq!(counts("4097", "6790"), (1, 2));
        assert_eq!(counts("sugar", "seeps"), (1, 0));
        assert_eq!(counts("tiers", "tires"), (3, 2));
    }

    #[test]
    fn greens_go_first_then_yellows_from_the_left() {
        let shown = |guess: &str, secret: &str| {
            Clue::Tiles(tiles(guess.as_bytes(), secret.as_bytes())).to_string()
        };
        assert_eq!(shown("geese", "those"), "...GG");
        assert_eq!(shown("speed", "abide"), "..Y.Y");
        assert_eq!(shown("allee", "eagle"), "YY.YG");
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn pairs_are_the_least_counts_of_each_symbol(
            places in prop::collection::vec((0u8..4, 0u8..4), 0..24),
        ) {
            let (guess, secret): (Vec<u8>, Vec<u8>) = places.iter().copied().unzip();
            let count = |row: &[u8], symbol| row.iter().filter(|&&other| other == symbol).count();
            let shared: usize = (0..4).map(|s| count(&guess, s).min(count(&secret, s))).sum();
            let scored = pairs(&guess, &secret);
            prop_assert_eq!(usize::from(scored.total()), shared);
            prop_assert_eq!(usize::from(scored.in_place), places.iter().filter(|(a, b)| a == b).count());
            prop_assert_eq!(scored, pairs(&secret, &guess));
        }
    }
}
