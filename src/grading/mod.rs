//! Assignments: from what a class has handed in to marks, feedback and a gradebook.

mod archive;
mod assignment;
mod autograder;
mod class;
mod contests;
mod lms_names;
mod marker;
mod marks;
mod points;
mod reports;
mod roster;
mod work;

pub use assignment::{Assignment, Overrides, built_in_file};
pub use autograder::{is_an_autograder, write_autograder};
pub use class::{Class, HandedIn};
pub use marker::{Isolation, Marker};
pub use reports::OutFolder;
pub use roster::{Roster, RosterOptions};
