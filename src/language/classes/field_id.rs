//! A number for each name of a field, which is quicker to compare than its text.

use std::cell::RefCell;

use rhai::ImmutableString;
use rustc_hash::FxHashMap;

thread_local! {
    static IDS: RefCell<FxHashMap<ImmutableString, FieldId>> = RefCell::default();
}

/// Fields of the same name have the same id, in every class.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FieldId(usize);

impl FieldId {
    pub fn of(name: &ImmutableString) -> Self {
        IDS.with_borrow_mut(|ids| {
            let next = Self(ids.len());
            *ids.entry(name.clone()).or_insert(next)
        })
    }
}
