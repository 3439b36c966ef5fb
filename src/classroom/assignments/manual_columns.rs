//! The columns of `manual.csv`.

use crate::support::table::without_formula_guard;

pub const NAME: &str = "name";
pub const ID: &str = "id";
pub const ADJUSTMENT: &str = "adjustment";
pub const DAYS_LATE: &str = "days_late";
pub const COMMENT: &str = "comment";

/// Returns the columns of a sheet for these manual parts.
pub fn header<'a>(manual_parts: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    [NAME, ID].into_iter().chain(manual_parts).chain([ADJUSTMENT, DAYS_LATE, COMMENT]).collect()
}

/// Compares two headers loosely, so that `Days late` matches `days_late`.
pub fn is_same_header(one: &str, other: &str) -> bool {
    let plain =
        |header: &str| without_formula_guard(header).trim().to_lowercase().replace('_', " ");
    plain(one) == plain(other)
}
