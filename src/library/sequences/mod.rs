//! Ruby's methods for anything that a `for` loop takes.
//!
//! The sequence is passed as `&mut`, though never changed, because Rhai copies any other argument.

mod arrangements;
mod arrays;
mod averages;
mod groups;
mod order;
mod preview;
mod properties;
mod search;
mod selection;
mod sorting;
mod totals;

use std::cmp::Ordering;

use num_traits::{Signed, ToPrimitive};
use rhai::{Dynamic, Engine, Module, combine_with_exported_module, exported_module};

use crate::language::Native;
use crate::language::direct_calls::{Fold, ShortCut, ShortCuts};
use crate::language::host::thrown;
use crate::language::integers::expect_integer;
use crate::language::natives::Natives;

pub use totals::totals::count as count_items;

/// An integer of either size.
type AnyInt = Dynamic;

pub fn module() -> Module {
    let mut module = Module::new();
    combine_with_exported_module!(&mut module, "arrangements", arrangements::arrangements);
    combine_with_exported_module!(&mut module, "averages", averages::averages);
    combine_with_exported_module!(&mut module, "groups", groups::groups);
    combine_with_exported_module!(&mut module, "order", order::order);
    combine_with_exported_module!(&mut module, "search", search::search);
    combine_with_exported_module!(&mut module, "selection", selection::selection);
    combine_with_exported_module!(&mut module, "totals", totals::totals);
    module
}

pub fn install(engine: &mut Engine, natives: &Natives) {
    arrays::install(engine);
    preview::install(engine);
    natives.register(engine, exported_module!(arrays::arrays));
    natives.register(engine, exported_module!(properties::properties));
    natives.register(engine, exported_module!(sorting::sorting));
}

pub fn add_short_cuts(short_cuts: &ShortCuts) {
    short_cuts.add("first", 1, ShortCut::Item(0));
    short_cuts.add("last", 1, ShortCut::Item(-1));
    for (name, fold) in [
        ("all", Fold::All),
        ("any", Fold::Any),
        ("count", Fold::Count),
        ("each", Fold::Each),
        ("filter", Fold::Keep(true)),
        ("find", Fold::Find),
        ("map", Fold::Map),
        ("max_by", Fold::Extreme(Ordering::Greater)),
        ("min_by", Fold::Extreme(Ordering::Less)),
        ("reject", Fold::Keep(false)),
        ("sum", Fold::Sum),
    ] {
        short_cuts.add(name, 2, ShortCut::Fold(fold));
    }
}

/// Reads a number of items. One that is too large for a `usize` becomes `usize::MAX`.
pub fn expect_count(engine: &Engine, count: &AnyInt) -> Native<usize> {
    let count = expect_integer(engine, count)?;
    if count.is_negative() {
        return Err(thrown("the count cannot be negative"));
    }
    Ok(count.to_usize().unwrap_or(usize::MAX))
}
