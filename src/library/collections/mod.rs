//! `Hash`, `Set` and `memoize`.

mod hash;
mod memoize;
mod set;

use rhai::{Dynamic, Module, combine_with_exported_module};

use crate::language::Native;
use crate::language::values::hash::{Hash, Set};
use crate::language::values::iteration::{self, Sequence};
use crate::language::values::sizes::check_entries;

pub fn module() -> Module {
    let mut module = Module::new();
    combine_with_exported_module!(&mut module, "hash", hash::hashes);
    combine_with_exported_module!(&mut module, "set", set::sets);
    combine_with_exported_module!(&mut module, "memoize", memoize::memoize);
    module
}

/// The first item of a `Hash` or a `Set` that has one, without the copy that a loop over it takes.
pub fn first_entry(collection: &Dynamic) -> Option<Dynamic> {
    let pair =
        collection.read_lock::<Hash>().and_then(|hash| hash.first()).map(|entry| entry.into_pair());
    pair.or_else(|| Some(collection.read_lock::<Set>()?.0.first()?.key))
}

/// Refuses at once a range whose items, which all differ, could not fit in a `Hash` or a `Set`.
pub fn check_distinct(items: &Sequence) -> Native<()> {
    if items.is_array() {
        return Ok(());
    }
    check_entries(iteration::length(items).unwrap_or(0))
}
