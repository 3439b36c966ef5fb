//! The only source of randomness: a seeded generator, and picks that override the games' next random choices.

#[cfg(feature = "cli")]
mod seed;

use std::collections::VecDeque;

use num_bigint::BigUint;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

#[cfg(feature = "cli")]
pub use seed::Seed;

/// A pick that the game could not have made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("cannot pick {pick:?}: {reason}")]
pub struct BadPick {
    pub pick: String,
    pub reason: String,
}

/// A seeded random generator, with a queue of picks. Users store seeds, so every kind of draw is defined here from the
/// generator's raw output. The range and shuffle functions of `rand` may change between its versions.
#[derive(Debug, Clone)]
pub struct Chance {
    seed: u64,
    generator: Xoshiro256PlusPlus,
    picks: VecDeque<String>,
    /// Whether the seed is itself random, so that another run would draw other values.
    is_fresh: bool,
}

impl Chance {
    pub fn from_seed(seed: u64) -> Self {
        let generator = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self { seed, generator, picks: VecDeque::new(), is_fresh: false }
    }

    /// Makes the source for a run, from its options `--seed` and `--picks`.
    pub fn of_run(seed: Option<u64>, picks: Vec<String>) -> Self {
        let seeded = Self::from_seed(seed.unwrap_or_else(Self::fresh_seed));
        Self { picks: picks.into(), is_fresh: seed.is_none(), ..seeded }
    }

    /// Returns a seed from the operating system, short enough to read and type.
    pub fn fresh_seed() -> u64 {
        rand::random::<u32>().into()
    }

    /// Returns bytes from the operating system that nobody can guess.
    #[cfg(feature = "cli")]
    pub fn fresh_key() -> [u8; 32] {
        rand::random()
    }

    /// Returns the seed, if anything has been drawn from it.
    pub fn used_seed(&self) -> Option<u64> {
        let is_unused = self.generator == Xoshiro256PlusPlus::seed_from_u64(self.seed);
        if is_unused { None } else { Some(self.seed) }
    }

    pub fn next_pick(&mut self) -> Option<String> {
        self.picks.pop_front().map(|pick| pick.trim().to_owned())
    }

    pub fn unused_picks(&self) -> impl Iterator<Item = &str> {
        self.picks.iter().map(String::as_str)
    }

    /// Explains why the run so far may differ from its transcript, if random choices could be the cause.
    pub fn cause_of_difference(&self) -> Option<&'static str> {
        self.used_seed()?;
        if !self.picks.is_empty() {
            Some(
                "the script drew at random, and left picks unused; its own game takes one with next_pick()",
            )
        } else if self.is_fresh {
            Some("the run made random choices, which may be why; --picks or --seed fixes them")
        } else {
            None
        }
    }

    /// Derives a separate generator for `name`. It does not depend on what has been drawn from this one.
    pub fn branch(&self, name: &str) -> Self {
        let mix =
            |seed: u64, byte: u8| Self::from_seed(seed ^ u64::from(byte)).generator.next_u64();
        Self::from_seed(name.bytes().fold(self.seed, mix))
    }

    /// Makes one of a game's random choices. The next pick is used if there is one, and it is an error if `accept`
    /// refuses it. With no pick, `draw` is called.
    pub fn pick_or_draw<T, Reason: ToString>(
        &mut self,
        accept: impl FnOnce(&str) -> Result<T, Reason>,
        draw: impl FnOnce(&mut Self) -> T,
    ) -> Result<T, BadPick> {
        match self.next_pick() {
            Some(pick) => {
                accept(&pick).map_err(|reason| BadPick { reason: reason.to_string(), pick })
            }
            None => Ok(draw(self)),
        }
    }

    /// Draws uniformly from `0..bound`. The bound must be positive.
    pub fn below(&mut self, bound: u64) -> u64 {
        // Draws below `biased` are rejected, since they would make the low remainders more likely.
        let biased = bound.wrapping_neg() % bound;
        loop {
            let draw = self.generator.next_u64();
            if draw >= biased {
                return draw % bound;
            }
        }
    }

    /// Draws uniformly from `0..bound`, for a bound of any size.
    pub fn below_big(&mut self, bound: &BigUint) -> BigUint {
        let spare_bits = bound.bits().next_multiple_of(64) - bound.bits();
        loop {
            let bytes: Vec<u8> = (0..bound.bits().div_ceil(64))
                .flat_map(|_| self.generator.next_u64().to_le_bytes())
                .collect();
            let draw = BigUint::from_bytes_le(&bytes) >> spare_bits;
            if draw < *bound {
                return draw;
            }
        }
    }

    /// Draws one of `items`, which must not be empty.
    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len() as u64) as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn picks_come_first_and_use_no_chance() {
        let mut picked = Chance::of_run(Some(3), vec!["7".to_owned()]);
        let mut next = || picked.pick_or_draw(str::parse::<u64>, |chance| chance.below(1000));
        assert_eq!(next(), Ok(7));
        assert_eq!(next(), Ok(Chance::from_seed(3).below(1000)));
    }

    #[test]
    fn every_value_below_the_bound_comes_up() {
        let mut chance = Chance::from_seed(1);
        let mut counts = [0; 6];
        for _ in 0..6000 {
            counts[chance.below(6) as usize] += 1;
        }
        assert!(counts.iter().all(|count| (850..1150).contains(count)), "{counts:?}");
    }
}
