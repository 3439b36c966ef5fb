//! Fast access to the items of Rhai's arrays and maps.

use std::borrow::Borrow;
use std::cmp::Ordering;

use ref_cast::RefCast;
use rhai::{Array, Dynamic, DynamicReadLock, DynamicWriteLock, Engine, Identifier, Map};

use crate::language::scalar::plain_int;
use crate::language::values::equality::plainly_equal;
use crate::language::values::hash::Hash;
use crate::language::values::key::Key;
use crate::language::values::list::place_of;

// The `is_shared` checks in this file let the compiler reduce each of Rhai's accessors to one comparison.

/// Returns `None` unless the value is an array that is not shared.
#[inline(always)]
pub fn plain_array(value: &Dynamic) -> Option<DynamicReadLock<'_, Array>> {
    if !value.is_shared() && value.is_array() { value.read_lock() } else { None }
}

/// Returns `None` unless the value is a map that is not shared.
#[inline(always)]
pub fn plain_map(value: &Dynamic) -> Option<DynamicReadLock<'_, Map>> {
    if !value.is_shared() && value.is_map() { value.read_lock() } else { None }
}

/// Returns `None` unless the value is an array that is neither shared nor constant.
pub fn changeable_array(value: &mut Dynamic) -> Option<DynamicWriteLock<'_, Array>> {
    let is_free = !value.is_shared() && value.is_array() && !value.is_read_only();
    if is_free { value.write_lock() } else { None }
}

/// Returns `None` unless the value is a map that is neither shared nor constant.
pub fn changeable_map(value: &mut Dynamic) -> Option<DynamicWriteLock<'_, Map>> {
    let is_free = !value.is_shared() && value.is_map() && !value.is_read_only();
    if is_free { value.write_lock() } else { None }
}

/// Returns the position of an index that is within the array. A negative index counts from the end.
#[inline(always)]
pub fn index_in(array: &[Dynamic], index: i64) -> Option<usize> {
    place_of(index, array.len())
}

#[inline(always)]
pub fn map_item<'a>(map: &'a Map, key: &str) -> Option<&'a Dynamic> {
    if key.len() > MAX_SHORT_KEY { map.get(key) } else { map.get(ShortKey::ref_cast(key)) }
}

#[inline(always)]
pub fn map_item_mut<'a>(map: &'a mut Map, key: &str) -> Option<&'a mut Dynamic> {
    if key.len() > MAX_SHORT_KEY { map.get_mut(key) } else { map.get_mut(ShortKey::ref_cast(key)) }
}

/// Returns the result of `contains` for a `Hash` or an array of small integers, and `None` for
/// anything else.
#[inline]
pub fn has_int(collection: &Dynamic, wanted: i64) -> Option<bool> {
    let Some(array) = collection.read_lock::<Array>() else {
        return Some(collection.read_lock::<Hash>()?.contains(&Key::Int(wanted)));
    };
    match array.iter().map(plain_int).find(|item| item.is_none_or(|item| item == wanted)) {
        Some(item) => item.map(|_| true),
        None => Some(false),
    }
}

/// Returns the result of `contains` for an array, a `Hash` or a `Set`. Returns `None` if the search would need a
/// function call, or would fail.
pub fn has_item(engine: &Engine, collection: &Dynamic, wanted: &Dynamic) -> Option<bool> {
    if collection.is_variant() {
        return Some(Hash::within(collection)?.contains(&Key::of(engine, wanted).ok()?));
    }
    for item in collection.read_lock::<Array>()?.iter() {
        if plainly_equal(item, wanted)? {
            return Some(true);
        }
    }
    Some(false)
}

/// Whether the value is a map with a closure under this key. If so, `value.name()` calls that closure.
pub fn holds_closure_named(value: &Dynamic, name: &str) -> bool {
    value.read_lock::<Map>().is_some_and(|map| map_item(&map, name).is_some_and(Dynamic::is_fnptr))
}

const MAX_SHORT_KEY: usize = 16;

/// A map key that sorts like its text, but is compared byte by byte in a loop. Field names mostly differ in their first
/// letters, so that is quicker than a call of `memcmp`.
#[derive(PartialEq, Eq, RefCast)]
#[repr(transparent)]
struct ShortKey(str);

impl Borrow<ShortKey> for Identifier {
    #[inline(always)]
    fn borrow(&self) -> &ShortKey {
        ShortKey::ref_cast(self)
    }
}

impl Ord for ShortKey {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        for (own, others) in self.0.bytes().zip(other.0.bytes()) {
            if own != others {
                return own.cmp(&others);
            }
        }
        self.0.len().cmp(&other.0.len())
    }
}

impl PartialOrd for ShortKey {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn a_key_is_found_as_by_its_text(
            keys in prop::collection::vec("[abé]{0,3}|a{14,25}", 0..60),
            wanted in "[abé]{0,3}|a{14,25}",
        ) {
            let map: Map = keys.iter().zip(0..).map(|(key, n)| (key.into(), Dynamic::from_int(n))).collect();
            let expected = map.get(wanted.as_str()).map(Dynamic::as_int);
            prop_assert_eq!(map_item(&map, &wanted).map(Dynamic::as_int), expected);
        }
    }
}
