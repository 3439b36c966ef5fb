//! Pairs and other groups that the library makes, such as the entries of a `Hash`.
//!
//! A group is an array, but a closure or a `for` loop with several variables gets its parts, and
//! not the item and its index. A tag marks a group, because a tag stays with a value wherever it is
//! copied or sorted to.

use rhai::{Array, Dynamic, Engine};

use crate::language::Native;
use crate::language::host::thrown;
use crate::language::integers::type_name;
use crate::language::rhai_quirks::MARK;
use crate::support::platform::ValueTag;

const HAS_PARTS: ValueTag = MARK;

pub fn pair(first: Dynamic, second: Dynamic) -> Dynamic {
    with_parts(vec![first, second])
}

pub fn with_parts(parts: Array) -> Dynamic {
    let mut group = Dynamic::from_array(parts);
    group.set_tag(HAS_PARTS);
    group
}

#[inline]
pub fn has_parts(item: &Dynamic) -> bool {
    item.tag() == HAS_PARTS && item.is_array()
}

/// Whether the sequence is an array that contains a group. Then all its items are taken apart, so
/// that a pair which a script has added is treated like the others.
pub fn holds_items_with_parts(sequence: &Dynamic) -> bool {
    sequence.read_lock::<Array>().is_some_and(|array| array.iter().any(has_parts))
}

/// Returns the parts of an item for `count` variables, or an error if it has another number of
/// parts.
pub fn take_apart(engine: &Engine, item: Dynamic, count: usize) -> Native<Array> {
    let found = match item.try_cast_result::<Array>() {
        Ok(parts) if parts.len() == count => return Ok(parts),
        Ok(parts) => format!("has {} part(s)", parts.len()),
        Err(other) => format!("is one {}", type_name(engine, &other)),
    };
    Err(thrown(format!("{count} variables take the parts of each item, but this item {found}")))
}
