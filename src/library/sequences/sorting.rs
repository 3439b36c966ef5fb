//! Rhai's sorting functions, replaced so that they know big integers and stop when a comparer does.

use std::cmp::Ordering;

use rhai::plugin::*;
use rhai::{Array, FnPtr};

use crate::language::callback::Callback;
use crate::language::host::thrown;
use crate::language::integers::{compare, natural_order, type_name};
use crate::language::values::loans::is_lendable;
use crate::language::{Host, Native};

#[export_module]
pub mod sorting {
    #[rhai_fn(return_raw)]
    pub fn sort(context: NativeCallContext, array: &mut Array) -> Native<()> {
        *array = order(context, array)?;
        Ok(())
    }

    #[rhai_fn(return_raw)]
    pub fn sort_desc(context: NativeCallContext, array: &mut Array) -> Native<()> {
        *array = order_desc(context, array)?;
        Ok(())
    }

    #[rhai_fn(name = "sort", return_raw)]
    pub fn sort_by(context: NativeCallContext, array: &mut Array, comparer: FnPtr) -> Native<()> {
        *array = order_by(context, array, comparer)?;
        Ok(())
    }

    #[rhai_fn(pure, return_raw)]
    pub fn order(context: NativeCallContext, array: &mut Array) -> Native<Array> {
        sorted(&context, array, |left, right| natural_order(context.engine(), left, right))
    }

    #[rhai_fn(pure, return_raw)]
    pub fn order_desc(context: NativeCallContext, array: &mut Array) -> Native<Array> {
        sorted(&context, array, |left, right| natural_order(context.engine(), right, left))
    }

    #[rhai_fn(name = "order", name = "order_by", pure, return_raw)]
    pub fn order_by(
        context: NativeCallContext,
        array: &mut Array,
        comparer: FnPtr,
    ) -> Native<Array> {
        order_by_comparer(&context, array, &Callback::new(&context, comparer))
    }
}

pub fn order_by_comparer(
    context: &NativeCallContext,
    array: &Array,
    comparer: &Callback,
) -> Native<Array> {
    // Each item is made a shared value, so that the comparer borrows it and no comparison copies
    // it.
    let lendable_copy = |item: &Dynamic| {
        let copy = item.flatten_clone();
        if is_lendable(&copy) { copy.into_shared() } else { copy }
    };
    let items: Array = array.iter().map(lendable_copy).collect();
    let in_order = sorted(context, &items, |left, right| {
        let verdict = comparer.call(context, None, [left.clone(), right.clone()])?;
        match verdict.as_bool() {
            Ok(true) => Ok(Ordering::Less),
            Ok(false) => Ok(Ordering::Greater),
            Err(_) => compare(&verdict, &Dynamic::ZERO).ok_or_else(|| {
                thrown(format!(
                    "a closure of two parameters compares two items, and must give a number or a bool, not {}",
                    type_name(context.engine(), &verdict)
                ))
            }),
        }
    })?;
    // Flattening copies a value that has another holder.
    drop(items);
    Ok(in_order.into_iter().map(Dynamic::flatten).collect())
}

/// A stable merge sort. The standard library's cannot be left early, and panics if a comparer
/// contradicts itself.
pub fn sorted<T: Clone>(
    context: &NativeCallContext<'_>,
    items: &[T],
    order: impl Fn(&T, &T) -> Native<Ordering>,
) -> Native<Vec<T>> {
    let interrupt = &Host::of(context.engine()).interrupt;
    let mut runs: Vec<&T> = items.iter().collect();
    let mut merged = Vec::with_capacity(items.len());
    let mut run_length = 1;
    while run_length < items.len() {
        for pair in runs.chunks(2 * run_length) {
            let (mut left, mut right) = pair.split_at(run_length.min(pair.len()));
            while let (Some(first), Some(second)) = (left.first(), right.first()) {
                interrupt.check().map_err(thrown)?;
                let side = if order(second, first)?.is_lt() { &mut right } else { &mut left };
                merged.extend(side.split_off_first());
            }
            merged.extend(left.iter().chain(right));
        }
        std::mem::swap(&mut runs, &mut merged);
        merged.clear();
        run_length *= 2;
    }
    Ok(runs.into_iter().cloned().collect())
}
