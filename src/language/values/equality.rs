//! `==` from native code, without Rhai's search for the operator's function where that is not needed.

use rhai::{Array, Dynamic, EvalAltResult, ImmutableString, NativeCallContext};

use crate::language::Native;

/// `None` unless the two are integers, strings, characters or truth values of one type, or arrays of such.
#[inline]
pub fn plainly_equal(left: &Dynamic, right: &Dynamic) -> Option<bool> {
    if left.is_int() {
        return right.is_int().then(|| left.as_int() == right.as_int());
    }
    others_equal(left, right)
}

fn others_equal(left: &Dynamic, right: &Dynamic) -> Option<bool> {
    if left.is_string() {
        let text = Dynamic::read_lock::<ImmutableString>;
        return Some(*text(left)? == *text(right)?);
    }
    if left.is_char() && right.is_char() {
        return Some(left.as_char() == right.as_char());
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

/// As Rhai compares the items of arrays: values of two types that have no `==` are different.
#[inline]
pub fn equal(context: &NativeCallContext, left: &Dynamic, right: &Dynamic) -> Native<bool> {
    plainly_equal(left, right).map_or_else(|| ask_rhai(context, left, right), Ok)
}

fn ask_rhai(context: &NativeCallContext, left: &Dynamic, right: &Dynamic) -> Native<bool> {
    match context.call_native_fn_raw("==", true, &mut [&mut left.clone(), &mut right.clone()]) {
        Ok(verdict) => Ok(verdict.as_bool() == Ok(true)),
        Err(error) => match *error {
            EvalAltResult::ErrorFunctionNotFound(ref call, _)
                if call.starts_with("==") && left.type_id() != right.type_id() =>
            {
                Ok(false)
            }
            _ => Err(error),
        },
    }
}
