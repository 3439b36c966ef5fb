//! Converts integers to and from text. A long integer is split into halves recursively, so that
//! millions of digits are quick and can be interrupted.

use std::thread;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::arithmetic::{log2, raise};
use super::huge::{Divisor, product};
use super::{NumberError, QUICK_BITS, check_bits, divide, multiply};
use crate::support::interrupt::{Interrupt, Interrupted};
use crate::support::memory;
use crate::support::platform::IS_BROWSER;

/// A run of at most this many digits is converted by num-bigint in one piece.
const QUICK_DIGITS: usize = 4_000;
/// How many digits an abridged integer keeps at each end.
const END_DIGITS: usize = 24;

pub fn to_decimal(number: &BigInt, interrupt: &Interrupt) -> Result<String, Interrupted> {
    let room = digit_estimate(number) + 2;
    if room <= QUICK_DIGITS {
        return Ok(number.to_string());
    }
    if number.bits() <= QUICK_BITS {
        return in_halves(number, room, interrupt);
    }
    let (number, flag) = (number.clone(), interrupt.clone());
    interrupt.run_detached(move || in_halves(&number, room, &flag))?
}

/// Writes `number` in decimal by dividing it by powers of ten. `room` must be at least its number
/// of digits.
fn in_halves(number: &BigInt, room: usize, interrupt: &Interrupt) -> Result<String, Interrupted> {
    // The text is cut into 2^halvings runs of equal length, and each cut needs one power of ten.
    let halvings = room.div_ceil(QUICK_DIGITS).next_power_of_two().ilog2();
    let run = room.div_ceil(1 << halvings);
    let mut powers = Vec::new();
    let mut power = raise(&10.into(), run as u64, interrupt)?;
    for _ in 1..halvings {
        interrupt.check()?;
        let (square, bits) = (product(&power, &power), power.bits());
        powers.push(Divisor::new(std::mem::replace(&mut power, square), bits));
    }
    // The largest power is used for only one division, so it is cheaper to compute its reciprocal
    // to half the precision.
    let step_bits = power.bits() / 2;
    let (high, low) = Divisor::new(power, step_bits).divide(number.abs());
    let text_of = |half| {
        let mut text = String::with_capacity(run << powers.len());
        write_padded(half, &powers, run, &mut text, interrupt).map(|()| text)
    };
    let (high, low) = if number.bits() <= QUICK_BITS || IS_BROWSER {
        (text_of(high), text_of(low))
    } else {
        thread::scope(|scope| {
            let high = scope.spawn(|| {
                memory::flush_count_at_thread_exit();
                text_of(high)
            });
            let low = text_of(low);
            (high.join().expect("printing does not panic"), low)
        })
    };
    let text = [high?, low?].concat();
    let sign = if number.is_negative() { "-" } else { "" };
    Ok(format!("{sign}{}", text.trim_start_matches('0')))
}

fn write_padded(
    number: BigInt,
    powers: &[Divisor],
    run: usize,
    text: &mut String,
    interrupt: &Interrupt,
) -> Result<(), Interrupted> {
    let Some((power, smaller)) = powers.split_last() else {
        text.push_str(&format!("{number:0run$}"));
        return Ok(());
    };
    interrupt.check()?;
    let (high, low) = power.divide(number);
    write_padded(high, smaller, run, text, interrupt)?;
    write_padded(low, smaller, run, text, interrupt)
}

/// Returns the digits of the magnitude, most significant first. `base` must be at least 2.
pub fn digits(number: &BigInt, base: u64, interrupt: &Interrupt) -> Result<Vec<u64>, Interrupted> {
    let mut powers = vec![BigInt::from(base)];
    while let Some(last) = powers.last().filter(|last| 2 * last.bits() <= number.bits() + 1) {
        powers.push(multiply(last, last, interrupt)?);
    }
    let mut digits = Vec::new();
    push_digits(&number.abs(), &powers, &mut digits, interrupt)?;
    Ok(if digits.is_empty() { vec![0] } else { digits })
}

