//! Storage for vectors, aligned so that no vector straddles two cache lines.

use std::ops::{Deref, DerefMut};

use super::vector::{Bytes, LANES};

const CACHE_LINE: usize = 64;

pub struct Blocks {
    /// The blocks fill this from `start` to its end. The bytes before `start` are padding.
    bytes: Vec<u8>,
    start: usize,
}

impl Blocks {
    pub fn zeroed(count: usize) -> Self {
        let mut bytes = vec![0; count * LANES + CACHE_LINE];
        let start = bytes.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        bytes.truncate(start + count * LANES);
        Self { bytes, start }
    }
}

impl Deref for Blocks {
    type Target = [Bytes];

    #[inline(always)]
    fn deref(&self) -> &[Bytes] {
        self.bytes[self.start..].as_chunks().0
    }
}

impl DerefMut for Blocks {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Bytes] {
        self.bytes[self.start..].as_chunks_mut().0
    }
}
