//! The index by which the search refers to a code. A board's codes are ascending, so indexes
//! compare as their codes do.

/// The index of a code on its board.
pub type CodeId = u32;
