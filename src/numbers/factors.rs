//! Divisors in increasing order, found only as they are asked for.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::interrupt::{Interrupt, Interrupted};

/// Trials between two looks at the interrupt flag, and the width of the vectorised test.
const BLOCK: u64 = 64;
/// Adding this to a smaller float and taking it away again rounds it to a whole number.
const ROUNDER: f64 = (1u64 << 52) as f64;

/// Tries 1, 2, 3... up to the square root, then gives the partners of the divisors that it found.
#[derive(Debug, Clone)]
pub struct Factors {
    number: BigUint,
    next_trial: u64,
    /// One past the square root, or as far as anyone can wait.
    end: u64,
    found: Vec<u64>,
    interrupt: Interrupt,
}

impl Factors {
    pub fn new(number: &BigInt, interrupt: Interrupt) -> Self {
        let number = number.to_biguint().unwrap_or_default();
        let end =
            number.to_u128().map_or(u64::MAX, |number| (number.isqrt() as u64).saturating_add(1));
        Self { number, next_trial: 1, end, found: Vec::new(), interrupt }
    }

    fn next_small_divisor(&mut self) -> Result<Option<u64>, Interrupted> {
        let small = self.number.to_u64();
        while self.next_trial < self.end {
            self.interrupt.check()?;
            let first = self.next_trial;
            let block = if small.is_some() { BLOCK } else { 1 };
            let mut trials = first..self.end.min(first + block);
            self.next_trial = trials.end;
            let divisor = match small {
                Some(number) if !block_may_divide(number, first) => None,
                Some(number) => trials.find(|&trial| number.is_multiple_of(trial)),
                None => trials.find(|&trial| self.is_divisible_by(trial)),
            };
            if let Some(divisor) = divisor {
                self.next_trial = divisor + 1;
                return Ok(Some(divisor));
            }
        }
        Ok(None)
    }

    fn is_divisible_by(&self, trial: u64) -> bool {
        let carry = |rest: u128, digit: u64| (rest << 64 | u128::from(digit)) % u128::from(trial);
        self.number.iter_u64_digits().rev().fold(0, carry) == 0
    }
}

/// Float division vectorises where integer division cannot. Below 2^52 a true divisor gives an
/// exactly whole quotient, so a block with no whole quotient holds no divisor.
fn block_may_divide(number: u64, first: u64) -> bool {
    let (number, first) = (number as f64, first as f64);
    number >= ROUNDER
        || (0..BLOCK as i32).fold(false, |any, offset| {
            let quotient = number / (first + f64::from(offset));
            any | (quotient + ROUNDER - ROUNDER == quotient)
        })
}

impl Iterator for Factors {
    type Item = Result<BigInt, Interrupted>;

    fn next(&mut self) -> Option<Self::Item> {
        let Some(divisor) = self.next_small_divisor().transpose() else {
            return self.found.pop().map(|divisor| Ok((&self.number / divisor).into()));
        };
        Some(divisor.map(|divisor| {
            if self.number.to_u128() != Some(u128::from(divisor).pow(2)) {
                self.found.push(divisor);
            }
            divisor.into()
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn factors(number: impl Into<BigInt>) -> impl Iterator<Item = i64> {
        Factors::new(&number.into(), Interrupt::default())
            .map(|divisor| divisor.unwrap().to_i64().unwrap())
    }

    #[test]
    fn agrees_with_trying_every_number() {
        for number in (-3..600).chain([4096, 4225, 16_641, 720_720, 1_000_003]) {
            let expected: Vec<i64> = (1..=number).filter(|divisor| number % divisor == 0).collect();
            assert_eq!(factors(number).collect::<Vec<_>>(), expected);
        }
    }

    #[test]
    fn large_numbers_give_their_first_divisors_at_once() {
        for exponent in [15, 16, 19, 40] {
            let first: Vec<i64> = factors(BigInt::from(10).pow(exponent)).take(14).collect();
            assert_eq!(first, [1, 2, 4, 5, 8, 10, 16, 20, 25, 32, 40, 50, 64, 80]);
        }
        assert_eq!(factors(10i64.pow(12)).count(), 13 * 13);
    }
}
