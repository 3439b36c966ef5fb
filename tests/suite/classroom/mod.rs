//! Grading and ranking students' programs.

mod arena;
mod deadlines;
mod exports;
mod grading;
mod java_number_game;
mod manual_marks;
mod programs;
mod recorded_tests;
mod regrading;
mod returning;
mod ruby_homework;
mod sandbox;
mod seeds;
