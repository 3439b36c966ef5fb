//! `to_json` and `parse_json` with exact numbers.
//!
//! serde carries integers of 64 bits at most, so numbers cross it as their raw text.

use std::collections::BTreeMap;

use rhai::plugin::*;
use rhai::{Array, FnPtr, Map};
use serde_json::value::RawValue;

use crate::language::classes::Instance;
use crate::language::host::thrown;
use crate::language::integers::{Big, answer, type_name};
use crate::language::values::hash::{Hash, Set};
use crate::language::values::heap::Heap;
use crate::language::values::inspect::as_text;
use crate::language::values::list::List;
use crate::language::{Host, Native};
use crate::numbers::{Rational, parse_digits};

const MAX_READ_DEPTH: usize = 128;
/// The deepest nesting that is written. Only a value that holds itself is likely to be deeper.
const MAX_WRITTEN_DEPTH: usize = 1_000;

#[export_module]
pub mod json {
    #[rhai_fn(pure, return_raw)]
    pub fn to_json(context: NativeCallContext, value: &mut Dynamic) -> Native<String> {
        let mut json = String::new();
        write(context.engine(), value, 0, &mut json).map(|()| json)
    }

    #[rhai_fn(name = "to_json", pure, return_raw)]
    pub fn map_to_json(context: NativeCallContext, map: &mut Map) -> Native<String> {
        to_json(context, &mut map.clone().into())
    }

    #[rhai_fn(return_raw)]
    pub fn parse_json(context: NativeCallContext, json: &str) -> Native<Dynamic> {
        read(&Host::of(context.engine()), serde_json::from_str(json).map_err(thrown)?, 0)
    }
}

fn read(host: &Host, raw: &RawValue, depth: usize) -> Native<Dynamic> {
    host.interrupt.check().map_err(thrown)?;
    if depth > MAX_READ_DEPTH {
        return Err(thrown(format!(
            "the JSON is nested too deeply: the limit is {MAX_READ_DEPTH} levels"
        )));
    }
    let text = raw.get();
    match text.as_bytes()[0] {
        b'[' => {
            let items: Vec<&RawValue> = serde_json::from_str(text).map_err(thrown)?;
            items
                .into_iter()
                .map(|item| read(host, item, depth + 1))
                .collect::<Native<Array>>()
                .map(Into::into)
        }
        b'{' => {
            let fields: BTreeMap<String, &RawValue> = serde_json::from_str(text).map_err(thrown)?;
            let fields = fields
                .into_iter()
                .map(|(name, value)| Ok((name.into(), read(host, value, depth + 1)?)));
            fields.collect::<Native<Map>>().map(Into::into)
        }
        b'-' | b'0'..=b'9' if text.contains(['.', 'e', 'E']) || text == "-0" => {
            let float = text.parse::<f64>().ok().filter(|float| float.is_finite());
            float.map(Into::into).ok_or_else(|| thrown(format!("{text} is too large for a float")))
        }
        b'-' | b'0'..=b'9' => answer(parse_digits(text, 10, &host.interrupt)),
        _ => serde_json::from_str(text).map_err(thrown),
    }
}

fn write(engine: &Engine, value: &Dynamic, depth: usize, json: &mut String) -> Native<()> {
    Host::of(engine).interrupt.check().map_err(thrown)?;
    if depth > MAX_WRITTEN_DEPTH {
        return Err(thrown(format!(
            "the value holds itself, or is nested beyond the limit of {MAX_WRITTEN_DEPTH} levels"
        )));
    }
    let mut list =
        |brackets: [char; 2], entries: &mut dyn Iterator<Item = (Option<String>, &Dynamic)>| {
            json.push(brackets[0]);
            for (index, (name, value)) in entries.enumerate() {
                if index > 0 {
                    json.push(',');
                }
                if let Some(name) = name {
                    json.push_str(&format!("{}:", serde_json::Value::from(name)));
                }
                write(engine, value, depth + 1, json)?;
            }
            json.push(brackets[1]);
            Ok(())
        };
    if let Some(array) = value.read_lock::<Array>() {
        return list(['[', ']'], &mut array.iter().map(|item| (None, item)));
    }
    if let Some(items) = List::within(value) {
        return list(['[', ']'], &mut items.to_array()?.iter().map(|item| (None, item)));
    }
    if let Some(instance) = Instance::within(value) {
        let fields = instance.values();
        return list(
            ['{', '}'],
            &mut fields.iter().map(|(name, value)| (Some(name.to_string()), value)),
        );
    }
    if let Some(set) = value.read_lock::<Set>() {
        return list(['[', ']'], &mut set.items().iter().map(|item| (None, item)));
    }
    if let Some(map) = value.read_lock::<Map>() {
        return list(
            ['{', '}'],
            &mut map.iter().map(|(name, value)| (Some(name.to_string()), value)),
        );
    }
    if let Some(hash) = value.read_lock::<Hash>() {
        let entries = hash.entries();
        let names = entries.iter().map(|entry| as_text(engine, &entry.key).map(Some));
        let names: Vec<_> = names.collect::<Result<_, _>>().map_err(thrown)?;
        return list(
            ['{', '}'],
            &mut names.into_iter().zip(entries.iter().map(|entry| &entry.value)),
        );
    }
    if value.is::<Rational>()
        || value.is::<Heap>()
        || value.is::<super::regex::Compiled>()
        || value.read_lock::<FnPtr>().is_some_and(|it| it.is_anonymous() || it.is_curried())
    {
        return Err(thrown(format!("JSON cannot hold a {}", type_name(engine, value))));
    }
    let text = if value.is::<Big>() {
        as_text(engine, value).map_err(thrown)
    } else {
        serde_json::to_string(value).map_err(thrown)
    };
    text.map(|text| json.push_str(&text))
}
