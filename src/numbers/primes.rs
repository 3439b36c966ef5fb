//! Tests numbers for primality, and lists primes.

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use super::NumberError;
use super::modulus::{Modulus, with_modulus};
use crate::support::interrupt::{Interrupt, Interrupted};

/// The size of the largest number that is tested. The test takes a multiplication for each bit, so
/// at this size it runs for hours.
pub const MAX_TESTED_BITS: u64 = 1_000_000;
/// The largest limit for a list of primes. There are 46 million primes up to it, which still fit in an array.
pub const MAX_SIEVED: u64 = 900_000_000;
/// How many numbers are sieved at a time, so that they stay in the processor's cache.
const SEGMENT: u64 = 1 << 17;
const TRIAL_DIVISORS: [u8; 25] = [
    2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97,
];

/// Checks `number` by the Baillie-PSW test. The test is proven correct below 2^64, and no composite
/// is known to pass it.
pub fn is_prime(number: &BigUint, interrupt: &Interrupt) -> Result<bool, NumberError> {
    let small = number.to_u64();
    let divides = |divisor: &u8| match small {
        Some(small) => small.is_multiple_of((*divisor).into()),
        None => (number % *divisor).is_zero(),
    };
    if let Some(divisor) = TRIAL_DIVISORS.into_iter().find(divides) {
        return Ok(small == Some(divisor.into()));
    }
    if let Some(small @ ..10_000) = small {
        return Ok(small > 1);
    }
    if number.bits() > MAX_TESTED_BITS {
        return Err(NumberError::TooLargeToTest);
    }
    Ok(with_modulus!(number, passes_both_tests(number, interrupt))?)
}

/// Returns the least prime above `number`.
pub fn next_prime(number: &BigInt, interrupt: &Interrupt) -> Result<BigInt, NumberError> {
    let mut candidate = number.to_biguint().unwrap_or_default() + 1u8;
    while !is_prime(&candidate, interrupt)? {
        interrupt.check()?;
        candidate += 1u8;
    }
    Ok(candidate.into())
}

/// Lists all primes up to and including `limit`, by a segmented sieve.
pub fn primes(limit: u64, interrupt: &Interrupt) -> Result<Vec<u32>, NumberError> {
    if limit > MAX_SIEVED {
        return Err(NumberError::TooManyPrimes);
    }
    let sieving = if limit < 4 { Vec::new() } else { primes(limit.isqrt(), interrupt)? };
    let mut found = Vec::new();
    for start in (2..=limit).step_by(SEGMENT as usize) {
        interrupt.check()?;
        let mut is_left = vec![true; SEGMENT.min(limit + 1 - start) as usize];
        for prime in sieving.iter().copied().map(u64::from) {
            let first = start.next_multiple_of(prime).max(prime * prime) - start;
            is_left
                .iter_mut()
                .skip(first as usize)
                .step_by(prime as usize)
                .for_each(|it| *it = false);
        }
        found.extend(
            (start as u32..).zip(is_left).filter_map(|(number, is_left)| is_left.then_some(number)),
        );
    }
    Ok(found)
}

fn passes_both_tests(
    modulus: &impl Modulus,
    number: &BigUint,
    interrupt: &Interrupt,
) -> Result<bool, Interrupted> {
    Ok(passes_miller_rabin(modulus, number, interrupt)?
        && number.sqrt().pow(2) != *number
        && passes_lucas(modulus, number, interrupt)?)
}

