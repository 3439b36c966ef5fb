//! Common functions of number theory and combinatorics, such as gcd, factorial and modular powers.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{NumberError, Operator, QUICK_BITS, check_bits, interruptibly, multiply};
use crate::support::interrupt::{Interrupt, Interrupted};

/// Up to this many bits, num-bigint's own `modpow` finishes within milliseconds, so it need not be interruptible.
const QUICK_MODULUS_BITS: u64 = 4096;

/// Returns the greatest common divisor, which is never negative. It uses Stein's method, with a
/// division wherever one number is far longer than the other.
pub fn gcd(left: &BigInt, right: &BigInt, interrupt: &Interrupt) -> Result<BigInt, NumberError> {
    if let (Some(left), Some(right)) = (left.magnitude().to_u64(), right.magnitude().to_u64()) {
        return Ok(left.gcd(&right).into());
    }
    let (Some(left_twos), Some(right_twos)) = (left.trailing_zeros(), right.trailing_zeros())
    else {
        return Ok(left.abs() + right.abs());
    };
    let (mut odd, mut other) = (left.abs() >> left_twos, right.abs());
    while let Some(twos) = other.trailing_zeros() {
        interrupt.check()?;
        other >>= twos;
        if other < odd {
            std::mem::swap(&mut odd, &mut other);
        }
        if other.bits() > odd.bits() + 64 {
            other = Operator::Remainder.on_big(&other, &odd, interrupt)?;
        } else {
            other -= &odd;
        }
    }
    Ok(odd << left_twos.min(right_twos))
}

/// Returns the least common multiple, which is never negative.
pub fn lcm(left: &BigInt, right: &BigInt, interrupt: &Interrupt) -> Result<BigInt, NumberError> {
    if left.is_zero() || right.is_zero() {
        return Ok(BigInt::zero());
    }
    let share = Operator::Divide.on_big(left, &gcd(left, right, interrupt)?, interrupt)?;
    Ok(Operator::Multiply.on_big(&share, right, interrupt)?.abs())
}

/// Returns the square root, rounded down.
pub fn isqrt(number: &BigInt, interrupt: &Interrupt) -> Result<BigInt, NumberError> {
    if number.is_negative() {
        return Err(NumberError::Negative("isqrt"));
    }
    if number.bits() <= QUICK_BITS / 10 {
        return Ok(number.sqrt());
    }
    // The root of the number's upper half gives half the bits of the result, and one step of
    // Newton's method doubles the number of correct bits.
    let shift = number.bits() / 4 - 1;
    let estimate: BigInt = (isqrt(&(number >> (2 * shift)), interrupt)? + 1) << shift;
    let mut root = (Operator::Divide.on_big(number, &estimate, interrupt)? + estimate) >> 1;
    while multiply(&root, &root, interrupt)? > *number {
        root -= 1;
    }
    Ok(root)
}

pub fn factorial(n: &BigInt, interrupt: &Interrupt) -> Result<BigInt, NumberError> {
    if n.is_negative() {
        return Err(NumberError::Negative("factorial"));
    }
    let n = n.to_u64().ok_or(NumberError::TooLarge)?;
    // Stirling's formula estimates the size of the result.
    check_bits(n as f64 * (n as f64 / std::f64::consts::E).log2())?;
    Ok(product(&BigInt::one(), n, interrupt)?)
}

/// Counts the ways to choose `k` of `n` things, which is 0 unless `k` is from 0 to `n`.
pub fn binomial(n: &BigInt, k: &BigInt, interrupt: &Interrupt) -> Result<BigInt, NumberError> {
    if n.is_negative() {
        return Err(NumberError::Negative("binomial"));
    }
    if k.is_negative() || k > n {
        return Ok(BigInt::zero());
    }
    let k = k.min(&(n - k)).to_u64().ok_or(NumberError::TooLarge)?;
    check_bits(k as f64 * n.bits() as f64)?;
    let arrangements = product(&(n - k + 1), k, interrupt)?;
    Operator::Divide.on_big(&arrangements, &product(&BigInt::one(), k, interrupt)?, interrupt)
}

