//! The seed of a contest or a class, and the seeds that are derived from it.

use std::fmt;

use super::Chance;
use crate::support::digest::digest;

/// Seeds of at least this value are private. They are too large to find by search, and are never shown on a page.
const LEAST_PRIVATE: u64 = 1 << 63;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Seed(pub u64);

impl Seed {
    /// Derives a private seed for `purpose`. The key cannot be worked out from it.
    pub fn from_key(key: &[u8], purpose: &str) -> Self {
        Self(digest(&[key, purpose.as_bytes()]) | LEAST_PRIVATE)
    }

    pub fn is_private(self) -> bool {
        self.0 >= LEAST_PRIVATE
    }

    /// Derives a seed for `name`, which is private if this one is.
    pub fn branch(self, name: &str) -> Self {
        if self.is_private() {
            Self::from_key(&self.0.to_be_bytes(), name)
        } else {
            Self(Chance::from_seed(self.0).branch(name).below(u32::MAX.into()))
        }
    }

    /// Returns the seed for one check, which may be shown to a student, since it reveals nothing of a private seed.
    /// This function maps the result to itself, so passing it to `--seed` repeats the check.
    pub fn for_check(self, name: &str) -> Self {
        if self.is_private() {
            Self(digest(&[b"check", &self.0.to_be_bytes(), name.as_bytes()]) % LEAST_PRIVATE)
        } else {
            self
        }
    }

    /// Returns the seed to give to a student's program. It reveals nothing of this seed.
    pub fn for_program(self) -> u32 {
        digest(&[b"program", &self.0.to_be_bytes()]) as u32
    }

    /// Returns the seed for an entrant in Rhai. A seed that is not private is passed on as it is:
    /// the script cannot read the number, and it is no secret anyway.
    pub fn for_script(self) -> u64 {
        if self.is_private() { self.for_program().into() } else { self.0 }
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_private() { f.write_str("a private seed") } else { write!(f, "seed {}", self.0) }
    }
}
