//! Assignments: from what a class has handed in to marks, feedback and a gradebook.

mod archive;
mod autograder;
mod class;
mod contests;
pub mod definition;
mod dictionary;
mod examiner;
mod gradebook;
mod lms_names;
mod marker;
mod marks;
mod names;
mod points;
mod regrading;
mod reports;
mod roster;
mod work;

pub use autograder::{AutograderOptions, is_an_autograder, write_autograder};
pub use class::{Class, HandedIn};
pub use definition::{Assignment, Overrides, built_in_file};
pub use dictionary::OwnDictionary;
pub use examiner::{Examiner, transcript_checks};
pub use marker::Marker;
pub use marks::ClassMarks;
pub use reports::OutFolder;
pub use roster::{Roster, RosterOptions};
