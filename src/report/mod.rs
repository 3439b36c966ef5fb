//! Results for people and for other tools. Whatever a graded program said stays plain text in each.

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
