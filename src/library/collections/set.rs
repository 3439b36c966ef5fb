//! The `Set` class.

use rhai::plugin::*;

use super::check_room_for_keys;
use super::hash::hashes;
use crate::language::Native;
use crate::language::host::thrown;
use crate::language::values::hash::Hash;
use crate::language::values::inspect::{Layout, inspect};
use crate::language::values::iteration::{Sequence, visit_all};

#[export_module]
pub mod sets {
    pub type Set = crate::language::values::hash::Set;

    /// A set, empty or of a sequence's items, kept in the order of insertion. Its items may be what a
    /// key of a `Hash` may be, and like a `Hash` it is not copied when it is assigned or passed.
    ///
    /// It has `len()`, `is_empty()`, `in`, `==` and `clear()`, and is a sequence. `|`, `&` and `-` give
    /// the union, the intersection and the difference.
    ///
    /// ```console
    /// >> letters = Set("jotto"); ['t' in letters, letters & Set("toy")]
    /// => [true, Set['o', 't']]
    /// ```
    #[rhai_fn(name = "Set", volatile)]
    pub fn new() -> Set {
        Set::default()
    }

    #[rhai_fn(name = "Set", volatile, return_raw)]
    pub fn of(context: NativeCallContext, mut items: Sequence) -> Native<Set> {
        let set = Set::default();
        check_room_for_keys(&items)?;
        visit_all(&context, &mut items, |item, _| {
            set.0.set(context.engine(), item.take(), Dynamic::UNIT)
        })?;
        Ok(set)
    }

    /// Puts an item into a `Set`, and says whether it is new there.
    ///
    /// ```console
    /// >> seen = Set(); [seen.add([0, 1]), seen.add([0, 1]), seen]
    /// => [true, false, Set[[0, 1]]]
    /// ```
    #[rhai_fn(pure, volatile, return_raw)]
    pub fn add(context: NativeCallContext, set: &mut Set, item: Dynamic) -> Native<bool> {
        let before = set.0.len();
        set.0.set(context.engine(), item, Dynamic::UNIT).map(|()| set.0.len() > before)
    }

    #[rhai_fn(name = "delete", name = "remove", pure, volatile, return_raw)]
    pub fn delete(context: NativeCallContext, set: &mut Set, item: Dynamic) -> Native<bool> {
        Ok(set.0.remove(context.engine(), &item)?.is_some())
    }

    #[rhai_fn(pure, return_raw)]
    pub fn contains(context: NativeCallContext, set: &mut Set, item: Dynamic) -> Native<bool> {
        hashes::contains(context, &mut set.0, item)
    }

    #[rhai_fn(name = "len", name = "length", get = "length")]
    pub fn len(set: Set) -> i64 {
        set.0.len() as i64
    }

    #[rhai_fn(get = "len")]
    pub fn len_property(set: Set) -> i64 {
        len(set)
    }

    #[rhai_fn(name = "is_empty", get = "is_empty")]
    pub fn is_empty(set: Set) -> bool {
        set.0.len() == 0
    }

    #[rhai_fn(volatile, return_raw)]
    pub fn clear(context: NativeCallContext, set: Set) -> Native<()> {
        set.0.clear(context.engine())
    }

    #[rhai_fn(name = "|", return_raw)]
    pub fn union(context: NativeCallContext, left: Set, right: Set) -> Native<Set> {
        of(context, [left.items(), right.items()].concat().into())
    }

    #[rhai_fn(name = "|=", return_raw)]
    pub fn unite(context: NativeCallContext, left: &mut Set, right: Set) -> Native<()> {
        unshare(&context, &mut left.0)?;
        right.items().into_iter().try_for_each(|item| left.0.update(context.engine(), item, |_| {}))
    }

    #[rhai_fn(name = "-=", return_raw)]
    pub fn subtract(context: NativeCallContext, left: &mut Set, right: Set) -> Native<()> {
        unshare(&context, &mut left.0)?;
        right.items().iter().try_for_each(|item| left.0.remove(context.engine(), item).map(drop))
    }

    #[rhai_fn(name = "&", return_raw)]
    pub fn intersection(context: NativeCallContext, left: Set, right: Set) -> Native<Set> {
        left.part(context.engine(), &right, true)
    }

    #[rhai_fn(name = "-", return_raw)]
    pub fn difference(context: NativeCallContext, left: Set, right: Set) -> Native<Set> {
        left.part(context.engine(), &right, false)
    }

    #[rhai_fn(name = "==", return_raw)]
    pub fn same(context: NativeCallContext, left: Set, right: Set) -> Native<bool> {
        hashes::same(context, left.0, right.0)
    }

    #[rhai_fn(name = "!=", return_raw)]
    pub fn different(context: NativeCallContext, left: Set, right: Set) -> Native<bool> {
        hashes::different(context, left.0, right.0)
    }

    #[rhai_fn(name = "to_string", name = "to_debug", return_raw)]
    pub fn show(context: NativeCallContext, set: Set) -> Native<String> {
        inspect(context.engine(), &Dynamic::from(set), Layout::Plain).map_err(thrown)
    }
}

/// Gives a set a new table, as `a = a | b` would, unless nothing else has it.
fn unshare(context: &NativeCallContext, table: &mut Hash) -> Native<()> {
    if table.is_shared() {
        *table = table.copy_with(context.engine(), Ok)?;
    }
    Ok(())
}
