//! What the size of a set alone says about its cost. `docs/solver-method.md` has the proofs.

/// A total of guesses.
pub type Cost = u64;

/// The cost of a set that cannot be solved within its cap. A sum of them does not overflow.
pub const IMPOSSIBLE: Cost = 1 << 44;

/// How many guesses may still be made.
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

/// The most that any guess splits a set, and so any of its subsets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Branching {
    /// Cells, counting the win.
    pub cells: usize,
    /// Cells other than the win.
    pub misses: usize,
}

impl Branching {
    pub fn max(self, other: Self) -> Self {
        Self { cells: self.cells.max(other.cells), misses: self.misses.max(other.misses) }
    }

    /// The most secrets that can be found with 1, 2, 3... guesses.
    pub fn capacities(self) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(1_usize), move |&found| {
            let with_a_win = self.misses.saturating_mul(found).saturating_add(1);
            Some(with_a_win.min(self.cells.saturating_mul(found)).max(found.saturating_add(1)))
        })
    }

    pub fn capacity(self, cap: Cap) -> usize {
        match cap.0 {
            None => usize::MAX,
            Some(0) => 0,
            Some(guesses) => self.capacities().nth(guesses as usize - 1).unwrap_or(usize::MAX),
        }
    }

    /// Each secret costs one guess, and one more for each capacity that it does not fit in.
    pub fn least_total(self, size: usize) -> Cost {
        let beyond = self.capacities().take_while(|&found| found < size).map(|found| size - found);
        (size + beyond.sum::<usize>()) as Cost
    }

    pub fn least_worst(self, size: usize) -> u32 {
        1 + self.capacities().take_while(|&found| found < size).count() as u32
    }
}
