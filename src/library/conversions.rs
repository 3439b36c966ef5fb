//! Ruby's short names for converting a value and for its size.

use std::any::TypeId;

use rhai::plugin::*;
use rhai::{Array, Map};

use super::sequences::count_items;
use crate::language::classes::Instance;
use crate::language::host::thrown;
use crate::language::integers::{mismatch, to_float};
use crate::language::natives::register_as_property;
use crate::language::values::hash::{Hash, Set};
use crate::language::values::heap::Heap;
use crate::language::values::inspect::as_text;
use crate::language::values::iteration::{Sequence, to_array};
use crate::language::values::lazy::Lazy;
use crate::language::values::list::List;
use crate::language::{Native, integer};

type AnyInt = Dynamic;
type AnyNumber = Dynamic;

/// Lets `size` and `to_a` go without parentheses. A range must have them, since `(1..10).to_a` would
/// leave out the 10 that a Ruby programmer expects.
pub fn install(engine: &mut Engine) {
    let types = [
        TypeId::of::<Array>(),
        TypeId::of::<ImmutableString>(),
        TypeId::of::<List>(),
        TypeId::of::<Hash>(),
        TypeId::of::<Set>(),
        TypeId::of::<Heap>(),
        TypeId::of::<Lazy>(),
    ];
    for (name, receiver) in ["size", "to_a"].into_iter().flat_map(|name| types.map(|it| (name, it)))
    {
        register_as_property(engine, name, receiver);
    }
}

#[export_module]
pub mod conversions {
    /// The value as text, as `write` would print it. An integer may be given a base, from 2 to 36.
    ///
    /// ```console
    /// >> [12.to_s(), nil.to_s(), [1, "a"].to_s(), 255.to_s(2)]
    /// => ["12", "", "[1, \"a\"]", "11111111"]
    /// ```
    #[rhai_fn(name = "to_s", get = "to_s", pure, return_raw)]
    pub fn to_s(context: NativeCallContext, value: &mut Dynamic) -> Native<String> {
        as_text(context.engine(), value).map_err(thrown)
    }

    #[rhai_fn(name = "to_s", return_raw)]
    pub fn to_s_in_base(context: NativeCallContext, n: AnyInt, base: i64) -> Native<String> {
        if !(2..=36).contains(&base) {
            return Err(thrown(format!("the base must be from 2 to 36, not {base}")));
        }
        let n = integer(&n).ok_or_else(|| mismatch(context.engine(), "int", &n))?;
        Ok(n.to_str_radix(base as u32))
    }

    /// The nearest float to a number. For text, it is the float that the text starts with, or 0.0, as
    /// in Ruby.
    ///
    /// ```console
    /// >> [24.to_f() / 5, " 1.5e3 m".to_f(), "foo".to_f()]
    /// => [4.8, 1500.0, 0.0]
    /// ```
    #[rhai_fn(name = "to_f", get = "to_f", return_raw)]
    pub fn to_f(context: NativeCallContext, number: AnyNumber) -> Native<f64> {
        to_float(&number).ok_or_else(|| mismatch(context.engine(), "a number or a string", &number))
    }

    #[rhai_fn(name = "to_f", get = "to_f")]
    pub fn text_to_f(text: &str) -> f64 {
        leading_float(text)
    }

    #[rhai_fn(name = "to_i", get = "to_i", return_raw)]
    pub fn number_to_i(context: NativeCallContext, number: AnyNumber) -> Native<AnyInt> {
        to_float(&number)
            .ok_or_else(|| mismatch(context.engine(), "a number or a string", &number))?;
        context.call_native_fn("to_int", (number,))
    }

    /// The items of a sequence as an array, like `to_array`.
    ///
    /// ```console
    /// >> [(1..=3).to_a(), Set("aba").to_a()]
    /// => [[1, 2, 3], ['a', 'b']]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn to_a(context: NativeCallContext, items: &mut Sequence) -> Native<Array> {
        to_array(&context, items)
    }

    /// The number of items in a sequence or a map, or of characters in a string.
    ///
    /// ```console
    /// >> ["señor".size, [1, 2].size(), (1..=10).size()]
    /// => [5, 2, 10]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn size(context: NativeCallContext, items: &mut Sequence) -> Native<AnyInt> {
        if items.is::<Map>()
            || items.is_string()
            || items.is::<Heap>()
            || Hash::within(items).is_some()
        {
            return context.call_native_fn_raw("len", true, &mut [items]);
        }
        count_items(context, items)
    }

    /// The names of the public methods of an instance, including those that it inherits.
    ///
    /// ```console
    /// >> class Die { fn roll() { 1 + rand(6) } private fn load() {} } Die().methods()
    /// => ["roll"]
    /// ```
    pub fn methods(instance: Instance) -> Array {
        let mut methods = instance.class().public_methods();
        methods.dedup_by(|one, other| one.name == other.name);
        methods.into_iter().map(|method| method.name.into()).collect()
    }
}

/// Reads a sign, digits, a fraction and an exponent, as far as they are there. An underscore may stand
/// between two digits.
fn leading_float(text: &str) -> f64 {
    let text = text.trim_start().as_bytes();
    let is_digit = |at: usize| text.get(at).is_some_and(u8::is_ascii_digit);
    let after_digits = |mut at: usize| {
        while is_digit(at)
            || (at > 0 && is_digit(at - 1) && text.get(at) == Some(&b'_') && is_digit(at + 1))
        {
            at += 1;
        }
        at
    };
    let after_sign = |at: usize| at + usize::from(matches!(text.get(at), Some(b'+' | b'-')));
    let mut end = after_digits(after_sign(0));
    if text.get(end) == Some(&b'.') && is_digit(end + 1) {
        end = after_digits(end + 1);
    }
    if matches!(text.get(end), Some(b'e' | b'E')) && is_digit(after_sign(end + 1)) {
        end = after_digits(after_sign(end + 1));
    }
    String::from_utf8_lossy(&text[..end]).replace('_', "").parse().unwrap_or(0.0)
}
