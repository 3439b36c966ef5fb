//! Short cuts for the commonest uses of an array: `[i]`, `[i][j]`, assignments to those, `len`, `push`
//! and `pop`. Their operands stay off the stack.

use rhai::{Dynamic, ImmutableString};

use super::homes::{Home, InProperty, InVariable};
use super::in_place::set_entry;
use super::method_calls::CallOnPath;
use super::peek::Wanted;
use super::{Chain, Link, LinkKind, Root};
use crate::language::fast_path::containers::{changeable_array, index_in, plain_array};
use crate::language::fast_path::held::Held;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::nodes::assignments::Change;
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::{Value, is_in_use};
use crate::language::values::characters::character_at;
use crate::language::values::hash::Hash;
use crate::language::values::key::Key;

/// Builds the short cut for a chain. A chain of any other form is returned in `Err`.
pub fn on_items(chain: Chain) -> Result<Term, Box<Chain>> {
    let Root::Variable(slot) = chain.root else { return Err(chain.into()) };
    match &chain.links[0].kind {
        LinkKind::Property(property) => in_home(InProperty(slot, property.clone()), slot, 1, chain),
        _ => in_home(InVariable(slot), slot, 0, chain),
    }
}

/// Builds the short cut for the array in `home`. The links from `at` on are those that work on that array.
fn in_home(home: impl Home, slot: usize, at: usize, chain: Chain) -> Result<Term, Box<Chain>> {
    use LinkKind::{Index, Method};
    Ok(match (&chain.links[at..], chain.assignment.is_some()) {
        ([Link { kind: Index(_), .. }], false) => ReadItem::<_, 1> { home, chain }.into(),
        ([Link { kind: Index(_), .. }], true) => ChangeItem::<_, 2> { home, chain }.into(),
        ([Link { kind: Index(_), .. }, Link { kind: Index(_), .. }], false) => {
            ReadItem::<_, 2> { home, chain }.into()
        }
        ([Link { kind: Index(_), .. }, Link { kind: Index(_), .. }], true) => {
            ChangeItem::<_, 3> { home, chain }.into()
        }
        ([Link { kind: Method(method), .. }], false) if method.is_length() => {
            ReadLength { home, call: CallOnPath { slot, at, method: method.clone(), chain } }.into()
        }
        ([Link { kind: Method(method), .. }], false) if method.is_push() || method.is_pop() => {
            PushOrPop { home, call: CallOnPath { slot, at, method: method.clone(), chain } }.into()
        }
        _ => return Err(chain.into()),
    })
}

impl Chain {
    /// Evaluates the operands and passes them to `attempt`. If an index is not a scalar, or if `attempt` returns
    /// `None`, the chain continues in the general way.
    #[inline(always)]
    fn with_operands<const COUNT: usize>(
        &self,
        machine: &mut Machine,
        attempt: impl FnOnce(&mut Machine, [Value; COUNT]) -> Option<Value>,
    ) -> Flow<Value> {
        let mut values = [Value::NIL; COUNT];
        for (done, operand) in self.operands[..COUNT].iter().enumerate() {
            values[done] = match operand {
                Term::Variable(variable) if let Some(scalar) = variable.scalar(machine) => scalar,
                // A string is left to `resume`, which does not copy it.
                Term::Variable(index)
                    if (done > 0 || self.assignment.is_none())
                        && machine.slots.get(index.slot).value.is_string() =>
                {
                    let copy = values;
                    return self.resume_after(machine, &copy[..done]);
                }
                other => other.value(machine)?,
            };
            // `Held` has room for one value. So only the assigned value may be held, and only if all the indices are
            // scalars that need no evaluation.
            let is_scalar = |later: &Term| later.plain_scalar(machine).is_some();
            let may_be_held = || {
                done == 0 && self.assignment.is_some() && self.operands[1..].iter().all(is_scalar)
            };
            if values[done].is_held() && !may_be_held() {
                let copy = values;
                return self.resume_after(machine, &copy[..=done]);
            }
        }
        attempt(machine, values).map_or_else(|| self.resume_after(machine, &{ values }), Ok)
    }

