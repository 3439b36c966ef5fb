//! Products and quotients of integers with many thousands of digits, in time close to linear.

mod division;
mod product;

pub use division::{Divisor, divide};
pub use product::product;

#[cfg(test)]
mod samples {
    use num_bigint::{BigInt, Sign};
    use proptest::prelude::*;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    /// Generates integers that are never zero. Their bytes are random, or all alike, or in runs
    /// that make long carries.
    pub fn long_integer() -> impl Strategy<Value = BigInt> {
        let bytes =
            prop::sample::select(vec![&[][..], &[], &[0], &[0xff], &[0, 0xff], &[0x7f, 0x80]]);
        (2_000..20_000, bytes, 1..=u8::MAX, any::<bool>(), any::<u64>()).prop_map(
            |(length, bytes, highest, is_negative, seed)| {
                let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
                let byte = |_| match bytes {
                    [] => random.random(),
                    _ => bytes[random.random_range(0..bytes.len())],
                };
                let bytes: Vec<u8> = (0..length).map(byte).chain([highest]).collect();
                BigInt::from_bytes_le(if is_negative { Sign::Minus } else { Sign::Plus }, &bytes)
            },
        )
    }
}
