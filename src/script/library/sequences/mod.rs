//! Ruby's methods for anything that a `for` loop takes.
//!
//! The sequence is passed as `&mut`, though never changed, because Rhai copies any other argument.

mod arrangements;
mod arrays;
mod groups;
mod order;
mod quick_arrays;
mod search;
mod selection;
mod totals;

use std::any::TypeId;

use num_traits::{Signed, ToPrimitive};
use rhai::{Array, Dynamic, Engine, Module, combine_with_exported_module, exported_module};

use crate::script::Native;
use crate::script::host::thrown;
use crate::script::integers::expect_integer;
pub use selection::slice_bounds;

/// An integer of either size.
type AnyInt = Dynamic;

/// An array has these without parentheses too, as in Ruby. A range does not, since `(1..10).sum`
/// would leave out the 10 that a Ruby programmer expects.
const ARRAY_PROPERTIES: [&str; 11] =
    ["count", "first", "flatten", "join", "last", "max", "min", "sample", "sum", "tally", "uniq"];

pub fn module() -> Module {
    let mut module = Module::new();
    combine_with_exported_module!(&mut module, "arrangements", arrangements::arrangements);
    combine_with_exported_module!(&mut module, "groups", groups::groups);
    combine_with_exported_module!(&mut module, "order", order::order);
    combine_with_exported_module!(&mut module, "search", search::search);
    combine_with_exported_module!(&mut module, "selection", selection::selection);
    combine_with_exported_module!(&mut module, "totals", totals::totals);
    module
}

pub fn install(engine: &mut Engine) {
    arrays::install(engine);
    engine.register_global_module(exported_module!(quick_arrays::quick_arrays).into());
    for name in ARRAY_PROPERTIES {
        engine.register_raw_fn(
            format!("get${name}"),
            [TypeId::of::<Array>()],
            move |context, array| context.call_native_fn_raw(name, true, array),
        );
    }
}

/// A number of items. All that are too large to count are alike.
pub fn expect_count(engine: &Engine, count: &AnyInt) -> Native<usize> {
    let count = expect_integer(engine, count)?;
    if count.is_negative() {
        return Err(thrown("the count cannot be negative"));
    }
    Ok(count.to_usize().unwrap_or(usize::MAX))
}
