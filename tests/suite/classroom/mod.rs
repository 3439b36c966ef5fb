//! Grading and ranking students' programs.

mod arena;
mod exports;
mod grading;
mod java_number_game;
mod programs;
mod regrading;
mod ruby_homework;
mod sandbox;
mod seeds;
