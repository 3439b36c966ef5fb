//! Ruby's methods of arrays, hashes and ranges, and those that strings share with them.

use std::ops::ControlFlow;

use num_bigint::BigInt;
use num_traits::{One, Signed};
use rhai::plugin::*;
use rhai::{Array, FnPtr, Map};

use super::numbers::are_equal;
use super::text::CharacterSet;
use crate::language::Native;
use crate::language::callback::Callback;
use crate::language::host::thrown;
use crate::language::integers::{self, Int, expect_integer, mismatch, to_float};
use crate::language::values::characters;
use crate::language::values::hash::{Hash, Set};
use crate::language::values::iteration::{Items, Sequence, to_array, visit_all, visit_items};
use crate::language::values::key::{Key, KeySet};
use crate::language::values::ranges::BigRange;
use crate::language::values::sizes::check_length;
use crate::language::values::slices::slice_bounds;
use crate::numbers::Operator;

#[export_module]
pub mod items {
    /// This is Ruby's `[]`.
    #[rhai_fn(pure, return_raw)]
    pub fn ruby_at(
        context: NativeCallContext,
        items: &mut Sequence,
        index: Dynamic,
    ) -> Native<Dynamic> {
        if let (Ok(text), Ok(index)) = (items.as_immutable_string_ref(), index.as_int()) {
            let character = characters::character_at(&text, index);
            return Ok(character.map_or(Dynamic::UNIT, |it| (&*it.encode_utf8(&mut [0; 4])).into()));
        }
        if let Some(hash) = items.read_lock::<Hash>() {
            return hash.read(context.engine(), &index).map(Dynamic::flatten);
        }
        if let Some(map) = items.read_lock::<Map>() {
            return Ok(map.get(index.to_string().as_str()).cloned().unwrap_or_default());
        }
        if let Some(function) = items.read_lock::<FnPtr>() {
            return Callback::new(&context, function.clone()).call(&context, None, [index]);
        }
        if let Some(range) = BigRange::of(&index) {
            return part(context.engine(), items, &range);
        }
        if !items.is_array() && !items.is_string() {
            return Err(mismatch(context.engine(), "array, string or Hash", items));
        }
        context.call_native_fn_raw("at", true, &mut [items, &mut index.clone()])
    }

    #[rhai_fn(name = "ruby_at", pure, return_raw)]
    pub fn ruby_at_with_length(
        context: NativeCallContext,
        items: &mut Sequence,
        start: Dynamic,
        length: Dynamic,
    ) -> Native<Dynamic> {
        let engine = context.engine();
        let (start, length) = (expect_integer(engine, &start)?, expect_integer(engine, &length)?);
        let end = Some(&*start + &*length).filter(|end| end.is_negative() == start.is_negative());
        let part = part(
            engine,
            items,
            &BigRange { start: (*start).clone(), end, includes_end: false, step: BigInt::one() },
        )?;
        Ok(if length.is_negative() { Dynamic::UNIT } else { part })
    }

    /// This is Ruby's `<<` where it appends, and is no shift.
    #[rhai_fn(return_raw)]
    pub fn ruby_append(
        context: NativeCallContext,
        items: &mut Sequence,
        mut item: Dynamic,
    ) -> Native<()> {
        if let Some(mut array) = items.write_lock::<Array>() {
            check_length(array.len() + 1)?;
            array.push(item);
            return Ok(());
        }
        let method = if items.is::<Set>() {
            "add"
        } else if items.is_string() && (item.is_string() || item.is_char()) {
            "+="
        } else {
            return Err(mismatch(context.engine(), "array, string or Set", items));
        };
        context.call_native_fn_raw(method, true, &mut [items, &mut item]).map(drop)
    }

    /// This is Ruby's `<<` where its value is used and its left side has no known type.
    #[rhai_fn(return_raw)]
    pub fn ruby_shift(
        context: NativeCallContext,
        left: Dynamic,
        right: Dynamic,
    ) -> Native<Dynamic> {
        if let Some(set) = left.read_lock::<Set>() {
            context.call_native_fn::<bool>("add", (set.clone(), right))?;
            return Ok(left.clone());
        }
        if left.is_array() || left.is_string() {
            return Err(thrown(
                "Ruby's `<<` would change a value from outside here, which is not translated; use `+` and assign the result",
            ));
        }
        integers::apply(context.engine(), Operator::ShiftLeft, &left, &right)
    }

