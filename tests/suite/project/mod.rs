//! What holds for the whole product: its manual, its API, its structure and its users' files.

mod bad_input;
mod embedding;
mod examples;
mod front_ends;
mod layers;
mod native_functions;
mod notice;
mod outputs;
mod released;
mod signals;
