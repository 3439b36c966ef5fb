//! Equality for native code. It skips Rhai's search for the `==` function where it can.

use rhai::{Array, Dynamic, EvalAltResult, ImmutableString, NativeCallContext};

use crate::language::Native;
use crate::language::classes::Instance;
use crate::language::rhai_quirks::errors::FailedCall;

/// Compares two integers, strings, characters, booleans or instances of one type, or arrays of those,
/// or anything with `nil`. Returns `None` for anything else.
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

/// Compares two values as Rhai compares the items of arrays: if their types differ and have no
/// `==`, they are unequal.
#[inline]
pub fn equal(context: &NativeCallContext, left: &Dynamic, right: &Dynamic) -> Native<bool> {
    plainly_equal(left, right).map_or_else(|| ask_rhai(context, left, right), Ok)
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