/// Multiplies `count` consecutive integers from `first`. It works in halves, because multiplication
/// is quickest for factors of about the same size.
fn product(first: &BigInt, count: u64, interrupt: &Interrupt) -> Result<BigInt, Interrupted> {
    if count <= 1 || (count <= 16 && first.bits() <= 64) {
        return Ok((0..count).map(|offset| first + offset).product());
    }
    let half = count / 2;
    multiply(
        &product(first, half, interrupt)?,
        &product(&(first + half), count - half, interrupt)?,
        interrupt,
    )
}

/// Returns the number from 0 to `modulus - 1` whose product with `number` leaves the remainder 1.
pub fn mod_inverse(
    number: &BigInt,
    modulus: &BigInt,
    interrupt: &Interrupt,
) -> Result<BigInt, NumberError> {
    if !modulus.is_positive() {
        return Err(NumberError::NotPositive("the modulus"));
    }
    interruptibly((number, modulus), interrupt, BigInt::modinv)?.ok_or(NumberError::NoInverse)
}

/// Returns `base ** exponent` modulo `modulus`. The result is zero or has the sign of `modulus`.
pub fn pow_mod(
    base: &BigInt,
    exponent: &BigInt,
    modulus: &BigInt,
    interrupt: &Interrupt,
) -> Result<BigInt, NumberError> {
    if exponent.is_negative() {
        return Err(NumberError::Negative("the exponent of pow_mod"));
    }
    let reduce = |number: &BigInt| Operator::Remainder.on_big(number, modulus, interrupt);
    let base = reduce(base)?;
    if modulus.bits().max(exponent.bits()) <= QUICK_MODULUS_BITS {
        return Ok(base.modpow(exponent, modulus));
    }
    let mut result = BigInt::one();
    for bit in (0..exponent.bits()).rev() {
        result = reduce(&multiply(&result, &result, interrupt)?)?;
        if exponent.bit(bit) {
            result = reduce(&multiply(&result, &base, interrupt)?)?;
        }
    }
    Ok(result.mod_floor(modulus))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    fn numbers(max_exponent: u32) -> impl Strategy<Value = BigInt> {
        (-9i32..10, 0..max_exponent, -2i32..3)
            .prop_map(|(base, exponent, offset)| BigInt::from(base).pow(exponent) + offset)
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn divisors_match_num_bigint(left in numbers(90), right in numbers(90)) {
            let interrupt = Interrupt::default();
            prop_assert_eq!(gcd(&left, &right, &interrupt).unwrap(), left.gcd(&right));
            prop_assert_eq!(lcm(&left, &right, &interrupt).unwrap(), left.lcm(&right));
        }

        #[test]
        fn roots_are_rounded_down(root in numbers(12_000), offset in 0..2) {
            let root = root.abs() + 1;
            let square = &root * &root - offset;
            prop_assert_eq!(isqrt(&square, &Interrupt::default()).unwrap(), root - offset);
        }

        #[test]
        fn modular_powers_match_num_bigint(base in numbers(50), exponent in 0..40, modulus in numbers(4000)) {
            prop_assume!(!modulus.is_zero());
            let exponent = BigInt::from(exponent);
            let power = pow_mod(&base, &exponent, &modulus, &Interrupt::default()).unwrap();
            prop_assert_eq!(power, base.modpow(&exponent, &modulus));
        }

        #[test]
        fn binomials_follow_pascals_rule(n in numbers(30), k in -1..20) {
            let choose = |n: &BigInt, k: i32| binomial(n, &k.into(), &Interrupt::default()).unwrap();
            let n = n.abs();
            prop_assert_eq!(choose(&(&n + 1), k + 1), choose(&n, k) + choose(&n, k + 1));
            prop_assert_eq!(choose(&n, 1), n);
        }

        #[test]
        fn factorials_are_products(n in 0u32..300) {
            let expected: BigInt = (1..=n).product();
            prop_assert_eq!(factorial(&n.into(), &Interrupt::default()).unwrap(), expected);
        }
    }
}