    /// This is Ruby's `[]=`, which makes an array as long as the index needs.
    #[rhai_fn(return_raw)]
    pub fn ruby_set(
        context: NativeCallContext,
        items: &mut Sequence,
        index: Dynamic,
        value: Dynamic,
    ) -> Native<()> {
        let engine = context.engine();
        if let Some(hash) = items.read_lock::<Hash>() {
            return hash.set(engine, index, value);
        }
        if !items.is_array() {
            return Err(mismatch(engine, "array or Hash", items));
        }
        let index = index.as_int().map_err(|_| mismatch(engine, "int", &index))?;
        let mut array = items.as_array_mut()?;
        let from_start = if index < 0 { index + array.len() as i64 } else { index };
        let at = usize::try_from(from_start)
            .map_err(|_| thrown(format!("the index {index} is before the array's start")))?;
        if at >= array.len() {
            check_length(at.saturating_add(1))?;
            array.resize(at + 1, Dynamic::UNIT);
        }
        array[at] = value;
        Ok(())
    }

    /// This is Ruby's `[]=` on a parameter.
    #[rhai_fn(return_raw)]
    pub fn ruby_store(
        context: NativeCallContext,
        hash: Dynamic,
        key: Dynamic,
        value: Dynamic,
    ) -> Native<()> {
        let hash = hash.try_cast::<Hash>().ok_or_else(|| {
            thrown("Ruby would change the caller's array here, but a Rhai function has only a copy; use a Hash")
        })?;
        hash.set(context.engine(), key, value)
    }

    /// Returns the parts that a block of several parameters gets from one item.
    pub fn ruby_parts(value: Dynamic) -> Array {
        value.try_cast_result().unwrap_or_else(|only| vec![only])
    }

    #[rhai_fn(return_raw)]
    pub fn ruby_dup(context: NativeCallContext, value: Dynamic) -> Native<Dynamic> {
        let Some(table) = Hash::within(&value) else { return Ok(value) };
        let copy = table.copy_with(context.engine(), Ok)?;
        Ok(if value.is::<Set>() { Dynamic::from(Set(copy)) } else { Dynamic::from(copy) })
    }

    /// Returns the items, but refuses a `Hash`, on which the method that follows means something else in Ruby.
    #[rhai_fn(return_raw)]
    pub fn ruby_list(context: NativeCallContext, items: Sequence) -> Native<Sequence> {
        if items.is::<Hash>() || items.is_string() {
            Err(mismatch(context.engine(), "an array or a range", &items))
        } else {
            Ok(items)
        }
    }

    #[rhai_fn(return_raw)]
    pub fn ruby_range(context: NativeCallContext, range: Dynamic) -> Native<Dynamic> {
        if BigRange::of(&range).is_some() {
            Ok(range)
        } else {
            Err(mismatch(context.engine(), "range", &range))
        }
    }

    /// Returns the result of `select`, which is a `Hash` if `original` is one.
    #[rhai_fn(return_raw)]
    pub fn ruby_like(
        context: NativeCallContext,
        original: Sequence,
        selected: Sequence,
    ) -> Native<Sequence> {
        if original.is::<Hash>() {
            context.call_native_fn("to_hash", (selected,))
        } else {
            Ok(selected)
        }
    }

    /// A range gives its start, even if it has no items.
    #[rhai_fn(pure, return_raw)]
    pub fn ruby_first(context: NativeCallContext, items: &mut Sequence) -> Native<Dynamic> {
        match BigRange::of(items) {
            Some(range) => Ok(Int(range.start).into()),
            None => context.call_native_fn_raw("first", true, &mut [items]),
        }
    }

    /// A range gives its end, even if it leaves that out.
    #[rhai_fn(pure, return_raw)]
    pub fn ruby_last(context: NativeCallContext, items: &mut Sequence) -> Native<Dynamic> {
        match BigRange::of(items).and_then(|range| range.end) {
            Some(end) => Ok(Int(end).into()),
            None => context.call_native_fn_raw("last", true, &mut [items]),
        }
    }

    #[rhai_fn(pure, return_raw)]
    pub fn ruby_include(
        context: NativeCallContext,
        items: &mut Sequence,
        mut value: Dynamic,
    ) -> Native<bool> {
        let is_range = BigRange::of(items).is_some();
        if is_range && to_float(&value).is_none() {
            return Ok(false);
        }
        if is_range || items.is_string() || items.is::<Hash>() || items.is::<Set>() {
            return Ok(context
                .call_native_fn_raw("contains", true, &mut [items, &mut value])?
                .as_bool()?);
        }
        Ok(!ruby_index(context, items, value)?.is_unit())
    }

