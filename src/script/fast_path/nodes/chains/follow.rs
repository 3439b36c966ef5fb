//! Following a chain's links into a value that they may change.

use rhai::{Array, Dynamic, ImmutableString, Map, NativeCallContext, Position};

use super::peek::index_in;
use super::{Chain, LinkKind};
use crate::script::fast_path::machine::Machine;
use crate::script::fast_path::native::{Access, Miss, NativeSite};
use crate::script::fast_path::nodes::assignments::Change;
use crate::script::fast_path::term::Flow;
use crate::script::fast_path::value::{Value, plain_int};
use crate::script::library::collections::{Hash, Key, missing_entry, write_entry};

/// The result of the links up to the next method, or to the end.
pub struct Step {
    pub value: Value,
    pub next_link: usize,
    /// Whether the last of them could change its target.
    pub is_change: bool,
}

impl Chain {
    /// `None` if the target is lent and the links may change it. Then nothing has happened yet.
    pub(super) fn follow(
        &self,
        machine: &mut Machine,
        at: usize,
        target: &mut Dynamic,
        access: Access,
        place: usize,
    ) -> Flow<Option<Step>> {
        let link = &self.links[at];
        if link.skips_nil && target.is_unit() {
            return Ok(Some(self.end(Value::NIL)));
        }
        let is_last = at + 1 == self.links.len();
        if is_last && let Some(value) = self.peek(machine, at, target, place) {
            return Ok(Some(self.end(value)));
        }
        match &link.kind {
            LinkKind::Index(operand) => {
                let key = &machine.slots.at(place + operand).value;
                if let Some(mut array) = target.write_lock::<Array>() {
                    if let Some(index) = plain_int(key)
                        .and_then(|it| index_in(&array, it))
                        .filter(|&it| self.can_enter(&array[it]))
                    {
                        return self.enter(machine, at, &mut array[index], access, place);
                    }
                } else if let Some(name) = key.read_lock::<ImmutableString>().map(|it| it.clone())
                    && let Some(mut map) = target.write_lock::<Map>()
                    && let Some(item) = self.entry_of(&mut map, &name, is_last)
                {
                    return self.enter(machine, at, item, access, place);
                }
                let hash = target.read_lock::<Hash>().map(|hash| hash.clone());
                if let Some(hash) = hash
                    && access != Access::Viewed
                    && let Some(step) =
                        self.enter_hash(machine, at, &hash, place + operand, place)?
                {
                    return Ok(Some(step));
                }
            }
            LinkKind::Property(name, getter) => {
                if let Some(mut map) = target.write_lock::<Map>() {
                    if let Some(item) = self.entry_of(&mut map, name, is_last) {
                        return self.enter(machine, at, item, access, place);
                    }
                } else if is_last && self.assignment.is_none() {
                    return self.get(machine, getter, target, access);
                }
            }
            LinkKind::Method(method) => {
                let outcome = method.call(machine, target, access, place)?;
                return Ok(outcome.map(|outcome| Step {
                    value: outcome.value,
                    next_link: at + 1,
                    is_change: outcome.is_method,
                }));
            }
        }
        if matches!(access, Access::Lent | Access::Viewed) {
            return Ok(None);
        }
        let rest = self.rest(at).fill_from(&mut machine.slots, place);
        Ok(Some(self.end(rest.run_on(machine, Some(target))?)))
    }

    fn end(&self, value: Value) -> Step {
        Step { value, next_link: self.links.len(), is_change: false }
    }

    #[inline(always)]
    fn can_enter(&self, item: &Dynamic) -> bool {
        !item.is_shared() && (self.assignment.is_none() || !item.is_read_only())
    }

