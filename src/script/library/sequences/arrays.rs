//! Operators for arrays and strings, and the replacements for those of Rhai's functions on arrays
//! and maps that take any result of a test for `false`. Rhai's own documentation describes them.

use std::any::TypeId;

use rhai::plugin::*;
use rhai::{Array, FnPtr, Map};

use super::order::sort_array_by;
use super::search::first_with;
use super::{AnyInt, expect_count};
use crate::script::Native;
use crate::script::integers::{Big, Comparison, natural_order};
use crate::script::library::callback::{Callback, verdict};
use crate::script::library::growth::{check_bytes, check_length, items_within, push_copies};

pub fn install(engine: &mut Engine) {
    let [array, function] = [TypeId::of::<Array>(), TypeId::of::<FnPtr>()];
    for (comparison, symbol) in
        Comparison::SYMBOLS.into_iter().filter(|(_, symbol)| symbol.starts_with(['<', '>']))
    {
        engine.register_raw_fn(symbol, [array, array], move |context, arrays| {
            Ok(comparison.holds(natural_order(context.engine(), arrays[0], arrays[1])?))
        });
    }
    for repeated in [array, TypeId::of::<ImmutableString>(), TypeId::of::<char>()] {
        for times in [TypeId::of::<i64>(), TypeId::of::<Big>()] {
            engine.register_raw_fn("*", [repeated, times], |context, operands| {
                repeat(context.engine(), operands[0], operands[1])
            });
        }
    }
    engine.register_raw_fn("sort_by", [array, function], |context, arguments| {
        let function = arguments[1].take().cast();
        sort_array_by(&context, arguments[0], function)
    });
    // The functions for any sequence serve for arrays too.
    engine.register_raw_fn("filter", [array, function], |context, arguments| {
        let test = arguments[1].take().cast();
        super::selection::selection::filter(context, arguments[0], test)
    });
    engine.register_raw_fn("reduce", [array, function], |context, arguments| {
        let combine = arguments[1].take().cast();
        super::totals::totals::reduce(context, arguments[0], combine)
    });
    engine.register_raw_fn("find", [array, function], |context, arguments| {
        Ok(first_with(&context, arguments[0], arguments[1].clone_cast(), true)?.unwrap_or_default())
    });
    for (name, wanted) in [("some", true), ("all", false)] {
        engine.register_raw_fn(name, [array, function], move |context, arguments| {
            Ok(first_with(&context, arguments[0], arguments[1].clone_cast(), wanted)?.is_some()
                == wanted)
        });
    }
    engine.register_global_module(exported_module!(with_tests).into());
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
mod with_tests {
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
        let test = Callback::indexed(&context, filter, &Dynamic::UNIT);
        let start =
            if start < 0 { (array.len() as i64).saturating_add(start).max(0) } else { start };
        for (index, item) in
            array.iter_mut().enumerate().skip(start.try_into().unwrap_or(usize::MAX))
        {
            if test.holds(&context, item, index)? {
                return Ok(index as i64);
            }
        }
        Ok(-1)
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
        remove_properties(&context, &mut map.clone(), &filter, true)
    }

    #[rhai_fn(name = "retain", return_raw)]
    pub fn retain_map(context: NativeCallContext, map: &mut Map, filter: FnPtr) -> Native<Map> {
        remove_properties(&context, map, &filter, false)
    }

    #[rhai_fn(name = "drain", return_raw)]
    pub fn drain_map(context: NativeCallContext, map: &mut Map, filter: FnPtr) -> Native<Map> {
        remove_properties(&context, map, &filter, true)
    }
}

/// Removes and gives the items for which the test gives `unwanted`.
fn remove_items(
    context: &NativeCallContext,
    array: &mut Array,
    test: FnPtr,
    unwanted: bool,
) -> Native<Array> {
    let test = Callback::indexed(context, test, &Dynamic::UNIT);
    let verdicts =
        array.iter_mut().enumerate().map(|(index, item)| test.holds(context, item, index));
    let mut verdicts = verdicts.collect::<Native<Vec<bool>>>()?.into_iter();
    Ok(array.extract_if(.., |_| verdicts.next() == Some(unwanted)).collect())
}

fn remove_properties(
    context: &NativeCallContext,
    map: &mut Map,
    test: &FnPtr,
    unwanted: bool,
) -> Native<Map> {
    let verdicts = map.iter_mut().map(|(key, value)| {
        let name = context.fn_name();
        verdict(
            context,
            &test.call_raw_with_extra_args(
                name,
                context,
                Some(value),
                [key.into()],
                [],
                Some(1),
            )?,
        )
    });
    let mut verdicts = verdicts.collect::<Native<Vec<bool>>>()?.into_iter();
    Ok(map.extract_if(.., |_, _| verdicts.next() == Some(unwanted)).collect())
}
