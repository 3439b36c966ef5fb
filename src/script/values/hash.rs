//! What a script's `Hash` and `Set` hold.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{Array, Dynamic, Engine, NativeCallContext};

use super::entries::{Entries, HashEntry};
use super::key::Key;
use super::parts::pair;
use super::sizes::check_length;
use crate::script::Native;

/// Clones are the same hash.
#[derive(Debug, Clone, Default)]
pub struct Hash(Rc<RefCell<HashContents>>);

#[derive(Debug, Default)]
struct HashContents {
    entries: Entries,
    default: Dynamic,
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
        Self(Rc::new(RefCell::new(HashContents { default, ..HashContents::default() })))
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

    /// Tells it from every other hash.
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

    pub fn default_value(&self) -> Dynamic {
        self.0.borrow().default.clone()
    }

    /// An array or a map comes as a shared value, through which it can be changed in place.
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

    /// `change` finds `nil` for a new key.
    #[inline]
    pub fn update(
        &self,
        engine: &Engine,
        key: Dynamic,
        change: impl FnOnce(&mut Dynamic),
    ) -> Native<()> {
        let hashed = Key::of(engine, &key)?;
        let entries = &mut self.0.borrow_mut().entries;
        let change = |value: &mut Dynamic| {
            change(value);
            if value.is_array() || value.is_map() {
                *value = value.take().into_shared();
            }
        };
        match entries.get_mut(&hashed) {
            Some(entry) => change(&mut entry.value),
            None => {
                check_length(entries.len() + 1)?;
                let mut value = Dynamic::UNIT;
                change(&mut value);
                entries.insert(hashed, HashEntry { key, value });
            }
        }
        Ok(())
    }

    pub fn remove(&self, key: &Key) -> Option<Dynamic> {
        self.0.borrow_mut().entries.remove(key).map(|entry| entry.value.flatten())
    }

    pub fn clear(&self) {
        self.0.borrow_mut().entries = Entries::default();
    }

    pub fn copy(&self, engine: &Engine) -> Native<Self> {
        let copy = Self::with_default(self.default_value());
        self.entries()
            .into_iter()
            .try_for_each(|entry| copy.set(engine, entry.key, entry.value))?;
        Ok(copy)
    }

    /// Whether it has the same keys, in any order, with values that the named function takes for equal.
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

/// A value that shares no `Hash` or `Set` of its own with the given one.
pub fn fresh(engine: &Engine, value: Dynamic) -> Native<Dynamic> {
    if let Some(hash) = value.read_lock::<Hash>() {
        return hash.copy(engine).map(Dynamic::from);
    }
    if let Some(set) = value.read_lock::<Set>() {
        return set.0.copy(engine).map(|copy| Dynamic::from(Set(copy)));
    }
    Ok(value)
}

/// Its items are the keys. Clones are the same set.
#[derive(Debug, Clone, Default)]
pub struct Set(pub Hash);

impl Set {
    pub fn items(&self) -> Array {
        self.0.keys()
    }

    /// Of the items that `other` has, or of those that it has not.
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
