//! The name of a set of codes.

use super::bounds::Cap;
use crate::chance::Chance;

/// The exclusive or of 128 random bits for each of its members.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct SetKey(pub(super) [u64; 2]);

impl SetKey {
    pub fn draw(chance: &mut Chance) -> Self {
        Self([chance.below(u64::MAX), chance.below(u64::MAX)])
    }

    #[inline]
    pub fn with(self, other: Self) -> Self {
        Self([self.0[0] ^ other.0[0], self.0[1] ^ other.0[1]])
    }

    pub fn under(self, cap: Cap) -> Self {
        self.with(Self([0, cap.0.map_or(0, |guesses| u64::from(guesses) + 1)]))
    }
}
