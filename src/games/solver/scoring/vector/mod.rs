//! Operations on thirty-two bytes at a time, with AVX2 or WebAssembly's vectors where the processor has them.
//!
//! The safe crate `fearless_simd` has no prefetch, and no table lookup that gives 0 for a miss on every
//! processor. With its version 1.4, the proofs of the digit games took about 15% longer.
#![allow(unsafe_code, reason = "vector instructions")]

#[cfg(target_feature = "simd128")]
mod simd128;

pub const LANES: usize = 32;

pub type Bytes = [u8; LANES];

/// A vector of bytes. Each operation acts on every lane separately, and arithmetic wraps.
pub trait Vector: Copy {
    fn load(bytes: &Bytes) -> Self;
    fn bytes(self) -> Bytes;
    fn splat(byte: u8) -> Self;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn saturating_add(self, other: Self) -> Self;
    fn saturating_sub(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    /// Returns the bits that are set in `self` and not in `other`.
    fn without(self, other: Self) -> Self;
    /// Gives 255 where the lanes are equal, so that subtracting the result counts them, and 0 elsewhere.
    fn equals(self, other: Self) -> Self;
    /// Gives, for each lane, the entry of `table` at the lane's low four bits, or 0 if the lane's top bit is set.
    fn look_up(self, table: &[u8; 16]) -> Self;
    fn high_nibbles(self) -> Self;
    /// Packs the top bit of each lane into an integer, with the first lane as the lowest bit.
    fn top_bits(self) -> u32;
    fn sum(self) -> u32;

    /// Tells the processor that `block` will soon be read. The pointer need not be valid.
    #[inline(always)]
    fn prefetch(_block: *const Bytes) {}

    /// Gives 255 where a lane is no more than `limit`'s, and 0 elsewhere.
    #[inline(always)]
    fn at_most(self, limit: Self) -> Self {
        self.min(limit).equals(self)
    }

    /// Maps the sixteen values that start at `first` to indexes for [`Self::look_up`]. Every other
    /// value gets its top bit set, so that the look-up gives 0.
    #[inline(always)]
    fn sixteen_from(self, first: u8) -> Self {
        self.sub(Self::splat(first)).saturating_add(Self::splat(0x70))
    }

    #[inline(always)]
    fn highest(self) -> u8 {
        self.bytes().into_iter().fold(0, u8::max)
    }

    #[inline(always)]
    fn lowest(self) -> u8 {
        self.bytes().into_iter().fold(u8::MAX, u8::min)
    }
}

/// A kernel is work that is written once for every kind of vector. `run`, and all that it calls with vectors, must be
/// `#[inline(always)]` and free of closures, or it is compiled without the wider instructions.
pub trait Kernel: Sized {
    type Output;

    fn run<V: Vector>(self) -> Self::Output;

    fn dispatch(self) -> Self::Output {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
            // SAFETY: the processor has just reported both features.
            return unsafe { avx2::run(self) };
        }
        #[cfg(target_feature = "simd128")]
        return self.run::<simd128::Simd128>();
        #[cfg(not(target_feature = "simd128"))]
        self.run::<Portable>()
    }
}

/// A vector that uses plain loops. The compiler turns them into the vector instructions that every
/// processor of the target has.
#[derive(Clone, Copy)]
pub struct Portable(Bytes);

macro_rules! lane_by_lane {
    ($($name:ident($a:ident, $b:ident) = $lane:expr;)*) => {$(
        #[inline(always)]
        fn $name(mut self, other: Self) -> Self {
            for lane in 0..LANES {
                let ($a, $b) = (self.0[lane], other.0[lane]);
                self.0[lane] = $lane;
            }
            self
        }
    )*};
}

impl Vector for Portable {
    lane_by_lane! {
        add(a, b) = a.wrapping_add(b);
        sub(a, b) = a.wrapping_sub(b);
        saturating_add(a, b) = a.saturating_add(b);
        saturating_sub(a, b) = a.saturating_sub(b);
        min(a, b) = a.min(b);
        max(a, b) = a.max(b);
        and(a, b) = a & b;
        or(a, b) = a | b;
        without(a, b) = a & !b;
        equals(a, b) = if a == b { 255 } else { 0 };
    }

