//! What a script's `Heap` holds.
//!
//! Two keys may have no order. So each operation makes all its comparisons before it moves anything,
//! and an error leaves the heap as it was.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{Array, Dynamic, Engine, NativeCallContext};
use smallvec::SmallVec;

use super::sizes::check_length;
use crate::language::Native;
use crate::language::host::{Host, thrown};
use crate::language::integers::natural_order;

pub type KeyFunction = Rc<dyn Fn(&NativeCallContext, &mut Dynamic) -> Native<Dynamic>>;

/// A priority queue. Clones share their contents.
#[derive(Clone, Default)]
pub struct Heap(Rc<Contents>);

#[derive(Default)]
struct Contents {
    key_of: Option<KeyFunction>,
    entries: RefCell<Entries>,
}

/// A binary heap: no entry comes before its parent, which is at `(index - 1) / 2`.
#[derive(Clone, Default)]
struct Entries {
    all: Vec<Entry>,
    pushes: u64,
}

#[derive(Clone)]
struct Entry {
    item: Dynamic,
    /// This is `None` if the item is its own key.
    key: Option<Dynamic>,
    /// Entries with equal keys come out in the order in which they were pushed.
    serial: u64,
}

impl Entry {
    fn comes_before(&self, other: &Self, engine: &Engine) -> Native<bool> {
        let [own, others] = [self, other].map(|entry| entry.key.as_ref().unwrap_or(&entry.item));
        Ok(natural_order(engine, own, others)?.then(self.serial.cmp(&other.serial)).is_lt())
    }
}

impl Heap {
    pub fn with_key(key_of: KeyFunction) -> Self {
        Self(Rc::new(Contents { key_of: Some(key_of), entries: RefCell::default() }))
    }

    pub fn len(&self) -> usize {
        self.0.entries.borrow().all.len()
    }

    /// Returns a number that tells this heap from every other.
    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    pub fn first(&self) -> Option<Dynamic> {
        self.0.entries.borrow().all.first().map(|entry| entry.item.clone())
    }

    pub fn clear(&self) {
        self.0.entries.take();
    }

    pub fn push(&self, context: &NativeCallContext, mut item: Dynamic) -> Native<()> {
        let key = self.0.key_of.as_ref().map(|key_of| key_of(context, &mut item)).transpose()?;
        let Entries { all, pushes } = &mut *self.0.entries.borrow_mut();
        check_length(all.len() + 1)?;
        let entry = Entry { item, key, serial: *pushes };
        let mut place = all.len();
        while place > 0 && entry.comes_before(&all[(place - 1) / 2], context.engine())? {
            place = (place - 1) / 2;
        }
        *pushes += 1;
        let mut at = all.len();
        all.push(entry);
        while at > place {
            all.swap(at, (at - 1) / 2);
            at = (at - 1) / 2;
        }
        Ok(())
    }

    pub fn pop(&self, engine: &Engine) -> Native<Option<Dynamic>> {
        self.0.entries.borrow_mut().pop(engine)
    }

    /// Returns the items in the order in which they would come out.
    pub fn items(&self, engine: &Engine) -> Native<Array> {
        let (mut entries, mut items) = (self.0.entries.borrow().clone(), Array::new());
        let interrupt = &Host::of(engine).interrupt;
        while let Some(item) = entries.pop(engine)? {
            interrupt.check().map_err(thrown)?;
            items.push(item);
        }
        Ok(items)
    }

    /// Returns a new heap with the same order, whose items are made by `copy_item`.
    pub fn copy_with(
        &self,
        mut copy_item: impl FnMut(&Dynamic) -> Native<Dynamic>,
    ) -> Native<Self> {
        let mut entries = self.0.entries.borrow().clone();
        for entry in &mut entries.all {
            entry.item = copy_item(&entry.item)?;
        }
        Ok(Self(Rc::new(Contents { key_of: self.0.key_of.clone(), entries: entries.into() })))
    }
}

impl Entries {
    fn pop(&mut self, engine: &Engine) -> Native<Option<Dynamic>> {
        let Some((last, others)) = self.all.split_last() else { return Ok(None) };
        // The last entry takes the first place, and then sinks along this path.
        let mut path = SmallVec::<[usize; 32]>::from_slice(&[0]);
        let mut child = 1;
        while child < others.len() {
            if child + 1 < others.len() && others[child + 1].comes_before(&others[child], engine)? {
                child += 1;
            }
            if !others[child].comes_before(last, engine)? {
                break;
            }
            path.push(child);
            child = 2 * child + 1;
        }
        let first = self.all.swap_remove(0);
        for &[parent, child] in path.array_windows() {
            self.all.swap(parent, child);
        }
        Ok(Some(first.item))
    }
}
