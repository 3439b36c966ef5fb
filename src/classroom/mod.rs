//! What a teacher uses: graders, contests between programs, and assignments for a whole class.

pub mod arena;
pub mod assignments;
pub mod graders;
