//! Replacements for those of Rhai's functions and operators that could ask, in one step, for far
//! more memory than a session's limit. Each checks the size first.
//!
//! Rhai's own size limits measure a whole array after every call, which makes filling one quadratic.

use rhai::plugin::*;
use rhai::{Array, Blob, Map};

use crate::language::Native;
use crate::language::host::thrown;
use crate::language::values::sizes::{check_bytes, check_length};
use crate::support::memory;

pub fn install(engine: &mut Engine) {
    let [array, text] = [TypeId::of::<Array>(), TypeId::of::<ImmutableString>()];
    engine.register_raw_fn("+=", [array, array], |_, operands| {
        let more = operands[1].take().cast();
        growth::append_array(&mut *operands[0].as_array_mut()?, more)
    });
    engine.register_raw_fn("+=", [text, text], |_, operands| {
        let more: ImmutableString = operands[1].take().cast();
        append_text(&mut *operands[0].as_immutable_string_mut()?, &more)
    });
}

/// Counts the values inside `value`, at any depth, which a copy of it would have to make.
pub fn items_within(value: &Dynamic) -> usize {
    if let Some(array) = value.read_lock::<Array>() {
        array.iter().map(|item| 1 + items_within(item)).sum()
    } else if let Some(map) = value.read_lock::<Map>() {
        map.values().map(|item| 1 + items_within(item)).sum()
    } else {
        0
    }
}

/// Appends a copy of each item, or none if memory runs out. The size of a copy is not known
/// beforehand, so the limit is checked after each one.
pub fn push_copies<'a>(array: &mut Array, items: impl Iterator<Item = &'a Dynamic>) -> Native<()> {
    let length = array.len();
    array.reserve(items.size_hint().0);
    array.extend(items.take_while(|_| !memory::is_exceeded()).cloned());
    memory::check_room(0).map_err(thrown).inspect_err(|_| {
        array.truncate(length);
        array.shrink_to_fit();
    })
}

pub fn append_text(string: &mut ImmutableString, more: &str) -> Native<()> {
    check_bytes(string.len() + more.len()).map(|()| *string += more)
}

/// Converts a length that a script asks for. A negative one counts as 0.
pub fn requested_length(length: i64) -> usize {
    length.max(0).try_into().unwrap_or(usize::MAX)
}

#[export_module]
pub mod growth {
    #[rhai_fn(name = "pad", return_raw)]
    pub fn pad_array(array: &mut Array, len: i64, item: Dynamic) -> Native<()> {
        let each = items_within(&item) + 1;
        check_length(requested_length(len).saturating_mul(each))?;
        let missing = requested_length(len).saturating_sub(array.len());
        push_copies(array, std::iter::repeat_n(&item, missing))
    }

    #[rhai_fn(name = "pad", return_raw)]
    pub fn pad_with_character(
        string: &mut ImmutableString,
        len: i64,
        character: char,
    ) -> Native<()> {
        pad_with_text(string, len, character.encode_utf8(&mut [0; 4]))
    }

    #[rhai_fn(name = "pad", return_raw)]
    pub fn pad_with_text(string: &mut ImmutableString, len: i64, padding: &str) -> Native<()> {
        check_bytes(requested_length(len))?;
        let missing = requested_length(len).saturating_sub(string.chars().count());
        string.make_mut().extend(padding.chars().cycle().take(missing));
        Ok(())
    }

    #[rhai_fn(name = "pad", return_raw)]
    pub fn pad_blob(blob: &mut Blob, len: i64, value: i64) -> Native<()> {
        check_bytes(requested_length(len))?;
        blob.resize(requested_length(len).max(blob.len()), value as u8);
        Ok(())
    }

    #[rhai_fn(name = "blob", return_raw)]
    pub fn zeroed_blob(len: i64) -> Native<Blob> {
        filled_blob(len, 0)
    }

    #[rhai_fn(name = "blob", return_raw)]
    pub fn filled_blob(len: i64, value: i64) -> Native<Blob> {
        check_bytes(requested_length(len)).map(|()| vec![value as u8; requested_length(len)])
    }

    #[rhai_fn(name = "append", return_raw)]
    pub fn append_array(array: &mut Array, new_array: Array) -> Native<()> {
        check_length(array.len() + new_array.len()).map(|()| array.extend(new_array))
    }

    #[rhai_fn(name = "+", return_raw)]
    pub fn join_arrays(mut array: Array, new_array: Array) -> Native<Array> {
        append_array(&mut array, new_array).map(|()| array)
    }

    #[rhai_fn(name = "+", return_raw)]
    pub fn join_text_and_int(string: ImmutableString, more: i64) -> Native<ImmutableString> {
        join_texts(string, &more.to_string())
    }

    #[rhai_fn(name = "+", return_raw)]
    pub fn join_texts(mut string: ImmutableString, more: &str) -> Native<ImmutableString> {
        append_text(&mut string, more).map(|()| string)
    }
}
