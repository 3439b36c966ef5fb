//! Pairs and other groups that the library makes, such as the entries of a `Hash`.
//!
//! They are arrays, but a closure or a `for` loop with several variables always gets their parts,
//! where it gets any other item with its index. A tag tells them apart, because a tag stays with a
//! value wherever it is copied or sorted to.

use rhai::{Array, Dynamic, Engine};

use crate::language::Native;
use crate::language::host::thrown;
use crate::language::integers::type_name;
use crate::support::platform::ValueTag;

const HAS_PARTS: ValueTag = ValueTag::MIN;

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

/// Whether it is an array with such an item. Then all its items are taken apart, so that a pair which
/// a script has added to it is treated like the others.
pub fn holds_items_with_parts(sequence: &Dynamic) -> bool {
    sequence.read_lock::<Array>().is_some_and(|array| array.iter().any(has_parts))
}

/// The parts of an item, for `count` variables.
pub fn take_apart(engine: &Engine, item: Dynamic, count: usize) -> Native<Array> {
    let found = match item.try_cast_result::<Array>() {
        Ok(parts) if parts.len() == count => return Ok(parts),
        Ok(parts) => format!("has {} part(s)", parts.len()),
        Err(other) => format!("is one {}", type_name(engine, &other)),
    };
    Err(thrown(format!("{count} variables take the parts of each item, but this item {found}")))
}