    #[rhai_fn(pure, return_raw)]
    pub fn ruby_index(
        context: NativeCallContext,
        items: &mut Sequence,
        value: Dynamic,
    ) -> Native<Dynamic> {
        if let Ok(text) = items.as_immutable_string_ref() {
            let part = value
                .as_immutable_string_ref()
                .map_err(|_| mismatch(context.engine(), "string", &value))?;
            return Ok(text
                .find(part.as_str())
                .map_or(Dynamic::UNIT, |at| (text[..at].chars().count() as i64).into()));
        }
        let found = visit_items(&context, items, |item, index| {
            let is_found = are_equal(&context, item, &value)?;
            Ok(if is_found { ControlFlow::Break(index as i64) } else { ControlFlow::Continue(()) })
        });
        Ok(found?.map_or(Dynamic::UNIT, Dynamic::from_int))
    }

    #[rhai_fn(pure, return_raw)]
    pub fn ruby_count(
        context: NativeCallContext,
        items: &mut Sequence,
        value: Dynamic,
    ) -> Native<i64> {
        if let Ok(text) = items.as_immutable_string_ref() {
            let set = CharacterSet::read(
                &value
                    .as_immutable_string_ref()
                    .map_err(|_| mismatch(context.engine(), "string", &value))?,
            )?;
            return Ok(text.chars().filter(|&character| set.contains(character)).count() as i64);
        }
        let mut count = 0;
        visit_all(&context, items, |item, _| {
            count += i64::from(are_equal(&context, item, &value)?);
            Ok(())
        })?;
        Ok(count)
    }

    /// This is Ruby's `-`, `&` or `|` of two arrays.
    #[rhai_fn(return_raw)]
    pub fn ruby_combine(
        context: NativeCallContext,
        left: Array,
        operator: &str,
        right: Array,
    ) -> Native<Array> {
        let key = |item: &Dynamic| Key::of(context.engine(), item);
        let in_right: KeySet = right.iter().map(key).collect::<Native<_>>()?;
        let (mut seen, mut result) = (KeySet::default(), Array::new());
        let added = if operator == "|" { &right[..] } else { &[] };
        for item in left.iter().chain(added) {
            let key = key(item)?;
            let is_kept = match operator {
                "-" => !in_right.contains(&key),
                "&" => in_right.contains(&key) && seen.insert(key),
                _ => seen.insert(key),
            };
            if is_kept {
                result.push(item.clone());
            }
        }
        Ok(result)
    }

    pub fn ruby_partition(items: Array, verdicts: Array) -> Array {
        let mut verdicts = verdicts.iter().map(|verdict| verdict.as_bool() == Ok(true));
        let (passed, failed): (Array, Array) =
            items.into_iter().partition(|_| verdicts.next() == Some(true));
        vec![passed.into(), failed.into()]
    }

    pub fn ruby_rotate(mut items: Array, places: i64) -> Array {
        let places = places.checked_rem_euclid(items.len() as i64).unwrap_or(0);
        items.rotate_left(places as usize);
        items
    }

    #[rhai_fn(return_raw)]
    pub fn ruby_transpose(rows: Array) -> Native<Array> {
        let rows: Option<Vec<Array>> = rows.into_iter().map(Dynamic::try_cast).collect();
        let rows = rows.filter(|rows| rows.iter().all(|row| row.len() == rows[0].len()));
        let rows = rows.ok_or_else(|| thrown("`transpose` needs arrays of one length"))?;
        let columns = 0..rows.first().map_or(0, Vec::len);
        Ok(columns.map(|column| rows.iter().map(|row| row[column].clone()).collect()).collect())
    }

    /// The result is as long as `items`, with `nil` where one of the others has ended.
    #[rhai_fn(return_raw)]
    pub fn ruby_zip(context: NativeCallContext, items: Sequence, others: Array) -> Native<Array> {
        let mut others = others
            .iter()
            .map(|other| Items::of(context.engine(), other.clone()))
            .collect::<Native<Vec<_>>>()?;
        let tuple = |item| {
            let partners =
                others.iter_mut().map(|other| Ok(other.next(&context)?.unwrap_or_default()));
            std::iter::once(Ok(item)).chain(partners).collect::<Native<Array>>().map(Into::into)
        };
        to_array(&context, &items)?.into_iter().map(tuple).collect()
    }
}

/// Returns the part of an array or a string that a range names, or `nil` if the range starts
/// outside it.
fn part(engine: &Engine, items: &Sequence, range: &BigRange) -> Native<Dynamic> {
    let bounds = |length: usize| {
        if range.start.magnitude() <= &length.into() { slice_bounds(range, length) } else { None }
    };
    if let Ok(text) = items.as_immutable_string_ref() {
        let places = bounds(characters::length(&text));
        return Ok(places.map_or(Dynamic::UNIT, |places| characters::part(&text, places).into()));
    }
    let array =
        items.read_lock::<Array>().ok_or_else(|| mismatch(engine, "array or string", items))?;
    Ok(bounds(array.len()).map_or(Dynamic::UNIT, |part| array[part].to_vec().into()))
}
