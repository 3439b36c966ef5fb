//! Thirty-two bytes as two of WebAssembly's vectors.

use std::arch::wasm32::*;
use std::mem::transmute;

use super::{Bytes, Vector};

#[derive(Clone, Copy)]
pub struct Simd128([v128; 2]);

macro_rules! half_by_half {
    ($($name:ident = $instruction:ident;)*) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            Self([$instruction(self.0[0], other.0[0]), $instruction(self.0[1], other.0[1])])
        }
    )*};
}

impl Vector for Simd128 {
    half_by_half! {
        add = u8x16_add;
        sub = u8x16_sub;
        saturating_add = u8x16_add_sat;
        saturating_sub = u8x16_sub_sat;
        min = u8x16_min;
        max = u8x16_max;
        and = v128_and;
        or = v128_or;
        without = v128_andnot;
        equals = u8x16_eq;
    }

    #[inline(always)]
    fn load(bytes: &Bytes) -> Self {
        // SAFETY: both types have one size, and any bits are a value of each.
        Self(unsafe { transmute::<Bytes, [v128; 2]>(*bytes) })
    }

    #[inline(always)]
    fn bytes(self) -> Bytes {
        // SAFETY: as in `load`.
        unsafe { transmute::<[v128; 2], Bytes>(self.0) }
    }

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        Self([u8x16_splat(byte); 2])
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        // SAFETY: as in `load`.
        let table = unsafe { transmute::<[u8; 16], v128>(*table) };
        // The instruction gives 0 for every index over 15.
        let [low, high] = self.and(Self::splat(0x8f)).0;
        Self([u8x16_swizzle(table, low), u8x16_swizzle(table, high)])
    }

    #[inline(always)]
    fn high_nibbles(self) -> Self {
        Self([u8x16_shr(self.0[0], 4), u8x16_shr(self.0[1], 4)])
    }

    #[inline(always)]
    fn top_bits(self) -> u32 {
        u32::from(u8x16_bitmask(self.0[0])) | u32::from(u8x16_bitmask(self.0[1])) << 16
    }

    #[inline(always)]
    fn sum(self) -> u32 {
        let [low, high] = self.0;
        let pairs = u16x8_add(u16x8_extadd_pairwise_u8x16(low), u16x8_extadd_pairwise_u8x16(high));
        let quarters = u32x4_extadd_pairwise_u16x8(pairs);
        let both = u64x2_extract_lane::<0>(quarters) + u64x2_extract_lane::<1>(quarters);
        both as u32 + (both >> 32) as u32
    }

    #[inline(always)]
    fn highest(self) -> u8 {
        let halves = u8x16_max(self.0[0], self.0[1]);
        let eights = u8x16_max(halves, u64x2_shuffle::<1, 0>(halves, halves));
        let fold = |lanes, bits| u8x16_max(lanes, u64x2_shr(lanes, bits));
        u8x16_extract_lane::<0>(fold(fold(fold(eights, 32), 16), 8))
    }

    #[inline(always)]
    fn lowest(self) -> u8 {
        !Self::splat(u8::MAX).without(self).highest()
    }
}
