//! Lower bounds on the cost of a set from its size alone.
//!
//! If no guess splits a set into more than so many cells, then only so many of its secrets can be
//! found within one guess, within two, and so on. These numbers are the *capacities*. Each secret
//! beyond a capacity costs one more guess, and a set larger than the capacity of its cap cannot
//! meet that cap. The cells of a subset are parts of the set's cells, so the same capacities hold
//! for every subset. `docs/solver-method.md` has the proofs.

/// A total of guesses.
pub type Cost = u64;

/// The cost of a set that cannot be solved within its cap. A sum of them does not overflow.
pub const IMPOSSIBLE: Cost = 1 << 44;

/// The most guesses that may still be made, or `None` if there is no limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cap(pub Option<u32>);

impl Cap {
    pub const NONE: Self = Self(None);

    pub fn after_a_guess(self) -> Self {
        Self(self.0.map(|guesses| guesses.saturating_sub(1)))
    }

    pub fn allows(self, guesses: u32) -> bool {
        self.0.is_none_or(|most| guesses <= most)
    }
}

/// The most cells into which any guess splits a set. The same limits hold for every subset of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Branching {
    /// The most cells, counting the win.
    pub cells: usize,
    /// The most cells other than the win.
    pub misses: usize,
}

impl Branching {
    pub fn max(self, other: Self) -> Self {
        Self { cells: self.cells.max(other.cells), misses: self.misses.max(other.misses) }
    }

    /// Yields the capacities: the most secrets that can be found with 1, 2, 3... guesses. A guess
    /// finds at most one secret, and each of its other cells has one guess fewer left.
    pub fn capacities(self) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(1_usize), move |&found| {
            let with_a_win = self.misses.saturating_mul(found).saturating_add(1);
            Some(with_a_win.min(self.cells.saturating_mul(found)).max(found.saturating_add(1)))
        })
    }

    /// Returns the size of the largest set that could be solved within `cap`.
    pub fn capacity(self, cap: Cap) -> usize {
        match cap.0 {
            None => usize::MAX,
            Some(0) => 0,
            Some(guesses) => self.capacities().nth(guesses as usize - 1).unwrap_or(usize::MAX),
        }
    }

    /// Returns a lower bound on the total of a set of this size. Each secret costs one guess, and
    /// one more for each capacity that it does not fit in.
    pub fn least_total(self, size: usize) -> Cost {
        let beyond = self.capacities().take_while(|&found| found < size).map(|found| size - found);
        (size + beyond.sum::<usize>()) as Cost
    }

    /// Returns a lower bound on the worst case of a set of this size.
    pub fn least_worst(self, size: usize) -> u32 {
        1 + self.capacities().take_while(|&found| found < size).count() as u32
    }
}
