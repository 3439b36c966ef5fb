//! Formats and prints values as Ruby does.

use rhai::Array;
use rhai::plugin::*;

use crate::language::host::thrown;
use crate::language::integers::{integer, type_name};
use crate::language::values::hash::{Hash, Set};
use crate::language::values::inspect::{as_line, as_text};
use crate::language::values::ranges::BigRange;
use crate::language::values::sizes::check_bytes;
use crate::language::{Host, Native};
use crate::library::formatting::Dialect;
use crate::library::io::io::{gets, puts, write};
use crate::numbers::Rational;

const MAX_DEPTH: usize = 1_000;

pub const RUBY: Dialect =
    Dialect { text: to_s, literal: |engine, value| inspect(engine, value, 0) };

#[export_module]
pub mod output {
    #[rhai_fn(return_raw)]
    pub fn ruby_to_s(context: NativeCallContext, value: Dynamic) -> Native<String> {
        to_s(context.engine(), &value)
    }

    #[rhai_fn(return_raw)]
    pub fn ruby_inspect(context: NativeCallContext, value: Dynamic) -> Native<String> {
        inspect(context.engine(), &value, 0)
    }

    #[rhai_fn(volatile, return_raw)]
    pub fn ruby_p(context: NativeCallContext, value: Dynamic) -> Native<Dynamic> {
        let text = inspect(context.engine(), &value, 0)?;
        puts(context, text.into()).map(|()| value)
    }

    #[rhai_fn(volatile, return_raw)]
    pub fn ruby_puts(context: NativeCallContext, value: Dynamic) -> Native<()> {
        let mut lines = String::new();
        push_lines(context.engine(), &value, &mut lines)?;
        write(context, lines.into())
    }

    /// `puts`, in an entry that may be Ruby or Rhai.
    #[rhai_fn(volatile, return_raw)]
    pub fn ruby_puts_if_alike(context: NativeCallContext, value: Dynamic) -> Native<()> {
        let in_rhai = as_line(context.engine(), &value).map_err(thrown)?;
        let mut in_ruby = String::new();
        if push_lines(context.engine(), &value, &mut in_ruby).is_ok() && in_ruby != in_rhai {
            return Err(thrown(
                "Ruby and Rhai print this value differently; choose with `:ruby` or `:rhai`",
            ));
        }
        write(context, in_rhai.into())
    }

    #[rhai_fn(return_raw)]
    pub fn ruby_join(context: NativeCallContext, items: Array, separator: &str) -> Native<String> {
        join(context.engine(), &items, separator)
    }

    #[rhai_fn(volatile, return_raw)]
    pub fn ruby_gets(context: NativeCallContext) -> Native<Dynamic> {
        gets(context).map(|line| if line.is_unit() { line } else { format!("{line}\n").into() })
    }
}

fn push_lines(engine: &Engine, value: &Dynamic, lines: &mut String) -> Native<()> {
    if let Some(items) = value.read_lock::<Array>() {
        for item in items.iter() {
            push_lines(engine, item, lines)?;
        }
        return Ok(());
    }
    let text = to_s(engine, value)?;
    lines.extend([text.as_str(), if text.ends_with('\n') { "" } else { "\n" }]);
    Ok(())
}

fn join(engine: &Engine, items: &[Dynamic], separator: &str) -> Native<String> {
    check_bytes(items.len().saturating_mul(separator.len()))?;
    let text = |item: &Dynamic| match item.read_lock::<Array>() {
        Some(inner) => join(engine, &inner, separator),
        None => to_s(engine, item),
    };
    Ok(items.iter().map(text).collect::<Native<Vec<_>>>()?.join(separator))
}

fn to_s(engine: &Engine, value: &Dynamic) -> Native<String> {
    if value.is_string() || value.is_char() || value.is_unit() || value.is::<Rational>() {
        return as_text(engine, value).map_err(thrown);
    }
    inspect(engine, value, 0)
}

/// Writes a value as `inspect` does in Ruby 3.1. Later versions put spaces around a hash's `=>`.
fn inspect(engine: &Engine, value: &Dynamic, depth: usize) -> Native<String> {
    Host::of(engine).interrupt.check().map_err(thrown)?;
    if depth > MAX_DEPTH {
        return Err(thrown(format!(
            "the value holds itself, or is nested beyond the limit of {MAX_DEPTH} levels"
        )));
    }
    let inner = |part: &Dynamic| inspect(engine, part, depth + 1);
    let list = |items: &[Dynamic]| {
        Native::Ok(items.iter().map(inner).collect::<Native<Vec<_>>>()?.join(", "))
    };
    let plain = || as_text(engine, value).map_err(thrown);
    if let Some(items) = value.read_lock::<Array>() {
        Ok(format!("[{}]", list(&items)?))
    } else if let Some(set) = value.read_lock::<Set>() {
        Ok(format!("#<Set: {{{}}}>", list(&set.items())?))
    } else if let Some(hash) = value.read_lock::<Hash>() {
        let entries = hash
            .entries()
            .into_iter()
            .map(|entry| Ok(format!("{}=>{}", inner(&entry.key)?, inner(&entry.value)?)));
        Ok(format!("{{{}}}", entries.collect::<Native<Vec<_>>>()?.join(", ")))
    } else if let Some(range) = BigRange::of(value).filter(|range| range.step == 1.into()) {
        let dots = if range.includes_end || range.is_endless() { ".." } else { "..." };
        Ok(format!(
            "{}{dots}{}",
            range.start,
            range.end.map(|end| end.to_string()).unwrap_or_default()
        ))
    } else if let Ok(float) = value.as_float() {
        Ok(float_text(float))
    } else if value.is_string() || value.is_char() {
        Ok(quoted(&value.flatten_clone().to_string()))
    } else if value.is_unit() {
        Ok("nil".to_owned())
    } else if value.is::<Rational>() {
        Ok(format!("({})", plain()?))
    } else if value.is_bool() || integer(value).is_some() || value.is_variant() {
        plain()
    } else {
        Err(thrown(format!("Ruby has no text for a {}", type_name(engine, value))))
    }
}

fn float_text(float: f64) -> String {
    if !float.is_finite() {
        return float.to_string().replace("inf", "Infinity");
    }
    // Ruby switches to exponent notation where Rust does, and also for a whole number of 16 digits.
    let text = if float.abs() >= 1e15 && float.fract() == 0.0 {
        format!("{float:e}")
    } else {
        format!("{float:?}")
    };
    match text
        .split_once('e')
        .and_then(|(mantissa, exponent)| Some((mantissa, exponent.parse::<i32>().ok()?)))
    {
        Some((mantissa, exponent)) => {
            format!("{mantissa}{}e{exponent:+03}", if mantissa.contains('.') { "" } else { ".0" })
        }
        None => text,
    }
}

fn quoted(text: &str) -> String {
    let mut literal = String::from('"');
    for (at, character) in text.char_indices() {
        let escape = "\n\t\r\x1b\x07\x08\x0b\x0c\"\\"
            .find(character)
            .map(|index| &"ntreabvf\"\\"[index..=index]);
        match (character, escape) {
            (_, Some(letter)) => literal.extend(["\\", letter]),
            ('#', _) if text[at + 1..].starts_with(['{', '$', '@']) => literal.push_str("\\#"),
            ('\x7f', _) => literal.push_str("\\x7F"),
            _ if character.is_control() => {
                literal.push_str(&format!("\\u{:04X}", u32::from(character)))
            }
            _ => literal.push(character),
        }
    }
    literal + "\""
}
