//! The hash for everything that is stored or must stay secret. It is the same in every release.

use sha2::{Digest, Sha256};

/// Returns the first 64 bits of the SHA-256 of the parts. Each part is preceded by its length.
pub fn digest(parts: &[&[u8]]) -> u64 {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_be_bytes());
        hasher.update(part);
    }
    hasher.finalize()[..8].iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The value is from `printf '\0\0\0\0\0\0\0\3abc' | sha256sum`.
    #[test]
    fn stored_digests_stay_valid() {
        assert_eq!(digest(&[b"abc"]), 0xc3494ca1a2cf8eeb);
    }
}
