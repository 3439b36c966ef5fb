//! Functions that reorder a sequence's items or pick one out, such as `sorted`, `sample` and `max`.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::Zero;
use rhai::plugin::*;
use rhai::{Array, FnPtr};

use super::sorting::{order_by_comparer, sorted};
use super::{AnyInt, expect_count};
use crate::language::callback::Callback;
use crate::language::host::thrown;
use crate::language::integers::{Int, natural_order};
use crate::language::values::iteration::{Sequence, to_array, visit_all};
use crate::language::values::parts::holds_items_with_parts;
use crate::language::values::ranges::BigRange;
use crate::language::{Host, Native};

#[export_module]
pub mod order {
    /// A new array of the items in ascending order. Rhai's `sort` changes its array and gives `nil`.
    ///
    /// ```console
    /// >> ["jotto".sorted().join(), [[2, "a"], [1, "b"]].sorted()]
    /// => ["joott", [[1, "b"], [2, "a"]]]
    /// ```
    /// @instead-of sort
    #[rhai_fn(name = "sorted", pure, return_raw)]
    pub fn ascending(context: NativeCallContext, items: &mut Sequence) -> Native<Array> {
        sorted(&context, &to_array(&context, items)?, |left, right| {
            natural_order(context.engine(), left, right)
        })
    }

    /// A new array of the items in the order of their keys; those with equal keys keep their order. Given
    /// a plain array and a closure of two parameters, it is Rhai's `sort_by`, which sorts in place.
    ///
    /// ```console
    /// >> ["pear", "fig", "apple"].sort_by(|word| -word.length)
    /// => ["apple", "pear", "fig"]
    /// ```
    /// @changes-receiver
    /// @new-value
    #[rhai_fn(pure, return_raw)]
    pub fn sort_by(context: NativeCallContext, items: &mut Sequence, key: FnPtr) -> Native<Array> {
        by_key(&context, items, &Callback::new(&context, key))
    }

    /// A new array of the items from last to first, or a new string from a string.
    ///
    /// ```console
    /// >> [(1..=3).reversed(), "jotto".reversed()]
    /// => [[3, 2, 1], "ottoj"]
    /// ```
    /// @instead-of reverse
    #[rhai_fn(pure, return_raw)]
    pub fn reversed(context: NativeCallContext, items: &mut Sequence) -> Native<Sequence> {
        if let Ok(text) = items.as_immutable_string_ref() {
            return Ok(text.chars().rev().collect::<String>().into());
        }
        Ok(to_array(&context, items)?.into_iter().rev().collect())
    }

    /// A new array of the items in a random order. `--seed` makes it repeatable.
    ///
    /// ```console
    /// >> (1..=4).shuffle().sorted()
    /// => [1, 2, 3, 4]
    /// ```
    /// @new-value
    #[rhai_fn(pure, volatile, return_raw)]
    pub fn shuffle(context: NativeCallContext, items: &mut Sequence) -> Native<Array> {
        sample_few(context, items, i64::MAX.into())
    }

    /// A random item or `nil`, or an array of `count` items from different places.
    ///
    /// ```console
    /// >> [(1..=6).sample() in 1..=6, "jotto".sample(2).length]
    /// => [true, 2]
    /// ```
    #[rhai_fn(pure, volatile, return_raw)]
    pub fn sample(context: NativeCallContext, items: &mut Sequence) -> Native<Dynamic> {
        let host = Host::of(context.engine());
        if let Some(range) = BigRange::of(items)
            && let Some(length) = range.length().filter(|length| !length.is_zero())
        {
            let place = BigInt::from(host.chance().below_big(length.magnitude()));
            return Ok(range.item(&place).map_or(Dynamic::UNIT, |item| Int(item).into()));
        }
        let choose = |all: &Array| {
            if all.is_empty() { Dynamic::UNIT } else { host.chance().choose(all).clone() }
        };
        match items.read_lock::<Array>() {
            Some(array) => Ok(choose(&array)),
            None => to_array(&context, items).map(|all| choose(&all)),
        }
    }

    #[rhai_fn(name = "sample", pure, volatile, return_raw)]
    pub fn sample_few(
        context: NativeCallContext,
        items: &mut Sequence,
        count: AnyInt,
    ) -> Native<Array> {
        let mut all = to_array(&context, items)?;
        let count = expect_count(context.engine(), &count)?.min(all.len());
        let host = Host::of(context.engine());
        for place in 0..count {
            host.interrupt.check().map_err(thrown)?;
            let drawn = host.chance().below((all.len() - place) as u64) as usize;
            all.swap(place, place + drawn);
        }
        all.truncate(count);
        Ok(all)
    }

