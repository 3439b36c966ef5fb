//! Functions that put a sequence's items into pairs, runs and groups, such as `zip` and `tally`.

use std::collections::VecDeque;

use rhai::plugin::*;
use rhai::{Array, FnPtr};

use super::{AnyInt, expect_count};
use crate::language::callback::Callback;
use crate::language::host::thrown;
use crate::language::values::hash::Hash;
use crate::language::values::iteration::{self, Items, Sequence, collect, visit_all};
use crate::language::values::lazy::{Laziness, Lazy, derive};
use crate::language::values::parts::{pair, with_parts};
use crate::language::values::sizes::check_length;
use crate::language::{Host, Native};
use crate::library::collections::check_room_for_keys;

#[export_module]
pub mod groups {
    /// A `Hash` from each item to how often it occurs.
    ///
    /// ```console
    /// >> "jotto".tally()
    /// => {'j' => 1, 'o' => 2, 't' => 2}
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn tally(context: NativeCallContext, items: &mut Sequence) -> Native<Hash> {
        let counts = Hash::default();
        check_room_for_keys(items)?;
        visit_all(&context, items, |item, _| {
            counts.update(context.engine(), item.clone(), |count| {
                *count = (count.as_int().unwrap_or(0) + 1).into()
            })
        })?;
        Ok(counts)
    }

    /// A `Hash` from each key to the array of the items that have it.
    ///
    /// ```console
    /// >> ["tires", "jotto", "tiers"].group_by(|word| word.sorted().join())
    /// => {"eirst" => ["tires", "tiers"], "joott" => ["jotto"]}
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn group_by(context: NativeCallContext, items: &mut Sequence, key: FnPtr) -> Native<Hash> {
        let (key, groups) = (Callback::new(&context, key), Hash::default());
        let mut key = key.item_calls(&context);
        check_length(iteration::length(items).unwrap_or(0))?;
        visit_all(&context, items, |item, index| {
            check_length(index)?;
            groups.update(context.engine(), key.call(item, index)?, |group| {
                if group.is_unit() {
                    *group = Array::new().into();
                }
                if let Ok(mut group) = group.as_array_mut() {
                    group.push(item.clone());
                }
            })
        })?;
        Ok(groups)
    }

    /// Pairs of items from the same place of two sequences, for as long as both last.
    ///
    /// ```console
    /// >> zip(1.., "abc")
    /// => [[1, 'a'], [2, 'b'], [3, 'c']]
    /// >> zip("123", "153").count(|a, b| a == b)
    /// => 2
    /// ```
    #[rhai_fn(return_raw)]
    pub fn zip(context: NativeCallContext, items: Sequence, others: Sequence) -> Native<Sequence> {
        let laziness = iteration::laziness(&items).min(iteration::laziness(&others));
        let pairs = Lazy::new(laziness, move |engine, extent| {
            let mut left = extent.items(engine, &items)?;
            let mut right = extent.items(engine, &others)?;
            Ok(Items::new(move |context| {
                let Some(item) = left.next(context)? else { return Ok(None) };
                Ok(right.next(context)?.map(|other| pair(item, other)))
            }))
        });
        let pairs = Dynamic::from(pairs);
        if laziness == Laziness::Eager {
            iteration::to_array(&context, &pairs).map(Into::into)
        } else {
            Ok(pairs)
        }
    }

