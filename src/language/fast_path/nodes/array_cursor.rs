//! Iterates over an array that is on the stack, without copying it.

use rhai::{Array, Dynamic};

use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::item_loans::{ItemKey, ItemKeys};
use crate::language::fast_path::last_reads::Verdict;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::slot::State;
use crate::language::fast_path::term::Term;
use crate::language::fast_path::value::Value;
use crate::language::values::loans::{is_array_or_map, is_lendable};

/// The sequence that a loop iterates over. It must be built inside [`Builder::borrowing`], before the loop's body.
pub struct SequenceTerm {
    pub term: Term,
    /// Whether the term is a variable that the loop does not name.
    is_alone: Verdict,
}

impl SequenceTerm {
    pub fn new(builder: &mut Builder, sequence: rhai::Expr) -> Self {
        let term = builder.argument(sequence);
        let is_alone = match &term {
            Term::Variable(variable) => builder.last_reads.claim_alone(variable.slot),
            _ => Verdict::default(),
        };
        Self { term, is_alone }
    }

    /// Returns a cursor over the array that the term has pushed at `place`. Items that are arrays or maps are lent to
    /// the loop's body if the body cannot reach the array, and are copied otherwise.
    #[inline]
    pub fn cursor(&self, machine: &Machine, place: usize) -> ArrayCursor {
        ArrayCursor {
            place,
            next: 0,
            lends_items: may_hold_arrays_or_maps(&machine.slots.get_at(place).value)
                && self.is_hidden_from_body(machine, place),
            is_lent: false,
        }
    }

    fn is_hidden_from_body(&self, machine: &Machine, place: usize) -> bool {
        match (machine.slots.holders(place), &self.term) {
            // A second holder is harmless if it is the sequence's own variable. But if that variable has moved its
            // value to `place`, it is no longer on loan, and the second holder is some other variable.
            (Some(2), Term::Variable(variable)) => {
                self.is_alone.holds() && machine.slots.get(variable.slot).is_on_loan()
            }
            (holders, _) => holders == Some(1),
        }
    }
}

/// Guesses whether the value has arrays or maps as items. An array is judged by its first item, and a `nil` there
/// counts as yes. A wrong guess costs only time.
#[inline(always)]
pub fn may_hold_arrays_or_maps(value: &Dynamic) -> bool {
    match value.read_lock::<Array>() {
        Some(array) => array.first().is_some_and(|first| is_array_or_map(first) || first.is_unit()),
        None => true,
    }
}

pub struct ArrayCursor {
    place: usize,
    next: usize,
    lends_items: bool,
    is_lent: bool,
}

impl ArrayCursor {
    /// Returns the next item. The loan of the previous item must have [ended](Self::end_loan).
    #[inline(always)]
    pub fn next(&mut self, machine: &mut Machine) -> Option<Value> {
        let index = self.next;
        self.next += 1;
        let array = machine.slots.get_at(self.place).value.read_lock::<Array>()?;
        let item = array.get(index)?;
        if !self.lends_items || !is_lendable(item) {
            return Some(machine.held.copy_item(item));
        }
        drop(array);
        self.lend(machine, index)
    }

    #[inline(never)]
    fn lend(&mut self, machine: &mut Machine, index: usize) -> Option<Value> {
        let key = ItemKeys::One(ItemKey::Index(index as i64));
        let loan = machine.slots.lend_item(self.place, key, self.place)?;
        self.is_lent = true;
        Some(machine.held.keep_loan(loan.into(), State::Borrowed))
    }

    /// Whether the item that was returned last is on loan.
    #[inline(always)]
    pub fn is_lent(&self) -> bool {
        self.is_lent
    }

    #[inline(always)]
    pub fn end_loan(&mut self, machine: &mut Machine) {
        if std::mem::take(&mut self.is_lent) {
            machine.slots.end_newest_item_loan();
        }
    }

    /// Returns an item that the loop has already visited. It is moved out if nothing else holds the array, and copied
    /// otherwise.
    #[inline]
    pub fn take_or_copy(&self, machine: &mut Machine, index: usize) -> Option<Dynamic> {
        let slot = machine.slots.at(self.place);
        if slot.is_private() {
            return slot.value.write_lock::<Array>()?.get_mut(index).map(Dynamic::take);
        }
        slot.value.read_lock::<Array>()?.get(index).cloned()
    }
}
