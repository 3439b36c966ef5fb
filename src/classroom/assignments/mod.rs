//! Assignments: from what a class has handed in to marks, feedback and a gradebook.
//!
//! `definition` reads the assignment, and `lms` finds each student's submission in an export. `work`
//! lays a submission out in a private folder, where `marker` builds it and runs its checks. `roster`
//! matches the resulting `marks` with the rows of the teacher's gradebook, and `reports` writes them out.

mod contests;
pub mod definition;
mod dictionary;
mod examiner;
mod lms;
mod marker;
mod marks;
mod points;
mod regrading;
mod reports;
mod roster;
mod work;

pub use definition::{Assignment, Overrides, OwnDictionary, built_in_file};
pub use examiner::{Examiner, transcript_checks};
pub use lms::autograder::{AutograderOptions, is_an_autograder, write_autograder};
pub use lms::class::{Class, HandedIn};
pub use marker::Marker;
pub use marks::ClassMarks;
pub use reports::OutFolder;
pub use roster::{Roster, RosterOptions};
