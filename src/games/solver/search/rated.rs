//! The inputs and results of a rating, which measures how each guess splits a set. `rating.rs` does
//! the work.

use super::bounds::{Branching, Cost, IMPOSSIBLE};
use super::code_id::CodeId;

/// How one guess splits a set.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RatedGuess {
    pub guess: CodeId,
    pub is_candidate: bool,
    /// The number of cells, counting the win.
    pub cells: usize,
    /// The size of the largest cell.
    pub largest: usize,
    /// A lower bound on the total of any strategy that starts with this guess.
    pub bound: Cost,
    /// The sum of the weights of its cells, the win left out.
    pub weight: u64,
}

/// Which guesses a rating passes to its listener. The listener may tighten this as it goes.
#[derive(Debug, Clone, Copy)]
pub struct Wanted {
    pub bound_below: Cost,
    pub largest_up_to: usize,
}

impl Wanted {
    pub const ALL: Self = Self { bound_below: IMPOSSIBLE, largest_up_to: usize::MAX };
    pub const NONE: Self = Self { bound_below: 0, ..Self::ALL };

    /// A listener sets this to end the rating early. The rating's own result is then invalid.
    pub const NO_MORE: Self = Self { largest_up_to: 0, ..Self::NONE };

    pub fn is_over(self) -> bool {
        self.largest_up_to == 0
    }

    pub fn takes(self, rated: &RatedGuess) -> bool {
        rated.bound < self.bound_below && rated.largest <= self.largest_up_to
    }
}

/// What a rating has found out about the set as a whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rating {
    /// The least bound of any guess that splits the set within its cap. It is a lower bound for the set too.
    pub least_bound: Cost,
    pub branching: Branching,
}
