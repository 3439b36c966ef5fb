//! Ruby's `String#to_i`: the integer that some text starts with, or 0.

use num_bigint::BigInt;

use super::{NumberError, parse_digits};
use crate::support::interrupt::Interrupt;

pub fn to_i(text: &str, interrupt: &Interrupt) -> Result<BigInt, NumberError> {
    parse_digits(&leading_integer(text), 10, interrupt)
}

/// Reads an integer as [`to_i`] does, but clamps it to an `i64`. This suits a count that is checked
/// against a range, where all huge numbers are alike.
pub fn to_i_clamped(text: &str) -> i64 {
    let integer = leading_integer(text);
    integer.parse().unwrap_or(if integer.starts_with('-') { i64::MIN } else { i64::MAX })
}

/// Returns the integer at the start of `text` as an optional sign and at least one digit.
fn leading_integer(text: &str) -> String {
    let text = text.trim_start_matches([' ', '\t', '\n', '\x0b', '\x0c', '\r']);
    let mut integer = String::from(if text.starts_with('-') { "-0" } else { "0" });
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    // One underscore may stand between two digits.
    for group in
        unsigned.strip_prefix("0d").or(unsigned.strip_prefix("0D")).unwrap_or(unsigned).split('_')
    {
        let digits = group.bytes().take_while(u8::is_ascii_digit).count();
        integer.push_str(&group[..digits]);
        if digits == 0 || digits < group.len() {
            break;
        }
    }
    integer
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_as_ruby_does() {
        let cases: [(&[&str], i64); 6] = [
            (&["3.45", " 3", "3x", "+3", "3_", "0d3"], 3),
            (&["1_0"], 10),
            (&["1__0", "1e3"], 1),
            (&["007"], 7),
            (&["-8"], -8),
            (&["foo", "", "_1", "- 3", "0x1A", "+-3", "٣"], 0),
        ];
        for (texts, expected) in cases {
            for text in texts {
                assert_eq!(to_i(text, &Interrupt::default()), Ok(expected.into()), "{text:?}");
                assert_eq!(to_i_clamped(text), expected, "{text:?}");
            }
        }
    }

    #[test]
    fn twenty_nines_grow_or_clamp() {
        let nines = "9".repeat(20);
        assert_eq!(to_i(&nines, &Interrupt::default()).unwrap().to_string(), nines);
        assert_eq!(to_i_clamped(&nines), i64::MAX);
    }
}
