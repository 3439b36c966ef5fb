//! Multiplies long integers by a floating-point Fourier transform.
//!
//! Floats have rounding errors, so each product is checked twice: every term must be close to an
//! integer, and the whole product must have the right remainder modulo a large prime.

use std::cell::RefCell;
use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use rustfft::algorithm::Radix4;
use rustfft::num_complex::Complex64;
use rustfft::{Fft, FftDirection, FftPlanner};

use crate::support::platform::IS_BROWSER;

/// If a factor has fewer bits than this, num-bigint's own multiplication is just as quick.
const MIN_BITS: u64 = 25_000;
/// The largest prime below 2 ** 64.
const CHECK_PRIME: u128 = (1 << 64) - 59;
const MAX_ROUNDING: f64 = 0.25;
/// Adding this to a float below 2 ** 51 leaves the nearest integer in its last bits.
const ROUNDER: f64 = (3u64 << 51) as f64;

thread_local! {
    /// The planner caches a plan for each length of transform. A long multiplication runs on a
    /// thread of its own, so its large plans are freed when that thread ends.
    static PLANNER: RefCell<FftPlanner<f64>> = RefCell::new(FftPlanner::new());
}

pub fn product(left: &BigInt, right: &BigInt) -> BigInt {
    if left.bits().min(right.bits()) < MIN_BITS {
        return left * right;
    }
    let sign = left.sign() * right.sign();
    let (left, right) = (left.magnitude(), right.magnitude());
    // Terms of 16 bits lose too much precision only if the factors repeat a pattern. Terms of 8 bits are tried then.
    let magnitude = by_transform::<16>(left, right).or_else(|| by_transform::<8>(left, right));
    BigInt::from_biguint(sign, magnitude.unwrap_or_else(|| left * right))
}

/// Multiplies by cutting the factors into terms of `BITS` bits. It returns `None` if the floats
/// were not precise enough.
fn by_transform<const BITS: u32>(left: &BigUint, right: &BigUint) -> Option<BigUint> {
    let terms = |factor: &BigUint| (factor.iter_u64_digits().len() + 1) * (64 / BITS) as usize;
    let transform = transform_for((terms(left) + terms(right)).div_ceil(2));
    let length = transform.len();
    let weights = Weights::new(length);
    let mut scratch = vec![Complex64::ZERO; transform.get_inplace_scratch_len()];
    let mut spectrum = |factor| {
        let mut points = points_of::<BITS>(factor, length);
        weights.apply(&mut points);
        transform.process_with_scratch(&mut points, &mut scratch);
        points
    };
    // The product is conjugated, so that the forward transform also serves as the inverse transform.
    let mut points = spectrum(left);
    if left == right {
        points.iter_mut().for_each(|point| *point = (*point * *point).conj());
    } else {
        let others = spectrum(right);
        points.iter_mut().zip(others).for_each(|(point, other)| *point = (*point * other).conj());
    }
    transform.process_with_scratch(&mut points, &mut scratch);
    weights.apply(&mut points);
    let product = number_of::<BITS>(&points)?;
    let has_right_residue = residue(left) * residue(right) % CHECK_PRIME == residue(&product);
    if has_right_residue { Some(product) } else { None }
}

fn transform_for(least_length: usize) -> Arc<dyn Fft<f64>> {
    // The planner links in every FFT algorithm, which a web page would have to download, so the browser uses just one.
    if IS_BROWSER {
        let length = least_length.next_power_of_two().max(Weights::ROW);
        return Arc::new(Radix4::new(length, FftDirection::Forward));
    }
    PLANNER.with_borrow_mut(|planner| planner.plan_fft_forward(quick_length(least_length)))
}

/// Returns `number` modulo [`CHECK_PRIME`], without a division for each limb.
fn residue(number: &BigUint) -> u128 {
    const BASE: u128 = (1 << 64) % CHECK_PRIME;
    let add_limb = |sum: u128, limb| {
        (sum >> 64) * (BASE * BASE) + u128::from(sum as u64) * BASE + u128::from(limb)
    };
    number.iter_u64_digits().rev().fold(0, add_limb) % CHECK_PRIME
}

/// Returns the next length that has only small prime factors, and that is a multiple of
/// [`Weights::ROW`].
fn quick_length(least: usize) -> usize {
    let lengths = [1, 3, 5, 7, 9, 27]
        .map(|odd| odd * least.div_ceil(odd).next_power_of_two().max(Weights::ROW));
    lengths.into_iter().fold(usize::MAX, usize::min)
}

