//! What a script's `List` holds.

use std::cell::{Ref, RefCell, RefMut};
use std::collections::VecDeque;
use std::rc::Rc;

use rhai::{Array, Dynamic, EvalAltResult, Position};

use crate::language::Native;
use crate::language::dropping::drop_contents;

/// A shared array. Clones share their contents.
#[derive(Clone, Default)]
pub struct List(Rc<Contents>);

#[derive(Default)]
struct Contents(RefCell<VecDeque<Dynamic>>);

impl Drop for Contents {
    fn drop(&mut self) {
        drop_contents(self.0.take());
    }
}

impl From<Array> for List {
    fn from(items: Array) -> Self {
        Self(Rc::new(Contents(RefCell::new(items.into()))))
    }
}

impl List {
    /// Returns the value if it is a `List`.
    #[inline]
    pub fn within(value: &Dynamic) -> Option<Self> {
        if value.is_variant() { value.read_lock::<Self>().map(|it| it.clone()) } else { None }
    }

    /// Fails while a method is changing the list or one of its items.
    #[inline]
    pub fn items(&self) -> Native<Ref<'_, VecDeque<Dynamic>>> {
        self.0.0.try_borrow().map_err(|_| data_race())
    }

    #[inline]
    pub fn items_mut(&self) -> Native<RefMut<'_, VecDeque<Dynamic>>> {
        self.0.0.try_borrow_mut().map_err(|_| data_race())
    }

    pub fn to_array(&self) -> Native<Array> {
        Ok(self.items()?.iter().cloned().collect())
    }

    /// Returns a number that tells this list from every other.
    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }
}

pub fn is_array_or_list(value: &Dynamic) -> bool {
    value.is_array() || value.is::<List>()
}

/// Returns the place of an index among `length` items. A negative index counts from the end.
#[inline(always)]
pub fn place_of(index: i64, length: usize) -> Option<usize> {
    let from_start = if index < 0 { index + length as i64 } else { index };
    usize::try_from(from_start).ok().filter(|&place| place < length)
}

/// Makes the error for using a value while a method is changing it.
#[cold]
pub fn data_race() -> Box<EvalAltResult> {
    EvalAltResult::ErrorDataRace(String::new(), Position::NONE).into()
}