/// Runs the Miller-Rabin test to base 2.
fn passes_miller_rabin(
    modulus: &impl Modulus,
    number: &BigUint,
    interrupt: &Interrupt,
) -> Result<bool, Interrupted> {
    let even = number - 1u8;
    let twos = even.trailing_zeros().unwrap_or(0);
    let (one, minus_one) = (modulus.small(1), modulus.residue(&even));
    let mut power = one.clone();
    for bit in (1..even.bits()).rev() {
        interrupt.check()?;
        power = modulus.square(&power);
        if even.bit(bit) {
            power = modulus.add(&power, &power);
        }
        if (bit == twos && power == one) || (bit <= twos && power == minus_one) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Runs the extra strong Lucas test, on the sequence V(k + 1) = P V(k) - V(k - 1). `number` must
/// not be a square.
fn passes_lucas(
    modulus: &impl Modulus,
    number: &BigUint,
    interrupt: &Interrupt,
) -> Result<bool, Interrupted> {
    let (p, symbol) = (3..)
        .map(|p| (p, jacobi(p * p - 4, number)))
        .find(|&(_, symbol)| symbol != 1)
        .expect("half of all numbers do");
    if symbol == 0 {
        // The number shares a factor with (p - 2)(p + 2). This is the first p for which it does, so
        // the number is prime only if it equals p + 2.
        return Ok(*number == BigUint::from(p + 2));
    }
    let (zero, two, p) = (modulus.small(0), modulus.small(2), modulus.small(p));
    let doubled = |v: &_| modulus.subtract(&modulus.square(v), &two);
    let even = number + 1u8;
    let twos = even.trailing_zeros().unwrap_or(0);
    // These are V(k) and V(k + 1), where k is formed by the leading bits of `even` that have been read so far.
    let (mut this, mut next) = (two.clone(), p.clone());
    for bit in (twos..even.bits()).rev() {
        interrupt.check()?;
        let between = modulus.subtract(&modulus.multiply(&this, &next), &p);
        (this, next) =
            if even.bit(bit) { (between, doubled(&next)) } else { (doubled(&this), between) };
    }
    let is_u_zero = modulus.multiply(&p, &this) == modulus.add(&next, &next);
    if is_u_zero && (this == two || modulus.add(&this, &two) == zero) {
        return Ok(true);
    }
    for _ in 1..twos {
        interrupt.check()?;
        if this == zero {
            return Ok(true);
        }
        this = doubled(&this);
    }
    Ok(false)
}

/// Returns the Jacobi symbol (top / odd).
fn jacobi(mut top: u64, odd: &BigUint) -> i8 {
    // The symbol is periodic in `odd` with period 4 * top, so `odd` can be reduced to a small number first.
    let mut bottom = (odd % (4 * top)).to_u64().unwrap_or(1);
    let mut is_negative = false;
    while top != 0 {
        let twos = top.trailing_zeros();
        top >>= twos;
        is_negative ^= twos % 2 == 1 && matches!(bottom % 8, 3 | 5);
        is_negative ^= top % 4 == 3 && bottom % 4 == 3;
        (top, bottom) = (bottom % top, top);
    }
    match (bottom, is_negative) {
        (1, true) => -1,
        (1, false) => 1,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numbers::modulus::Unbounded;

    fn tested(number: impl Into<BigUint>) -> bool {
        is_prime(&number.into(), &Interrupt::default()).unwrap()
    }

    #[test]
    fn the_test_agrees_with_the_sieve() {
        let sieved = primes(300_000, &Interrupt::default()).unwrap();
        assert_eq!(sieved.len(), 25_997);
        assert_eq!((0..=300_000u32).filter(|&number| tested(number)).collect::<Vec<_>>(), sieved);
    }

    #[test]
    fn strong_pseudoprimes_are_composite() {
        for number in [
            1_194_649u128,
            3_215_031_751,
            3_825_123_056_546_413_051,
            3_317_044_064_679_887_385_961_981,
        ] {
            assert!(!tested(number), "{number}");
        }
    }

    /// The numbers are OEIS A217719. Matching them shows that this is the published Lucas test, so
    /// what is known of Baillie-PSW holds for it.
    #[test]
    fn the_lucas_test_has_its_published_pseudoprimes() {
        let passes = |number: &u32| {
            let big = BigUint::from(*number);
            number.isqrt().pow(2) != *number
                && !tested(*number)
                && passes_lucas(&Unbounded(&big), &big, &Interrupt::default()).unwrap()
        };
        let found: Vec<u32> = (101..32_000).step_by(2).filter(passes).collect();
        assert_eq!(found, [989, 3239, 5777, 10877, 27971, 29681, 30739, 31631]);
    }

    #[test]
    fn mersenne_numbers_of_every_width() {
        let is_mersenne = |exponent: &u32| tested((BigUint::from(1u8) << *exponent) - 1u8);
        let exponents: Vec<u32> = (2..700).filter(is_mersenne).collect();
        assert_eq!(exponents, [2, 3, 5, 7, 13, 17, 19, 31, 61, 89, 107, 127, 521, 607]);
    }
}
