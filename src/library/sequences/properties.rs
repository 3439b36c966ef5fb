//! The methods of an array that can be called without parentheses too, as in Ruby.
//!
//! A range has no such properties, since `(1..10).sum` would leave out the 10 that a Ruby
//! programmer expects.

use rhai::Array;
use rhai::plugin::*;

use super::AnyInt;
use super::arrays::as_sequence;
use super::groups::groups;
use super::order::order;
use super::search::search;
use super::selection::selection;
use super::totals::totals;
use crate::language::Native;
use crate::language::values::hash::Hash;
use crate::language::values::iteration::Sequence;

#[export_module]
pub mod properties {
    #[rhai_fn(get = "count", pure, return_raw)]
    pub fn count(context: NativeCallContext, array: &mut Array) -> Native<AnyInt> {
        as_sequence(array, |items| totals::count(context, items))
    }

    #[rhai_fn(get = "first", pure, return_raw)]
    pub fn first(context: NativeCallContext, array: &mut Array) -> Native<Dynamic> {
        as_sequence(array, |items| search::first(context, items))
    }

    #[rhai_fn(get = "flatten", pure, return_raw)]
    pub fn flatten(context: NativeCallContext, array: &mut Array) -> Native<Sequence> {
        as_sequence(array, |items| selection::flatten(context, items))
    }

    #[rhai_fn(get = "join", pure, return_raw)]
    pub fn join(context: NativeCallContext, array: &mut Array) -> Native<String> {
        as_sequence(array, |items| totals::join(context, items))
    }

    #[rhai_fn(get = "last", pure, return_raw)]
    pub fn last(context: NativeCallContext, array: &mut Array) -> Native<Dynamic> {
        as_sequence(array, |items| search::last(context, items))
    }

    #[rhai_fn(get = "max", pure, return_raw)]
    pub fn max(context: NativeCallContext, array: &mut Array) -> Native<Dynamic> {
        as_sequence(array, |items| order::max(context, items))
    }

    #[rhai_fn(get = "min", pure, return_raw)]
    pub fn min(context: NativeCallContext, array: &mut Array) -> Native<Dynamic> {
        as_sequence(array, |items| order::min(context, items))
    }

    #[rhai_fn(get = "sample", pure, volatile, return_raw)]
    pub fn sample(context: NativeCallContext, array: &mut Array) -> Native<Dynamic> {
        as_sequence(array, |items| order::sample(context, items))
    }

    #[rhai_fn(get = "sum", pure, return_raw)]
    pub fn sum(context: NativeCallContext, array: &mut Array) -> Native<Dynamic> {
        as_sequence(array, |items| totals::sum(context, items))
    }

    #[rhai_fn(get = "tally", pure, return_raw)]
    pub fn tally(context: NativeCallContext, array: &mut Array) -> Native<Hash> {
        as_sequence(array, |items| groups::tally(context, items))
    }

    #[rhai_fn(get = "uniq", pure, return_raw)]
    pub fn uniq(context: NativeCallContext, array: &mut Array) -> Native<Sequence> {
        as_sequence(array, |items| selection::uniq(context, items))
    }
}
