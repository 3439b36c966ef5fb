//! Replacements for Rhai's functions that turn an array or a map into a string. They give the same
//! text, but Ctrl-C and the memory limit can stop them.
//!
//! Strings are shared, so a small array can have a text of any size.

use std::fmt::Write;

use rhai::plugin::*;
use rhai::{Array, Map};

use crate::language::Host;

/// Writes the entries between brackets. Once the script must stop, it cuts the text short and does
/// not fail, because after an error Rhai would write the whole value itself.
fn write_entries<'a>(
    context: &NativeCallContext,
    opening: &str,
    entries: impl Iterator<Item = (Option<&'a str>, &'a mut Dynamic)>,
    closing: char,
) -> String {
    let host = Host::of(context.engine());
    let mut text = opening.to_owned();
    for (index, (key, value)) in entries.enumerate().take_while(|_| !host.must_stop()) {
        text.push_str(if index > 0 { ", " } else { "" });
        if let Some(key) = key {
            let _ = write!(text, "{key:?}: ");
        }
        let _ = match context.call_native_fn_raw("to_debug", true, &mut [value]) {
            Ok(shown) => write!(text, "{shown}"),
            Err(_) if host.must_stop() => break,
            Err(_) => write!(text, "{value:?}"),
        };
    }
    text.push(closing);
    text
}

#[export_module]
pub mod printing {
    // Rhai's own function, which takes any value, first looks up the name of its type.
    #[rhai_fn(name = "to_string")]
    pub fn int_text(number: i64) -> ImmutableString {
        let mut text = ImmutableString::new();
        let _ = write!(text.make_mut(), "{number}");
        text
    }

    #[rhai_fn(name = "print", name = "to_string", name = "debug", name = "to_debug", pure)]
    pub fn array_text(context: NativeCallContext, array: &mut Array) -> String {
        write_entries(&context, "[", array.iter_mut().map(|item| (None, item)), ']')
    }

    #[rhai_fn(name = "print", name = "to_string", name = "debug", name = "to_debug", pure)]
    pub fn map_text(context: NativeCallContext, map: &mut Map) -> String {
        write_entries(
            &context,
            "#{",
            map.iter_mut().map(|(key, item)| (Some(key.as_str()), item)),
            '}',
        )
    }
}
