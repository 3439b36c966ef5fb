//! Reads the indices of a chain without copying them.

use rhai::{Dynamic, DynamicReadLock, ImmutableString};

use super::Chain;
use crate::language::fast_path::held::Held;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::term::Term;
use crate::language::fast_path::value::Value;
use crate::language::scalar::plain_int;

/// The value of an operand that is an index.
#[derive(Clone, Copy)]
pub enum Index<'a> {
    Scalar(Value),
    Other(&'a Dynamic),
}

impl<'a> Index<'a> {
    #[inline(always)]
    pub fn as_int(self) -> Option<i64> {
        match self {
            Self::Scalar(index) => index.as_int(),
            Self::Other(index) => plain_int(index),
        }
    }

    /// Gives `read` the index as a `Dynamic`.
    #[inline(always)]
    pub fn read<T>(self, held: &Held, read: impl FnOnce(&Dynamic) -> T) -> T {
        let scalar;
        read(match self {
            Self::Scalar(index) => {
                scalar = held.take(index);
                &scalar
            }
            Self::Other(index) => index,
        })
    }

    #[inline(always)]
    pub fn as_text(self) -> Option<DynamicReadLock<'a, ImmutableString>> {
        if let Self::Other(key) = self { key.read_lock() } else { None }
    }
}

impl Chain {
    /// Returns an operand from the stack, or else from its variable or scalar.
    #[inline(always)]
    pub(super) fn index<'a>(
        &'a self,
        machine: &'a Machine,
        operand: usize,
        place: usize,
    ) -> Option<Index<'a>> {
        let slot = if place + operand < machine.slots.height() {
            machine.slots.get_at(place + operand)
        } else {
            match &self.operands[operand] {
                Term::Variable(variable) => machine.slots.get(variable.slot),
                Term::Scalar(scalar) => return Some(Index::Scalar(*scalar)),
                Term::Node(_) => return None,
            }
        };
        match slot.scalar() {
            Some(scalar) => Some(Index::Scalar(scalar)),
            // The variable is missing, holds an instance, or is the root that is being changed.
            None if slot.value.is_unit() => None,
            None => Some(Index::Other(&slot.value)),
        }
    }
}
