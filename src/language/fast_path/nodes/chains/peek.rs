//! Evaluates chains that only read: fields, items, entries, characters and lengths.

use rhai::{Array, Dynamic, ImmutableString};

use super::{Chain, ChainUse, Link, LinkKind};
use crate::language::classes::{Content, Field, Instance};
use crate::language::fast_path::containers::{index_in, map_item, plain_array, plain_map};
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::slot::State;
use crate::language::fast_path::value::Value;
use crate::language::scalar::plain_text;
use crate::language::values::characters::{self, character_at};
use crate::language::values::hash::Hash;
use crate::language::values::list::{List, place_of};
use crate::language::values::loans::{is_array_or_map, is_lendable};

/// The kind of result that the caller wants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// A copy of the value that the links lead to.
    Copy,
    /// A copy too, except that an array or a map gives `None` if one of the chain's claims holds, since the caller may
    /// then move or lend it.
    CopyUnlessClaimed,
    /// The last link is a method. If its receiver is an instance, the result is that instance, and the caller calls the
    /// method.
    Receiver,
}

/// One read-only walk along a chain, whose operands start at `place` on the stack.
pub struct Peek<'a> {
    pub chain: &'a Chain,
    pub machine: &'a Machine<'a>,
    pub place: usize,
    pub wanted: Wanted,
}

/// These methods return the value of `links`, or `None` if those could change something or fail.
impl Peek<'_> {
    #[inline(always)]
    pub fn at_variable(&self, links: &[Link], slot: usize) -> Option<Value> {
        let variable = self.machine.slots.get(slot);
        match &variable.instance {
            Some(instance) => self.at_first_instance(links, instance),
            None => self.at_value(links, &variable.value),
        }
    }

    fn at_value(&self, links: &[Link], target: &Dynamic) -> Option<Value> {
        let (link, rest) = links.split_first()?;
        match &link.kind {
            LinkKind::Index(operand) if let Some(array) = plain_array(target) => {
                let index = self.chain.index(self.machine, *operand, self.place)?.as_int()?;
                self.at_item(rest, &array[index_in(&array, index)?])
            }
            LinkKind::Property(property) if let Some(map) = plain_map(target) => self
                .at_item(rest, map_item(&map, &property.text).unwrap_or(&const { Dynamic::UNIT })),
            _ if target.is_shared() => self.at_shared(links, target),
            LinkKind::Method(method)
                if rest.is_empty()
                    && let Some(length) = method.by_length(self.machine, target) =>
            {
                Some(length)
            }
            _ => self.at_other(links, target),
        }
    }

    #[inline(never)]
    fn at_shared(&self, links: &[Link], target: &Dynamic) -> Option<Value> {
        self.at_value(links, &*target.read_lock::<Dynamic>()?)
    }

    /// Works like [`Self::at_value`], but there may be no links left.
    #[inline(always)]
    fn at_item(&self, links: &[Link], item: &Dynamic) -> Option<Value> {
        match links {
            [] => self.chain.result(self.machine, item, self.wanted),
            _ => self.at_value(links, item),
        }
    }

    #[inline(never)]
    fn at_other(&self, links: &[Link], target: &Dynamic) -> Option<Value> {
        let (link, rest) = links.split_first()?;
        match &link.kind {
            LinkKind::Index(operand) => self.at_index(rest, target, *operand),
            LinkKind::Method(method)
                if self.wanted != Wanted::Receiver
                    && let Some(index) = method.as_item(self.machine)
                    && let Some(array) = plain_array(target) =>
            {
                self.at_item(rest, &array[index_in(&array, index)?])
            }
            LinkKind::Method(method) if self.wanted != Wanted::Receiver => {
                let operand = method.as_index(self.machine)?;
                if target.is_array() || target.is::<Hash>() {
                    self.at_index(rest, target, operand)
                } else {
                    None
                }
            }
            _ if let Some(instance) = target.read_lock::<Instance>() => {
                self.at_instance(links, &instance)
            }
            LinkKind::Property(property) if property.is_length && rest.is_empty() => {
                Some(Value::int(length(target)? as i64))
            }
            _ => None,
        }
    }

    /// Reads the item at an index, and then follows the remaining `links`.
    #[inline(never)]
    fn at_index(&self, links: &[Link], target: &Dynamic, operand: usize) -> Option<Value> {
        let index = self.chain.index(self.machine, operand, self.place)?;
        if let Some(text) = target.read_lock::<ImmutableString>() {
            let character = character_at(&text, index.as_int()?)?;
            return links.is_empty().then_some(Value::character(character));
        }
        if let Some(array) = plain_array(target) {
            return self.at_item(links, &array[index_in(&array, index.as_int()?)?]);
        }
        if let Some(map) = plain_map(target) {
            return self.at_item(
                links,
                map_item(&map, &index.as_text()?).unwrap_or(&const { Dynamic::UNIT }),
            );
        }
        if let Some(hash) = target.read_lock::<Hash>() {
            let entry = index.read(&self.machine.held, |key| hash.read(self.machine.engine, key));
            return self.at_item(links, &entry.ok()?);
        }
        let list = target.read_lock::<List>()?;
        let items = list.items().ok()?;
        self.at_item(links, &items[place_of(index.as_int()?, items.len())?])
    }

    #[inline(never)]
    fn at_instance(&self, links: &[Link], instance: &Instance) -> Option<Value> {
        self.at_first_instance(links, instance)
    }

    /// The body of [`Self::at_instance`], which is inlined for a chain's first link to save a call.
    #[inline(always)]
    fn at_first_instance(&self, links: &[Link], instance: &Instance) -> Option<Value> {
        let (link, rest) = links.split_first()?;
        let LinkKind::Property(property) = &link.kind else {
            let is_wanted = self.wanted == Wanted::Receiver && rest.is_empty();
            return is_wanted.then(|| self.machine.held.keep_instance(instance.clone()));
        };
        let field = property.field(instance)?;
        if rest.is_empty() {
            return self.chain.read_field(self.machine, field);
        }
        let content = field.content()?;
        if let Content::Instance(inner) = &*content {
            return self.at_instance(rest, inner);
        }
        let Content::Value(value) = &*content else { return None };
        self.at_value(rest, value)
    }
}