    /// Each item in a pair with its index.
    ///
    /// ```console
    /// >> ["a", "b"].with_index()
    /// => [["a", 0], ["b", 1]]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn with_index(context: NativeCallContext, items: &mut Sequence) -> Native<Sequence> {
        derive(&context, items, |source| {
            source.filter_map(|_, item, index| Ok(Some(pair(item, (index as i64).into()))))
        })
    }

    /// Every pair of an item of one sequence and an item of another.
    ///
    /// ```console
    /// >> product(1..=2, "ab")
    /// => [[1, 'a'], [1, 'b'], [2, 'a'], [2, 'b']]
    /// ```
    #[rhai_fn(name = "product", return_raw)]
    pub fn all_pairs(
        context: NativeCallContext,
        items: Sequence,
        others: Sequence,
    ) -> Native<Array> {
        let (items, others) =
            (iteration::to_array(&context, &items)?, iteration::to_array(&context, &others)?);
        check_length(items.len().saturating_mul(others.len()).saturating_mul(3))?;
        let interrupt = &Host::of(context.engine()).interrupt;
        let pairs = items
            .iter()
            .flat_map(|item| others.iter().map(|other| pair(item.clone(), other.clone())));
        collect(pairs.map(|pair| interrupt.check().map(|()| pair).map_err(thrown)))
    }

    /// The items in arrays of `size`; the last may be shorter. With `action`, calls that with each.
    ///
    /// ```console
    /// >> (1..=5).each_slice(2)
    /// => [[1, 2], [3, 4], [5]]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn each_slice(
        context: NativeCallContext,
        items: &mut Sequence,
        size: AnyInt,
    ) -> Native<Sequence> {
        let size = expect_size(context.engine(), &size)?;
        derive(&context, items, move |source| slices(source, size))
    }

    #[rhai_fn(name = "each_slice", return_raw)]
    pub fn with_each_slice(
        context: NativeCallContext,
        items: Sequence,
        size: AnyInt,
        action: FnPtr,
    ) -> Native<()> {
        let engine = context.engine();
        call_with_each(
            &context,
            slices(Items::of(engine, items)?, expect_size(engine, &size)?),
            action,
        )
    }

    /// Each run of `size` items in a row, as an array. With `action`, calls that with each.
    ///
    /// ```console
    /// >> (1..=4).each_cons(3)
    /// => [[1, 2, 3], [2, 3, 4]]
    /// >> primes(30).each_cons(2).count(|p, q| q - p == 2)
    /// => 4
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn each_cons(
        context: NativeCallContext,
        items: &mut Sequence,
        size: AnyInt,
    ) -> Native<Sequence> {
        let size = expect_size(context.engine(), &size)?;
        derive(&context, items, move |source| runs(source, size))
    }

    #[rhai_fn(name = "each_cons", return_raw)]
    pub fn with_each_run(
        context: NativeCallContext,
        items: Sequence,
        size: AnyInt,
        action: FnPtr,
    ) -> Native<()> {
        let engine = context.engine();
        call_with_each(
            &context,
            runs(Items::of(engine, items)?, expect_size(engine, &size)?),
            action,
        )
    }
}

fn expect_size(engine: &Engine, size: &AnyInt) -> Native<usize> {
    match expect_count(engine, size)? {
        0 => Err(thrown("the size must be at least 1")),
        size => Ok(size),
    }
}

/// Makes the value for a group. Only a pair is marked to be spread over a closure's parameters. A
/// longer group is just as often a row, which a closure of two parameters expects with its index.
fn group(items: Array, size: usize) -> Dynamic {
    if size == 2 { with_parts(items) } else { items.into() }
}

fn slices(mut source: Items, size: usize) -> Items {
    Items::new(move |context| {
        let slice = collect(source.iter(context).take(size))?;
        Ok(if slice.is_empty() { None } else { Some(group(slice, size)) })
    })
}

fn runs(source: Items, size: usize) -> Items {
    let mut run = VecDeque::new();
    source.filter_map(move |_, item, _| {
        if run.len() == size {
            run.pop_front();
        }
        run.push_back(item);
        check_length(run.len())?;
        Ok(if run.len() == size { Some(group(run.iter().cloned().collect(), size)) } else { None })
    })
}

fn call_with_each(context: &NativeCallContext, mut groups: Items, action: FnPtr) -> Native<()> {
    let action = Callback::new(context, action);
    for (index, group) in groups.iter(context).enumerate() {
        let _ = action.on_item(context, &mut group?, index)?;
    }
    Ok(())
}
