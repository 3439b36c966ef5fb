//! Equality for native code. It skips Rhai's search for the `==` function where it can.

use rhai::{Array, Dynamic, EvalAltResult, ImmutableString, Map, NativeCallContext};

use crate::language::Native;
use crate::language::classes::Instance;
use crate::language::host::check_stack;
use crate::language::rhai_quirks::errors::FailedCall;

/// Compares two values if that needs no call of `==`, and returns `None` otherwise. It handles two integers, strings,
/// characters, booleans or instances, arrays of those, a character with a one-character string, and anything with
/// `nil`.
#[inline]
pub fn plainly_equal(left: &Dynamic, right: &Dynamic) -> Option<bool> {
    if left.is_int() && right.is_int() {
        return Some(left.as_int() == right.as_int());
    }
    others_equal(left, right)
}

fn others_equal(left: &Dynamic, right: &Dynamic) -> Option<bool> {
    if left.is_unit() || right.is_unit() {
        return Some(left.is_unit() && right.is_unit());
    }
    if left.is_variant() {
        return Some(*left.read_lock::<Instance>()? == *right.read_lock::<Instance>()?);
    }
    if left.is_char() || right.is_char() {
        return Some(as_character(left)? == as_character(right)?);
    }
    if left.is_string() {
        let text = Dynamic::read_lock::<ImmutableString>;
        return Some(*text(left)? == *text(right)?);
    }
    if left.is_bool() && right.is_bool() {
        return Some(left.as_bool() == right.as_bool());
    }
    let (left, right) = (left.read_lock::<Array>()?, right.read_lock::<Array>()?);
    if left.len() != right.len() {
        return Some(false);
    }
    let mut verdicts = left.iter().zip(&*right).map(|(left, right)| plainly_equal(left, right));
    verdicts.find(|&verdict| verdict != Some(true)).unwrap_or(Some(true))
}

/// Returns `None` unless the value is a character, or a string of one.
pub fn as_character(value: &Dynamic) -> Option<char> {
    match value.read_lock::<ImmutableString>() {
        Some(text) => text.parse().ok(),
        None => value.as_char().ok(),
    }
}

/// Compares two values as Rhai compares the items of arrays: if their types differ and have no
/// `==`, they are unequal.
#[inline]
pub fn equal(context: &NativeCallContext, left: &Dynamic, right: &Dynamic) -> Native<bool> {
    if let Some(left) = left.read_lock::<Array>()
        && let Some(right) = right.read_lock::<Array>()
    {
        return arrays_equal(context, &left, &right);
    }
    if let Some(left) = left.read_lock::<Map>()
        && let Some(right) = right.read_lock::<Map>()
    {
        return maps_equal(context, &left, &right);
    }
    plainly_equal(left, right).map_or_else(|| ask_rhai(context, left, right), Ok)
}

/// Compares two arrays. This replaces Rhai's comparison, which scans everything nested in an item before it compares
/// the item, and so takes time quadratic in the depth.
pub fn arrays_equal(context: &NativeCallContext, left: &Array, right: &Array) -> Native<bool> {
    Ok(left.len() == right.len() && all_equal(context, left.iter().zip(right))?)
}

pub fn maps_equal(context: &NativeCallContext, left: &Map, right: &Map) -> Native<bool> {
    Ok(left.keys().eq(right.keys()) && all_equal(context, left.values().zip(right.values()))?)
}

fn all_equal<'a>(
    context: &NativeCallContext,
    pairs: impl Iterator<Item = (&'a Dynamic, &'a Dynamic)>,
) -> Native<bool> {
    check_stack(context.engine())?;
    let mut verdicts = pairs.map(|(left, right)| equal(context, left, right));
    verdicts.find(|verdict| !matches!(verdict, Ok(true))).unwrap_or(Ok(true))
}

fn ask_rhai(context: &NativeCallContext, left: &Dynamic, right: &Dynamic) -> Native<bool> {
    match context.call_native_fn_raw("==", true, &mut [&mut left.clone(), &mut right.clone()]) {
        Ok(verdict) => Ok(verdict.as_bool() == Ok(true)),
        Err(error) => match *error {
            EvalAltResult::ErrorFunctionNotFound(ref call, _)
                if FailedCall::parse(call).name == "==" && left.type_id() != right.type_id() =>
            {
                Ok(false)
            }
            _ => Err(error),
        },
    }
}
