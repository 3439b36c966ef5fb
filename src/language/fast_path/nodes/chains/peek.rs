//! Chains that only look at a value: items, entries, characters and lengths.

use rhai::{Array, Dynamic, ImmutableString, Map};

use super::items::plain_array;
use super::{Chain, LinkKind};
use crate::language::classes::Instance;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::value::{Value, plain_int};
use crate::language::values::hash::Hash;
use crate::language::values::key::Key;
use crate::language::values::list::{List, place_of};

impl Chain {
    /// Returns the value of the links from `at` on, or `None` if they could change something or
    /// fail.
    #[inline]
    pub(super) fn peek(
        &self,
        machine: &Machine,
        at: usize,
        target: &Dynamic,
        place: usize,
    ) -> Option<Value> {
        if self.assignment.is_some() {
            return None;
        }
        let is_last = at + 1 == self.links.len();
        let go_on = |item: &Dynamic| match is_last {
            true => machine.held.copy(item),
            false => self.peek(machine, at + 1, item, place),
        };
        let entry = |map: &Map, key: &str| match map.get(key) {
            Some(item) => go_on(item),
            None if is_last => Some(Value::NIL),
            None => None,
        };
        match &self.links[at].kind {
            LinkKind::Index(operand) => {
                let key = &machine.slots.from(place)[*operand].value;
                if let Some(array) = target.read_lock::<Array>() {
                    return go_on(&array[index_in(&array, plain_int(key)?)?]);
                }
                if let Some(text) = target.read_lock::<ImmutableString>() {
                    return go_on(&character_at(&text, plain_int(key)?)?.into());
                }
                if let Some(map) = target.read_lock::<Map>() {
                    return entry(&map, &key.read_lock::<ImmutableString>()?);
                }
                if let Some(list) = target.read_lock::<List>() {
                    let items = list.items().ok()?;
                    return go_on(&items[place_of(plain_int(key)?, items.len())?]);
                }
                let hash = target.read_lock::<Hash>()?;
                go_on(&hash.read(machine.engine, key).ok()?)
            }
            LinkKind::Property(property) if let Some(instance) = target.read_lock::<Instance>() => {
                go_on(property.field(&instance)?.try_borrow().ok()?.as_ref()?)
            }
            LinkKind::Property(property) => match target.read_lock::<Map>() {
                Some(map) => entry(&map, &property.name),
                None if is_last && property.name == "len" => length(target),
                None => None,
            },
            LinkKind::Method(method) if is_last => method.by_length(machine, target),
            LinkKind::Method(_) => None,
        }
    }
}

/// Returns the position of an index that is within the array. A negative index counts from the end.
#[inline(always)]
pub fn index_in(array: &[Dynamic], index: i64) -> Option<usize> {
    place_of(index, array.len())
}

/// Returns the length of an array or a string.
#[inline(always)]
pub fn length(value: &Dynamic) -> Option<Value> {
    #[inline(never)]
    fn of_other(value: &Dynamic) -> Option<usize> {
        match value.read_lock::<Array>() {
            Some(array) => Some(array.len()),
            None => Some(value.read_lock::<ImmutableString>()?.chars().count()),
        }
    }
    let length = plain_array(value).map(|array| array.len()).or_else(|| of_other(value))?;
    Some(Value::int(length as i64))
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

/// Returns the character at an index, or `None` if the index is negative or too large.
pub fn character_at(text: &str, index: i64) -> Option<char> {
    let index = usize::try_from(index).ok()?;
    match text.as_bytes().get(..=index)? {
        start if start.is_ascii() => Some(start[index].into()),
        _ => text.chars().nth(index),
    }
}
