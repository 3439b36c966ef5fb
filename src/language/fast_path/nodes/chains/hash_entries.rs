//! The link of a chain that goes into an entry of a `Hash`.

use rhai::Dynamic;

use super::Chain;
use super::follow::{Holder, Step};
use crate::language::chains::Place;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::nodes::assignments::Change;
use crate::language::fast_path::term::Flow;
use crate::language::fast_path::value::Value;
use crate::language::values::hash::Hash;

impl Chain {
    /// Continues the chain inside the `Hash` entry that link `at` selects. Returns `None` if it has
    /// done nothing.
    pub(super) fn enter_hash(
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
            None if is_last => return Ok(None),
            _ => {}
        }
        let holder =
            Holder { access: self.access_while_locked(machine, at, place), place: Place::Entry };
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
            (Some(mut target), _) => self.follow(machine, at + 1, &mut target, holder, place),
        };
        let is_assigned = change.is_some() && matches!(step, Ok(Some(_)));
        entry.close(engine, is_assigned).map_err(|error| machine.fail_at(error, position))?;
        machine.check(position).and(step)
    }
}
