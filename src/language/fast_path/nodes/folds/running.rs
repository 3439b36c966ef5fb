//! The loop of a fold, and how each kind of fold combines the closure's results.

use std::ops::Range;

use rhai::{Array, Dynamic};

use super::FoldCall;
use crate::language::callback::verdict;
use crate::language::direct_calls::Fold;
use crate::language::fast_path::entry::CompiledFunction;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::nodes::array_cursor::{ArrayCursor, SequenceTerm};
use crate::language::fast_path::term::Flow;
use crate::language::fast_path::value::Value;
use crate::language::integers::natural_order;
use crate::language::scalar::discard;
use crate::language::values::ranges::small_range;
use crate::language::values::sizes::check_length;
use crate::language::values::total::Total;

pub enum Items {
    Array(ArrayCursor),
    Range { first: i64, rest: Range<i64> },
}

impl Items {
    /// Returns the items of the receiver at `place`, if it is an array or a range.
    #[inline]
    pub fn at(machine: &Machine, receiver: &SequenceTerm, place: usize) -> Option<Self> {
        let value = &machine.slots.get_at(place).value;
        if value.is_array() {
            return Some(Self::Array(receiver.cursor(machine, place)));
        }
        // The native function decides what to do with a range that is too long for an array.
        let range = small_range(value)?;
        check_length(range.size_hint().0).ok()?;
        Some(Self::Range { first: range.start, rest: range })
    }

    #[inline(always)]
    fn next(&mut self, machine: &mut Machine) -> Option<Value> {
        match self {
            Self::Array(cursor) => cursor.next(machine),
            Self::Range { rest, .. } => rest.next().map(Value::int),
        }
    }

    #[inline(always)]
    fn end_loan(&mut self, machine: &mut Machine) {
        if let Self::Array(cursor) = self {
            cursor.end_loan(machine);
        }
    }

    fn item(&self, machine: &mut Machine, index: usize) -> Dynamic {
        match self {
            Self::Array(cursor) => {
                cursor.take_or_copy(machine, index).expect("the item has been visited")
            }
            Self::Range { first, .. } => Dynamic::from_int(first + index as i64),
        }
    }
}

impl FoldCall {
    /// Calls the closure, whose captured variables are the slots from `frame` on, with each item.
    pub(super) fn run(
        &self,
        machine: &mut Machine,
        function: &CompiledFunction,
        frame: usize,
        mut items: Items,
    ) -> Flow<Value> {
        let (mut kept, mut total, mut count) = (Array::new(), Total::zero(), 0);
        let mut best: Option<(usize, Dynamic)> = None;
        for index in 0.. {
            let Some(item) = items.next(machine) else { break };
            machine.push(item);
            let result = machine.call_for_native(function, frame, &self.position)?;
            match self.fold {
                Fold::Map => machine.held.fill(result, kept.push_mut(Dynamic::UNIT)),
                Fold::Each => machine.held.discard(result),
                Fold::Sum => {
                    let term = machine.held.take(result);
                    let added = total.add(machine.engine, &term);
                    added.map_err(|error| machine.fail_at(error, self.position))?;
                    discard(term);
                }
                Fold::Extreme(better) => {
                    let key = machine.held.take(result);
                    let is_best = match &best {
                        Some((_, best)) => {
                            natural_order(machine.engine, &key, best)
                                .map_err(|error| machine.fail_at(error, self.position))?
                                == better
                        }
                        None => true,
                    };
                    if is_best {
                        best = Some((index, key));
                    }
                }
                Fold::Count => count += i64::from(self.passes(machine, result)?),
                Fold::Any if self.passes(machine, result)? => return Ok(Value::bool(true)),
                Fold::All if !self.passes(machine, result)? => return Ok(Value::bool(false)),
                Fold::Find if self.passes(machine, result)? => {
                    items.end_loan(machine);
                    let found = items.item(machine, index);
                    return Ok(machine.held.keep(found));
                }
                Fold::Keep(wanted) if self.passes(machine, result)? == wanted => {
                    items.end_loan(machine);
                    kept.push(items.item(machine, index));
                }
                Fold::Any | Fold::All | Fold::Find | Fold::Keep(_) => {}
            }
            items.end_loan(machine);
        }
        let result = match self.fold {
            Fold::All => return Ok(Value::bool(true)),
            Fold::Any => return Ok(Value::bool(false)),
            Fold::Count => return Ok(Value::int(count)),
            Fold::Each | Fold::Find => return Ok(Value::NIL),
            Fold::Extreme(_) => best.map_or(Dynamic::UNIT, |(index, _)| items.item(machine, index)),
            Fold::Keep(_) | Fold::Map => Dynamic::from_array(kept),
            Fold::Sum => total.into_value(),
        };
        Ok(machine.held.keep(result))
    }

    #[inline(always)]
    fn passes(&self, machine: &Machine, result: Value) -> Flow<bool> {
        match result.as_bool() {
            Some(truth) => Ok(truth),
            None => verdict(machine.engine, &machine.held.take(result))
                .map_err(|error| machine.fail_at(error, self.position)),
        }
    }
}
