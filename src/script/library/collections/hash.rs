//! The `Hash` class.

use std::cell::RefCell;
use std::rc::Rc;

use hashlink::LinkedHashMap;
use rhai::plugin::*;
use rhai::{Array, Map};
use rustc_hash::FxBuildHasher;

use super::{Key, Set};
use crate::script::Native;
use crate::script::host::thrown;
use crate::script::inspect::{Layout, inspect};
use crate::script::library::growth::check_length;
use crate::script::library::iteration::{Sequence, all_items};

/// Clones are the same hash.
#[derive(Debug, Clone, Default)]
pub struct Hash(Rc<RefCell<HashContents>>);

#[derive(Debug, Default)]
struct HashContents {
    entries: LinkedHashMap<Key, HashEntry, FxBuildHasher>,
    default: Dynamic,
}

#[derive(Debug, Clone)]
pub struct HashEntry {
    pub key: Dynamic,
    pub value: Dynamic,
}

impl HashEntry {
    pub fn into_pair(self) -> Dynamic {
        vec![self.key, self.value].into()
    }

    fn copy(&self) -> Self {
        Self { key: self.key.clone(), value: self.value.flatten_clone() }
    }
}

impl Hash {
    pub fn len(&self) -> usize {
        self.0.borrow().entries.len()
    }

    /// Tells it from every other hash.
    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    pub fn entries(&self) -> Vec<HashEntry> {
        self.0.borrow().entries.values().map(HashEntry::copy).collect()
    }

    pub fn pairs(&self) -> Array {
        self.entries().into_iter().map(HashEntry::into_pair).collect()
    }

    pub fn first(&self) -> Option<HashEntry> {
        self.0.borrow().entries.front().map(|(_, entry)| entry.copy())
    }

    pub fn default_value(&self) -> Dynamic {
        self.0.borrow().default.clone()
    }

    /// An array or a map comes as a shared value, through which it can be changed in place.
    pub fn get(&self, key: &Key) -> Option<Dynamic> {
        self.0.borrow().entries.get(key).map(|entry| entry.value.clone())
    }

    pub fn set(&self, engine: &Engine, key: Dynamic, value: Dynamic) -> Native<()> {
        self.update(engine, key, |old| *old = value)
    }

