//! The default value of a `Hash`, which is what reading a missing key gives.
//!
//! Each missing key gets its own copy of the default. If that copy holds a `Hash` or a `Set`, a script can keep it and
//! change it at any later time, as in `let s = h[k]; s.add(1)`. So the copy is remembered as a *pending entry*, and its
//! first change stores it. A `List`, a `Heap` and an instance do not report their changes, so a copy that holds one is
//! stored at once.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use rhai::{Array, Dynamic, Engine, Map};
use rustc_hash::FxHashMap;

use super::{Hash, Set, WeakHash};
use crate::language::Native;
use crate::language::classes::Instance;
use crate::language::host::check_stack;
use crate::language::values::heap::Heap;
use crate::language::values::key::Key;
use crate::language::values::list::List;

/// A copy of the default that nothing has changed yet.
#[derive(Debug)]
pub struct PendingEntry {
    pub owner: WeakHash,
    pub key: Dynamic,
    /// A shared value, or a `Hash` or a `Set`.
    pub value: Dynamic,
    tables: Vec<WeakHash>,
}

#[derive(Debug, Default)]
pub struct Defaults {
    pub value: Dynamic,
    pub holds_tables: bool,
    pub is_stored_at_once: bool,
    pending: RefCell<FxHashMap<Key, Rc<PendingEntry>>>,
}

impl Defaults {
    pub fn new(value: Dynamic) -> Self {
        let is_stored_at_once =
            holds(&value, &|it| it.is::<List>() || it.is::<Heap>() || it.is::<Instance>());
        let holds_tables = !is_stored_at_once && holds(&value, &|it| Hash::within(it).is_some());
        Self { value, holds_tables, is_stored_at_once, pending: RefCell::default() }
    }

    pub fn pending_entry(
        &self,
        engine: &Engine,
        owner: WeakHash,
        key: &Dynamic,
    ) -> Native<Rc<PendingEntry>> {
        let hashed = Key::of(engine, key)?;
        if let Some(entry) = self.pending.borrow().get(&hashed) {
            return Ok(entry.clone());
        }
        let mut tables = Vec::new();
        let value = deep_copy(engine, &self.value, &mut tables)?.into_shared();
        let weak_tables = tables.iter().map(Hash::downgrade).collect();
        let entry = Rc::new(PendingEntry { owner, key: key.clone(), value, tables: weak_tables });
        for table in tables {
            table.set_pending_entry(Rc::downgrade(&entry));
        }
        let mut pending = self.pending.borrow_mut();
        // Pending entries that nothing else holds are dropped, so that reading many missing keys cannot fill the
        // memory.
        if pending.len() == pending.capacity() {
            pending.retain(|_, entry| {
                Rc::strong_count(entry) > 1 || entry.tables.iter().any(|table| table.holders() > 1)
            });
            let kept = pending.len();
            pending.reserve(kept);
        }
        pending.insert(hashed, entry.clone());
        Ok(entry)
    }

    /// Drops the pending entry of a key that is being stored. Its copy of the default then belongs
    /// to no entry.
    #[inline]
    pub fn forget(&self, key: &Key) {
        if self.holds_tables {
            self.pending.borrow_mut().remove(key);
        }
    }
}

pub type PendingLink = Weak<PendingEntry>;

/// Whether the value, or any value inside its arrays and maps, passes `is_of_kind`. A `Hash` whose default is stored at
/// once also counts.
fn holds(value: &Dynamic, is_of_kind: &impl Fn(&Dynamic) -> bool) -> bool {
    let inner = |item: &Dynamic| holds(item, is_of_kind);
    is_of_kind(value)
        || value.read_lock::<Array>().is_some_and(|array| array.iter().any(inner))
        || value.read_lock::<Map>().is_some_and(|map| map.values().any(inner))
        || value.read_lock::<Hash>().is_some_and(|hash| hash.0.borrow().defaults.is_stored_at_once)
}

/// Copies a value and every shared collection and instance in it. Each new `Hash` and `Set` is added
/// to `tables`.
pub fn deep_copy(engine: &Engine, value: &Dynamic, tables: &mut Vec<Hash>) -> Native<Dynamic> {
    check_stack(engine)?;
    let mut copy = value.flatten_clone();
    if let Some(table) = Hash::within(value) {
        let table = table.copy_with(engine, |item| deep_copy(engine, &item, tables))?;
        tables.push(table.clone());
        return Ok(if value.is::<Set>() {
            Dynamic::from(Set(table))
        } else {
            Dynamic::from(table)
        });
    }
    if let Some(list) = List::within(value) {
        let items = deep_copy(engine, &list.to_array()?.into(), tables)?;
        return Ok(Dynamic::from(List::from(items.cast::<Array>())));
    }
    if let Some(heap) = value.read_lock::<Heap>() {
        return heap.copy_with(|item| deep_copy(engine, item, tables)).map(Dynamic::from);
    }
    if let Some(instance) = Instance::within(value) {
        return instance.copy_with(|field| deep_copy(engine, field, tables)).map(Dynamic::from);
    }
    if let Some(mut array) = copy.write_lock::<Array>() {
        for item in array.iter_mut() {
            *item = deep_copy(engine, item, tables)?;
        }
    }
    if let Some(mut map) = copy.write_lock::<Map>() {
        for item in map.values_mut() {
            *item = deep_copy(engine, item, tables)?;
        }
    }
    Ok(copy)
}
