//! Functions that find one item of a sequence or a few, such as `find`, `any` and `first`.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
use rhai::plugin::*;
use rhai::{Array, FnPtr};

use super::selection::selection::take;
use super::{AnyInt, expect_count};
use crate::language::Native;
use crate::language::callback::Callback;
use crate::language::integers::{Int, expect_integer};
use crate::language::values::hash::{Hash, Set};
use crate::language::values::iteration::{Sequence, refuse_endless, visit_all, visit_items};
use crate::language::values::ranges::BigRange;
use crate::language::values::sizes::check_length;
use crate::library::collections::first_entry;

#[export_module]
pub mod search {
    /// The first item for which `test` gives `true`, or `nil`.
    ///
    /// ```console
    /// >> (1..).find(|n| fib(n) > 1000)
    /// => 17
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn find(context: NativeCallContext, items: &mut Sequence, test: FnPtr) -> Native<Dynamic> {
        Ok(first_with(&context, items, test, true, Dynamic::clone)?.unwrap_or_default())
    }

    /// Whether `test` gives `true` for every item.
    ///
    /// ```console
    /// >> "jotto".all(|c| c >= 'a')
    /// => true
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn all(context: NativeCallContext, items: &mut Sequence, test: FnPtr) -> Native<bool> {
        Ok(first_with(&context, items, test, false, |_| ())?.is_none())
    }

    /// Whether `test` gives `true` for some item.
    ///
    /// ```console
    /// >> (2..).any(|d| 91 % d == 0)
    /// => true
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn any(context: NativeCallContext, items: &mut Sequence, test: FnPtr) -> Native<bool> {
        Ok(first_with(&context, items, test, true, |_| ())?.is_some())
    }

    /// The first item or `nil`, or an array of the first `count`.
    ///
    /// ```console
    /// >> [(5..).first(), (5..).first(2), [].first()]
    /// => [5, [5, 6], nil]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn first(context: NativeCallContext, items: &mut Sequence) -> Native<Dynamic> {
        match first_entry(items) {
            Some(item) => Ok(item),
            None => item_at(&context, items, 0),
        }
    }

    #[rhai_fn(name = "first", pure, return_raw)]
    pub fn first_few(
        context: NativeCallContext,
        items: &mut Sequence,
        count: AnyInt,
    ) -> Native<Array> {
        take(context, items, count)
    }

    /// The last item or `nil`, or an array of the last `count`.
    ///
    /// ```console
    /// >> [(1..10 ** 20).last(), [1, 2, 3].last(2)]
    /// => [99999999999999999999, [2, 3]]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn last(context: NativeCallContext, items: &mut Sequence) -> Native<Dynamic> {
        Ok(last_few(context, items, Dynamic::ONE)?.pop().unwrap_or_default())
    }

    #[rhai_fn(name = "last", pure, return_raw)]
    pub fn last_few(
        context: NativeCallContext,
        items: &mut Sequence,
        count: AnyInt,
    ) -> Native<Array> {
        last_items(&context, items, expect_count(context.engine(), &count)?)
    }

    /// The item at an index, or `nil` where `items[index]` would be an error. A negative index counts
    /// from the back.
    ///
    /// ```console
    /// >> [[5, 6].at(-1), [5, 6].at(2), permutations("abc").at(3)]
    /// => [6, nil, ['b', 'c', 'a']]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn at(context: NativeCallContext, items: &mut Sequence, index: AnyInt) -> Native<Dynamic> {
        let index = expect_integer(context.engine(), &index)?;
        let distance = index.magnitude().to_usize().unwrap_or(usize::MAX);
        if let Some(array) = items.read_lock::<Array>() {
            let place = if index.is_negative() {
                array.len().checked_sub(distance)
            } else {
                Some(distance)
            };
            return Ok(place.and_then(|place| array.get(place).cloned()).unwrap_or_default());
        }
        if index.is_negative() {
            let back = last_items(&context, items, distance)?;
            if back.len() != distance {
                return Ok(Dynamic::UNIT);
            }
            return Ok(back.first().cloned().unwrap_or_default());
        }
        if let Some(range) = BigRange::of(items) {
            return Ok(range.item(&index).map_or(Dynamic::UNIT, |item| Int(item).into()));
        }
        item_at(&context, items, distance)
    }
}

/// Returns the item at the index `wanted`, or `nil` if there are too few items.
fn item_at(context: &NativeCallContext, items: &mut Sequence, wanted: usize) -> Native<Dynamic> {
    let found = visit_items(context, items, |item, index| {
        Ok(if index == wanted {
            ControlFlow::Break(item.clone())
        } else {
            ControlFlow::Continue(())
        })
    });
    Ok(found?.unwrap_or_default())
}

/// Returns what `report` makes of the first item for which `test` gives `wanted`.
pub fn first_with<Found>(
    context: &NativeCallContext,
    items: &mut Sequence,
    test: FnPtr,
    wanted: bool,
    report: fn(&Dynamic) -> Found,
) -> Native<Option<Found>> {
    let test = Callback::indexed(context, test, items);
    let mut test = test.item_calls(context);
    visit_items(context, items, |item, index| {
        let is_found = test.holds(item, index)? == wanted;
        Ok(if is_found { ControlFlow::Break(report(item)) } else { ControlFlow::Continue(()) })
    })
}

fn last_items(context: &NativeCallContext, items: &mut Sequence, count: usize) -> Native<Array> {
    refuse_endless(context, items)?;
    if let Some(array) = items.read_lock::<Array>() {
        return Ok(array[array.len().saturating_sub(count)..].to_vec());
    }
    if let Some(table) = Hash::within(items) {
        let last = table.last(count).into_iter();
        return Ok(last
            .map(|it| if items.is::<Set>() { it.key } else { it.into_pair() })
            .collect());
    }
    if let Some(range) = BigRange::of(items)
        && let Some(length) = range.length()
    {
        let count = count.min(length.to_usize().unwrap_or(usize::MAX));
        check_length(count)?;
        let places = (1..=count).rev().map(|back| &length - BigInt::from(back));
        return Ok(places
            .filter_map(|place| range.item(&place))
            .map(|item| Int(item).into())
            .collect());
    }
    let mut back = VecDeque::new();
    visit_all(context, items, |item, _| {
        back.push_back(item.clone());
        check_length(back.len())?;
        if back.len() > count {
            back.pop_front();
        }
        Ok(())
    })?;
    Ok(back.into())
}