/// Cuts a factor into terms. The low terms become the real parts of the points, and the high terms
/// the imaginary parts. Terms are signed, so that the sums in a product stay small.
fn points_of<const BITS: u32>(factor: &BigUint, length: usize) -> Vec<Complex64> {
    let per_limb = (64 / BITS) as usize;
    let mut points = vec![Complex64::ZERO; length];
    let mut limbs = factor.iter_u64_digits().chain([0]);
    let mut carry = 0;
    let mut spread = |part: fn(&mut Complex64) -> &mut f64| {
        for (points, limb) in points.chunks_exact_mut(per_limb).zip(&mut limbs) {
            for (point, place) in points.iter_mut().zip(0..) {
                let term = (limb >> (place * BITS)) as i32 & ((1 << BITS) - 1);
                let is_high = term >> (BITS - 1);
                *part(point) = f64::from(term - (is_high << BITS) + carry);
                carry = is_high;
            }
        }
    };
    spread(|point| &mut point.re);
    spread(|point| &mut point.im);
    points
}

/// Rebuilds a number from `points`, which hold the conjugates of its terms, each multiplied by the
/// number of points. It returns `None` if a term is far from an integer.
fn number_of<const BITS: u32>(points: &[Complex64]) -> Option<BigUint> {
    let per_digit = (32 / BITS) as usize;
    let scale = 1.0 / points.len() as f64;
    let mut digits = Vec::with_capacity(2 * points.len() / per_digit);
    let (mut carry, mut is_close) = (0i64, true);
    let mut gather = |part: fn(&Complex64) -> f64| {
        for points in points.chunks_exact(per_digit) {
            let mut digit = 0;
            for (point, place) in points.iter().zip(0..) {
                let term = part(point) * scale;
                let rounded = term + ROUNDER;
                is_close &= (rounded - ROUNDER - term).abs() < MAX_ROUNDING;
                let term = rounded.to_bits().wrapping_sub(ROUNDER.to_bits()).cast_signed();
                carry = carry.wrapping_add(term);
                digit |= (carry as u32 & ((1 << BITS) - 1)) << (place * BITS);
                carry >>= BITS;
            }
            digits.push(digit);
        }
    };
    gather(|point| point.re);
    gather(|point| -point.im);
    if is_close && carry == 0 { Some(BigUint::new(digits)) } else { None }
}

/// The weights of a right-angle convolution, which rotate point `k` by `k / length` of a right angle. A term that wraps
/// around the end of the cyclic product then lands in the imaginary part, so the transform needs only half the length.
struct Weights {
    in_row: Vec<Complex64>,
    of_row: Vec<Complex64>,
}

impl Weights {
    const ROW: usize = 64;

    fn new(length: usize) -> Self {
        let weight = |point: usize| Complex64::cis(FRAC_PI_2 * point as f64 / length as f64);
        Self {
            in_row: (0..Self::ROW).map(weight).collect(),
            of_row: (0..length).step_by(Self::ROW).map(weight).collect(),
        }
    }

    fn apply(&self, points: &mut [Complex64]) {
        for (row, of_row) in points.chunks_exact_mut(Self::ROW).zip(&self.of_row) {
            row.iter_mut().zip(&self.in_row).for_each(|(point, weight)| *point *= weight * of_row);
        }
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
        fn products_match_num_bigint(left in long_integer(), right in long_integer()) {
            prop_assert!(product(&left, &right) == &left * &right);
            prop_assert!(product(&left, &-&left) == &left * -&left);
        }

        #[test]
        fn both_widths_of_term_succeed(left in long_integer(), right in long_integer()) {
            let (left, right) = (left.magnitude(), right.magnitude());
            prop_assert!(by_transform::<16>(left, right) == Some(left * right));
            prop_assert!(by_transform::<8>(left, right) == Some(left * right));
        }
    }

    #[test]
    fn terms_that_are_too_wide_are_noticed() {
        const TERMS: usize = 1 << 21;
        let ones = BigUint::from_bytes_le(&[1, 0].repeat(TERMS));
        let factor = &ones * 0x7fffu32;
        assert!(by_transform::<16>(&factor, &factor).is_none());
        // `ones` is (2 ** bits - 1) / 0xffff.
        let expected = ((&ones << (16 * TERMS)) - &ones) / 0xffffu32 * 0x7fffu32.pow(2);
        let factor = BigInt::from(factor);
        assert!(product(&factor, &factor) == expected.into());
    }
}