    /// An assignment to a new key adds it.
    fn entry_of<'m>(&self, map: &'m mut Map, key: &str, is_last: bool) -> Option<&'m mut Dynamic> {
        if is_last && self.assignment.is_some() && !map.contains_key(key) {
            map.insert(key.into(), Dynamic::UNIT);
        }
        map.get_mut(key).filter(|item| self.can_enter(item))
    }

    /// Goes on with the item that link `at` has found.
    #[inline(always)]
    fn enter(
        &self,
        machine: &mut Machine,
        at: usize,
        item: &mut Dynamic,
        access: Access,
        place: usize,
    ) -> Flow<Option<Step>> {
        match &self.assignment {
            _ if at + 1 < self.links.len() => {
                let access = if access == Access::Temporary { Access::Place } else { access };
                self.follow(machine, at + 1, item, access, place)
            }
            Some(assignment) => {
                let value = machine.held.keep(machine.slots.at(place).take_value());
                assignment.change.apply(machine, item, value)?;
                Ok(Some(self.end(Value::NIL)))
            }
            None => Ok(Some(self.end(machine.held.keep(item.clone())))),
        }
    }

    /// Does what Rhai does with an indexer: reads the entry, goes on with it, and writes it back.
    /// `None` if it has done nothing.
    fn enter_hash(
        &self,
        machine: &mut Machine,
        at: usize,
        hash: &Hash,
        key_place: usize,
        place: usize,
    ) -> Flow<Option<Step>> {
        let (engine, position) = (machine.engine, self.links[at].position);
        let write = |machine: &mut Machine, value| {
            let key = machine.slots.at(key_place).take_value();
            let context =
                NativeCallContext::from((engine, "", None, machine.global(), Position::NONE));
            write_entry(&context, hash, key, value)
                .map_err(|error| machine.fail_at(error, position))?;
            machine.check(position)
        };
        let change = self.assignment.as_ref().map(|assignment| &assignment.change);
        if let (Some(Change::Replace), []) = (change, &self.links[at + 1..]) {
            let value = machine.slots.at(place).take_value();
            return write(machine, value).map(|()| Some(self.end(Value::NIL)));
        }
        let Ok(key) = Key::of(engine, &machine.slots.at(key_place).value) else { return Ok(None) };
        let stored = hash.get(&key);
        // An array or a map is changed where it is stored.
        let is_in_place = stored.as_ref().is_some_and(Dynamic::is_shared);
        let default = || missing_entry(engine, hash).ok().map(Dynamic::into_shared);
        let Some(mut item) = stored.or_else(default) else { return Ok(None) };
        if is_in_place {
            machine.slots.settle();
        }
        let step = match (change, &self.links[at + 1..]) {
            (Some(change), []) => {
                let Some(mut target) = item.write_lock::<Dynamic>() else { return Ok(None) };
                let value = machine.held.keep(machine.slots.at(place).take_value());
                change.apply(machine, &mut target, value)?;
                Some(Step { is_change: true, ..self.end(Value::NIL) })
            }
            (_, [next, more @ ..])
                if is_in_place || (more.is_empty() && matches!(next.kind, LinkKind::Method(_))) =>
            {
                self.follow(machine, at + 1, &mut item, Access::Temporary, place)?
            }
            _ => None,
        };
        if !is_in_place && step.as_ref().is_some_and(|step| step.is_change) {
            write(machine, item)?;
        }
        Ok(step)
    }

    /// A property that is the last link.
    fn get(
        &self,
        machine: &mut Machine,
        getter: &NativeSite,
        target: &mut Dynamic,
        access: Access,
    ) -> Flow<Option<Step>> {
        let outcome = match getter.attempt(machine, Some(target), &mut [], access) {
            Ok(outcome) => outcome,
            Err(Miss::NeedsOwnValue) => return Ok(None),
            Err(_) if matches!(access, Access::Lent | Access::Viewed) => return Ok(None),
            Err(miss) => {
                getter.ask_rhai(machine, miss, self.rest(self.links.len() - 1), Some(target))
            }
        };
        Ok(Some(self.end(outcome?.value)))
    }
}