    /// The least item, or `nil` if there is none.
    ///
    /// ```console
    /// >> [3, 2 ** 70, 1.5].min()
    /// => 1.5
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn min(context: NativeCallContext, items: &mut Sequence) -> Native<Dynamic> {
        extreme(&context, items, None, Ordering::Less)
    }

    /// The greatest item, or `nil` if there is none.
    ///
    /// ```console
    /// >> [3, 2 ** 70, 1.5].max()
    /// => 1180591620717411303424
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn max(context: NativeCallContext, items: &mut Sequence) -> Native<Dynamic> {
        extreme(&context, items, None, Ordering::Greater)
    }

    /// The first item with the least key, or `nil` if there is none.
    ///
    /// ```console
    /// >> ["pear", "fig", "yam"].min_by(|word| word.length)
    /// => "fig"
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn min_by(context: NativeCallContext, items: &mut Sequence, key: FnPtr) -> Native<Dynamic> {
        extreme(&context, items, Some(Callback::new(&context, key)), Ordering::Less)
    }

    /// The first item with the greatest key, or `nil` if there is none.
    ///
    /// ```console
    /// >> "jotto".tally().max_by(|letter, count| count)
    /// => ['o', 2]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn max_by(context: NativeCallContext, items: &mut Sequence, key: FnPtr) -> Native<Dynamic> {
        extreme(&context, items, Some(Callback::new(&context, key)), Ordering::Greater)
    }
}

/// Runs `sort_by` on an array. If the function compares two items, the array is sorted in place, as
/// in Rhai. Otherwise the function gives keys, and the result is a new array.
pub fn sort_array_by(
    context: &NativeCallContext,
    array: &mut Dynamic,
    function: FnPtr,
) -> Native<Dynamic> {
    let function = Callback::new(context, function);
    let is_key = match function.parameters() {
        Some(count) => count != 2 || holds_items_with_parts(array),
        None => takes_one(context, array, &function)?,
    };
    if is_key {
        return by_key(context, array, &function).map(Into::into);
    }
    if array.is_read_only() {
        return Err(EvalAltResult::ErrorNonPureMethodCallOnConstant(
            "sort_by".to_owned(),
            Position::NONE,
        )
        .into());
    }
    let mut array = array.as_array_mut().map_err(thrown)?;
    *array = order_by_comparer(context, &array, &function)?;
    Ok(Dynamic::UNIT)
}

/// Checks whether a native function takes one item and not two, by trying it with two.
fn takes_one(context: &NativeCallContext, array: &Dynamic, function: &Callback) -> Native<bool> {
    let Some(item) = array.read_lock::<Array>().and_then(|array| array.first().cloned()) else {
        return Ok(false);
    };
    let compared = function.call(context, None, [item.clone(), item]);
    Ok(compared.is_err_and(|error| matches!(*error, EvalAltResult::ErrorFunctionNotFound(..))))
}

fn by_key(context: &NativeCallContext, items: &Sequence, key: &Callback) -> Native<Array> {
    let mut all = to_array(context, items)?;
    let mut key = key.item_calls(context);
    let keys = all.iter_mut().enumerate().map(|(index, item)| Ok((key.call(item, index)?, index)));
    let keys: Vec<(Dynamic, usize)> = keys.collect::<Native<_>>()?;
    let order = sorted(context, &keys, |(left, _), (right, _)| {
        natural_order(context.engine(), left, right)
    })?;
    Ok(order.into_iter().map(|(_, index)| all[index].take()).collect())
}

/// Returns the first of the least items if `wanted` is `Less`, or of the greatest if it is
/// `Greater`.
fn extreme(
    context: &NativeCallContext,
    items: &mut Sequence,
    key: Option<Callback>,
    wanted: Ordering,
) -> Native<Dynamic> {
    if let Some(range) = BigRange::of(items)
        && key.is_none()
    {
        let is_first = range.step.cmp(&BigInt::zero()) != wanted;
        if let Some(place) =
            if is_first { Some(BigInt::zero()) } else { range.length().map(|length| length - 1) }
        {
            return Ok(range.item(&place).map_or(Dynamic::UNIT, |item| Int(item).into()));
        }
    }
    let mut best: Option<(Dynamic, Option<Dynamic>)> = None;
    let mut key = key.as_ref().map(|key| key.item_calls(context));
    visit_all(context, items, |item, index| {
        let key = key.as_mut().map(|key| key.call(item, index)).transpose()?;
        let is_better = |(best, best_key): &(Dynamic, Option<Dynamic>)| {
            natural_order(
                context.engine(),
                key.as_ref().unwrap_or(item),
                best_key.as_ref().unwrap_or(best),
            )
        };
        if best.as_ref().map_or(Ok(wanted), is_better)? == wanted {
            best = Some((item.clone(), key));
        }
        Ok(())
    })?;
    Ok(best.map(|(item, _)| item).unwrap_or_default())
}
