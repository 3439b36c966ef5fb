//! Calculations whose result is a float.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::{NumberError, isqrt};
use crate::support::interrupt::Interrupt;

/// Compares two floats, and counts them as equal if they differ by one part in 2^52 or less. It
/// returns `None` for NaN.
#[inline]
pub fn compare_with_tolerance(left: f64, right: f64) -> Option<Ordering> {
    let is_close = (left - right).abs() / left.abs().max(right.abs()) <= f64::EPSILON;
    if is_close { Some(Ordering::Equal) } else { left.partial_cmp(&right) }
}

/// Returns the square root of an integer, which may itself be too large for a float.
pub fn sqrt(number: &BigInt, interrupt: &Interrupt) -> Result<f64, NumberError> {
    if number.is_negative() {
        return Err(NumberError::Negative("sqrt"));
    }
    match number.to_f64().filter(|float| float.is_finite()) {
        Some(float) => Ok(float.sqrt()),
        None if number.bits() > 2046 => Err(NumberError::RootTooLarge),
        None => Ok(isqrt(number, interrupt)?.to_f64().unwrap_or(f64::INFINITY)),
    }
}

/// Takes `log` of an integer, which may be too large for a float.
pub fn logarithm(number: &BigInt, log: fn(f64) -> f64) -> Result<f64, NumberError> {
    if number.is_negative() {
        return Err(NumberError::Negative("a logarithm"));
    }
    let dropped = if number.bits() >= 1024 { number.bits() - 53 } else { 0 };
    Ok(log((number >> dropped).to_f64().unwrap_or(f64::NAN)) + dropped as f64 * log(2.0))
}

/// Rounds to `places` digits after the point, with halves away from zero. If `float` is the nearest
/// float to a halfway value, such as 2.675, it is treated as exactly halfway.
pub fn round_to(float: f64, places: u32) -> f64 {
    let scale = 10f64.powi(places.min(400) as i32);
    let scaled = float.abs() * scale;
    if !scaled.is_finite() || scaled >= 2f64.powi(52) {
        return float;
    }
    let below = scaled.floor();
    let rounded = if (below + 0.5) / scale <= float.abs() { below + 1.0 } else { below };
    (rounded / scale).copysign(float)
}

/// A sum of floats that compensates for rounding errors, by the Kahan-Babuška method.
#[derive(Debug, Clone, Copy, Default)]
pub struct CompensatedSum {
    total: f64,
    lost: f64,
}

impl CompensatedSum {
    pub fn add(&mut self, term: f64) {
        let total = self.total + term;
        if total.is_finite() {
            let (large, small) = if self.total.abs() >= term.abs() {
                (self.total, term)
            } else {
                (term, self.total)
            };
            self.lost += (large - total) + small;
        }
        self.total = total;
    }

    pub fn total(self) -> f64 {
        self.total + self.lost
    }
}
