//! The files that pass between a teacher and a learning management system (LMS), such as Canvas or
//! Moodle: its export of a class's submissions, the gradebook, and Gradescope's autograder.

pub mod archive;
pub mod autograder;
pub mod class;
mod export;
pub mod file_names;
pub mod gradebook;
pub mod student_names;