    #[inline(never)]
    fn resume_after(&self, machine: &mut Machine, operands: &[Value]) -> Flow<Value> {
        let place = machine.slots.height();
        operands.iter().for_each(|&operand| machine.push(operand));
        self.resume(machine, place)
    }
}

struct ReadItem<H, const OPERANDS: usize> {
    home: H,
    chain: Chain,
}

impl<H: Home, const OPERANDS: usize> Evaluate for ReadItem<H, OPERANDS> {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        self.chain.with_operands::<OPERANDS>(machine, |machine, indices| {
            self.home.read(&machine.slots, |root| {
                let lock;
                let root = if root.is_shared() {
                    lock = root.read_lock::<Dynamic>()?;
                    &*lock
                } else {
                    root
                };
                read(&self.chain, machine, root, &indices)
            })
        })
    }
}

#[inline(always)]
fn read(chain: &Chain, machine: &Machine, root: &Dynamic, indices: &[Value]) -> Option<Value> {
    let first = indices[0].as_int()?;
    let Some(array) = plain_array(root) else {
        return if indices.len() == 1 { read_other(chain, machine, root, first) } else { None };
    };
    let item = &array[index_in(&array, first)?];
    let Some(second) = indices.get(1) else {
        return chain.result(machine, item, Wanted::CopyUnlessClaimed);
    };
    let row = plain_array(item)?;
    chain.result(machine, &row[index_in(&row, second.as_int()?)?], Wanted::CopyUnlessClaimed)
}

/// Reads a character of a string, or a stored entry of a `Hash`.
#[inline(never)]
fn read_other(chain: &Chain, machine: &Machine, root: &Dynamic, index: i64) -> Option<Value> {
    if let Some(text) = root.read_lock::<ImmutableString>() {
        return character_at(&text, index).map(Value::character);
    }
    chain.result(machine, &root.read_lock::<Hash>()?.get(&Key::Int(index))?, Wanted::Copy)
}

/// An assignment to an item. The first operand is the assigned value.
struct ChangeItem<H, const OPERANDS: usize> {
    home: H,
    chain: Chain,
}

impl<H: Home, const OPERANDS: usize> Evaluate for ChangeItem<H, OPERANDS> {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        self.chain.with_operands::<OPERANDS>(machine, |machine, operands| {
            let (engine, held) = (machine.engine, &machine.held);
            let change = &self.chain.assignment.as_ref()?.change;
            self.home.change(&mut machine.slots, self.chain.is_root_unread, |root| {
                if let ([value, key], Change::Replace, true) =
                    (&operands[..], change, root.is_variant())
                {
                    return set_entry(
                        engine,
                        held,
                        &*root.read_lock::<Hash>()?,
                        key.as_int()?.into(),
                        *value,
                    );
                }
                write(held, change, root, &operands)
            })
        })
    }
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

struct ReadLength<H> {
    home: H,
    call: CallOnPath,
}

impl<H: Home> Evaluate for ReadLength<H> {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        match self.home.read(&machine.slots, |root| self.call.method.by_length(machine, root)) {
            Some(length) => Ok(length),
            None => self.call.value(machine),
        }
    }
}

struct PushOrPop<H> {
    home: H,
    call: CallOnPath,
}

impl<H: Home> Evaluate for PushOrPop<H> {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let CallOnPath { method, chain, .. } = &self.call;
        let place = machine.slots.height();
        let item = match chain.operands.first() {
            // An array or a map in a variable takes the general call, because a class's own `push` would borrow it,
            // where evaluating it here could copy it.
            Some(Term::Variable(item)) if machine.slots.get(item.slot).has_array_or_map() => {
                return self.call.value(machine);
            }
            Some(item) => item.value(machine)?,
            None => Value::NIL,
        };
        if method.is_native(machine) && !machine.held.own_value_is(item, is_in_use) {
            let held = &machine.held;
            let change = |array: &mut Dynamic| method.push_or_pop(held, array, item);
            if let Some(result) = self.home.change(&mut machine.slots, chain.is_root_unread, change)
            {
                // This ends a loan of the item.
                machine.slots.truncate(place);
                return Ok(result);
            }
        }
        if method.is_push() {
            machine.push(item);
        }
        self.call.after_operands(machine, place)
    }
}
