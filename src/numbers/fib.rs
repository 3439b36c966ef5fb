//! Fibonacci numbers by fast doubling.

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{NumberError, check_bits, multiply};
use crate::support::interrupt::Interrupt;

/// The bits by which each Fibonacci number exceeds the one before: the base-2 logarithm of the golden ratio.
const BITS_PER_STEP: f64 = 0.694_241_913_630_617_3;

pub fn fib(n: &BigInt, interrupt: &Interrupt) -> Result<BigInt, NumberError> {
    if n.is_negative() {
        return Err(NumberError::Negative("fib"));
    }
    let n = n.to_u64().ok_or(NumberError::TooLarge)?;
    check_bits(n as f64 * BITS_PER_STEP)?;
    // These are F(k) and F(k + 1), where k is formed by the leading bits of n that have been read so far.
    let (mut this, mut next) = (BigInt::zero(), BigInt::one());
    let doubled = |this: &BigInt, next: &BigInt| multiply(this, &(next * 2 - this), interrupt);
    // Cassini's identity turns F(k)^2 + F(k + 1)^2 into a single product.
    let doubled_plus_one = |this: &BigInt, next: &BigInt, k: u64| {
        multiply(next, &(next * 2 - this), interrupt)
            .map(|product| product - if k & 1 == 0 { 1 } else { -1 })
    };
    for bit in (1..u64::BITS - n.leading_zeros()).rev() {
        let (even, odd): (BigInt, BigInt) =
            (doubled(&this, &next)?, doubled_plus_one(&this, &next, n >> bit >> 1)?);
        (this, next) = if n >> bit & 1 == 0 { (even, odd) } else { (odd.clone(), even + odd) };
    }
    // The last step costs as much as all the others together, so it computes only the one number that is needed.
    Ok(if n & 1 == 0 { doubled(&this, &next)? } else { doubled_plus_one(&this, &next, n >> 1)? })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubling_agrees_with_adding() {
        let (mut this, mut next) = (BigInt::zero(), BigInt::one());
        for n in 0..1100 {
            assert_eq!(fib(&n.into(), &Interrupt::default()).unwrap(), this, "fib({n})");
            (this, next) = (next.clone(), this + next);
        }
    }
}
