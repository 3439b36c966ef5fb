//! Working with text, by Ruby's names.

use std::any::TypeId;

use rhai::plugin::*;

use super::formatting;
use crate::numbers;
use crate::script::integers::answer;
use crate::script::{Host, Native};

type AnyInt = Dynamic;

/// The most values that `format` takes.
const MAX_FORMAT_VALUES: usize = 10;

pub fn install(engine: &mut Engine) {
    for count in (0..=MAX_FORMAT_VALUES).filter(|&count| count != 1) {
        let mut types = vec![TypeId::of::<ImmutableString>()];
        types.resize(count + 1, TypeId::of::<Dynamic>());
        engine.register_raw_fn("format", types, |context, arguments| {
            let values: Vec<Dynamic> =
                arguments[1..].iter().map(|value| value.flatten_clone()).collect();
            formatting::format(context.engine(), &arguments[0].to_string(), &values)
        });
    }
}

#[export_module]
pub mod text {
    /// The integer that the text starts with, or 0, as in Ruby.
    ///
    /// ```console
    /// >> ["3.45", " 3x", "1_000", "foo"].map(|s| s.to_i())
    /// => [3, 3, 1000, 0]
    /// ```
    #[rhai_fn(name = "to_i", get = "to_i", return_raw)]
    pub fn to_i(context: NativeCallContext, text: &str) -> Native<AnyInt> {
        answer(numbers::to_i(text, &Host::of(context.engine()).interrupt))
    }

    /// The template with each `%` directive replaced by the next of up to ten values, as in Ruby and
    /// C: `%d`, `%f`, `%e`, `%x`, `%o` and `%b` for numbers, `%s` for anything, `%p` for it as the
    /// prompt shows it, and `%%`. Between the `%` and the letter stand flags (`-` to the left, `0`
    /// zeros, `+` a sign, `,` thousands), a width, and a point with the precision.
    ///
    /// ```console
    /// >> format("%-6s|%5d|%08.3f", "fib", fib(10), 2.0 / 3)
    /// => "fib   |   55|0000.667"
    /// >> format("%,d", 2 ** 70)
    /// => "1,180,591,620,717,411,303,424"
    /// ```
    #[rhai_fn(return_raw)]
    pub fn format(context: NativeCallContext, template: &str, values: Dynamic) -> Native<String> {
        formatting::format(context.engine(), template, &[values])
    }

    /// The text in capitals.
    ///
    /// ```console
    /// >> "señor".upcase()
    /// => "SEÑOR"
    /// ```
    #[rhai_fn(name = "upcase", get = "upcase")]
    pub fn upcase(text: &str) -> String {
        text.to_uppercase()
    }

    /// The text in lower case.
    ///
    /// ```console
    /// >> "Jotto".downcase()
    /// => "jotto"
    /// ```
    #[rhai_fn(name = "downcase", get = "downcase")]
    pub fn downcase(text: &str) -> String {
        text.to_lowercase()
    }

    /// The text without the spaces around it. Rhai's `trim` changes its string and gives `nil`.
    ///
    /// ```console
    /// >> "  y ".strip()
    /// => "y"
    /// ```
    #[rhai_fn(name = "strip", get = "strip")]
    pub fn strip(text: &str) -> String {
        text.trim().to_owned()
    }

    /// The number of characters in a string, or of items in an array or range.
    ///
    /// ```console
    /// >> ["señor".length, [1, 2].length, (1..=10).length]
    /// => [5, 2, 10]
    /// ```
    #[rhai_fn(name = "length", get = "length")]
    pub fn length(text: &str) -> i64 {
        text.chars().count() as i64
    }
}
