//! The key by which the memo and the journal know a set of codes.
//!
//! Each code has 128 random bits, and a set's key is the exclusive or of those of its members, as
//! in Zobrist hashing. Keys are compared in place of sets. In a search that meets a billion sets,
//! the odds that two of them share a key are below one in 10^20.

use super::bounds::Cap;
use crate::support::chance::Chance;

/// The exclusive or of 128 random bits for each member of a set.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct SetKey(pub(super) [u64; 2]);

impl SetKey {
    pub fn draw(chance: &mut Chance) -> Self {
        Self([chance.below(u64::MAX), chance.below(u64::MAX)])
    }

    /// Makes a pseudo-random key by hashing `number`, for a member that has no random key of its own.
    #[inline]
    pub fn of_number(number: u64) -> Self {
        let mix = |seed: u64| {
            let bits = number.wrapping_add(seed).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            bits ^ bits >> 31
        };
        Self([mix(0x243f_6a88_85a3_08d3), mix(0xa409_3822_299f_31d0)])
    }

    #[inline]
    pub fn with(self, other: Self) -> Self {
        Self([self.0[0] ^ other.0[0], self.0[1] ^ other.0[1]])
    }

    /// Combines the key with a cap, since a set has a cost for each cap.
    pub fn under(self, cap: Cap) -> Self {
        self.with(Self([0, cap.0.map_or(0, |guesses| u64::from(guesses) + 1)]))
    }
}
