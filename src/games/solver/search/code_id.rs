//! How the search refers to a code.

/// A code's place among the codes of its board.
pub type CodeId = u32;
