//! The `Hash` class.

use rhai::plugin::*;
use rhai::{Array, Map};

use crate::language::Native;
use crate::language::host::thrown;
use crate::language::values::inspect::{Layout, inspect};
use crate::language::values::iteration::{Sequence, visit_all};
use crate::language::values::key::Key;

#[export_module]
pub mod hashes {
    pub type Hash = crate::language::values::hash::Hash;

    /// An empty table from keys to values, kept in the order of insertion. Keys may be numbers,
    /// strings, characters or arrays of them. A missing key reads as `default`, or as `nil`; each such
    /// key gets its own copy of the default, which is stored when it is changed. Unlike an array, a `Hash` is not copied when it is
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
        Hash::with_default(default)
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
            for (key, value) in map.iter() {
                hash.set(engine, key.into(), value.clone())?;
            }
            return Ok(hash);
        }
        visit_all(&context, pairs, |pair, _| {
            match pair.read_lock::<Array>().as_deref().map(Vec::as_slice) {
                Some([key, value]) => hash.set(engine, key.clone(), value.clone()),
                _ => Err(thrown("each item must be a pair: [key, value]")),
            }
        })?;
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
        hash.keys()
    }

    /// The values of a `Hash`, as an array.
    ///
    /// ```console
    /// >> "jotto".tally().values()
    /// => [1, 2, 2]
    /// ```
    #[rhai_fn(name = "values", get = "values")]
    pub fn values(hash: Hash) -> Array {
        hash.values()
    }

    /// The value of a key, or `fallback` if the `Hash` does not have the key.
    ///
    /// ```console
    /// >> "jotto".tally().fetch('z', 0)
    /// => 0
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn fetch(
        context: NativeCallContext,
        hash: &mut Hash,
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
    #[rhai_fn(name = "delete", name = "remove", pure, volatile, return_raw)]
    pub fn delete(context: NativeCallContext, hash: &mut Hash, key: Dynamic) -> Native<Dynamic> {
        Ok(hash.remove(context.engine(), &key)?.unwrap_or_default())
    }

    #[rhai_fn(pure, return_raw)]
    pub fn contains(context: NativeCallContext, hash: &mut Hash, key: Dynamic) -> Native<bool> {
        Ok(hash.contains(&Key::of(context.engine(), &key)?))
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

    #[rhai_fn(volatile, return_raw)]
    pub fn clear(context: NativeCallContext, hash: Hash) -> Native<()> {
        hash.clear(context.engine())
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
