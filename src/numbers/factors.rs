//! Lists the divisors of a number lazily, in increasing order.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};

use super::NumberError;
use super::factorization::{Factorization, PrimePowers};
use crate::support::interrupt::Interrupt;

/// Divisors below this are found by trial division, before the search for prime factors begins.
const FIRST_TRIALS: u64 = 1 << 10;
/// After each step of the factorization, the bound of trial division grows by one part in this
/// many. So even a number that cannot be factorized gives its small divisors.
const TRIAL_GROWTH: u64 = 16;

/// An iterator over the divisors of a number. It tries 1, 2, 3..., and takes the remaining divisors
/// from the prime factors once those are known.
#[derive(Debug, Clone)]
pub struct Factors {
    number: BigUint,
    stage: FactorsStage,
    interrupt: Interrupt,
}

#[derive(Debug, Clone)]
enum FactorsStage {
    Trials { next: u64, end: u64, factorization: Option<Factorization> },
    Products(Products),
}

impl Factors {
    pub fn new(number: &BigInt, interrupt: Interrupt) -> Self {
        let number = number.to_biguint().unwrap_or_default();
        let stage = match number.to_u64() {
            Some(0) => FactorsStage::Products(Products::default()),
            small => {
                let end = small.map_or(FIRST_TRIALS, |small| small.isqrt().min(FIRST_TRIALS));
                FactorsStage::Trials { next: 1, end, factorization: None }
            }
        };
        Self { number, stage, interrupt }
    }

    fn advance(&mut self) -> Result<Option<BigUint>, NumberError> {
        loop {
            self.interrupt.check()?;
            let (next, end, factorization) = match &mut self.stage {
                FactorsStage::Products(products) => return Ok(products.next()),
                FactorsStage::Trials { next, end, factorization } => (next, end, factorization),
            };
            if next < end {
                *next += 1;
                if divides(*next - 1, &self.number) {
                    return Ok(Some((*next - 1).into()));
                }
                continue;
            }
            let factorization = match factorization {
                Some(started) => started,
                None => factorization.insert(Factorization::start(&self.number, &self.interrupt)?),
            };
            match factorization.step(&self.interrupt) {
                Ok(Some(primes)) => {
                    self.stage = FactorsStage::Products(Products::new(primes, *next))
                }
                Ok(None) | Err(NumberError::TooLargeToSplit) => {
                    *end += (*end / TRIAL_GROWTH).min(1 << 24);
                }
                Err(error) => return Err(error),
            }
        }
    }
}

impl Iterator for Factors {
    type Item = Result<BigInt, NumberError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance().transpose().map(|divisor| divisor.map(BigInt::from))
    }
}

fn divides(trial: u64, number: &BigUint) -> bool {
    let carry = |rest: u128, digit: u64| (rest << 64 | u128::from(digit)) % u128::from(trial);
    number.iter_u64_digits().rev().fold(0, carry) == 0
}

/// Yields the divisors of a number in increasing order, as products of its prime factors.
#[derive(Debug, Clone, Default)]
struct Products {
    primes: Vec<(BigUint, u64)>,
    waiting: BinaryHeap<Reverse<Product>>,
    /// The least product to yield. The smaller divisors were already found by trial division.
    least: BigUint,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Product {
    value: BigUint,
    /// The index of the product's greatest prime. `exponent` is the power of that prime in the product.
    greatest: usize,
    exponent: u64,
}

impl Products {
    fn new(primes: &PrimePowers, least: u64) -> Self {
        let one = Product { value: BigUint::one(), greatest: 0, exponent: 0 };
        Self {
            primes: primes.clone().into_iter().collect(),
            waiting: [Reverse(one)].into(),
            least: least.into(),
        }
    }

    fn next(&mut self) -> Option<BigUint> {
        loop {
            let Reverse(product) = self.waiting.pop()?;
            // Each product is made in one way only: from its primes in increasing order.
            for (greatest, (prime, most)) in self.primes.iter().enumerate().skip(product.greatest) {
                let exponent = if greatest == product.greatest { product.exponent + 1 } else { 1 };
                if exponent <= *most {
                    let value = &product.value * prime;
                    self.waiting.push(Reverse(Product { value, greatest, exponent }));
                }
            }
            if product.value >= self.least {
                return Some(product.value);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn factors(number: impl Into<BigInt>) -> impl Iterator<Item = i128> {
        Factors::new(&number.into(), Interrupt::default())
            .map(|divisor| divisor.unwrap().to_i128().unwrap())
    }

    #[test]
    fn agrees_with_trying_every_number() {
        for number in
            (-3..600).chain([4096, 4225, 16_641, 720_720, 1_000_003, 1 << 21, 1031 * 1033])
        {
            let expected: Vec<i128> =
                (1..=number).filter(|divisor| number % divisor == 0).collect();
            assert_eq!(factors(number).collect::<Vec<_>>(), expected);
        }
    }

    #[test]
    fn large_numbers_give_their_first_divisors_at_once() {
        for exponent in [15, 16, 19, 40] {
            let first: Vec<i128> = factors(BigInt::from(10).pow(exponent)).take(14).collect();
            assert_eq!(first, [1, 2, 4, 5, 8, 10, 16, 20, 25, 32, 40, 50, 64, 80]);
        }
        assert_eq!(factors(10i64.pow(12)).count(), 13 * 13);
    }

    #[test]
    fn divisors_beyond_trial_division_come_too() {
        let mersenne = (1i128 << 67) - 1;
        assert_eq!(
            factors(mersenne).collect::<Vec<_>>(),
            [1, 193_707_721, 761_838_257_287, mersenne]
        );
        assert!(factors(1i128 << 100).eq((0..=100).map(|exponent| 1 << exponent)));
    }

    #[test]
    fn a_number_that_cannot_be_factorized_gives_its_small_divisors() {
        let mersenne = |exponent: u32| (BigInt::one() << exponent) - 1;
        let first: Vec<i128> = factors(mersenne(107) * mersenne(127) * 2 * 1201).take(4).collect();
        assert_eq!(first, [1, 2, 1201, 2402]);
    }
}
