//! The values that guesswork adds to Rhai's, and how any value is shown.

pub mod built_in;
pub mod characters;
pub mod equality;
pub mod hash;
pub mod heap;
pub mod inspect;
pub mod iteration;
pub mod key;
pub mod list;
pub mod loans;
mod open_entry;
pub mod parts;
pub mod ranges;
pub mod same;
pub mod sizes;
pub mod slices;
pub mod total;

pub use iteration::lazy;
