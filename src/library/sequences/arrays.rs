//! Operators for arrays and strings, and the replacements for Rhai's functions on arrays and maps.
//!
//! The replacements call closures as all other functions here do, so they take pairs apart and refuse
//! a test that gives no `bool`. Rhai's own documentation describes them.

use std::any::TypeId;

use rhai::plugin::*;
use rhai::{Array, FnPtr, Map};

use super::order::sort_array_by;
use super::search::first_with;
use super::selection::selection;
use super::totals::totals;
use super::{AnyInt, expect_count};
use crate::language::Native;
use crate::language::callback::{Callback, verdict};
use crate::language::explained::Explained;
use crate::language::integers::Big;
use crate::language::values::equality::equal;
use crate::language::values::iteration::Sequence;
use crate::language::values::list::place_of;
use crate::language::values::sizes::{check_bytes, check_length};
use crate::library::growth::{items_within, push_copies};

pub fn install(engine: &mut Engine) {
    for repeated in [TypeId::of::<Array>(), TypeId::of::<ImmutableString>(), TypeId::of::<char>()] {
        for times in [TypeId::of::<i64>(), TypeId::of::<Big>()] {
            engine.register_raw_fn("*", [repeated, times], |context, operands| {
                repeat(context.engine(), operands[0], operands[1])
            });
        }
    }
    // Only a raw function can tell whether its array is a constant, which a comparer must not sort.
    let types = [TypeId::of::<Array>(), TypeId::of::<FnPtr>()];
    engine.register_raw_fn("sort_by", types, |context, arguments| {
        let function = arguments[1].take().cast();
        sort_array_by(&context, arguments[0], function)
    });
}

fn repeat(engine: &Engine, repeated: &Dynamic, times: &AnyInt) -> Native<Dynamic> {
    let times = expect_count(engine, times)?;
    let Some(array) = repeated.read_lock::<Array>() else {
        let text = repeated.to_string();
        return check_bytes(text.len().saturating_mul(times)).map(|()| text.repeat(times).into());
    };
    check_length(items_within(repeated).saturating_mul(times))?;
    let mut copies = Array::new();
    push_copies(&mut copies, array.iter().cycle().take(array.len() * times))?;
    Ok(copies.into())
}

#[export_module]
pub mod arrays {
    // Rhai's own is not marked as pure, and so refuses a constant.
    #[rhai_fn(pure)]
    pub fn get(array: &mut Array, index: i64) -> Dynamic {
        place_of(index, array.len()).map_or(Dynamic::UNIT, |place| array[place].clone())
    }

    #[rhai_fn(pure, return_raw)]
    pub fn map(context: NativeCallContext, array: &mut Array, map: FnPtr) -> Native<Sequence> {
        as_sequence(array, |items| selection::map(context, items, map))
    }

    #[rhai_fn(pure, return_raw)]
    pub fn filter(
        context: NativeCallContext,
        array: &mut Array,
        filter: FnPtr,
    ) -> Native<Sequence> {
        as_sequence(array, |items| selection::filter(context, items, filter))
    }

    #[rhai_fn(return_raw)]
    pub fn for_each(context: NativeCallContext, array: &mut Array, map: FnPtr) -> Native<()> {
        let action = Callback::new(&context, map);
        if action.parameters() == Some(1) && action.expects_item_as_parameter(&context) {
            let message =
                "`for_each` gives its closure the index as its parameter, and the item as `this`";
            let hint = "to get each item as the parameter, write `each(|item| ...)`";
            return Err(Explained { message: message.into(), hint: hint.into() }
                .into_error(context.call_position()));
        }
        for (index, item) in array.iter_mut().enumerate() {
            let _ = action.on_this(&context, item, index)?;
        }
        Ok(())
    }

    #[rhai_fn(pure, return_raw)]
    pub fn reduce(
        context: NativeCallContext,
        array: &mut Array,
        reducer: FnPtr,
    ) -> Native<Dynamic> {
        as_sequence(array, |items| totals::reduce(context, items, reducer))
    }

