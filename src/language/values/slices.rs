//! The part of an array, a string or a blob that a range names.

use std::ops::Range;

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive};
use rhai::{Array, Blob, Dynamic, Engine, EvalAltResult, Position};

use super::list::List;
use super::ranges::BigRange;
use crate::language::Native;
use crate::language::integers::mismatch;

/// Returns `items[index]`, or `None` unless `items` is an array, a string or a blob, and `index` is
/// a range.
pub fn slice_of(engine: &Engine, items: &Dynamic, index: &Dynamic) -> Option<Native<Dynamic>> {
    if index.is_int() {
        return None;
    }
    let range = BigRange::of(index)?;
    let within = |length| places_in(engine, &range, index, length);
    if let Ok(text) = items.as_immutable_string_ref() {
        let part = within(text.chars().count());
        return Some(part.map(|part| {
            text.chars().skip(part.start).take(part.len()).collect::<String>().into()
        }));
    }
    if let Some(bytes) = items.read_lock::<Blob>() {
        return Some(within(bytes.len()).map(|part| Dynamic::from_blob(bytes[part].to_vec())));
    }
    let array = items.read_lock::<Array>()?;
    Some(within(array.len()).map(|part| array[part].to_vec().into()))
}

/// Returns the items of a `List` that a range names, as an array.
pub fn slice_of_list(engine: &Engine, list: &List, index: &Dynamic) -> Native<Dynamic> {
    let range = BigRange::of(index).ok_or_else(|| mismatch(engine, "a range", index))?;
    let items = list.items()?;
    Ok(items.range(places_in(engine, &range, index, items.len())?).cloned().collect())
}

/// Works like [`slice_bounds`], with an error for a range that is no index. `written` is the range as
/// the script gave it.
fn places_in(
    engine: &Engine,
    range: &BigRange,
    written: &Dynamic,
    length: usize,
) -> Native<Range<usize>> {
    if !range.step.is_one() {
        return Err(mismatch(engine, "a range with no step", written));
    }
    let start = range.start.to_i64().unwrap_or(i64::MIN);
    slice_bounds(range, length)
        .ok_or_else(|| EvalAltResult::ErrorArrayBounds(length, start, Position::NONE).into())
}

/// Returns the indexes that `range` selects among `length` items, or `None` if it starts before the
/// first.
pub fn slice_bounds(range: &BigRange, length: usize) -> Option<Range<usize>> {
    let from_front =
        |index: &BigInt| if index.is_negative() { index + length } else { index.clone() };
    let clamped = |index: BigInt| index.clamp(0.into(), length.into()).to_usize().unwrap_or(length);
    let start = from_front(&range.start);
    if start.is_negative() && length > 0 {
        return None;
    }
    let start = clamped(start);
    let end = range
        .end
        .as_ref()
        .map_or(length, |end| clamped(from_front(end) + u8::from(range.includes_end)));
    Some(start..end.max(start))
}