impl Chain {
    /// Returns the value of the links from `at` on, or `None` if those could change something or fail.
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
        Peek { chain: self, machine, place, wanted: Wanted::Copy }
            .at_value(&self.links[at..], target)
    }

    /// Returns the chain's value when its last link has found this field.
    #[inline(always)]
    pub(super) fn read_field(&self, machine: &Machine, field: &Field) -> Option<Value> {
        match self.read_plain_field(machine, field) {
            None => read_other_field(machine, field),
            value => value,
        }
    }

    /// Works like [`Self::read_field`], but only for a scalar, a string or an instance, which need no function call.
    #[inline(always)]
    pub(super) fn read_plain_field(&self, machine: &Machine, field: &Field) -> Option<Value> {
        let content = field.content()?;
        if let Content::Scalar(scalar) = *content {
            return Some(Value::scalar(scalar.unpack()));
        }
        if let Content::Value(value) = &*content {
            return plain_text(value).map(|text| machine.held.keep_text(text));
        }
        let Content::Instance(instance) = &*content else { return None };
        Some(match self.usage {
            ChainUse::NilTest => Value::bool(true),
            _ => machine.held.keep_instance(instance.clone()),
        })
    }

    /// Returns the chain's value when its last link has found this item.
    #[inline(always)]
    pub(super) fn result(
        &self,
        machine: &Machine,
        item: &Dynamic,
        wanted: Wanted,
    ) -> Option<Value> {
        match Value::of(item) {
            None => self.other_result(machine, item, wanted),
            scalar => scalar,
        }
    }

    #[inline(never)]
    fn other_result(&self, machine: &Machine, item: &Dynamic, wanted: Wanted) -> Option<Value> {
        if self.usage == ChainUse::NilTest && is_array_or_map(item) {
            return Some(Value::bool(true));
        }
        if wanted == Wanted::CopyUnlessClaimed && is_lendable(item) && self.claims.any() {
            return None;
        }
        // A `Hash` keeps each array and each map as a shared value.
        if item.is_shared() && self.usage == ChainUse::Argument && is_array_or_map(item) {
            machine.slots.note_captured_borrow();
            return Some(machine.held.keep_loan(item.clone(), State::BorrowedFromCaptured));
        }
        machine.held.copy_other(item)
    }
}

/// Copies the value of a field, or lends it if it is an array or a map.
#[inline(never)]
pub fn read_other_field(machine: &Machine, field: &Field) -> Option<Value> {
    let copy = match &*field.content()? {
        Content::Value(value) if !value.is_shared() && !is_lendable(value) => {
            machine.held.copy(value)
        }
        _ => None,
    };
    let Some(copy) = copy else {
        return field.lend().map(|loan| machine.held.keep_loan(loan, State::BorrowedFromField));
    };
    if (!copy.is_held() || copy.is_instance())
        && let Some(mut content) = field.content_mut()
    {
        content.unbox();
    }
    Some(copy)
}

/// Returns the length of an array, a string, a `List` or a `Hash`.
#[inline(always)]
pub fn length(value: &Dynamic) -> Option<usize> {
    match plain_array(value) {
        Some(array) => Some(array.len()),
        None => other_length(value),
    }
}

#[inline(never)]
fn other_length(value: &Dynamic) -> Option<usize> {
    if let Some(text) = value.read_lock::<ImmutableString>() {
        return Some(characters::length(&text));
    }
    if let Some(array) = value.read_lock::<Array>() {
        return Some(array.len());
    }
    match value.read_lock::<List>() {
        Some(list) => Some(list.items().ok()?.len()),
        None => Some(value.read_lock::<Hash>()?.len()),
    }
}
