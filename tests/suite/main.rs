//! The tests of the built command and of the public API. They are one program, since each further
//! one would have to be linked, and would wait for the one before.

mod classroom;
mod common;
mod games;
mod language;
mod project;
mod prompt;
mod workbench;
