//! An entry of a `Hash` while a chain works on it, as in `h[k].push(1)` and `h[k].n += 1`.

use std::rc::Rc;

use rhai::{Dynamic, Engine, EvalAltResult, Position};

use super::hash::{Hash, PendingEntry};
use super::key::Key;
use super::same::is_same;
use crate::language::Native;

#[must_use]
pub struct OpenEntry<'a> {
    /// The entry's value, as a shared value. A stored entry holds the same one, and so is changed in place.
    pub value: Dynamic,
    hash: &'a Hash,
    key: Dynamic,
    hashed: Key,
    /// The value as it was, for noticing a change. It is kept only if a change would store a new
    /// entry, here or in an outer hash.
    before: Option<Dynamic>,
    is_stored: bool,
    /// Holding the pending entry keeps it from being discarded while this entry is open.
    pending: Option<Rc<PendingEntry>>,
}

impl Hash {
    pub fn open(&self, engine: &Engine, key: Dynamic) -> Native<OpenEntry<'_>> {
        let hashed = Key::of(engine, &key)?;
        let mut stored = self.share(&hashed);
        if stored.is_none() && self.store_default(engine, &key)? {
            stored = self.share(&hashed);
        }
        let is_stored = stored.is_some();
        let pending = if is_stored { None } else { self.pending_entry(engine, &key)? };
        let value = match (stored, &pending) {
            (Some(value), _) => value,
            (None, Some(pending)) => pending.value.clone(),
            (None, None) => self.default_value().into_shared(),
        };
        let before =
            if !is_stored || self.is_pending() { Some(value.flatten_clone()) } else { None };
        Ok(OpenEntry { value, hash: self, key, hashed, before, is_stored, pending })
    }
}

impl OpenEntry<'_> {
    /// Stores a new entry if it was assigned to, or has changed.
    pub fn close(self, engine: &Engine, is_assigned: bool) -> Native<()> {
        let Self { value, hash, key, hashed, before, is_stored, pending } = self;
        let is_changed = match &before {
            Some(before) => is_assigned || !is_same(engine, before, &value)?,
            None => false,
        };
        if is_stored || (pending.is_some() && hash.contains(&hashed)) {
            if !value.is_array() && !value.is_map() {
                drop(value);
                hash.unshare(&hashed);
            }
            return if is_changed { hash.note_change(engine) } else { Ok(()) };
        }
        if !is_changed {
            return Ok(());
        }
        // A closure has stored the same key meanwhile, and one of the two changes would be lost.
        if hash.contains(&hashed) {
            return Err(EvalAltResult::ErrorDataRace(String::new(), Position::NONE).into());
        }
        hash.set(engine, key, value.flatten())
    }
}
