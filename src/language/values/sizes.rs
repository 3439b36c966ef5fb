//! Limits on the size of an array, a `Hash`, a `Set` or a text that one operation may make.

use rhai::Dynamic;

use crate::language::Native;
use crate::language::host::thrown;
use crate::support::memory;

/// The most items in an array, a `Hash` or a `Set`. An array of this length takes 800 MB.
pub const MAX_ITEMS: usize = 50_000_000;
const MAX_TEXT_BYTES: usize = 500_000_000;

pub fn check_length(length: usize) -> Native<()> {
    if length > MAX_ITEMS {
        return Err(thrown(format!("the array is too large: the limit is {MAX_ITEMS} items")));
    }
    memory::check_room(length * size_of::<Dynamic>()).map_err(thrown)
}

/// Checks that a `Hash` or a `Set` may grow to this many entries.
pub fn check_entries(count: usize) -> Native<()> {
    if count > MAX_ITEMS {
        return Err(thrown(format!(
            "the Hash or Set is too large: the limit is {MAX_ITEMS} items"
        )));
    }
    // An entry is a key, a value, and a place in the table.
    memory::check_room(count * 3 * size_of::<Dynamic>()).map_err(thrown)
}

pub fn check_bytes(bytes: usize) -> Native<()> {
    if bytes > MAX_TEXT_BYTES {
        return Err(thrown(format!(
            "the result is too large: the limit is {MAX_TEXT_BYTES} bytes"
        )));
    }
    memory::check_room(bytes).map_err(thrown)
}