    /// `change` finds `nil` for a new key.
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
        self.0.borrow_mut().entries.clear();
    }

    pub fn copy(&self, engine: &Engine) -> Native<Self> {
        let copy = hashes::with_default(self.default_value());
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

#[export_module]
pub mod hashes {
    pub type Hash = super::Hash;

    /// An empty table from keys to values, kept in the order of insertion. Keys may be numbers,
    /// strings, characters or arrays of them. A missing key reads as `default`, or as `nil`; each such
    /// key gets its own copy of the default. Unlike an array, a `Hash` is not copied when it is
    /// assigned or passed: both names are the same table.
    ///
    /// It has `len()`, `is_empty()`, `in`, `==` and `clear()`, and is a sequence of `[key, value]` pairs.
    ///
    /// ```console
    /// >> counts = Hash(0); for c in "jotto" { counts[c] += 1 } counts
    /// => {'j' => 1, 'o' => 2, 't' => 2}
    /// >> groups = Hash([]); groups[[1, 2]].push("a"); [groups, [1, 2] in groups, 3 in groups]
    /// => [{[1, 2] => ["a"]}, true, false]
    /// >> counts.filter(|letter, count| count > 1).to_hash()
    /// => {'o' => 2, 't' => 2}
    /// ```
    #[rhai_fn(name = "Hash", volatile)]
    pub fn new() -> Hash {
        Hash::default()
    }

    #[rhai_fn(name = "Hash", volatile)]
    pub fn with_default(default: Dynamic) -> Hash {
        super::Hash(Rc::new(RefCell::new(HashContents { default, ..HashContents::default() })))
    }

    /// A new `Hash` from `[key, value]` pairs, from another `Hash`, or from a map.
    ///
    /// ```console
    /// >> (1..=3).map(|n| [n, n * n]).to_hash()
    /// => {1 => 1, 2 => 4, 3 => 9}
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn to_hash(context: NativeCallContext, pairs: &mut Sequence) -> Native<Hash> {
        let (engine, hash) = (context.engine(), Hash::default());
        if let Some(map) = pairs.read_lock::<Map>() {
            return map
                .iter()
                .try_for_each(|(key, value)| hash.set(engine, key.into(), value.clone()))
                .map(|()| hash);
        }
        for pair in all_items(&context, pairs)? {
            let pair =
                pair?.try_cast::<Array>().and_then(|pair| <[Dynamic; 2]>::try_from(pair).ok());
            let [key, value] =
                pair.ok_or_else(|| thrown("each item must be a pair: [key, value]"))?;
            hash.set(engine, key, value)?;
        }
        Ok(hash)
    }

    /// The keys of a `Hash`, as an array.
    ///
    /// ```console
    /// >> "jotto".tally().keys()
    /// => ['j', 'o', 't']
    /// ```
    #[rhai_fn(name = "keys", get = "keys")]
    pub fn keys(hash: Hash) -> Array {
        hash.0.borrow().entries.values().map(|entry| entry.key.clone()).collect()
    }

    /// The values of a `Hash`, as an array.
    ///
    /// ```console
    /// >> "jotto".tally().values()
    /// => [1, 2, 2]
    /// ```
    #[rhai_fn(name = "values", get = "values")]
    pub fn values(hash: Hash) -> Array {
        hash.0.borrow().entries.values().map(|entry| entry.value.flatten_clone()).collect()
    }

    /// The value of a key, or `fallback` if the `Hash` does not have the key.
    ///
    /// ```console
    /// >> "jotto".tally().fetch('z', 0)
    /// => 0
    /// ```
    #[rhai_fn(return_raw)]
    pub fn fetch(
        context: NativeCallContext,
        hash: Hash,
        key: Dynamic,
        fallback: Dynamic,
    ) -> Native<Dynamic> {
        Ok(hash.get(&Key::of(context.engine(), &key)?).map_or(fallback, Dynamic::flatten))
    }

    /// Removes a key from a `Hash` and gives its value, or `nil`. On a `Set`, removes an item and says
    /// whether it was there.
    ///
    /// ```console
    /// >> counts = "jotto".tally(); [counts.delete('o'), counts]
    /// => [2, {'j' => 1, 't' => 2}]
    /// ```
    #[rhai_fn(name = "delete", name = "remove", pure, return_raw)]
    pub fn delete(context: NativeCallContext, hash: &mut Hash, key: Dynamic) -> Native<Dynamic> {
        Ok(hash.remove(&Key::of(context.engine(), &key)?).unwrap_or_default())
    }

    #[rhai_fn(return_raw)]
    pub fn contains(context: NativeCallContext, hash: Hash, key: Dynamic) -> Native<bool> {
        Ok(hash.get(&Key::of(context.engine(), &key)?).is_some())
    }

    #[rhai_fn(name = "len", name = "length", get = "length")]
    pub fn len(hash: Hash) -> i64 {
        hash.len() as i64
    }

    #[rhai_fn(get = "len")]
    pub fn len_property(hash: Hash) -> i64 {
        len(hash)
    }

    #[rhai_fn(name = "is_empty", get = "is_empty")]
    pub fn is_empty(hash: Hash) -> bool {
        hash.len() == 0
    }

    pub fn clear(hash: Hash) {
        hash.clear();
    }

    #[rhai_fn(name = "==", return_raw)]
    pub fn same(context: NativeCallContext, left: Hash, right: Hash) -> Native<bool> {
        left.equals_by(&context, &right, "==")
    }

    #[rhai_fn(name = "!=", return_raw)]
    pub fn different(context: NativeCallContext, left: Hash, right: Hash) -> Native<bool> {
        left.equals_by(&context, &right, "==").map(|same| !same)
    }

    #[rhai_fn(name = "to_string", name = "to_debug", return_raw)]
    pub fn show(context: NativeCallContext, hash: Hash) -> Native<String> {
        inspect(context.engine(), &Dynamic::from(hash), Layout::Plain).map_err(thrown)
    }
}
