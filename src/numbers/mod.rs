//! Exact integers and fractions: arithmetic within a size limit, and number theory. Nothing here
//! does I/O.

mod arithmetic;
mod digits;
mod factorization;
mod factors;
mod fib;
mod floats;
mod huge;
mod modulus;
mod primes;
mod rational;
mod splitting;
mod theory;
mod to_i;

use num_bigint::BigInt;

pub use arithmetic::{Operator, compare_with_float, floored_division};
pub use digits::{abridge, digits, parse_digits, to_decimal};
pub use factorization::{factorize, totient};
pub use factors::Factors;
pub use fib::fib;
pub use floats::{CompensatedSum, compare_with_tolerance, logarithm, round_to, sqrt};
pub use primes::{is_prime, next_prime, primes};
pub use rational::Rational;
pub use theory::{binomial, factorial, gcd, isqrt, lcm, mod_inverse, pow_mod};
pub use to_i::{to_i, to_i_clamped};

use crate::support::interrupt::{Interrupt, Interrupted};

/// The size of the largest integer: about 30 million digits, 14 times the length of fib(10 ** 7).
pub const MAX_BITS: u64 = 100_000_000;

/// Up to this size a multiplication or division takes a few milliseconds.
const QUICK_BITS: u64 = 200_000;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum NumberError {
    #[error("the result is too large: the limit is {MAX_BITS} bits, about 30 million digits")]
    TooLarge,
    #[error("division by zero")]
    DivisionByZero,
    #[error("an integer cannot be raised to a negative power; use a float, as in 2.0 ** -1")]
    NegativePower,
    #[error("{0} is not defined for a negative number")]
    Negative(&'static str),
    #[error("{0} must be at least 1")]
    NotPositive(&'static str),
    #[error("there is no inverse: the number and the modulus have a common divisor")]
    NoInverse,
    #[error("the square root is too large for a float; isqrt gives it as an integer")]
    RootTooLarge,
    #[error("the number is too large to test: the limit is {} bits", primes::MAX_TESTED_BITS)]
    TooLargeToTest,
    #[error(
        "the number is too large to factorize: the limit is {} bits, not counting its small primes",
        factorization::MAX_SPLIT_BITS
    )]
    TooLargeToSplit,
    #[error("there are too many primes to list: the limit is those up to {}", primes::MAX_SIEVED)]
    TooManyPrimes,
    #[error("{text:?} is not an integer in base {radix}")]
    NotAnInteger { text: String, radix: u32 },
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

fn check_bits(bits: f64) -> Result<(), NumberError> {
    if bits > MAX_BITS as f64 { Err(NumberError::TooLarge) } else { Ok(()) }
}

/// Applies an operation that cannot check for interrupts itself. A slow one runs on another thread,
/// which an interrupt abandons.
fn interruptibly<T: Send + 'static>(
    (left, right): (&BigInt, &BigInt),
    interrupt: &Interrupt,
    operation: fn(&BigInt, &BigInt) -> T,
) -> Result<T, Interrupted> {
    let is_linear = left.bits().min(right.bits()) <= 64;
    if left.bits().max(right.bits()) <= QUICK_BITS || is_linear {
        return interrupt.check().map(|()| operation(left, right));
    }
    let (left, right) = (left.clone(), right.clone());
    interrupt.run_detached(move || operation(&left, &right))
}

fn multiply(left: &BigInt, right: &BigInt, interrupt: &Interrupt) -> Result<BigInt, Interrupted> {
    interruptibly((left, right), interrupt, huge::product)
}

/// Returns the quotient rounded toward zero, and the remainder.
fn divide(
    left: &BigInt,
    right: &BigInt,
    interrupt: &Interrupt,
) -> Result<(BigInt, BigInt), Interrupted> {
    interruptibly((left, right), interrupt, huge::divide)
}
