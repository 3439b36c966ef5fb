//! Arithmetic modulo an odd number, without allocation while the number is short.

use num_bigint::BigUint;

pub trait Modulus {
    type Residue: Clone + PartialEq;

    fn residue(&self, number: &BigUint) -> Self::Residue;
    /// Returns an integer whose greatest common divisor with the modulus is the same as the residue's.
    fn multiple_of(&self, residue: &Self::Residue) -> BigUint;
    fn add(&self, left: &Self::Residue, right: &Self::Residue) -> Self::Residue;
    fn subtract(&self, left: &Self::Residue, right: &Self::Residue) -> Self::Residue;
    fn multiply(&self, left: &Self::Residue, right: &Self::Residue) -> Self::Residue;

    fn small(&self, number: u64) -> Self::Residue {
        self.residue(&number.into())
    }

    fn square(&self, residue: &Self::Residue) -> Self::Residue {
        self.multiply(residue, residue)
    }
}

/// Calls `function` with the quickest [`Modulus`] for an odd number, and then the other arguments.
macro_rules! with_modulus {
    ($number:expr, $function:ident($($argument:expr),*)) => {{
        use $crate::numbers::modulus::{Montgomery, Unbounded};
        match $number.bits().div_ceil(64) {
            1 => $function(&Montgomery::<1>::new($number), $($argument),*),
            2 => $function(&Montgomery::<2>::new($number), $($argument),*),
            3 | 4 => $function(&Montgomery::<4>::new($number), $($argument),*),
            5..=8 => $function(&Montgomery::<8>::new($number), $($argument),*),
            _ => $function(&Unbounded($number), $($argument),*),
        }
    }};
}
pub(super) use with_modulus;

/// A modulus of any length, whose residues are ordinary big integers.
pub struct Unbounded<'a>(pub &'a BigUint);

impl Modulus for Unbounded<'_> {
    type Residue = BigUint;

    fn residue(&self, number: &BigUint) -> BigUint {
        number % self.0
    }

    fn multiple_of(&self, residue: &BigUint) -> BigUint {
        residue.clone()
    }

    fn add(&self, left: &BigUint, right: &BigUint) -> BigUint {
        (left + right) % self.0
    }

    fn subtract(&self, left: &BigUint, right: &BigUint) -> BigUint {
        (left + self.0 - right) % self.0
    }

    fn multiply(&self, left: &BigUint, right: &BigUint) -> BigUint {
        left * right % self.0
    }
}

/// A modulus in Montgomery form. Each residue is kept multiplied by 2^(64 * WORDS), so that
/// reducing a product needs no division.
pub struct Montgomery<'a, const WORDS: usize> {
    number: &'a BigUint,
    words: [u64; WORDS],
    /// The value of -1 / number, modulo 2^64.
    negated_inverse: u64,
}

impl<'a, const WORDS: usize> Montgomery<'a, WORDS> {
    pub fn new(number: &'a BigUint) -> Self {
        let words = words_of(number);
        // An odd number is its own inverse modulo 2^3, and each step of Newton's method doubles the
        // number of correct bits.
        let inverse = (0..5).fold(words[0], |inverse: u64, _| {
            inverse.wrapping_mul(2u64.wrapping_sub(words[0].wrapping_mul(inverse)))
        });
        Self { number, words, negated_inverse: inverse.wrapping_neg() }
    }

    /// Reduces a value that is below twice the modulus. `overflowed` is the carry bit above the value's highest word.
    #[inline]
    fn reduced(&self, value: [u64; WORDS], overflowed: bool) -> [u64; WORDS] {
        let (less, borrowed) = difference(&value, &self.words);
        if overflowed || !borrowed { less } else { value }
    }
}

impl<const WORDS: usize> Modulus for Montgomery<'_, WORDS> {
    type Residue = [u64; WORDS];

    fn residue(&self, number: &BigUint) -> Self::Residue {
        words_of(&((number << (64 * WORDS)) % self.number))
    }

    fn multiple_of(&self, residue: &Self::Residue) -> BigUint {
        BigUint::from_bytes_le(residue.map(u64::to_le_bytes).as_flattened())
    }

    #[inline]
    fn add(&self, left: &Self::Residue, right: &Self::Residue) -> Self::Residue {
        let (total, overflowed) = sum(left, right);
        self.reduced(total, overflowed)
    }

    #[inline]
    fn subtract(&self, left: &Self::Residue, right: &Self::Residue) -> Self::Residue {
        let (less, borrowed) = difference(left, right);
        if borrowed { sum(&less, &self.words).0 } else { less }
    }

    #[inline]
    fn multiply(&self, left: &Self::Residue, right: &Self::Residue) -> Self::Residue {
        let (mut total, mut overflowed) = ([0; WORDS], false);
        for &factor in right {
            let mut carry = 0;
            for (word, left) in total.iter_mut().zip(left) {
                (*word, carry) = left.carrying_mul_add(factor, *word, carry);
            }
            // Adding this multiple of the modulus clears the lowest word, which is then dropped.
            let multiple = total[0].wrapping_mul(self.negated_inverse);
            let (_, mut high) = multiple.carrying_mul(self.words[0], total[0]);
            for at in 1..WORDS {
                (total[at - 1], high) = multiple.carrying_mul_add(self.words[at], total[at], high);
            }
            (total[WORDS - 1], overflowed) = carry.carrying_add(high, overflowed);
        }
        self.reduced(total, overflowed)
    }
}

fn words_of<const WORDS: usize>(number: &BigUint) -> [u64; WORDS] {
    let mut digits = number.iter_u64_digits();
    std::array::from_fn(|_| digits.next().unwrap_or(0))
}

#[inline]
fn sum<const WORDS: usize>(left: &[u64; WORDS], right: &[u64; WORDS]) -> ([u64; WORDS], bool) {
    let (mut words, mut carry) = (*left, false);
    for (word, right) in words.iter_mut().zip(right) {
        (*word, carry) = word.carrying_add(*right, carry);
    }
    (words, carry)
}

#[inline]
fn difference<const WORDS: usize>(
    left: &[u64; WORDS],
    right: &[u64; WORDS],
) -> ([u64; WORDS], bool) {
    let (mut words, mut borrow) = (*left, false);
    for (word, right) in words.iter_mut().zip(right) {
        (*word, borrow) = word.borrowing_sub(*right, borrow);
    }
    (words, borrow)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    fn numbers() -> impl Strategy<Value = BigUint> {
        let word = prop_oneof![Just(u32::MAX), Just(0), any::<u32>()];
        prop::collection::vec(word, 1..20).prop_map(BigUint::new)
    }

    fn agrees(modulus: &impl Modulus, number: &BigUint, a: &BigUint, b: &BigUint) -> bool {
        let (left, right) = (modulus.residue(a), modulus.residue(b));
        modulus.multiply(&left, &right) == modulus.residue(&(a * b))
            && modulus.add(&left, &right) == modulus.residue(&(a + b))
            && modulus.subtract(&left, &right) == modulus.residue(&(a + b * number - b))
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn residues_match_num_bigint(number in numbers(), a in numbers(), b in numbers()) {
            let number = number | BigUint::from(3u8);
            let holds = with_modulus!(&number, agrees(&number, &a, &b));
            prop_assert!(holds);
        }
    }
}
