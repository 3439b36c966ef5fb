//! Rhai's `split`, `replace` and their like, held to the limits: their results can be many times the
//! size of their arguments.

use rhai::plugin::*;
use rhai::{Array, Blob};

use crate::language::Native;
use crate::language::values::iteration::collect;
use crate::language::values::sizes::{check_bytes, check_length};

/// Collects the pieces into an array. As in Rhai, an empty string gives one empty piece.
fn pieces<'a>(string: &str, pieces: impl Iterator<Item = &'a str>) -> Native<Array> {
    if string.is_empty() {
        return Ok(vec!["".into()]);
    }
    collect(pieces.map(|piece| Ok(piece.into())))
}

fn at_least_one(segments: i64) -> usize {
    segments.max(1).try_into().unwrap_or(usize::MAX)
}

#[export_module]
pub mod splitting {
    #[rhai_fn(return_raw)]
    pub fn replace(
        string: &mut ImmutableString,
        find_string: &str,
        substitute_string: &str,
    ) -> Native<()> {
        if !string.is_empty() {
            let added = substitute_string.len().saturating_sub(find_string.len());
            check_bytes(string.matches(find_string).count().saturating_mul(added))?;
            *string = string.replace(find_string, substitute_string).into();
        }
        Ok(())
    }

    #[rhai_fn(name = "replace", return_raw)]
    pub fn replace_character(
        string: &mut ImmutableString,
        find_character: char,
        substitute_string: &str,
    ) -> Native<()> {
        replace(string, find_character.encode_utf8(&mut [0; 4]), substitute_string)
    }

    #[rhai_fn(name = "to_array", pure, return_raw)]
    pub fn blob_to_array(blob: &mut Blob) -> Native<Array> {
        check_length(blob.len()).map(|()| blob.iter().map(|&byte| i64::from(byte).into()).collect())
    }

    #[rhai_fn(return_raw)]
    pub fn to_chars(string: &str) -> Native<Array> {
        crate::library::text::text::chars(string)
    }

    #[rhai_fn(name = "split", return_raw)]
    pub fn split_at_spaces(string: &str) -> Native<Array> {
        pieces(string, string.split_whitespace())
    }

    #[rhai_fn(return_raw)]
    pub fn split(string: &str, delimiter: &str) -> Native<Array> {
        pieces(string, string.split(delimiter))
    }

    #[rhai_fn(name = "split", return_raw)]
    pub fn split_into(string: &str, delimiter: &str, segments: i64) -> Native<Array> {
        pieces(string, string.splitn(at_least_one(segments), delimiter))
    }

    #[rhai_fn(name = "split", return_raw)]
    pub fn split_at_character(string: &str, delimiter: char) -> Native<Array> {
        pieces(string, string.split(delimiter))
    }

    #[rhai_fn(name = "split", return_raw)]
    pub fn split_at_character_into(string: &str, delimiter: char, segments: i64) -> Native<Array> {
        pieces(string, string.splitn(at_least_one(segments), delimiter))
    }

    #[rhai_fn(return_raw)]
    pub fn split_rev(string: &str, delimiter: &str) -> Native<Array> {
        pieces(string, string.rsplit(delimiter))
    }

    #[rhai_fn(name = "split_rev", return_raw)]
    pub fn split_rev_into(string: &str, delimiter: &str, segments: i64) -> Native<Array> {
        pieces(string, string.rsplitn(at_least_one(segments), delimiter))
    }

    #[rhai_fn(name = "split_rev", return_raw)]
    pub fn split_rev_at_character(string: &str, delimiter: char) -> Native<Array> {
        pieces(string, string.rsplit(delimiter))
    }

    #[rhai_fn(name = "split_rev", return_raw)]
    pub fn split_rev_at_character_into(
        string: &str,
        delimiter: char,
        segments: i64,
    ) -> Native<Array> {
        pieces(string, string.rsplitn(at_least_one(segments), delimiter))
    }
}
