//! Exact fractions.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Float, One, Signed, ToPrimitive, Zero};

use super::{NumberError, Operator, floored_division, gcd};
use crate::support::interrupt::Interrupt;

/// A fraction in lowest terms, with a positive denominator.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Rational {
    numerator: BigInt,
    denominator: BigInt,
}

impl From<BigInt> for Rational {
    fn from(numerator: BigInt) -> Self {
        Self { numerator, denominator: BigInt::one() }
    }
}

impl Rational {
    pub fn new(
        numerator: &BigInt,
        denominator: &BigInt,
        interrupt: &Interrupt,
    ) -> Result<Self, NumberError> {
        if denominator.is_zero() {
            return Err(NumberError::DivisionByZero);
        }
        let common = gcd(numerator, denominator, interrupt)? * denominator.signum();
        let reduced = |part| Operator::Divide.on_big(part, &common, interrupt);
        Ok(Self { numerator: reduced(numerator)?, denominator: reduced(denominator)? })
    }

    pub fn numerator(&self) -> &BigInt {
        &self.numerator
    }

    pub fn denominator(&self) -> &BigInt {
        &self.denominator
    }

    pub fn negated(&self) -> Self {
        Self { numerator: -&self.numerator, denominator: self.denominator.clone() }
    }

    pub fn floor(&self, interrupt: &Interrupt) -> Result<BigInt, NumberError> {
        floored_division(&self.numerator, &self.denominator, interrupt)
    }

    /// Rounds to the nearest integer, with halves away from zero.
    pub fn round(&self, interrupt: &Interrupt) -> Result<BigInt, NumberError> {
        let raised = self.numerator.abs() * 2 + &self.denominator;
        Ok(Operator::Divide.on_big(&raised, &(&self.denominator * 2), interrupt)?
            * self.numerator.signum())
    }

    /// Applies `operator`. It returns `None` for the operators that work on bits, and for a power
    /// whose exponent is not whole. As for integers, `%` has the sign of its left side.
    pub fn apply(
        &self,
        operator: Operator,
        other: &Self,
        interrupt: &Interrupt,
    ) -> Result<Option<Self>, NumberError> {
        let times = |left, right| Operator::Multiply.on_big(left, right, interrupt);
        let (a, b, c, d) =
            (&self.numerator, &self.denominator, &other.numerator, &other.denominator);
        let (numerator, denominator) = match operator {
            Operator::Add | Operator::Subtract | Operator::Remainder => {
                // When many terms are summed, one denominator is long and the other short, so their
                // gcd is quick to find.
                let shared = gcd(b, d, interrupt)?;
                let (b_share, d_share) = (b / &shared, d / &shared);
                let top = operator.on_big(&times(a, &d_share)?, &times(c, &b_share)?, interrupt)?;
                if operator == Operator::Remainder {
                    return Self::new(&top, &times(&b_share, d)?, interrupt).map(Some);
                }
                let common = gcd(&top, &shared, interrupt)?;
                (top / &common, times(&b_share, &(d / common))?)
            }
            Operator::Multiply => {
                let (left, right) = (Self::new(a, d, interrupt)?, Self::new(c, b, interrupt)?);
                (
                    times(&left.numerator, &right.numerator)?,
                    times(&left.denominator, &right.denominator)?,
                )
            }
            Operator::Divide => {
                return self.apply(Operator::Multiply, &other.inverted()?, interrupt);
            }
            Operator::Power if d.is_one() => {
                let base = if c.is_negative() { self.inverted()? } else { self.clone() };
                let raised = |part| Operator::Power.on_big(part, &c.abs(), interrupt);
                (raised(&base.numerator)?, raised(&base.denominator)?)
            }
            _ => return Ok(None),
        };
        Ok(Some(Self { numerator, denominator }))
    }

    fn inverted(&self) -> Result<Self, NumberError> {
        if self.numerator.is_zero() {
            return Err(NumberError::DivisionByZero);
        }
        Ok(Self {
            numerator: &self.denominator * self.numerator.signum(),
            denominator: self.numerator.abs(),
        })
    }

    /// Returns the nearest float, even where both parts are too large for one.
    pub fn to_float(&self) -> f64 {
        // The quotient has about 64 bits, and its last bit is set if the division left a remainder.
        let shift = 64 + self.denominator.bits() as i64 - self.numerator.bits() as i64;
        let (quotient, remainder) = (self.numerator.magnitude() << shift.max(0))
            .div_rem(&(self.denominator.magnitude() << (-shift).max(0)));
        let quotient = quotient.to_u128().unwrap_or(u128::MAX) | u128::from(!remainder.is_zero());
        let half = 2f64.powi((-shift / 2).clamp(-1100, 1100) as i32);
        let magnitude = quotient as f64 * half * 2f64.powi((-shift % 2) as i32) * half;
        if self.numerator.is_negative() { -magnitude } else { magnitude }
    }

    /// Returns the exact value of a float. It is not in lowest terms, and so is only fit to be
    /// compared.
    fn of_finite(float: f64) -> Self {
        let (mantissa, exponent, sign) = float.integer_decode();
        Self {
            numerator: (BigInt::from(mantissa) * sign) << exponent.max(0),
            denominator: BigInt::one() << (-exponent).max(0),
        }
    }

    /// Compares without rounding either side. It returns `None` for NaN.
    pub fn compare_with_float(&self, float: f64) -> Option<Ordering> {
        if float.is_finite() {
            Some(self.cmp(&Self::of_finite(float)))
        } else {
            0.0.partial_cmp(&float)
        }
    }
}

impl Ord for Rational {
    fn cmp(&self, other: &Self) -> Ordering {
        (&self.numerator * &other.denominator).cmp(&(&other.numerator * &self.denominator))
    }
}

impl PartialOrd for Rational {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    fn ratio(numerator: i64, denominator: i64) -> Option<Rational> {
        Rational::new(&numerator.into(), &denominator.into(), &Interrupt::default()).ok()
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn operators_follow_the_school_rules(a in -40..40i64, b in 1..40i64, c in -40..40i64, d in 1..40i64) {
            let (left, right) = (ratio(a, b).unwrap(), ratio(c, d).unwrap());
            let apply = |operator| left.apply(operator, &right, &Interrupt::default()).ok().flatten();
            prop_assert_eq!(apply(Operator::Add), ratio(a * d + c * b, b * d));
            prop_assert_eq!(apply(Operator::Subtract), ratio(a * d - c * b, b * d));
            prop_assert_eq!(apply(Operator::Multiply), ratio(a * c, b * d));
            prop_assert_eq!(apply(Operator::Divide), ratio(a * d, b * c));
            prop_assert_eq!(apply(Operator::Remainder), (a * d).checked_rem(c * b).and_then(|top| ratio(top, b * d)));
            prop_assert_eq!(left.to_float(), a as f64 / b as f64);
            prop_assert_eq!(left.round(&Interrupt::default()).unwrap(), ((a as f64 / b as f64).round() as i64).into());
        }

        #[test]
        fn floats_come_back_unchanged(float in prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL | prop::num::f64::POSITIVE | prop::num::f64::NEGATIVE) {
            prop_assert_eq!(Rational::of_finite(float).to_float(), float);
        }
    }
}
