//! The general way to evaluate a chain: it follows the links one by one, and may change the value.

use std::rc::Rc;

use rhai::{Array, Dynamic, ImmutableString, Map};

use super::method::MethodLink;
use super::property::PropertyLink;
use super::{Chain, Link, LinkKind};
use crate::language::catalog::ReceiverUse;
use crate::language::chains::{Place, Watch, leads_into_object, may_hold_code};
use crate::language::fast_path::containers::{index_in, map_item, map_item_mut};
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::native::Access;
use crate::language::fast_path::nodes::assignments::Change;
use crate::language::fast_path::term::Flow;
use crate::language::fast_path::value::Value;
use crate::language::scalar::plain_int;
use crate::language::values::characters::{character_at, set_character};
use crate::language::values::hash::Hash;
use crate::language::values::loans::is_lendable;
use crate::language::values::slices::slice_of;

/// The result of the links up to the next method, or to the end.
pub struct Step(pub Value);

impl Step {
    /// Makes a step, and stores the index of the next link in the machine. The step must therefore be
    /// [finished](Chain::finish) before another term is evaluated.
    #[inline(always)]
    pub fn new(machine: &Machine, value: Value, next_link: usize) -> Self {
        machine.next_link.set(next_link);
        Self(value)
    }
}

/// What a link may do with its target, and where that target is kept.
#[derive(Clone, Copy)]
pub struct Holder {
    pub access: Access,
    pub place: Place,
}

impl Chain {
    /// Calls [`Self::follow`] for a target that is not borrowed.
    #[inline]
    pub(super) fn follow_own(
        &self,
        machine: &mut Machine,
        at: usize,
        target: &mut Dynamic,
        holder: Holder,
        place: usize,
    ) -> Flow<Step> {
        Ok(self.follow(machine, at, target, holder, place)?.expect("only a lent value is refused"))
    }

    /// Follows the links from `at` up to the next method, or to the end. Returns `None`, having
    /// done nothing, if the target is borrowed and the links may change it.
    pub(super) fn follow(
        &self,
        machine: &mut Machine,
        at: usize,
        target: &mut Dynamic,
        holder: Holder,
        place: usize,
    ) -> Flow<Option<Step>> {
        let link = &self.links[at];
        if link.skips_nil && target.is_unit() {
            return Ok(Some(self.end(machine, Value::NIL)));
        }
        let is_last = at + 1 == self.links.len();
        if is_last
            && link.may_only_look()
            && let Some(value) = self.peek(machine, at, target, place)
        {
            return Ok(Some(self.end(machine, value)));
        }
        if !is_lendable(target)
            && (leads_into_object(target, matches!(link.kind, LinkKind::Index(_)))
                || self.must_unlock(at, target, holder))
        {
            return Ok(Some(match holder.access {
                Access::Temporary => self.enter_object(machine, at, target, place)?,
                _ => Step::new(machine, machine.held.copy_item(target), at),
            }));
        }
        let may_lose_change =
            |watch: &Rc<Watch>| watch.loss_at(holder.place).is_some() && !target.is_variant();
        let step = match &link.kind {
            _ if is_last && self.watch.as_ref().is_some_and(may_lose_change) => None,
            LinkKind::Index(operand) => {
                self.follow_index(machine, at, place + operand, target, holder, place)?
            }
            LinkKind::Property(property) => {
                self.follow_property(machine, at, property, target, holder, place)?
            }
            LinkKind::Method(method) => {
                self.follow_method(machine, at, method, target, holder.access, place)?
            }
        };
        if step.is_some() || holder.access.is_borrowed() {
            return Ok(step);
        }
        self.leave_rest(machine, at, target, holder.place, place).map(Some)
    }

