//! The values that guesswork adds to Rhai's, and how any value is shown.

pub mod equality;
pub mod hash;
pub mod inspect;
pub mod iteration;
pub mod key;
pub mod loans;
mod open_entry;
pub mod parts;
pub mod ranges;
pub mod same;
pub mod sizes;
pub mod slices;

pub use iteration::lazy;
