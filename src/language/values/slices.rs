//! The part of an array, a string or a blob that a range names.

use std::ops::Range;

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive};
use rhai::{Array, Blob, Dynamic, Engine, EvalAltResult, Position};

use super::characters;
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
    let plain = plain_range(index);
    if plain.is_none() {
        BigRange::of(index)?;
    }
    let within = |length: usize| match plain {
        Some(Range { start, end }) => Ok(start.min(length)..end.max(start).min(length)),
        None => places_in(engine, index, length),
    };
    if let Ok(text) = items.as_immutable_string_ref() {
        let places = within(characters::length(&text));
        return Some(places.map(|places| characters::part(&text, places).into()));
    }
    if let Some(bytes) = items.read_lock::<Blob>() {
        return Some(within(bytes.len()).map(|part| Dynamic::from_blob(bytes[part].to_vec())));
    }
    let array = items.read_lock::<Array>()?;
    Some(within(array.len()).map(|part| array[part].to_vec().into()))
}

/// Returns the items of a `List` that a range names, as an array.
pub fn slice_of_list(engine: &Engine, list: &List, index: &Dynamic) -> Native<Dynamic> {
    let items = list.items()?;
    Ok(items.range(places_in(engine, index, items.len())?).cloned().collect())
}

/// Returns the index if it is a plain `a..b` with no negative end, which needs no big integers.
fn plain_range(index: &Dynamic) -> Option<Range<usize>> {
    let range = index.read_lock::<Range<i64>>()?;
    Some(range.start.try_into().ok()?..range.end.try_into().ok()?)
}

/// Works like [`slice_bounds`], but fails for a value that is not a range, has a step, or starts before the first item.
fn places_in(engine: &Engine, written: &Dynamic, length: usize) -> Native<Range<usize>> {
    let range = &BigRange::of(written).ok_or_else(|| mismatch(engine, "a range", written))?;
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
