//! Assignments: from what a class has handed in to marks, feedback and a gradebook.
//!
//! `definition` reads the assignment, and `lms` finds each student's submission in an export. `work` lays a submission
//! out in a private folder, where `marking` builds it and runs its checks; `marker` does that for a class. `roster`
//! matches the resulting `marks` with the rows of the teacher's gradebook. `totals` adds what the teacher has entered
//! in the `manual_sheet`, and takes off the late penalty from `deadline`. `reports` writes the results.

mod attention;
mod contests;
mod deadline;
pub mod definition;
mod dictionary;
mod examiner;
mod file_search;
mod lms;
mod manual_columns;
mod manual_sheet;
mod marker;
mod marking;
mod marks;
mod points;
mod regrading;
mod reports;
mod roster;
mod setting;
mod solution;
mod source;
mod totals;
mod work;

pub use definition::{Assignment, Overrides, OwnDictionary, built_in_file};
pub use examiner::{Examiner, transcript_checks};
pub use lms::autograder::{AutograderOptions, is_an_autograder, write_autograder};
pub use lms::class::{Class, HandedIn};
pub use marker::Marker;
pub use marks::ClassMarks;
pub use reports::{HomeCommand, OutFolder, WrittenFolder, is_feedback_zip};
pub use roster::{Roster, RosterOptions};
pub use solution::SOLUTION_SEEDS;