    #[rhai_fn(name = "reduce", pure, return_raw)]
    pub fn reduce_from(
        context: NativeCallContext,
        array: &mut Array,
        reducer: FnPtr,
        initial: Dynamic,
    ) -> Native<Dynamic> {
        as_sequence(array, |items| totals::reduce_from(context, items, reducer, initial))
    }

    #[rhai_fn(pure, return_raw)]
    pub fn reduce_rev(
        context: NativeCallContext,
        array: &mut Array,
        reducer: FnPtr,
    ) -> Native<Dynamic> {
        reduce_rev_from(context, array, reducer, Dynamic::UNIT)
    }

    #[rhai_fn(name = "reduce_rev", pure, return_raw)]
    pub fn reduce_rev_from(
        context: NativeCallContext,
        array: &mut Array,
        reducer: FnPtr,
        initial: Dynamic,
    ) -> Native<Dynamic> {
        let combine = indexed(&context, reducer, array);
        let mut all = array.iter_mut().enumerate().rev();
        all.try_fold(initial, |result, (index, item)| {
            combine.on_item_after(&context, Some(result), item, index)
        })
    }

    #[rhai_fn(pure, return_raw)]
    pub fn some(context: NativeCallContext, array: &mut Array, filter: FnPtr) -> Native<bool> {
        Ok(as_sequence(array, |items| first_with(&context, items, filter, true, |_| ()))?.is_some())
    }

    #[rhai_fn(pure, return_raw)]
    pub fn all(context: NativeCallContext, array: &mut Array, filter: FnPtr) -> Native<bool> {
        Ok(as_sequence(array, |items| first_with(&context, items, filter, false, |_| ()))?
            .is_none())
    }

    #[rhai_fn(pure, return_raw)]
    pub fn contains(context: NativeCallContext, array: &mut Array, value: Dynamic) -> Native<bool> {
        index_of_value(context, array, value).map(|index| index >= 0)
    }

    #[rhai_fn(name = "index_of", pure, return_raw)]
    pub fn index_of_value(
        context: NativeCallContext,
        array: &mut Array,
        value: Dynamic,
    ) -> Native<i64> {
        for (index, item) in (0..).zip(&*array) {
            if equal(&context, item, &value)? {
                return Ok(index);
            }
        }
        Ok(-1)
    }

    #[rhai_fn(pure, return_raw)]
    pub fn index_of(context: NativeCallContext, array: &mut Array, filter: FnPtr) -> Native<i64> {
        index_from(context, array, filter, 0)
    }

    #[rhai_fn(name = "index_of", pure, return_raw)]
    pub fn index_from(
        context: NativeCallContext,
        array: &mut Array,
        filter: FnPtr,
        start: i64,
    ) -> Native<i64> {
        let test = indexed(&context, filter, array);
        let mut test = test.item_calls(&context);
        for (index, item) in items_from(array, start) {
            if test.holds(item, index)? {
                return Ok(index as i64);
            }
        }
        Ok(-1)
    }

    #[rhai_fn(pure, return_raw)]
    pub fn find(context: NativeCallContext, array: &mut Array, filter: FnPtr) -> Native<Dynamic> {
        find_from(context, array, filter, 0)
    }

    #[rhai_fn(name = "find", pure, return_raw)]
    pub fn find_from(
        context: NativeCallContext,
        array: &mut Array,
        filter: FnPtr,
        start: i64,
    ) -> Native<Dynamic> {
        let index = usize::try_from(index_from(context, array, filter, start)?);
        Ok(index.map_or(Dynamic::UNIT, |index| array[index].clone()))
    }

    #[rhai_fn(pure, return_raw)]
    pub fn find_map(
        context: NativeCallContext,
        array: &mut Array,
        filter: FnPtr,
    ) -> Native<Dynamic> {
        find_map_from(context, array, filter, 0)
    }

