//! The seed of a contest or a class, and the seeds that are handed out from it.

use std::fmt;

use super::Chance;
use crate::support::digest::digest;

/// Seeds from here on are private: too long to search for, and never shown on a page.
const LEAST_PRIVATE: u64 = 1 << 63;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Seed(pub u64);

impl Seed {
    /// A private seed for each purpose, from which the key cannot be worked out.
    pub fn from_key(key: &[u8], purpose: &str) -> Self {
        Self(digest(&[key, purpose.as_bytes()]) | LEAST_PRIVATE)
    }

    pub fn is_private(self) -> bool {
        self.0 >= LEAST_PRIVATE
    }

    /// A seed for each name, which is private if this one is.
    pub fn branch(self, name: &str) -> Self {
        if self.is_private() {
            Self::from_key(&self.0.to_be_bytes(), name)
        } else {
            Self(Chance::from_seed(self.0).branch(name).below(u32::MAX.into()))
        }
    }

    /// What a student's program is given. It says nothing of this seed.
    pub fn for_program(self) -> u32 {
        digest(&[b"program", &self.0.to_be_bytes()]) as u32
    }

    /// What an entrant in Rhai draws from. It cannot read the number, and a short one is no secret.
    pub fn for_script(self) -> u64 {
        if self.is_private() { self.for_program().into() } else { self.0 }
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_private() { f.write_str("a private seed") } else { write!(f, "seed {}", self.0) }
    }
}
