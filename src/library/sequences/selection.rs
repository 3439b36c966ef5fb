//! Functions that make a new sequence from the items of another and keep their order, such as
//! `map`, `filter` and `take`.

use std::ops::ControlFlow;

use rhai::plugin::*;
use rhai::{Array, FnPtr};

use super::{AnyInt, expect_count};
use crate::language::Native;
use crate::language::callback::Callback;
use crate::language::host::thrown;
use crate::language::integers::{expect_integer, mismatch};
use crate::language::values::iteration::{
    self, Items, Sequence, collect, push, visit_all, visit_items,
};
use crate::language::values::key::{Key, KeySet};
use crate::language::values::lazy::{Laziness, Lazy, derive, derive_calling};
use crate::language::values::list::is_array_or_list;
use crate::language::values::ranges::BigRange;
use crate::language::values::sizes::check_length;
use crate::language::values::slices::slice_of;
use crate::library::collections::check_room_for_keys;
use crate::library::growth::push_copies;

type AnyRange = Dynamic;

#[export_module]
pub mod selection {
    /// What `transform` makes of each item.
    ///
    /// ```console
    /// >> (1..=6).map(|n| fib(n))
    /// => [1, 1, 2, 3, 5, 8]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn map(
        context: NativeCallContext,
        items: &mut Sequence,
        transform: FnPtr,
    ) -> Native<Sequence> {
        let length = iteration::length(items).unwrap_or(0);
        check_length(length)?;
        let transform = Callback::indexed(&context, transform, items);
        if iteration::laziness(items) == Laziness::Eager {
            let mut calls = transform.item_calls(&context);
            let mut results = Array::with_capacity(length);
            visit_all(&context, items, |item, index| push(&mut results, calls.call(item, index)?))?;
            return Ok(Dynamic::from_array(results));
        }
        derive_calling(&context, items, transform.is_pure(&context), move |source| {
            mapped(source, transform.clone())
        })
    }

    /// The items for which `test` gives `true`. Any result but `true`, `false` and `nil` is an error.
    ///
    /// ```console
    /// >> (1..20).filter(|n| n % 6 == 0)
    /// => [6, 12, 18]
    /// ```
    /// @new-value
    #[rhai_fn(pure, return_raw)]
    pub fn filter(
        context: NativeCallContext,
        items: &mut Sequence,
        test: FnPtr,
    ) -> Native<Sequence> {
        let test = Callback::indexed(&context, test, items);
        keep(&context, items, test, true)
    }

    /// The items that `filter` would leave out.
    ///
    /// ```console
    /// >> (1..=6).reject(|n| n.is_even)
    /// => [1, 3, 5]
    /// ```
    /// @new-value
    #[rhai_fn(pure, return_raw)]
    pub fn reject(
        context: NativeCallContext,
        items: &mut Sequence,
        test: FnPtr,
    ) -> Native<Sequence> {
        keep(&context, items, Callback::new(&context, test), false)
    }

    /// Calls `action` with each item.
    ///
    /// ```console
    /// >> (1..3).each(|n| puts n)
    /// 1
    /// 2
    /// => nil
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn each(context: NativeCallContext, items: &mut Sequence, action: FnPtr) -> Native<()> {
        let action = Callback::indexed(&context, action, items);
        let mut action = action.item_calls(&context);
        visit_items::<()>(&context, items, |item, index| {
            action.call(item, index).map(|_| ControlFlow::Continue(()))
        })
        .map(drop)
    }

    /// The items as an array.
    ///
    /// ```console
    /// >> 12.factors().to_array()
    /// => [1, 2, 3, 4, 6, 12]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn to_array(context: NativeCallContext, items: &mut Sequence) -> Native<Array> {
        iteration::to_array(&context, items)
    }

    /// The same items, on which `map`, `filter` and their like work only as far as they are asked to.
    /// An endless range is like that already.
    ///
    /// ```console
    /// >> (1..10 ** 30).lazy().map(|n| n * n).filter(|n| n % 7 == 1).first(3)
    /// => [1, 36, 64]
    /// ```
    #[rhai_fn(return_raw)]
    pub fn lazy(context: NativeCallContext, items: Sequence) -> Native<Sequence> {
        drop(Items::of(context.engine(), items.clone())?);
        let laziness = iteration::laziness(&items).max(Laziness::Lazy);
        Ok(Dynamic::from(Lazy::new(laziness, move |engine, extent| extent.items(engine, &items))))
    }

    /// An array of the first `count` items. With no count, `take` is Rhai's, which empties a variable.
    ///
    /// ```console
    /// >> (1..).take(3)
    /// => [1, 2, 3]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn take(context: NativeCallContext, items: &mut Sequence, count: AnyInt) -> Native<Array> {
        if let Some(array) = items.read_lock::<Array>() {
            return copy_of(&array[..expect_count(context.engine(), &count)?.min(array.len())]);
        }
        let count = expect_count(context.engine(), &count)?;
        collect(Items::of(context.engine(), items.clone())?.iter(&context).take(count))
    }

    /// An array of the items before the first for which `test` fails.
    ///
    /// ```console
    /// >> (1..).map(|n| fib(n)).take_while(|f| f < 10)
    /// => [1, 1, 2, 3, 5, 8]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn take_while(
        context: NativeCallContext,
        items: &mut Sequence,
        test: FnPtr,
    ) -> Native<Array> {
        let test = Callback::new(&context, test);
        let (mut test, mut taken) = (test.item_calls(&context), Array::new());
        visit_items(&context, items, |item, index| {
            if test.holds(item, index)? {
                push(&mut taken, item.clone()).map(ControlFlow::Continue)
            } else {
                Ok(ControlFlow::Break(()))
            }
        })?;
        Ok(taken)
    }

    /// The items after the first `count`.
    ///
    /// ```console
    /// >> [5, 6, 7].drop(1)
    /// => [6, 7]
    /// ```
    #[rhai_fn(name = "drop", pure, return_raw)]
    pub fn drop_first(
        context: NativeCallContext,
        items: &mut Sequence,
        count: AnyInt,
    ) -> Native<Sequence> {
        let count = expect_count(context.engine(), &count)?;
        if let Some(array) = items.read_lock::<Array>() {
            return copy_of(&array[count.min(array.len())..]).map(Into::into);
        }
        derive(&context, items, move |source| {
            source.filter_map(move |_, item, index| Ok((index >= count).then_some(item)))
        })
    }

    /// The items from the first for which `test` fails.
    ///
    /// ```console
    /// >> [1, 2, 9, 3].drop_while(|n| n < 5)
    /// => [9, 3]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn drop_while(
        context: NativeCallContext,
        items: &mut Sequence,
        test: FnPtr,
    ) -> Native<Sequence> {
        let test = Callback::new(&context, test);
        derive_calling(&context, items, test.is_pure(&context), move |source| {
            let (test, mut is_dropping) = (test.clone(), true);
            source.filter_map(move |context, mut item, index| {
                is_dropping = is_dropping && test.holds(context, &mut item, index)?;
                Ok((!is_dropping).then_some(item))
            })
        })
    }

    /// The first item, and then each that is `stride` further. A range may go down.
    ///
    /// ```console
    /// >> [(1..=10).step(3).to_array(), (3..=1).step(-1).to_array(), "jotto".step(2)]
    /// => [[1, 4, 7, 10], [3, 2, 1], ['j', 't', 'o']]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn step(
        context: NativeCallContext,
        items: &mut Sequence,
        stride: AnyInt,
    ) -> Native<Sequence> {
        if let Some(range) = BigRange::of(items) {
            return range.stepped(&*expect_integer(context.engine(), &stride)?);
        }
        let stride = expect_count(context.engine(), &stride)?;
        if stride == 0 {
            return Err(thrown("the step cannot be zero"));
        }
        derive(&context, items, move |source| {
            source
                .filter_map(move |_, item, index| Ok(index.is_multiple_of(stride).then_some(item)))
        })
    }

    /// The items without repeats, or without those whose `key` is a repeat.
    ///
    /// ```console
    /// >> [[3, 1, 3, 2, 1].uniq(), ["a", "A", "b"].uniq(|s| s.upcase())]
    /// => [[3, 1, 2], ["a", "b"]]
    /// ```
    /// @instead-of dedup
    #[rhai_fn(pure, return_raw)]
    pub fn uniq(context: NativeCallContext, items: &mut Sequence) -> Native<Sequence> {
        if iteration::laziness(items) == Laziness::Eager {
            check_room_for_keys(items)?;
        }
        distinct(&context, items, None)
    }

    #[rhai_fn(name = "uniq", pure, return_raw)]
    pub fn uniq_by(
        context: NativeCallContext,
        items: &mut Sequence,
        key: FnPtr,
    ) -> Native<Sequence> {
        distinct(&context, items, Some(Callback::new(&context, key)))
    }

    /// What `transform` makes of each item, with the items of each array or range in its place.
    ///
    /// ```console
    /// >> (1..=3).flat_map(|n| [n, -n])
    /// => [1, -1, 2, -2, 3, -3]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn flat_map(
        context: NativeCallContext,
        items: &mut Sequence,
        transform: FnPtr,
    ) -> Native<Sequence> {
        let transform = Callback::new(&context, transform);
        // The closure may give an endless range, which a preview could not leave.
        derive_calling(&context, items, false, move |source| {
            spread(mapped(source, transform.clone()), 1, |item| {
                is_array_or_list(item) || item.is::<Lazy>() || BigRange::of(item).is_some()
            })
        })
    }

    /// The items, with those of each array in its place: at any depth, or only `depth` levels down.
    ///
    /// ```console
    /// >> [[1, [2, [3]]].flatten(), [1, [2, [3]]].flatten(1)]
    /// => [[1, 2, 3], [1, 2, [3]]]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn flatten(context: NativeCallContext, items: &mut Sequence) -> Native<Sequence> {
        flatten_to(context, items, i64::MAX.into())
    }

    #[rhai_fn(name = "flatten", pure, return_raw)]
    pub fn flatten_to(
        context: NativeCallContext,
        items: &mut Sequence,
        depth: AnyInt,
    ) -> Native<Sequence> {
        let depth = expect_count(context.engine(), &depth)?;
        derive(&context, items, move |source| spread(source, depth, is_array_or_list))
    }

    /// The part of an array or a string that a range names. `items[range]` is the same.
    /// A negative end counts from the back, and one beyond the back stops there.
    ///
    /// ```console
    /// >> a = [5, 6, 7, 8]; middle = 1..3; [a.slice(middle), a[0..2], a[-2..], a[1..=-2]]
    /// => [[6, 7], [5, 6], [7, 8], [6, 7]]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn slice(
        context: NativeCallContext,
        items: &mut Sequence,
        range: AnyRange,
    ) -> Native<Sequence> {
        let engine = context.engine();
        if items.is_int() {
            return context.call_native_fn("get_bits", (items.clone(), range));
        }
        if BigRange::of(&range).is_none() {
            return Err(mismatch(engine, "a range with no step", &range));
        }
        slice_of(engine, items, &range)
            .unwrap_or_else(|| Err(mismatch(engine, "array or string", items)))
    }
}