    #[inline(always)]
    fn load(bytes: &Bytes) -> Self {
        Self(*bytes)
    }

    #[inline(always)]
    fn bytes(self) -> Bytes {
        self.0
    }

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        Self([byte; LANES])
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        Self(self.0.map(|lane| if lane < 128 { table[usize::from(lane & 15)] } else { 0 }))
    }

    #[inline(always)]
    fn high_nibbles(self) -> Self {
        Self(self.0.map(|lane| lane >> 4))
    }

    #[inline(always)]
    fn top_bits(self) -> u32 {
        self.0.iter().rev().fold(0, |bits, lane| bits << 1 | u32::from(lane >> 7))
    }

    #[inline(always)]
    fn sum(self) -> u32 {
        self.0.into_iter().map(u32::from).sum()
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{Bytes, Kernel, Vector};

    #[target_feature(enable = "avx2,popcnt")]
    pub fn run<K: Kernel>(kernel: K) -> K::Output {
        kernel.run::<Avx2>()
    }

    /// The type is private, so that its methods are reached only through [`run`].
    #[derive(Clone, Copy)]
    struct Avx2(__m256i);

    macro_rules! instructions {
        ($($name:ident($($parameter:tt)*) -> $result:ty = $body:expr;)*) => {$(
            #[inline(always)]
            fn $name($($parameter)*) -> $result {
                // SAFETY: only `run` names this type, and it is called only where AVX2 is present.
                // The transmutes are between vectors and arrays of integers of one size, and a prefetch
                // never faults.
                unsafe { $body }
            }
        )*};
    }

    impl Vector for Avx2 {
        instructions! {
            load(bytes: &Bytes) -> Self = Self(transmute::<Bytes, __m256i>(*bytes));
            bytes(self) -> Bytes = transmute::<__m256i, Bytes>(self.0);
            splat(byte: u8) -> Self = Self(_mm256_set1_epi8(byte as i8));
            add(self, other: Self) -> Self = Self(_mm256_add_epi8(self.0, other.0));
            sub(self, other: Self) -> Self = Self(_mm256_sub_epi8(self.0, other.0));
            saturating_add(self, other: Self) -> Self = Self(_mm256_adds_epu8(self.0, other.0));
            saturating_sub(self, other: Self) -> Self = Self(_mm256_subs_epu8(self.0, other.0));
            min(self, other: Self) -> Self = Self(_mm256_min_epu8(self.0, other.0));
            max(self, other: Self) -> Self = Self(_mm256_max_epu8(self.0, other.0));
            and(self, other: Self) -> Self = Self(_mm256_and_si256(self.0, other.0));
            or(self, other: Self) -> Self = Self(_mm256_or_si256(self.0, other.0));
            without(self, other: Self) -> Self = Self(_mm256_andnot_si256(other.0, self.0));
            equals(self, other: Self) -> Self = Self(_mm256_cmpeq_epi8(self.0, other.0));
            look_up(self, table: &[u8; 16]) -> Self = {
                let table = _mm256_broadcastsi128_si256(transmute::<[u8; 16], __m128i>(*table));
                Self(_mm256_shuffle_epi8(table, self.0))
            };
            high_nibbles(self) -> Self = Self(_mm256_srli_epi16::<4>(self.0)).and(Self::splat(15));
            top_bits(self) -> u32 = _mm256_movemask_epi8(self.0) as u32;
            prefetch(block: *const Bytes) -> () = _mm_prefetch::<_MM_HINT_T1>(block.cast());
            sum(self) -> u32 = {
                let quarters = _mm256_sad_epu8(self.0, _mm256_setzero_si256());
                let [a, b, c, d] = transmute::<__m256i, [u64; 4]>(quarters);
                (a + b + c + d) as u32
            };
        }
    }
}
