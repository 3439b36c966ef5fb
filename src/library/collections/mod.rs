//! `List`, `Hash`, `Set`, `Heap` and `memoize`.

mod hash;
mod heap;
pub mod list;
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
    combine_with_exported_module!(&mut module, "heap", heap::heaps);
    combine_with_exported_module!(&mut module, "list", list::lists);
    combine_with_exported_module!(&mut module, "set", set::sets);
    combine_with_exported_module!(&mut module, "memoize", memoize::memoize);
    module
}

/// Returns the first item of a `Hash` or a `Set`, without copying the collection as a loop would.
/// Returns `None` if it is empty, or is any other value.
pub fn first_entry(collection: &Dynamic) -> Option<Dynamic> {
    if let Some(hash) = collection.read_lock::<Hash>() {
        return Some(hash.first()?.into_pair());
    }
    Some(collection.read_lock::<Set>()?.0.first()?.key)
}

/// Fails early for a range that is too long for a `Hash` or a `Set`. A range's items all differ, so
/// each would need an entry; an array's items may repeat, so an array always passes.
pub fn check_room_for_keys(items: &Sequence) -> Native<()> {
    if items.is_array() {
        return Ok(());
    }
    check_entries(iteration::length(items).unwrap_or(0))
}