fn mapped(source: Items, transform: Callback) -> Items {
    source.filter_map(move |context, mut item, index| {
        transform.on_item(context, &mut item, index).map(Some)
    })
}

fn copy_of(items: &[Dynamic]) -> Native<Array> {
    let mut copy = Array::new();
    push_copies(&mut copy, items.iter()).map(|()| copy)
}

/// Returns the items for which `test` gives `wanted`.
fn keep(
    context: &NativeCallContext,
    items: &mut Sequence,
    test: Callback,
    wanted: bool,
) -> Native<Sequence> {
    if iteration::laziness(items) == Laziness::Eager {
        let (mut test, mut kept) = (test.item_calls(context), Array::new());
        visit_all(context, items, |item, index| {
            if test.holds(item, index)? == wanted {
                push(&mut kept, item.clone())?;
            }
            Ok(())
        })?;
        return Ok(Dynamic::from_array(kept));
    }
    derive_calling(context, items, test.is_pure(context), move |source| {
        let test = test.clone();
        source.filter_map(move |context, mut item, index| {
            Ok((test.holds(context, &mut item, index)? == wanted).then_some(item))
        })
    })
}

fn distinct(
    context: &NativeCallContext,
    items: &Sequence,
    key: Option<Callback>,
) -> Native<Sequence> {
    let is_pure = key.as_ref().is_none_or(|key| key.is_pure(context));
    derive_calling(context, items, is_pure, move |source| {
        let (key, mut seen) = (key.clone(), KeySet::default());
        source.filter_map(move |context, mut item, index| {
            let key = key.as_ref().map(|key| key.on_item(context, &mut item, index)).transpose()?;
            Ok(seen
                .insert(Key::of(context.engine(), key.as_ref().unwrap_or(&item))?)
                .then_some(item))
        })
    })
}

/// Replaces each item that `is_nested` by its own items, down to `depth` levels.
fn spread(source: Items, depth: usize, is_nested: fn(&Dynamic) -> bool) -> Items {
    let mut levels = vec![source];
    Items::new(move |context| {
        while let Some(level) = levels.last_mut() {
            match level.next(context)? {
                Some(item) if is_nested(&item) && levels.len() <= depth => {
                    check_length(levels.len() * 8)?;
                    levels.push(Items::of(context.engine(), item)?)
                }
                Some(item) => return Ok(Some(item)),
                None => drop(levels.pop()),
            }
        }
        Ok(None)
    })
}
