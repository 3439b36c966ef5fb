//! The index by which the search refers to a code. A board's codes are ascending, so indexes
//! compare as their codes do.

/// A code's place among the codes of its board.
pub type CodeId = u32;
