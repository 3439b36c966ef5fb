//! What helps with writing scripts.

mod check;
mod language_server;
mod looking_inside;
mod script_tests;
mod tables;
