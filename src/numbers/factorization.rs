//! Finds the prime factors of a number, one step at a time.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::splitting::split;
use super::{NumberError, is_prime};
use crate::support::interrupt::{Interrupt, Interrupted};

/// Primes below this are found by trial division.
const TRIAL_BOUND: u32 = 1 << 10;
/// The most bits of a number that is split into factors. For a longer number, a single root or
/// greatest common divisor would take so long that Ctrl-C would be delayed.
pub const MAX_SPLIT_BITS: u64 = 20_000;

/// Each prime with its exponent.
pub type PrimePowers = BTreeMap<BigUint, u64>;

/// A divisor that is not yet known to be prime.
#[derive(Debug, Clone)]
struct Part {
    number: BigUint,
    exponent: u64,
    attempts: u64,
}

#[derive(Debug, Clone)]
pub struct Factorization {
    primes: PrimePowers,
    parts: Vec<Part>,
}

impl Factorization {
    /// Divides out the small primes. `number` must be positive.
    pub fn start(number: &BigUint, interrupt: &Interrupt) -> Result<Self, Interrupted> {
        let twos = number.trailing_zeros().unwrap_or(0);
        let mut primes = PrimePowers::new();
        if twos > 0 {
            primes.insert(2u8.into(), twos);
        }
        let mut rest = number >> twos;
        for divisor in (3..TRIAL_BOUND).step_by(2) {
            interrupt.check()?;
            if rest.bits() <= 2 * u64::from(divisor.ilog2()) {
                break;
            }
            if (&rest % divisor).is_zero() {
                primes.insert(divisor.into(), divide_out(&mut rest, &divisor.into(), interrupt)?);
            }
        }
        let mut parts = Vec::new();
        if !rest.is_one() {
            parts.push(Part { number: rest, exponent: 1, attempts: 0 });
        }
        Ok(Self { primes, parts })
    }

    /// Does one more step of the factorization, and returns the primes if it is complete.
    pub fn step(&mut self, interrupt: &Interrupt) -> Result<Option<&PrimePowers>, NumberError> {
        let Some(Part { number, exponent, attempts }) = self.parts.last().cloned() else {
            return Ok(Some(&self.primes));
        };
        if number.bits() > MAX_SPLIT_BITS {
            return Err(NumberError::TooLargeToSplit);
        }
        let part = |number, exponent| Part { number, exponent, attempts: 0 };
        let parts = if attempts == 0 && is_prime(&number, interrupt)? {
            *self.primes.entry(number).or_default() += exponent;
            Vec::new()
        } else if attempts == 0
            && let Some((root, degree)) = as_power(&number, interrupt)?
        {
            vec![part(root, exponent * u64::from(degree))]
        } else if let Some(divisor) = split(&number, attempts, interrupt)? {
            vec![part(&number / &divisor, exponent), part(divisor, exponent)]
        } else {
            vec![Part { number, exponent, attempts: attempts + 1 }]
        };
        self.parts.pop();
        self.parts.extend(parts);
        Ok(if self.parts.is_empty() { Some(&self.primes) } else { None })
    }
}

pub fn factorize(number: &BigInt, interrupt: &Interrupt) -> Result<PrimePowers, NumberError> {
    if !number.is_positive() {
        return Err(NumberError::NotPositive("a number with prime factors"));
    }
    let mut factorization = Factorization::start(number.magnitude(), interrupt)?;
    while factorization.step(interrupt)?.is_none() {}
    Ok(factorization.primes)
}

/// Counts the integers from 1 to `number` that have no common divisor with it.
pub fn totient(number: &BigInt, interrupt: &Interrupt) -> Result<BigInt, NumberError> {
    let primes = factorize(number, interrupt)?.into_keys().map(BigInt::from);
    Ok(primes.fold(number.clone(), |count, prime| count / &prime * (prime - 1)))
}

/// Divides `number` by `prime` as many times as possible, and returns that count. It recurses on
/// the square of `prime`, so that a number such as 10^100000 is quick.
fn divide_out(
    number: &mut BigUint,
    prime: &BigUint,
    interrupt: &Interrupt,
) -> Result<u64, Interrupted> {
    interrupt.check()?;
    let (quotient, remainder) = number.div_rem(prime);
    if !remainder.is_zero() {
        return Ok(0);
    }
    *number = quotient;
    let pairs = divide_out(number, &(prime * prime), interrupt)?;
    let is_odd_one_left = number.is_multiple_of(prime);
    if is_odd_one_left {
        *number /= prime;
    }
    Ok(1 + 2 * pairs + u64::from(is_odd_one_left))
}

/// Returns the root and its degree, if `number` is a perfect power. `number` must have no prime
/// factor below [`TRIAL_BOUND`].
fn as_power(
    number: &BigUint,
    interrupt: &Interrupt,
) -> Result<Option<(BigUint, u32)>, Interrupted> {
    for degree in 2..=number.bits() as u32 / TRIAL_BOUND.ilog2() {
        interrupt.check()?;
        let root = number.nth_root(degree);
        if root.pow(degree) == *number {
            return Ok(Some((root, degree)));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::numbers::next_prime;
    use crate::support::testing::seeded;

    proptest! {
        #![proptest_config(seeded(150))]

        #[test]
        fn products_of_primes_come_apart(starts in prop::collection::vec((any::<u64>(), 28..64u32, 1..4u32), 0..5)) {
            let interrupt = Interrupt::default();
            let (mut number, mut expected) = (BigInt::one(), PrimePowers::new());
            for (start, shift, exponent) in starts {
                let prime = next_prime(&(start >> shift).into(), &interrupt).unwrap();
                number *= prime.pow(exponent);
                *expected.entry(prime.magnitude().clone()).or_default() += u64::from(exponent);
            }
            prop_assert_eq!(factorize(&number, &interrupt).unwrap(), expected);
        }
    }

    #[test]
    fn totients_count_coprime_numbers() {
        for number in 1..400u32 {
            let count = (1..=number).filter(|other| other.gcd(&number) == 1).count();
            assert_eq!(totient(&number.into(), &Interrupt::default()).unwrap(), count.into());
        }
    }
}
