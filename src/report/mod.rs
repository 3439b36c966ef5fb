//! Results for people and for other tools. Whatever a graded program said stays plain text in each.

mod checks;
mod progress;
mod table;
mod text;

pub use checks::{Check, FIXED_COLUMNS, Score, Sheet, class_table, gradescope, junit};
pub use progress::progress_bar;
pub use table::Table;
pub use text::{indented, one_line, printable};
