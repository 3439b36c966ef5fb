//! Estimates for a cell, from its size alone. They are integers, so that every machine ranks guesses in the same order.

use std::sync::LazyLock;

/// The fixed-point unit, which stands for one guess or one bit.
pub const UNIT: u64 = 1 << 20;

/// A set of up to about this size takes two guesses for each secret. Beyond it, the mean grows with
/// the logarithm of the size.
const KNEE: u64 = 18;
static KNEE_DOUBLINGS: LazyLock<u64> = LazyLock::new(|| log2(KNEE));

/// Returns the base-2 logarithm of a positive number, in [`UNIT`]s. Each squaring gives one more
/// bit of it.
pub fn log2(number: u64) -> u64 {
    let whole = number.ilog2();
    let mut rest = (u128::from(number) << 62) >> whole;
    (0..UNIT.ilog2()).fold(whole.into(), |log, _| {
        rest = (rest * rest) >> 62;
        let bit = rest >> 63;
        rest >>= bit;
        log << 1 | bit as u64
    })
}

/// Returns the bits that a cell leaves unknown, summed over its secrets.
pub fn information(size: usize) -> u64 {
    size as u64 * log2(size.max(1) as u64)
}

/// How many more guesses each secret needs when a large set doubles in size, in [`UNIT`]s.
#[derive(Debug, Clone, Copy)]
pub struct Pace(u64);

impl Pace {
    /// A pace that is fitted to Bulls and Cows, and is good enough to rank the guesses of any game.
    pub const USUAL: Self = Self(UNIT * 39 / 100);

    /// Returns the pace of a game in which a good guess gives `bits` of information, in [`UNIT`]s.
    /// It allows for later guesses giving a little less.
    pub fn from_bits(bits: u64) -> Self {
        Self(UNIT * UNIT * 11 / 10 / bits.max(UNIT / 8))
    }

    /// Estimates the total that a set of this size needs, in [`UNIT`]s.
    pub fn total(self, size: usize) -> u64 {
        let size = size as u64;
        if size <= 2 {
            return (2 * size).saturating_sub(1) * UNIT;
        }
        let doublings = log2(size + KNEE) - *KNEE_DOUBLINGS;
        size * (2 * UNIT + self.0 * doublings / UNIT) - UNIT
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_logarithm_is_right_to_its_last_place() {
        for number in [1, 2, 3, 18, 1000, 4536, 3_265_920] {
            let error = (number as f64).log2() * UNIT as f64 - log2(number) as f64;
            assert!((0.0..1.0).contains(&error), "{number}: {error}");
        }
    }
}
