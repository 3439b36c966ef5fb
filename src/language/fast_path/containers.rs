//! Quick ways into Rhai's arrays and maps.

use std::borrow::Borrow;
use std::cmp::Ordering;

use ref_cast::RefCast;
use rhai::{Array, Dynamic, DynamicReadLock, DynamicWriteLock, Identifier, Map};

use crate::language::values::list::place_of;

// The tests of `is_shared` here let the compiler reduce Rhai's accessors to one comparison.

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
    map.get(MapKey::ref_cast(key))
}

#[inline(always)]
pub fn map_item_mut<'a>(map: &'a mut Map, key: &str) -> Option<&'a mut Dynamic> {
    map.get_mut(MapKey::ref_cast(key))
}

/// A key in a map, or one that is searched for. It has the order of its text, but needs no call of
/// `memcmp` if the first letters differ, as those of a record's keys mostly do.
#[derive(PartialEq, Eq, RefCast)]
#[repr(transparent)]
struct MapKey(str);

impl Borrow<MapKey> for Identifier {
    #[inline(always)]
    fn borrow(&self) -> &MapKey {
        MapKey::ref_cast(self)
    }
}

impl Ord for MapKey {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.0.as_bytes(), other.0.as_bytes()) {
            ([one, ..], [other, ..]) if one != other => one.cmp(other),
            (one, other) => one.cmp(other),
        }
    }
}

impl PartialOrd for MapKey {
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
            keys in prop::collection::vec("[abé]{0,3}|a{22,25}", 0..60),
            wanted in "[abé]{0,3}|a{22,25}",
        ) {
            let map: Map = keys.iter().zip(0..).map(|(key, n)| (key.into(), Dynamic::from_int(n))).collect();
            let expected = map.get(wanted.as_str()).map(Dynamic::as_int);
            prop_assert_eq!(map_item(&map, &wanted).map(Dynamic::as_int), expected);
        }
    }
}