    #[rhai_fn(name = "find_map", pure, return_raw)]
    pub fn find_map_from(
        context: NativeCallContext,
        array: &mut Array,
        filter: FnPtr,
        start: i64,
    ) -> Native<Dynamic> {
        let transform = indexed(&context, filter, array);
        let mut transform = transform.item_calls(&context);
        for (index, item) in items_from(array, start) {
            let result = transform.call(item, index)?;
            if !result.is_unit() {
                return Ok(result);
            }
        }
        Ok(Dynamic::UNIT)
    }

    #[rhai_fn(return_raw)]
    pub fn retain(context: NativeCallContext, array: &mut Array, filter: FnPtr) -> Native<Array> {
        remove_items(&context, array, filter, false)
    }

    #[rhai_fn(return_raw)]
    pub fn drain(context: NativeCallContext, array: &mut Array, filter: FnPtr) -> Native<Array> {
        remove_items(&context, array, filter, true)
    }

    #[rhai_fn(name = "filter", pure, return_raw)]
    pub fn filter_map(context: NativeCallContext, map: &mut Map, filter: FnPtr) -> Native<Map> {
        remove_properties(&context, &mut map.clone(), filter, true)
    }

    #[rhai_fn(name = "retain", return_raw)]
    pub fn retain_map(context: NativeCallContext, map: &mut Map, filter: FnPtr) -> Native<Map> {
        remove_properties(&context, map, filter, false)
    }

    #[rhai_fn(name = "drain", return_raw)]
    pub fn drain_map(context: NativeCallContext, map: &mut Map, filter: FnPtr) -> Native<Map> {
        remove_properties(&context, map, filter, true)
    }
}

/// Lets a function for any sequence work on the array, without a copy.
pub fn as_sequence<T>(array: &mut Array, work: impl FnOnce(&mut Sequence) -> T) -> T {
    let sequence = Dynamic::from_array(std::mem::take(array));
    let mut sequence = scopeguard::guard(sequence, |sequence| *array = sequence.cast());
    work(&mut sequence)
}

fn indexed(context: &NativeCallContext, function: FnPtr, array: &mut Array) -> Callback {
    as_sequence(array, |items| Callback::indexed(context, function, items))
}

/// Returns the items from `start` on, with their indexes. A negative `start` counts from the back.
fn items_from(array: &mut Array, start: i64) -> impl Iterator<Item = (usize, &mut Dynamic)> {
    let start = if start < 0 { (array.len() as i64).saturating_add(start).max(0) } else { start };
    array.iter_mut().enumerate().skip(start.try_into().unwrap_or(usize::MAX))
}

/// Removes and gives the items for which the test gives `unwanted`.
fn remove_items(
    context: &NativeCallContext,
    array: &mut Array,
    test: FnPtr,
    unwanted: bool,
) -> Native<Array> {
    let test = indexed(context, test, array);
    let mut test = test.item_calls(context);
    let verdicts = items_from(array, 0).map(|(index, item)| test.holds(item, index));
    let mut verdicts = verdicts.collect::<Native<Vec<bool>>>()?.into_iter();
    Ok(array.extract_if(.., |_| verdicts.next() == Some(unwanted)).collect())
}

fn remove_properties(
    context: &NativeCallContext,
    map: &mut Map,
    test: FnPtr,
    unwanted: bool,
) -> Native<Map> {
    let test = Callback::new(context, test);
    let verdicts = map.iter_mut().enumerate().map(|(index, (key, value))| {
        verdict(context.engine(), &test.on_item_after(context, Some(key.into()), value, index)?)
    });
    let mut verdicts = verdicts.collect::<Native<Vec<bool>>>()?.into_iter();
    Ok(map.extract_if(.., |_, _| verdicts.next() == Some(unwanted)).collect())
}
