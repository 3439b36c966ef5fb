//! Short cuts for `a[i]`, `a[i][j]` and assignments to such items. Their indices stay off
//! the stack.

use rhai::{Array, Dynamic, DynamicReadLock, DynamicWriteLock, ImmutableString};

use super::peek::{Tables, index_in};
use super::{Chain, LinkKind, Root};
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::nodes::assignments::Change;
use crate::language::fast_path::slots::State;
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::{Held, Value};
use crate::language::values::characters::character_at;
use crate::language::values::hash::Hash;
use crate::language::values::key::Key;

/// Builds the short cut for a chain. Returns the chain as the error if it has another form.
pub fn on_items(chain: Chain) -> Result<Term, Box<Chain>> {
    let has_only_indices = chain.links.iter().all(|link| matches!(link.kind, LinkKind::Index(_)));
    let (Root::Variable(slot), true) = (&chain.root, has_only_indices) else {
        return Err(chain.into());
    };
    let slot = *slot;
    Ok(match (chain.assignment.is_some(), chain.operands.len()) {
        (false, 1) => ReadItem::<1> { slot, chain }.into(),
        (false, 2) => ReadItem::<2> { slot, chain }.into(),
        (true, 2) => ChangeItem::<2> { slot, chain }.into(),
        (true, 3) => ChangeItem::<3> { slot, chain }.into(),
        _ => return Err(chain.into()),
    })
}

impl Chain {
    /// Evaluates the operands and gives them to `attempt`, unless one must be held. If that gives
    /// no result, the chain continues in the general way.
    #[inline(always)]
    fn with_operands<const COUNT: usize>(
        &self,
        machine: &mut Machine,
        attempt: impl FnOnce(&mut Machine, [Value; COUNT]) -> Option<Value>,
    ) -> Flow<Value> {
        let mut values = [Value::NIL; COUNT];
        for (done, operand) in self.operands[..COUNT].iter().enumerate() {
            values[done] = operand.value(machine)?;
            if values[done].is_held() {
                let copy = values;
                return self.resume_after(machine, &copy[..=done]);
            }
        }
        attempt(machine, values).map_or_else(|| self.resume_after(machine, &{ values }), Ok)
    }

    #[inline(never)]
    pub(super) fn resume_after(&self, machine: &mut Machine, operands: &[Value]) -> Flow<Value> {
        let place = machine.slots.height();
        operands.iter().for_each(|&operand| machine.push(operand));
        self.resume(machine, place)
    }
}

struct ReadItem<const OPERANDS: usize> {
    slot: usize,
    chain: Chain,
}

impl<const OPERANDS: usize> Evaluate for ReadItem<OPERANDS> {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        self.chain.with_operands::<OPERANDS>(machine, |machine, indices| {
            let root = &machine.slots.get(self.slot).value;
            match root.is_shared() {
                true => read(&self.chain, machine, &*root.read_lock::<Dynamic>()?, &indices),
                false => read(&self.chain, machine, root, &indices),
            }
        })
    }
}

#[inline(always)]
fn read(chain: &Chain, machine: &Machine, root: &Dynamic, indices: &[Value]) -> Option<Value> {
    let Some(array) = plain_array(root) else { return read_other(chain, machine, root, indices) };

    let item = &array[index_in(&array, indices[0].as_int()?)?];
    let Some(second) = indices.get(1) else {
        return chain.result(machine, item, Tables::SpareIfClaimed);
    };
    let row = plain_array(item)?;
    chain.result(machine, &row[index_in(&row, second.as_int()?)?], Tables::SpareIfClaimed)
}

/// Reads a character of a string, or a stored entry of a `Hash`.
#[inline(always)]
fn read_other(
    chain: &Chain,
    machine: &Machine,
    root: &Dynamic,
    indices: &[Value],
) -> Option<Value> {
    #[inline(never)]
    fn at(chain: &Chain, machine: &Machine, root: &Dynamic, index: i64) -> Option<Value> {
        match root.read_lock::<ImmutableString>() {
            Some(text) => character_at(&text, index).map(Value::character),
            None => chain.result(
                machine,
                &root.read_lock::<Hash>()?.get(&Key::Int(index))?,
                Tables::Copy,
            ),
        }
    }
    if let [index] = indices { at(chain, machine, root, index.as_int()?) } else { None }
}

#[inline(always)]
pub fn plain_array(value: &Dynamic) -> Option<DynamicReadLock<'_, Array>> {
    if !value.is_shared() && value.is_array() { value.read_lock() } else { None }
}

/// An assignment to an item. The first operand is the assigned value.
struct ChangeItem<const OPERANDS: usize> {
    slot: usize,
    chain: Chain,
}

impl<const OPERANDS: usize> Evaluate for ChangeItem<OPERANDS> {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        self.chain.with_operands::<OPERANDS>(machine, |machine, operands| {
            let change = &self.chain.assignment.as_ref()?.change;
            let root = machine.slots.get_mut(self.slot);
            if root.state != State::Own {
                return None;
            }
            let root = &mut root.value;
            if let ([value, key], Change::Replace, true) =
                (&operands[..], change, root.is_variant())
            {
                return set_entry(machine, self.slot, key.as_int()?, *value);
            }
            if self.chain.is_root_unread {
                return None;
            }
            write(&machine.held, change, root, &operands)
        })
    }
}

/// Sets an entry if the variable is a `Hash`. The value must not be held.
#[inline(never)]
fn set_entry(machine: &Machine, slot: usize, key: i64, value: Value) -> Option<Value> {
    let hash = machine.slots.get(slot).value.read_lock::<Hash>()?;
    hash.set(machine.engine, key.into(), machine.held.take(value)).ok().map(|()| Value::NIL)
}

#[inline(always)]
fn write(held: &Held, change: &Change, root: &mut Dynamic, operands: &[Value]) -> Option<Value> {
    let mut array = changeable_array(root)?;
    let index = index_in(&array, operands[1].as_int()?)?;
    let Some(second) = operands.get(2) else {
        return change.on_item(held, &mut array[index], operands[0]).then_some(Value::NIL);
    };
    let mut row = changeable_array(&mut array[index])?;
    let index = index_in(&row, second.as_int()?)?;
    change.on_item(held, &mut row[index], operands[0]).then_some(Value::NIL)
}

#[inline(always)]
fn changeable_array(value: &mut Dynamic) -> Option<DynamicWriteLock<'_, Array>> {
    let is_free = !value.is_shared() && value.is_array() && !value.is_read_only();
    if is_free { value.write_lock() } else { None }
}
