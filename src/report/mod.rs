//! Formats results for people and for other tools. Every format escapes the output of a graded program, so that it
//! stays plain text.

mod checks;
mod page;
mod progress;
mod strategy;

pub use checks::{
    Check, FIXED_COLUMNS, Score, Sheet, class_table, gradescope, gradescope_column,
    gradescope_test, junit,
};
pub use page::{escaped, is_our_page, page};
pub use progress::progress_bar;
pub use strategy::StrategyView;
