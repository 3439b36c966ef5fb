//! Chains that only look at a value: items, entries, characters and lengths.

use rhai::{Array, Dynamic, ImmutableString, Map};

use super::items::plain_array;
use super::{Chain, ChainUse, LinkKind};
use crate::language::classes::{Content, Field, Instance};
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::slots::{Slot, State};
use crate::language::fast_path::value::{Value, plain_int};
use crate::language::values::characters::{self, character_at};
use crate::language::values::hash::Hash;
use crate::language::values::key::Key;
use crate::language::values::list::{List, place_of};
use crate::language::values::loans::is_lendable;

/// A map of up to this many keys is one node of its tree, and going through it is quicker than a search.
pub const MAX_RECORD_KEYS: usize = 11;

/// What to do if a chain's value is an array or a map.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tables {
    Copy,
    /// Give no result if the chain has a claim, since the value may then be moved.
    SpareIfClaimed,
}

/// These methods return the value of the links from `at` on, or `None` if those could change something
/// or fail.
impl Chain {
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
        self.peek_from(machine, at, target, place, Tables::Copy)
    }

    pub(super) fn peek_from(
        &self,
        machine: &Machine,
        at: usize,
        target: &Dynamic,
        place: usize,
        tables: Tables,
    ) -> Option<Value> {
        let is_last = at + 1 == self.links.len();
        let go_on = |item: &Dynamic| match is_last {
            true => self.result(machine, item, tables),
            false => self.peek_from(machine, at + 1, item, place, tables),
        };
        let entry = |item: Option<&Dynamic>| match item {
            Some(item) => go_on(item),
            None if is_last => Some(Value::NIL),
            None => None,
        };
        let (operand, is_method) = match &self.links[at].kind {
            LinkKind::Index(operand) => (*operand, false),
            LinkKind::Method(method) => match method.as_index(machine) {
                Some(operand) => (operand, true),
                None if is_last => return method.by_length(machine, target),
                None => return None,
            },
            LinkKind::Property(property) => {
                return match target.read_lock::<Map>() {
                    Some(map) => entry(property.item(&map)),
                    None if let Some(instance) = target.read_lock::<Instance>() => {
                        self.peek_instance(machine, at, &instance, place)
                    }
                    None if is_last && property.is_length => length(target),
                    None => None,
                };
            }
        };
        let Slot { value: key, state, .. } = &machine.slots.from(place)[operand];
        if let Some(array) = target.read_lock::<Array>() {
            return go_on(&array[index_in(&array, plain_int(key)?)?]);
        }
        if !is_method {
            if let Some(text) = target.read_lock::<ImmutableString>() {
                let character = character_at(&text, plain_int(key)?)?;
                return is_last.then_some(Value::character(character));
            }
            if let Some(map) = target.read_lock::<Map>() {
                return entry(map_item(&map, &key.read_lock::<ImmutableString>()?));
            }
            if let Some(list) = target.read_lock::<List>() {
                let items = list.items().ok()?;
                return go_on(&items[place_of(plain_int(key)?, items.len())?]);
            }
        }
        let hash = target.read_lock::<Hash>().filter(|_| *state != State::Instance)?;
        go_on(&hash.read(machine.engine, key).ok()?)
    }

    #[inline]
    pub(super) fn peek_instance(
        &self,
        machine: &Machine,
        at: usize,
        instance: &Instance,
        place: usize,
    ) -> Option<Value> {
        let LinkKind::Property(property) = &self.links[at].kind else { return None };
        let field = property.field(instance)?;
        if at + 1 == self.links.len() {
            return self.read_field(machine, field);
        }
        match &*field.content()? {
            Content::Unset => None,
            Content::Instance(inner) => self.peek_instance(machine, at + 1, inner, place),
            Content::Value(value) => self.peek_from(machine, at + 1, value, place, Tables::Copy),
        }
    }

    /// Returns the chain's value when its last link has found this field.
    #[inline(always)]
    pub(super) fn read_field(&self, machine: &Machine, field: &Field) -> Option<Value> {
        match &*field.content()? {
            Content::Value(value) if let Some(scalar) = Value::of(value) => return Some(scalar),
            Content::Unset => return None,
            Content::Instance(_) if self.usage == ChainUse::NilTest => {
                return Some(Value::bool(true));
            }
            Content::Instance(instance) => {
                return Some(machine.held.keep_instance(instance.clone()));
            }
            Content::Value(value) if !value.is_shared() && !is_lendable(value) => {
                return machine.held.copy(value);
            }
            Content::Value(_) => {}
        }
        field.lend().map(|loan| machine.held.keep_loan(loan, State::BorrowedFromField))
    }

    /// Returns the chain's value when its last link has found this item.
    #[inline(always)]
    pub(super) fn result(
        &self,
        machine: &Machine,
        item: &Dynamic,
        tables: Tables,
    ) -> Option<Value> {
        Value::of(item).or_else(|| self.other_result(machine, item, tables))
    }

    #[inline(never)]
    fn other_result(&self, machine: &Machine, item: &Dynamic, tables: Tables) -> Option<Value> {
        if self.usage == ChainUse::NilTest && (item.is_array() || item.is_map()) {
            return Some(Value::bool(true));
        }
        if tables == Tables::SpareIfClaimed && is_lendable(item) && self.claims.any() {
            return None;
        }
        machine.held.copy(item)
    }
}

#[inline]
pub fn map_item<'a>(map: &'a Map, name: &str) -> Option<&'a Dynamic> {
    if map.len() > MAX_RECORD_KEYS {
        return map.get(name);
    }
    map.iter().find(|(key, _)| is_same_name(key, name)).map(|(_, item)| item)
}

#[inline]
pub fn map_item_mut<'a>(map: &'a mut Map, name: &str) -> Option<&'a mut Dynamic> {
    if map.len() > MAX_RECORD_KEYS {
        return map.get_mut(name);
    }
    map.iter_mut().find(|(key, _)| is_same_name(key, name)).map(|(_, item)| item)
}

/// Names are short, so a loop is quicker than a call of `memcmp`.
#[inline(always)]
pub fn is_same_name(one: &str, other: &str) -> bool {
    one.len() == other.len() && one.bytes().zip(other.bytes()).all(|(one, other)| one == other)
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
            None => Some(characters::length(&*value.read_lock::<ImmutableString>()?)),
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
