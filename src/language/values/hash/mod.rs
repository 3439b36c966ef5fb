//! What a script's `Hash` and `Set` hold.

mod defaults;
mod entries;

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use rhai::{Array, Dynamic, Engine, NativeCallContext};

use super::key::Key;
use super::loans::is_array_or_map;
use super::parts::pair;
use super::sizes::check_entries;
use crate::language::Native;
pub(super) use defaults::PendingEntry;
use defaults::{Defaults, PendingLink, deep_copy};
use entries::{Entries, HashEntry};

/// A script's `Hash`. Clones share their contents.
#[derive(Debug, Clone, Default)]
pub struct Hash(Rc<RefCell<HashContents>>);

#[derive(Debug, Default)]
struct HashContents {
    entries: Entries,
    defaults: Defaults,
    /// This is set while the hash is part of a pending copy of another hash's default. The first
    /// change stores that copy.
    pending_entry: Option<PendingLink>,
}

#[derive(Debug)]
pub struct WeakHash(Weak<RefCell<HashContents>>);

impl WeakHash {
    pub fn holders(&self) -> usize {
        self.0.strong_count()
    }
}

impl HashEntry {
    pub fn into_pair(self) -> Dynamic {
        pair(self.key, self.value)
    }

    fn copy(&self) -> Self {
        Self { key: self.key.clone(), value: self.value.flatten_clone() }
    }
}

impl Hash {
    pub fn with_default(default: Dynamic) -> Self {
        Self(Rc::new(RefCell::new(HashContents {
            defaults: Defaults::new(default),
            ..HashContents::default()
        })))
    }

    /// Returns the value itself if it is a `Hash`, or the hash that holds the items of a `Set`.
    #[inline]
    pub fn within(value: &Dynamic) -> Option<Self> {
        let of_set = || value.read_lock::<Set>().map(|set| set.0.clone());
        value.read_lock::<Self>().map(|hash| hash.clone()).or_else(of_set)
    }

    pub fn keys(&self) -> Array {
        self.0.borrow().entries.iter().map(|entry| entry.key.clone()).collect()
    }

    pub fn values(&self) -> Array {
        self.0.borrow().entries.iter().map(|entry| entry.value.flatten_clone()).collect()
    }

    pub fn len(&self) -> usize {
        self.0.borrow().entries.len()
    }

    /// Returns a number that tells this hash from every other.
    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    pub fn entries(&self) -> Vec<HashEntry> {
        self.0.borrow().entries.iter().map(HashEntry::copy).collect()
    }

    pub fn pairs(&self) -> Array {
        self.entries().into_iter().map(HashEntry::into_pair).collect()
    }

    pub fn first(&self) -> Option<HashEntry> {
        self.0.borrow().entries.iter().next().map(HashEntry::copy)
    }

    /// Returns the last `count` entries, or all if there are fewer.
    pub fn last(&self, count: usize) -> Vec<HashEntry> {
        let contents = self.0.borrow();
        let mut last =
            Vec::from_iter(contents.entries.iter().rev().take(count).map(HashEntry::copy));
        last.reverse();
        last
    }

    /// Whether there is a clone of this hash.
    pub fn is_shared(&self) -> bool {
        Rc::strong_count(&self.0) > 1
    }

    pub(super) fn default_value(&self) -> Dynamic {
        self.0.borrow().defaults.value.clone()
    }

    /// Returns `hash[key]`. An array or a map may come as a shared value, which must not be
    /// changed.
    #[inline]
    pub fn read(&self, engine: &Engine, key: &Dynamic) -> Native<Dynamic> {
        if let Some(value) = self.get(&Key::of(engine, key)?) {
            return Ok(value);
        }
        if self.store_default(engine, key)? {
            return self.read(engine, key);
        }
        Ok(self
            .pending_entry(engine, key)?
            .map_or_else(|| self.default_value(), |entry| entry.value.clone()))
    }

    /// Stores a copy of the default under a missing key, if the default holds a `List`, a `Heap` or an instance.
    /// Returns whether it did.
    pub(super) fn store_default(&self, engine: &Engine, key: &Dynamic) -> Native<bool> {
        if !self.0.borrow().defaults.is_stored_at_once {
            return Ok(false);
        }
        let copy = deep_copy(engine, &self.default_value(), &mut Vec::new())?;
        self.set(engine, key.flatten_clone(), copy).map(|()| true)
    }

    /// Returns the pending copy of the default for a missing key, or `None` if a plain copy will
    /// do.
    pub(super) fn pending_entry(
        &self,
        engine: &Engine,
        key: &Dynamic,
    ) -> Native<Option<Rc<PendingEntry>>> {
        let defaults = &self.0.borrow().defaults;
        if !defaults.holds_tables {
            return Ok(None);
        }
        defaults.pending_entry(engine, self.downgrade(), key).map(Some)
    }

    fn downgrade(&self) -> WeakHash {
        WeakHash(Rc::downgrade(&self.0))
    }

    fn set_pending_entry(&self, entry: PendingLink) {
        self.0.borrow_mut().pending_entry = Some(entry);
    }

    #[inline]
    pub fn is_pending(&self) -> bool {
        self.0.borrow().pending_entry.is_some()
    }

