//! Replacements for those of Rhai's functions on arrays that search for a function at each item.
//! They mean the same, and Rhai's own documentation describes them.

use rhai::plugin::*;
use rhai::{Array, FnPtr};

use crate::script::Native;
use crate::script::library::callback::RhaiCallback;
use crate::script::values::equality::equal;

#[export_module]
pub mod quick_arrays {
    #[rhai_fn(pure, return_raw)]
    pub fn map(context: NativeCallContext, array: &mut Array, map: FnPtr) -> Native<Array> {
        RhaiCallback::new(&context, "map", map).map(&context, array)
    }

    #[rhai_fn(return_raw)]
    pub fn for_each(context: NativeCallContext, array: &mut Array, map: FnPtr) -> Native<()> {
        let action = RhaiCallback::new(&context, "for_each", map);
        let mut all = array.iter_mut().enumerate();
        all.try_for_each(|(index, item)| action.call_on_this(&context, item, index).map(drop))
    }

    #[rhai_fn(pure, return_raw)]
    pub fn reduce(
        context: NativeCallContext,
        array: &mut Array,
        reducer: FnPtr,
        initial: Dynamic,
    ) -> Native<Dynamic> {
        let combine = RhaiCallback::new(&context, "reduce", reducer);
        let mut all = array.iter_mut().enumerate();
        all.try_fold(initial, |result, (at, item)| combine.call(&context, Some(result), item, at))
    }

    #[rhai_fn(pure, return_raw)]
    pub fn contains(context: NativeCallContext, array: &mut Array, value: Dynamic) -> Native<bool> {
        index_of(context, array, value).map(|index| index >= 0)
    }

    #[rhai_fn(pure, return_raw)]
    pub fn index_of(context: NativeCallContext, array: &mut Array, value: Dynamic) -> Native<i64> {
        for (index, item) in (0..).zip(&*array) {
            if equal(&context, item, &value)? {
                return Ok(index);
            }
        }
        Ok(-1)
    }
}
