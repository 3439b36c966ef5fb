//! The order of any two values, for sorting and for `<` and its like.

use std::any::TypeId;
use std::cmp::Ordering;
use std::ops::{Range, RangeInclusive};

use rhai::{Array, Blob, Dynamic, Engine, EvalAltResult, FnPtr, ImmutableString, Map, Position};

use super::{Comparison, compare, type_name};
use crate::language::Native;
use crate::language::host::{check_stack, thrown};
use crate::language::rhai_quirks::errors::FailedCall;

/// Makes `<` and its like an error for values that have no order, where Rhai's would give `false`.
pub fn install(engine: &mut Engine) {
    let [int, float, text, character] = [
        TypeId::of::<i64>(),
        TypeId::of::<f64>(),
        TypeId::of::<ImmutableString>(),
        TypeId::of::<char>(),
    ];
    let is_number = |id| id == int || id == float;
    // Rhai's optimiser compares two literals by itself, unless a function has exactly their types.
    let literals = [
        int,
        float,
        text,
        character,
        TypeId::of::<()>(),
        TypeId::of::<bool>(),
        TypeId::of::<Array>(),
        TypeId::of::<Map>(),
        TypeId::of::<Blob>(),
        TypeId::of::<FnPtr>(),
        TypeId::of::<Range<i64>>(),
        TypeId::of::<RangeInclusive<i64>>(),
    ];
    let pairs = literals.into_iter().flat_map(|left| literals.map(|right| [left, right]));
    let pairs = pairs.filter(|&[left, right]| !(is_number(left) && is_number(right)));
    for types in pairs.chain([[TypeId::of::<Dynamic>(); 2]]) {
        for (comparison, symbol) in Comparison::SYMBOLS {
            if symbol.starts_with(['<', '>']) {
                engine.register_raw_fn(symbol, types, move |context, operands| {
                    let order = order_for(context.engine(), symbol, operands[0], operands[1])?;
                    Ok(comparison.holds(order))
                });
            }
        }
    }
}

fn order_for(engine: &Engine, symbol: &str, left: &Dynamic, right: &Dynamic) -> Native<Ordering> {
    if left.is_array() && right.is_array() {
        return natural_order(engine, left, right);
    }
    plain_order(left, right).ok_or_else(|| {
        let [left, right] = [left, right].map(|operand| engine.map_type_name(operand.type_name()));
        let call = FailedCall { name: symbol, argument_types: vec![left, right] };
        EvalAltResult::ErrorFunctionNotFound(call.text(), Position::NONE).into()
    })
}

/// Orders two numbers, two texts or two booleans.
fn plain_order(left: &Dynamic, right: &Dynamic) -> Option<Ordering> {
    if let Some(order) = compare(left, right) {
        return Some(order);
    }
    if let (Ok(left), Ok(right)) = (left.as_immutable_string_ref(), right.as_immutable_string_ref())
    {
        return Some(left.cmp(&right));
    }
    if let (Ok(left), Ok(right)) = (left.as_char(), right.as_char()) {
        return Some(left.cmp(&right));
    }
    if let (Ok(left), Ok(right)) = (left.as_bool(), right.as_bool()) {
        return Some(left.cmp(&right));
    }
    if [left, right].iter().all(|text| text.is_char() || text.is_string()) {
        return Some(left.flatten_clone().to_string().cmp(&right.flatten_clone().to_string()));
    }
    None
}

/// Orders two values for sorting. Arrays are ordered by their first items that differ, and then by
/// their lengths.
pub fn natural_order(engine: &Engine, left: &Dynamic, right: &Dynamic) -> Native<Ordering> {
    if let Some(order) = plain_order(left, right) {
        return Ok(order);
    }
    if let (Some(left), Some(right)) = (left.read_lock::<Array>(), right.read_lock::<Array>()) {
        check_stack(engine)?;
        let mut orders =
            left.iter().zip(&*right).map(|(left, right)| natural_order(engine, left, right));
        let differing = orders.find(|order| !matches!(order, Ok(Ordering::Equal)));
        return differing.unwrap_or(Ok(left.len().cmp(&right.len())));
    }
    // Two `nil`s, or two floats of which one is NaN, count as equal. So they stay where they are, as in Rhai.
    if (left.is_unit() && right.is_unit()) || (left.is_float() && right.is_float()) {
        return Ok(Ordering::Equal);
    }
    let [left, right] = [left, right].map(|item| type_name(engine, item));
    Err(thrown(format!("{left} and {right} have no order")))
}