    /// Follows an index, which is at `key_place` on the stack. Like the two methods below, this returns
    /// `None` if it has done nothing.
    #[inline(never)]
    fn follow_index(
        &self,
        machine: &mut Machine,
        at: usize,
        key_place: usize,
        target: &mut Dynamic,
        holder: Holder,
        place: usize,
    ) -> Flow<Option<Step>> {
        machine.slots.at(key_place).make_dynamic();
        let key = &machine.slots.get_at(key_place).value;
        if at + 1 == self.links.len() && self.set_character(machine, target, key, place).is_some() {
            return Ok(Some(self.end(machine, Value::NIL)));
        }
        // If the next method may change the part of a string, this is left to Rhai, which writes the change back.
        if self.assignment.is_none()
            && !(target.is_string() && self.may_change_after(machine, at))
            && let Some(part) = part_of(machine, target, key)
        {
            return Ok(Some(Step::new(machine, part, at + 1)));
        }
        if let Some(mut array) = target.write_lock::<Array>() {
            let index = plain_int(key).and_then(|index| index_in(&array, index));
            return match index {
                Some(index) if self.can_enter(&array[index]) => {
                    self.enter(machine, at, &mut array[index], holder, place)
                }
                _ => Ok(None),
            };
        }
        if let Some(name) = key.read_lock::<ImmutableString>().map(|it| it.clone())
            && let Some(mut map) = target.write_lock::<Map>()
            && let Some(item) = self.entry_of(&mut map, &name, at)
        {
            return self.enter(machine, at, item, holder, place);
        }
        match target.read_lock::<Hash>().map(|hash| hash.clone()) {
            Some(hash) if holder.access != Access::BorrowedFromShared => {
                self.enter_hash(machine, at, &hash, key_place, place)
            }
            _ => Ok(None),
        }
    }

    #[inline(never)]
    fn follow_property(
        &self,
        machine: &mut Machine,
        at: usize,
        property: &PropertyLink,
        target: &mut Dynamic,
        holder: Holder,
        place: usize,
    ) -> Flow<Option<Step>> {
        if let Some(mut map) = target.write_lock::<Map>() {
            let Some(item) = self.entry_of(&mut map, &property.name, at) else { return Ok(None) };
            return self.enter(machine, at, item, holder, place);
        }
        if at + 1 == self.links.len() && self.assignment.is_some() {
            return Ok(None);
        }
        let outcome = match property.getter.attempt(machine, Some(target), &mut [], holder.access) {
            Ok(outcome) => outcome,
            Err(_) if holder.access.is_borrowed() => return Ok(None),
            Err(miss) => property.getter.ask_rhai(machine, miss, &property.slow_path, Some(target)),
        };
        Ok(Some(Step::new(machine, outcome?, at + 1)))
    }

    #[inline(always)]
    fn follow_method(
        &self,
        machine: &mut Machine,
        at: usize,
        method: &MethodLink,
        target: &mut Dynamic,
        access: Access,
        place: usize,
    ) -> Flow<Option<Step>> {
        if let Some(value) = method.call(machine, target, access, place)? {
            return Ok(Some(Step::new(machine, value, at + 1)));
        }
        // The method only reads, so the chain goes on from a copy of this item. Otherwise the caller would copy the
        // whole container.
        if at > 0
            && !target.is_map()
            && method.is_native(machine)
            && method.only_reads(machine, place)
        {
            return Ok(Some(Step::new(machine, machine.held.copy_item(target), at)));
        }
        Ok(None)
    }

    /// Has Rhai follow the links from `at` on. `start` says where the target is stored.
    #[inline(never)]
    pub(super) fn leave_rest(
        &self,
        machine: &mut Machine,
        at: usize,
        target: &mut Dynamic,
        start: Place,
        place: usize,
    ) -> Flow<Step> {
        let rest = self.rest(at, start).fill_from(&mut machine.slots, place);
        let value = rest.run_on(machine, Some(target))?;
        Ok(self.end(machine, value))
    }

    /// Whether the chain must go on from a copy of the target, so that the field which leads to it
    /// is not locked while a method runs.
    fn must_unlock(&self, at: usize, target: &Dynamic, holder: Holder) -> bool {
        holder.place == Place::Field
            && match &self.links[at].kind {
                LinkKind::Method(method) => method.is_call() && target.is_fnptr(),
                LinkKind::Index(_) => {
                    target.is::<Hash>()
                        && self.links[at..].iter().any(|link| link.method().is_some())
                }
                LinkKind::Property(_) => false,
            }
    }

