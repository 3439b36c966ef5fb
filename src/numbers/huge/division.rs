//! Division by multiplying with a reciprocal. The quotient is only estimated, and then corrected
//! until the exact remainder is in range.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::product;

/// For a divisor with fewer bits than this, num-bigint's own division is just as quick.
const MIN_BITS: u64 = 40_000;
/// The extra bits of precision that an estimate keeps beyond those that it needs.
const GUARD_BITS: u64 = 8;

/// Returns the quotient rounded toward zero, and the remainder.
pub fn divide(dividend: &BigInt, divisor: &BigInt) -> (BigInt, BigInt) {
    if divisor.bits() < MIN_BITS {
        return dividend.div_rem(divisor);
    }
    // Finding the quotient in two steps of half the precision is cheaper than in one step of full precision.
    let quotient_bits = dividend.bits().saturating_sub(divisor.bits());
    let (quotient, remainder) =
        Divisor::new(divisor.abs(), quotient_bits / 2).divide(dividend.abs());
    let signed = |number: BigInt, sign| BigInt::from_biguint(sign, number.into_parts().1);
    (signed(quotient, dividend.sign() * divisor.sign()), signed(remainder, dividend.sign()))
}

/// A positive divisor with its precomputed reciprocal, for use in many divisions.
pub struct Divisor {
    number: BigInt,
    /// An approximation of `2 ** (precision + number.bits()) / number`, or `None` for a short
    /// number.
    reciprocal: Option<BigInt>,
    precision: u64,
}

impl Divisor {
    /// Prepares to divide by `number`. Each step of a division finds `step_bits` bits of the
    /// quotient, but no more than about as many bits as `number` has.
    pub fn new(number: BigInt, step_bits: u64) -> Self {
        let precision = step_bits.min(number.bits()) + 4 * GUARD_BITS;
        let reciprocal =
            if number.bits() >= MIN_BITS { Some(reciprocal(&number, precision)) } else { None };
        Self { number, reciprocal, precision }
    }

    /// Returns the quotient and the remainder. The dividend must not be negative.
    pub fn divide(&self, dividend: BigInt) -> (BigInt, BigInt) {
        let Some(reciprocal) = &self.reciprocal else { return dividend.div_rem(&self.number) };
        let excess = |rest: &BigInt| rest.bits().saturating_sub(self.number.bits());
        if excess(&dividend) > 2 * self.precision {
            let cut = excess(&dividend) / 2;
            let high = &dividend >> cut;
            let low = dividend - (&high << cut);
            let (high_quotient, rest) = self.divide(high);
            let (low_quotient, remainder) = self.divide((rest << cut) + low);
            return ((high_quotient << cut) + low_quotient, remainder);
        }
        let (mut quotient, mut rest) = (BigInt::zero(), dividend);
        while excess(&rest) > GUARD_BITS / 2 {
            let step = excess(&rest).min(self.precision - GUARD_BITS);
            let (place, kept) = (excess(&rest) - step, step + GUARD_BITS);
            let part = product(&leading(&rest, kept), &(reciprocal >> (self.precision - kept)))
                >> (kept + GUARD_BITS);
            rest -= product(&part, &self.number) << place;
            quotient += part << place;
        }
        while rest.is_negative() {
            (quotient, rest) = (quotient - 1, rest + &self.number);
        }
        while rest >= self.number {
            (quotient, rest) = (quotient + 1, rest - &self.number);
        }
        (quotient, rest)
    }
}

/// Approximates `2 ** (precision + number.bits()) / number`, by Newton's method.
fn reciprocal(number: &BigInt, precision: u64) -> BigInt {
    let number = leading(number, precision);
    if precision < MIN_BITS / 2 {
        return (BigInt::one() << (2 * precision)) / number;
    }
    let half = precision / 2 + GUARD_BITS;
    let rough = reciprocal(&number, half);
    let error = (BigInt::one() << (precision + half)) - product(&number, &rough);
    let correction = product(&rough, &(error >> (half - GUARD_BITS))) >> (half + GUARD_BITS);
    (rough << (precision - half)) + correction
}

/// Returns `number`, shifted left or right so that it has exactly `bits` bits.
fn leading(number: &BigInt, bits: u64) -> BigInt {
    match number.bits().checked_sub(bits) {
        Some(dropped) => number >> dropped,
        None => number << (bits - number.bits()),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::numbers::huge::samples::long_integer;
    use crate::support::testing::seeded;

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn quotients_match_num_bigint(
            quotient in long_integer(),
            divisor in long_integer(),
            other in long_integer(),
            dropped in prop_oneof![0..40u64, 0..200_000u64],
        ) {
            let multiple = &quotient * &divisor;
            let barely_larger = &divisor * leading(&quotient, dropped % 40 + 1) + 1;
            let far_larger = (&multiple * &other) >> dropped;
            for dividend in [&multiple - 1, &multiple + 1, multiple, barely_larger, far_larger, other] {
                prop_assert!(divide(&dividend, &divisor) == dividend.div_rem(&divisor));
            }
        }
    }
}
