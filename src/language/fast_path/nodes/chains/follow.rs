//! Following a chain's links into a value that they may change.

use std::rc::Rc;

use rhai::{Array, Dynamic, ImmutableString, Map};

use super::property::PropertyLink;
use super::{Chain, LinkKind};
use crate::language::chains::{Place, Watch, leads_into_object, may_hold_code};
use crate::language::fast_path::containers::{index_in, map_item, map_item_mut};
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::native::{Access, Miss};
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
    /// The step must be [finished](Chain::finish) before another term is evaluated.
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
        let access = holder.access;
        let link = &self.links[at];
        if link.skips_nil && target.is_unit() {
            return Ok(Some(self.end(machine, Value::NIL)));
        }
        let is_last = at + 1 == self.links.len();
        if is_last && let Some(value) = self.peek(machine, at, target, place) {
            return Ok(Some(self.end(machine, value)));
        }
        if !is_lendable(target)
            && (leads_into_object(target, matches!(link.kind, LinkKind::Index(_)))
                || self.must_unlock(at, target, holder))
        {
            return Ok(Some(match access {
                Access::Temporary => self.enter_object(machine, at, target, place)?,
                _ => Step::new(machine, machine.held.copy_item(target), at),
            }));
        }
        let may_lose_change =
            |watch: &Rc<Watch>| watch.loss_at(holder.place).is_some() && !target.is_variant();
        match &link.kind {
            _ if is_last && self.watch.as_ref().is_some_and(may_lose_change) => {}
            LinkKind::Index(operand) => {
                machine.slots.at(place + operand).make_dynamic();
                let key = &machine.slots.from(place)[*operand].value;
                if is_last && self.set_character(machine, target, key, place).is_some() {
                    return Ok(Some(self.end(machine, Value::NIL)));
                }
                // Only Rhai writes a changed part of a string back.
                if self.assignment.is_none()
                    && !(target.is_string() && self.may_change_after(machine, at))
                    && let Some(part) = part_of(machine, target, key)
                {
                    return Ok(Some(Step::new(machine, part, at + 1)));
                }
                if let Some(mut array) = target.write_lock::<Array>() {
                    if let Some(index) = plain_int(key)
                        .and_then(|it| index_in(&array, it))
                        .filter(|&it| self.can_enter(&array[it]))
                    {
                        return self.enter(machine, at, &mut array[index], holder, place);
                    }
                } else if let Some(name) = key.read_lock::<ImmutableString>().map(|it| it.clone())
                    && let Some(mut map) = target.write_lock::<Map>()
                    && let Some(item) = self.entry_of(&mut map, &name, at)
                {
                    return self.enter(machine, at, item, holder, place);
                }
                let hash = target.read_lock::<Hash>().map(|hash| hash.clone());
                if let Some(hash) = hash
                    && access != Access::BorrowedFromShared
                    && let Some(step) =
                        self.enter_hash(machine, at, &hash, place + operand, place)?
                {
                    return Ok(Some(step));
                }
            }
            LinkKind::Property(property) => {
                if let Some(mut map) = target.write_lock::<Map>() {
                    if let Some(item) = self.entry_of(&mut map, &property.name, at) {
                        return self.enter(machine, at, item, holder, place);
                    }
                } else if !is_last || self.assignment.is_none() {
                    return get(machine, property, target, access, at);
                }
            }
            LinkKind::Method(method) => {
                let value = method.call(machine, target, access, place)?;
                return Ok(match value {
                    Some(value) => Some(Step::new(machine, value, at + 1)),
                    // A copy of the item is enough, where the caller would copy all that it is in.
                    None if at > 0
                        && target.is_array()
                        && method.is_native(machine)
                        && method.only_reads(machine, place) =>
                    {
                        Some(Step::new(machine, machine.held.copy_item(target), at))
                    }
                    None => None,
                });
            }
        }
        if matches!(access, Access::Borrowed | Access::BorrowedFromShared) {
            return Ok(None);
        }
        let rest = self.rest(at, holder.place).fill_from(&mut machine.slots, place);
        let value = rest.run_on(machine, Some(target))?;
        Ok(Some(self.end(machine, value)))
    }

    /// Whether the chain must go on from a copy of the target, so that the field which leads to it
    /// is not locked while a method runs.
    fn must_unlock(&self, at: usize, target: &Dynamic, holder: Holder) -> bool {
        holder.place == Place::Field
            && match &self.links[at].kind {
                LinkKind::Method(method) => method.is_call() && target.is_fnptr(),
                LinkKind::Index(_) => {
                    target.is::<Hash>()
                        && self.links[at..]
                            .iter()
                            .any(|link| matches!(link.kind, LinkKind::Method(_)))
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

    /// Whether the next link is a method that may change its receiver.
    fn may_change_after(&self, machine: &Machine, at: usize) -> bool {
        let next = self.links.get(at + 1).map(|link| &link.kind);
        matches!(next, Some(LinkKind::Method(method)) if method.may_change(machine))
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

    /// Continues the chain inside the `Hash` entry that link `at` selects. Returns `None` if it has
    /// done nothing.
    fn enter_hash(
        &self,
        machine: &mut Machine,
        at: usize,
        hash: &Hash,
        key_place: usize,
        place: usize,
    ) -> Flow<Option<Step>> {
        let (engine, position) = (machine.engine, self.links[at].position);
        let is_last = at + 1 == self.links.len();
        let change = self.assignment.as_ref().map(|assignment| &assignment.change);
        match change {
            Some(Change::Replace) if is_last => {
                let [key, value] =
                    [key_place, place].map(|place| machine.slots.at(place).take_value());
                hash.set(engine, key, value).map_err(|error| machine.fail_at(error, position))?;
                return machine.check(position).map(|()| Some(self.end(machine, Value::NIL)));
            }
            // A closure among the operands could use the entry, and so may need a copy of it.
            None if is_last
                || machine.slots.from(key_place).iter().any(|it| may_hold_code(&it.value)) =>
            {
                return Ok(None);
            }
            _ => {}
        }
        let key = machine.slots.at(key_place).value.flatten_clone();
        let Ok(mut entry) = hash.open(engine, key) else { return Ok(None) };
        machine.slots.copy_captured_borrows();
        let step = match (entry.value.write_lock::<Dynamic>(), change) {
            (None, _) => Ok(None),
            (Some(mut target), Some(change)) if is_last => {
                let value = machine.held.keep(machine.slots.at(place).take_value());
                change
                    .apply(machine, &mut target, value)
                    .map(|()| Some(self.end(machine, Value::NIL)))
            }
            (Some(mut target), _) => self.follow(
                machine,
                at + 1,
                &mut target,
                Holder { access: Access::Place, place: Place::Entry },
                place,
            ),
        };
        let is_assigned = change.is_some() && matches!(step, Ok(Some(_)));
        entry.close(engine, is_assigned).map_err(|error| machine.fail_at(error, position))?;
        machine.check(position).and(step)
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

/// Calls the getter of the property that is link `at`.
fn get(
    machine: &mut Machine,
    property: &PropertyLink,
    target: &mut Dynamic,
    access: Access,
    at: usize,
) -> Flow<Option<Step>> {
    let outcome = match property.getter.attempt(machine, Some(target), &mut [], access) {
        Ok(outcome) => outcome,
        Err(Miss::NeedsOwnValue) => return Ok(None),
        Err(_) if matches!(access, Access::Borrowed | Access::BorrowedFromShared) => {
            return Ok(None);
        }
        Err(miss) => property.getter.ask_rhai(machine, miss, &property.slow_path, Some(target)),
    };
    Ok(Some(Step::new(machine, outcome?, at + 1)))
}