    /// If this hash is part of a pending copy of a default, stores that copy in its owner.
    #[inline]
    pub(super) fn note_change(&self, engine: &Engine) -> Native<()> {
        let Some(entry) = self.0.borrow_mut().pending_entry.take().and_then(|link| link.upgrade())
        else {
            return Ok(());
        };
        let Some(owner) = entry.owner.0.upgrade() else { return Ok(()) };
        let owner = Self(owner);
        if owner.contains(&Key::of(engine, &entry.key)?) {
            return Ok(());
        }
        owner.set(engine, entry.key.clone(), entry.value.clone())
    }

    /// Makes a stored value shared, and returns it.
    #[inline]
    pub(super) fn share(&self, key: &Key) -> Option<Dynamic> {
        let mut contents = self.0.borrow_mut();
        let value = &mut contents.entries.get_mut(key)?.value;
        *value = value.take().into_shared();
        Some(value.clone())
    }

    pub(super) fn unshare(&self, key: &Key) {
        if let Some(entry) = self.0.borrow_mut().entries.get_mut(key) {
            entry.value = entry.value.take().flatten();
        }
    }

    /// Changes a stored number in place, as a short cut. Both `change` and this method return
    /// whether the change was made.
    #[inline]
    pub fn change_stored(&self, key: &Key, change: impl FnOnce(&mut Dynamic) -> bool) -> bool {
        let contents = &mut *self.0.borrow_mut();
        contents.pending_entry.is_none()
            && contents.entries.get_mut(key).is_some_and(|entry| change(&mut entry.value))
    }

    /// Returns a stored value. An array or a map comes as a shared value, so that it is not copied.
    #[inline]
    pub fn get(&self, key: &Key) -> Option<Dynamic> {
        self.0.borrow().entries.get(key).map(|entry| entry.value.clone())
    }

    #[inline]
    pub fn contains(&self, key: &Key) -> bool {
        self.0.borrow().entries.contains(key)
    }

    #[inline]
    pub fn set(&self, engine: &Engine, key: Dynamic, value: Dynamic) -> Native<()> {
        self.update(engine, key, |old| *old = value)
    }

    /// Lets `change` set the value of a key. For a new key, the old value is `nil`.
    #[inline]
    pub fn update(
        &self,
        engine: &Engine,
        key: Dynamic,
        change: impl FnOnce(&mut Dynamic),
    ) -> Native<()> {
        let hashed = Key::of(engine, &key)?;
        self.note_change(engine)?;
        let HashContents { entries, defaults, .. } = &mut *self.0.borrow_mut();
        let change = |value: &mut Dynamic| {
            change(value);
            if is_array_or_map(value) {
                *value = value.take().into_shared();
            }
        };
        match entries.get_mut(&hashed) {
            Some(entry) => change(&mut entry.value),
            None => {
                check_entries(entries.len() + 1)?;
                let mut value = Dynamic::UNIT;
                change(&mut value);
                defaults.forget(&hashed);
                entries.insert(hashed, HashEntry { key, value });
            }
        }
        Ok(())
    }

    pub fn remove(&self, engine: &Engine, key: &Dynamic) -> Native<Option<Dynamic>> {
        let key = Key::of(engine, key)?;
        let Some(entry) = self.0.borrow_mut().entries.remove(&key) else { return Ok(None) };
        self.note_change(engine)?;
        Ok(Some(entry.value.flatten()))
    }

    pub fn clear(&self, engine: &Engine) -> Native<()> {
        let old = std::mem::take(&mut self.0.borrow_mut().entries);
        if old.len() == 0 { Ok(()) } else { self.note_change(engine) }
    }

    /// Returns a new hash with the same default and keys, whose values are made by `copy_value`.
    pub fn copy_with(
        &self,
        engine: &Engine,
        mut copy_value: impl FnMut(Dynamic) -> Native<Dynamic>,
    ) -> Native<Self> {
        let copy = Self::with_default(self.default_value());
        for HashEntry { key, value } in self.entries() {
            copy.set(engine, key, copy_value(value)?)?;
        }
        Ok(copy)
    }

    /// Whether both hashes have the same keys, in any order, with values that the named function
    /// finds equal.
    pub fn equals_by(
        &self,
        context: &NativeCallContext,
        other: &Self,
        function: &str,
    ) -> Native<bool> {
        if self.len() != other.len() || self.address() == other.address() {
            return Ok(self.len() == other.len());
        }
        for HashEntry { key, value } in self.entries() {
            let Some(theirs) = other.get(&Key::of(context.engine(), &key)?) else {
                return Ok(false);
            };
            if !context.call_native_fn::<bool>(function, (value, theirs.flatten()))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// A script's `Set`, whose items are the keys of a hash. Clones share their contents.
#[derive(Debug, Clone, Default)]
pub struct Set(pub Hash);

impl Set {
    pub fn items(&self) -> Array {
        self.0.keys()
    }

    /// Returns the set of the items that are in `other`, or of those that are not.
    pub fn part(&self, engine: &Engine, other: &Self, is_in_other: bool) -> Native<Self> {
        let part = Self::default();
        for item in self.items() {
            if other.0.contains(&Key::of(engine, &item)?) == is_in_other {
                part.0.set(engine, item, Dynamic::UNIT)?;
            }
        }
        Ok(part)
    }
}
