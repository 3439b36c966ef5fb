//! The values that guesswork adds to Rhai's, and how any value is shown.

mod entries;
pub mod equality;
pub mod hash;
pub mod inspect;
pub mod key;
pub mod loans;
pub mod parts;
pub mod sizes;