/// Appends the digits of `number`, which must be below the square of the last power. Leading zeros
/// of the whole number are left out.
fn push_digits(
    number: &BigInt,
    powers: &[BigInt],
    digits: &mut Vec<u64>,
    interrupt: &Interrupt,
) -> Result<(), Interrupted> {
    let Some((power, smaller)) = powers.split_last() else {
        if let Some(digit) = number.to_u64()
            && (digit != 0 || !digits.is_empty())
        {
            digits.push(digit);
        }
        return Ok(());
    };
    let (high, low) = divide(number, power, interrupt)?;
    push_digits(&high, smaller, digits, interrupt)?;
    push_digits(&low, smaller, digits, interrupt)
}

/// The first and last digits of a long integer, and how many digits it has.
#[derive(Debug, PartialEq, Eq)]
pub struct Abridged {
    pub head: String,
    pub tail: String,
    pub digits: usize,
}

/// Returns the first and last digits of a number, far quicker than [`to_decimal`] gives them all.
/// The number must have at least 100 digits.
pub fn abridge(number: &BigInt, interrupt: &Interrupt) -> Result<Abridged, Interrupted> {
    let hidden = digit_estimate(number) - END_DIGITS;
    let ten = BigInt::from(10);
    let scale = raise(&ten, hidden as u64, interrupt)?;
    // The quotient is short, so dividing the leading bits of both numbers gives either the quotient or one more.
    let cut = scale.bits().saturating_sub(512);
    let mut head = (number.abs() >> cut) / (&scale >> cut);
    if &head * &scale > number.abs() {
        head -= 1;
    }
    let head = head.to_string();
    let tail = number.abs() % ten.pow(END_DIGITS as u32);
    let sign = if number.is_negative() { "-" } else { "" };
    Ok(Abridged {
        digits: hidden + head.len(),
        head: format!("{sign}{head}"),
        tail: format!("{tail:0END_DIGITS$}"),
    })
}

/// Returns the number of decimal digits, to within one.
fn digit_estimate(number: &BigInt) -> usize {
    (log2(number) * std::f64::consts::LOG10_2) as usize + 1
}

/// Reads an optional sign and digits, and nothing else. `radix` must be from 2 to 36.
pub fn parse_digits(text: &str, radix: u32, interrupt: &Interrupt) -> Result<BigInt, NumberError> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Err(NumberError::NotAnInteger { text: text.chars().take(60).collect(), radix });
    }
    check_bits(digits.trim_start_matches('0').len() as f64 * f64::from(radix).log2())?;
    let magnitude = join_halves(digits.as_bytes(), radix, interrupt)?;
    Ok(if text.starts_with('-') { -magnitude } else { magnitude })
}

fn join_halves(digits: &[u8], radix: u32, interrupt: &Interrupt) -> Result<BigInt, Interrupted> {
    if digits.len() <= QUICK_DIGITS || radix.is_power_of_two() {
        return Ok(BigInt::parse_bytes(digits, radix).expect("the digits were checked"));
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    let scale = raise(&radix.into(), low.len() as u64, interrupt)?;
    let high = multiply(&join_halves(high, radix, interrupt)?, &scale, interrupt)?;
    Ok(high + join_halves(low, radix, interrupt)?)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn digits_match_num_bigint(base in 2..40u32, exponent in 0..70u32, offset in -1..2) {
            let number: BigInt = BigInt::from(base).pow(exponent) + offset;
            let expected: Vec<u64> = number.to_radix_be(base).1.into_iter().map(u64::from).collect();
            prop_assert_eq!(digits(&number, base.into(), &Interrupt::default()).unwrap(), expected);
        }

        #[test]
        fn long_numbers_match_num_bigint(
            base in prop::sample::select(vec![10, 10, -10, 7, -3, 2]),
            exponent in prop_oneof![400u32..30_000, 30_000u32..150_000],
            offset in -2i32..2,
        ) {
            let interrupt = Interrupt::default();
            let number = BigInt::from(base).pow(exponent) + offset;
            let text = number.to_string();
            prop_assert_eq!(&to_decimal(&number, &interrupt).unwrap(), &text);
            prop_assert_eq!(&parse_digits(&text, 10, &interrupt).unwrap(), &number);
            let ends = abridge(&number, &interrupt).unwrap();
            prop_assert!(text.starts_with(&ends.head) && text.ends_with(&ends.tail));
            prop_assert_eq!(ends.digits, text.trim_start_matches('-').len());
        }
    }
}
