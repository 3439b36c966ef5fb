//! Rhai's sorting functions, replaced so that they know big integers and stop when a comparer does.

use std::cmp::Ordering;

use rhai::plugin::*;
use rhai::{Array, FnPtr};

use super::{compare, type_name};
use crate::script::callee::{Callee, lendable_copy};
use crate::script::host::thrown;
use crate::script::{Host, Native};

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
        order_by_comparer(&context, array, &comparer)
    }
}

pub fn order_by_comparer(
    context: &NativeCallContext,
    array: &Array,
    comparer: &FnPtr,
) -> Native<Array> {
    let comparer = Callee::new(context, comparer.clone());
    let items: Array = array.iter().map(lendable_copy).collect();
    let in_order = sorted(context, &items, |left, right| {
        let verdict = comparer.call_on_pair(context, [left, right])?;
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

/// Arrays go by their first items that differ, and then by their lengths.
pub fn natural_order(engine: &Engine, left: &Dynamic, right: &Dynamic) -> Native<Ordering> {
    if let Some(order) = compare(left, right) {
        return Ok(order);
    }
    if let (Ok(left), Ok(right)) = (left.as_immutable_string_ref(), right.as_immutable_string_ref())
    {
        return Ok(left.cmp(&right));
    }
    if let (Ok(left), Ok(right)) = (left.as_char(), right.as_char()) {
        return Ok(left.cmp(&right));
    }
    if let (Ok(left), Ok(right)) = (left.as_bool(), right.as_bool()) {
        return Ok(left.cmp(&right));
    }
    if let (Some(left), Some(right)) = (left.read_lock::<Array>(), right.read_lock::<Array>()) {
        let mut orders =
            left.iter().zip(&*right).map(|(left, right)| natural_order(engine, left, right));
        let differing = orders.find(|order| !matches!(order, Ok(Ordering::Equal)));
        return differing.unwrap_or(Ok(left.len().cmp(&right.len())));
    }
    if [left, right].iter().all(|text| text.is_char() || text.is_string()) {
        return Ok(left.to_string().cmp(&right.to_string()));
    }
    // As in Rhai, `nil` and NaN stay where they are.
    if (left.is_unit() && right.is_unit()) || (left.is_float() && right.is_float()) {
        return Ok(Ordering::Equal);
    }
    let [left, right] = [left, right].map(|item| type_name(engine, item));
    Err(thrown(format!("{left} and {right} have no order")))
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
