//! `to_json` and `parse_json` with exact integers.
//!
//! serde carries 64 bits at most, so a longer integer crosses it as a marked string.

use rhai::plugin::*;
use rhai::{Array, Map};

use super::{Big, answer};
use crate::numbers::{parse_digits, to_decimal};
use crate::script::host::thrown;
use crate::script::lexer::{self, Kind};
use crate::script::{Host, Native};

/// A noncharacter, which Unicode reserves for a program's inner use.
const MARK: char = '\u{FDD0}';

#[export_module]
pub mod json {
    #[rhai_fn(pure, return_raw)]
    pub fn to_json(context: NativeCallContext, map: &mut Map) -> Native<String> {
        let interrupt = &Host::of(context.engine()).interrupt;
        let mut value = Dynamic::from_map(map.clone());
        replace_leaves(&mut value, &|leaf| {
            let Some(big) = leaf.read_lock::<Big>() else { return Ok(None) };
            Ok(Some(
                format!("{MARK}{}{MARK}", to_decimal(&big.0, interrupt).map_err(thrown)?).into(),
            ))
        })?;
        let json = serde_json::to_string(&value).map_err(thrown)?;
        Ok(json.replace(&format!("\"{MARK}"), "").replace(&format!("{MARK}\""), ""))
    }

    #[rhai_fn(return_raw)]
    pub fn parse_json(context: NativeCallContext, json: &str) -> Native<Dynamic> {
        let interrupt = &Host::of(context.engine()).interrupt;
        let mut value: Dynamic = serde_json::from_str(&mark_long_integers(json)).map_err(thrown)?;
        replace_leaves(&mut value, &|leaf| {
            let Ok(text) = leaf.as_immutable_string_ref() else { return Ok(None) };
            text.strip_prefix(MARK)
                .map(|digits| answer(parse_digits(digits, 10, interrupt)))
                .transpose()
        })?;
        Ok(value)
    }
}

fn mark_long_integers(json: &str) -> String {
    let mut marked = String::new();
    let mut copied = 0;
    for token in lexer::lex(json).tokens {
        let is_integer =
            token.kind == Kind::Number && token.text.bytes().all(|byte| byte.is_ascii_digit());
        if is_integer && token.text.parse::<i64>().is_err() {
            let start = token.start - usize::from(json[..token.start].ends_with('-'));
            marked +=
                &format!("{}\"{MARK}{}\"", &json[copied..start], &json[start..token.span().end]);
            copied = token.span().end;
        }
    }
    marked.push_str(&json[copied..]);
    marked
}

fn replace_leaves(
    value: &mut Dynamic,
    replace: &impl Fn(&Dynamic) -> Native<Option<Dynamic>>,
) -> Native<()> {
    if let Some(mut array) = value.write_lock::<Array>() {
        return array.iter_mut().try_for_each(|item| replace_leaves(item, replace));
    }
    if let Some(mut map) = value.write_lock::<Map>() {
        return map.values_mut().try_for_each(|item| replace_leaves(item, replace));
    }
    if let Some(replacement) = replace(value)? {
        *value = replacement;
    }
    Ok(())
}
