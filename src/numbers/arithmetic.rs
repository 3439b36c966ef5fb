//! Rhai's integer operators, extended to integers of any size so that they do not overflow.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{FromPrimitive, One, Signed, ToPrimitive, Zero};

use super::{NumberError, check_bits, divide, multiply};
use crate::support::interrupt::{Interrupt, Interrupted};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
}

impl Operator {
    pub const SYMBOLS: [(Self, &'static str); 11] = [
        (Self::Add, "+"),
        (Self::Subtract, "-"),
        (Self::Multiply, "*"),
        (Self::Divide, "/"),
        (Self::Remainder, "%"),
        (Self::Power, "**"),
        (Self::ShiftLeft, "<<"),
        (Self::ShiftRight, ">>"),
        (Self::And, "&"),
        (Self::Or, "|"),
        (Self::Xor, "^"),
    ];

    /// Applies the operator to small integers. `None` means that [`Self::on_big`] must give the
    /// answer or the error.
    #[inline]
    pub fn on_small(self, left: i64, right: i64) -> Option<i64> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left.checked_div(right),
            Self::Remainder => left.checked_rem(right),
            Self::Power => left.checked_pow(right.try_into().ok()?),
            Self::ShiftLeft => {
                left.checked_shl(right.try_into().ok()?).filter(|shifted| shifted >> right == left)
            }
            Self::ShiftRight => left.checked_shr(right.try_into().ok()?),
            Self::And => Some(left & right),
            Self::Or => Some(left | right),
            Self::Xor => Some(left ^ right),
        }
    }

    /// Applies the operator to integers of any size. As in Rhai, `/` rounds toward zero, `%` has
    /// the sign of its left side, and a negative shift goes the other way.
    pub fn on_big(
        self,
        left: &BigInt,
        right: &BigInt,
        interrupt: &Interrupt,
    ) -> Result<BigInt, NumberError> {
        let result = match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => {
                check_bits((left.bits() + right.bits()) as f64 - 1.0)?;
                multiply(left, right, interrupt)?
            }
            Self::Divide | Self::Remainder if right.is_zero() => {
                return Err(NumberError::DivisionByZero);
            }
            Self::Divide => divide(left, right, interrupt)?.0,
            Self::Remainder => divide(left, right, interrupt)?.1,
            Self::Power => power(left, right, interrupt)?,
            Self::ShiftLeft => shift_left(left, right)?,
            Self::ShiftRight => shift_left(left, &-right)?,
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
        };
        check_bits(result.bits() as f64)?;
        Ok(result)
    }

    /// Applies the operator to floats, or returns `None` if it works on bits.
    #[inline]
    pub fn on_floats(self, left: f64, right: f64) -> Option<f64> {
        match self {
            Self::Add => Some(left + right),
            Self::Subtract => Some(left - right),
            Self::Multiply => Some(left * right),
            Self::Divide => Some(left / right),
            Self::Remainder => Some(left % right),
            Self::Power => Some(left.powf(right)),
            Self::ShiftLeft | Self::ShiftRight | Self::And | Self::Or | Self::Xor => None,
        }
    }
}

/// Returns the quotient, rounded down.
pub fn floored_division(
    left: &BigInt,
    right: &BigInt,
    interrupt: &Interrupt,
) -> Result<BigInt, NumberError> {
    if right.is_zero() {
        return Err(NumberError::DivisionByZero);
    }
    let (quotient, remainder) = divide(left, right, interrupt)?;
    Ok(quotient - u8::from(remainder.sign() == -right.sign()))
}

/// Compares without rounding either side. It returns `None` for NaN.
pub fn compare_with_float(integer: &BigInt, float: f64) -> Option<Ordering> {
    match BigInt::from_f64(float) {
        Some(whole) => Some(integer.cmp(&whole).then(0.0.partial_cmp(&float.fract())?)),
        None => 0.0.partial_cmp(&float),
    }
}

fn power(base: &BigInt, exponent: &BigInt, interrupt: &Interrupt) -> Result<BigInt, NumberError> {
    if exponent.is_negative() {
        return Err(NumberError::NegativePower);
    }
    if exponent.is_zero() {
        return Ok(BigInt::one());
    }
    if base.bits() <= 1 {
        return Ok(if exponent.is_even() { base.abs() } else { base.clone() });
    }
    let exponent = exponent.to_u64().ok_or(NumberError::TooLarge)?;
    check_bits(log2(base) * exponent as f64)?;
    Ok(raise(base, exponent, interrupt)?)
}

/// Returns `base ** exponent`, with no check of its size.
pub(super) fn raise(
    base: &BigInt,
    exponent: u64,
    interrupt: &Interrupt,
) -> Result<BigInt, Interrupted> {
    // The base's factors of two are taken out, and put back at the end with a single shift.
    let twos = base.trailing_zeros().unwrap_or(0);
    let odd = base >> twos;
    let mut result = BigInt::one();
    for bit in (0..u64::BITS - exponent.leading_zeros()).rev() {
        result = multiply(&result, &result, interrupt)?;
        if exponent >> bit & 1 == 1 {
            result = multiply(&result, &odd, interrupt)?;
        }
    }
    Ok(result << (twos * exponent))
}

/// Returns the base-2 logarithm of the number's magnitude.
pub(super) fn log2(number: &BigInt) -> f64 {
    let dropped = number.bits().saturating_sub(64);
    (number.magnitude() >> dropped).to_f64().map_or(0.0, f64::log2) + dropped as f64
}

fn shift_left(number: &BigInt, places: &BigInt) -> Result<BigInt, NumberError> {
    let distance = places.magnitude().to_u64().unwrap_or(u64::MAX);
    if places.is_negative() || number.is_zero() {
        return Ok(number >> distance.min(number.bits()));
    }
    check_bits(number.bits() as f64 + distance as f64)?;
    Ok(number << distance)
}