    /// Does `text[index] = character`, or returns `None` if the chain is anything else.
    #[inline(always)]
    fn set_character(
        &self,
        machine: &Machine,
        target: &mut Dynamic,
        index: &Dynamic,
        place: usize,
    ) -> Option<()> {
        let Change::Replace = self.assignment.as_ref()?.change else { return None };
        if target.is_read_only() {
            return None;
        }
        let mut text = target.write_lock::<ImmutableString>()?;
        set_character(
            &mut text,
            plain_int(index)?,
            machine.slots.get_at(place).read(Dynamic::as_char)?.ok()?,
        )
    }

    #[inline(always)]
    pub(super) fn end(&self, machine: &Machine, value: Value) -> Step {
        Step::new(machine, value, self.links.len())
    }

    /// Returns the access that the links after `at` have inside a field, an item of a `List` or an entry of a `Hash`,
    /// which is locked meanwhile. A closure among the operands could use the same value, so it must not run during the
    /// lock, unless it is given to a method that changes the value in place.
    #[inline(always)]
    pub(super) fn access_while_locked(&self, machine: &Machine, at: usize, place: usize) -> Access {
        let has_code = self.has_method
            && machine.slots.starting_at(place).iter().any(|it| may_hold_code(&it.value));
        if has_code && !self.next_method_works_in_place(machine, at) {
            Access::BorrowedFromShared
        } else {
            Access::Place
        }
    }

    #[inline(never)]
    fn next_method_works_in_place(&self, machine: &Machine, at: usize) -> bool {
        let next = self.links[at..].iter().find_map(Link::method);
        next.is_some_and(|method| {
            method.is_native(machine) && method.receiver_use(machine) == Some(ReceiverUse::Changes)
        })
    }

    /// Whether the next link is a method that may change its receiver.
    fn may_change_after(&self, machine: &Machine, at: usize) -> bool {
        self.links
            .get(at + 1)
            .and_then(Link::method)
            .is_some_and(|method| method.receiver_use(machine) > Some(ReceiverUse::Reads))
    }

    #[inline(always)]
    fn can_enter(&self, item: &Dynamic) -> bool {
        !item.is_shared() && (self.assignment.is_none() || !item.is_read_only())
    }

    /// Returns a map's item if the chain can enter it. An assignment to a new key adds that key.
    fn entry_of<'m>(&self, map: &'m mut Map, key: &str, at: usize) -> Option<&'m mut Dynamic> {
        if self.is_replaced(at) && map_item(map, key).is_none() {
            map.insert(key.into(), Dynamic::UNIT);
        }
        map_item_mut(map, key).filter(|item| self.can_enter(item))
    }

    /// Continues the chain inside the item that link `at` has found.
    #[inline(always)]
    pub(super) fn enter(
        &self,
        machine: &mut Machine,
        at: usize,
        item: &mut Dynamic,
        holder: Holder,
        place: usize,
    ) -> Flow<Option<Step>> {
        match &self.assignment {
            _ if at + 1 < self.links.len() => {
                let access =
                    if holder.access == Access::Temporary { Access::Place } else { holder.access };
                self.follow(machine, at + 1, item, Holder { access, ..holder }, place)
            }
            Some(assignment) => {
                let value = machine.held.keep(machine.slots.at(place).take_value());
                assignment.change.apply(machine, item, value)?;
                Ok(Some(self.end(machine, Value::NIL)))
            }
            None => Ok(Some(self.end(machine, machine.held.copy_item(item)))),
        }
    }
}

/// Returns a character of a string, or a slice by a range.
fn part_of(machine: &Machine, target: &Dynamic, index: &Dynamic) -> Option<Value> {
    match plain_int(index) {
        Some(index) => {
            character_at(&*target.read_lock::<ImmutableString>()?, index).map(Value::character)
        }
        None => Some(machine.held.keep(slice_of(machine.engine, target, index)?.ok()?)),
    }
}
