//! Functions of strings, such as `format`, `to_i` and `upcase`, under Ruby's names.

use std::any::TypeId;

use rhai::Array;
use rhai::plugin::*;

use super::formatting::{self, Dialect};
use super::growth::requested_length;
use super::io::io::write;
use crate::language::host::thrown;
use crate::language::integers::answer;
use crate::language::values::sizes::{check_bytes, check_length};
use crate::language::{Host, Native};
use crate::numbers;

type AnyInt = Dynamic;

/// The most values that `format` takes.
const MAX_FORMAT_VALUES: usize = 10;

/// Registers `format` and `printf` for each number of values but one. The forms with one value are
/// in the module below, where they carry the help.
pub fn install(engine: &mut Engine) {
    for count in (0..=MAX_FORMAT_VALUES).filter(|&count| count != 1) {
        let mut types = vec![TypeId::of::<ImmutableString>()];
        types.resize(count + 1, TypeId::of::<Dynamic>());
        engine
            .register_raw_fn("format", &types, |context, arguments| formatted(&context, arguments));
        engine.register_raw_fn("printf", &types, |context, arguments| {
            let text = formatted(&context, arguments)?;
            write(context, text.into())
        });
    }
}

fn formatted(context: &NativeCallContext, arguments: &[&mut Dynamic]) -> Native<String> {
    let values: Vec<Dynamic> = arguments[1..].iter().map(|value| value.flatten_clone()).collect();
    formatting::format(
        context.engine(),
        &arguments[0].flatten_clone().to_string(),
        &values,
        Dialect::RHAI,
    )
}

/// Returns the padding for one side of `text`. `share` says how many of the missing characters go
/// on that side.
fn padding(text: &str, width: i64, filler: &str, share: fn(usize) -> usize) -> Native<String> {
    if filler.is_empty() {
        return Err(thrown("the filler cannot be empty"));
    }
    let missing = requested_length(width).saturating_sub(text.chars().count());
    check_bytes(missing).map(|()| filler.chars().cycle().take(share(missing)).collect())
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
        match text.parse::<i64>() {
            Ok(small) => Ok(small.into()),
            Err(_) => answer(numbers::to_i(text, &Host::of(context.engine()).interrupt)),
        }
    }

    /// The template with each `%` directive replaced by the next of up to ten values, as in Ruby and
    /// C: `%d`, `%f`, `%e`, `%g`, `%x`, `%o` and `%b` for numbers, `%c` for a character, `%s` for
    /// anything, `%p` for it as the prompt shows it, and `%%`. Between the `%` and the letter stand
    /// flags (`-` to the left, `0` zeros, `+` a sign, `#` a prefix such as `0x`, `,` thousands), a
    /// width, and a point with the precision. Without `+`, `%x` shows -1 as `..f`, as Ruby does.
    ///
    /// ```console
    /// >> format("%-6s|%5d|%08.3f", "fib", fib(10), 2.0 / 3)
    /// => "fib   |   55|0000.667"
    /// >> format("%,d", 2 ** 70)
    /// => "1,180,591,620,717,411,303,424"
    /// ```
    #[rhai_fn(return_raw)]
    pub fn format(context: NativeCallContext, template: &str, values: Dynamic) -> Native<String> {
        formatting::format(context.engine(), template, &[values], Dialect::RHAI)
    }

    /// Prints what `format` would give, and stays on the line.
    ///
    /// ```console
    /// >> printf("%-5s%3d\n", "fib", 55)
    /// fib   55
    /// => nil
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn printf(context: NativeCallContext, template: &str, values: Dynamic) -> Native<()> {
        let text = formatting::format(context.engine(), template, &[values], Dialect::RHAI)?;
        write(context, text.into())
    }

    /// The characters of the text, as an array.
    ///
    /// ```console
    /// >> "abc".chars
    /// => ['a', 'b', 'c']
    /// ```
    #[rhai_fn(name = "chars", get = "chars", return_raw)]
    pub fn chars(text: &str) -> Native<Array> {
        check_length(text.chars().count()).map(|()| text.chars().map(Into::into).collect())
    }

    /// The lines of the text, without their endings.
    ///
    /// ```console
    /// >> "one\ntwo\n".lines()
    /// => ["one", "two"]
    /// ```
    #[rhai_fn(return_raw)]
    pub fn lines(text: &str) -> Native<Array> {
        check_length(text.lines().count()).map(|()| text.lines().map(Into::into).collect())
    }

    /// The text with each `old` replaced by `new`. Rhai's `replace` changes its string and gives `nil`.
    ///
    /// ```console
    /// >> "1,000,000".gsub(",", "")
    /// => "1000000"
    /// ```
    /// @instead-of replace
    #[rhai_fn(return_raw)]
    pub fn gsub(text: &str, old: &str, new: &str) -> Native<String> {
        check_bytes(text.matches(old).count().saturating_mul(new.len()))
            .map(|()| text.replace(old, new))
    }

    /// The text with spaces, or with `filler`, added on the right up to `width` characters.
    ///
    /// ```console
    /// >> "fib".ljust(6, ".")
    /// => "fib..."
    /// ```
    #[rhai_fn(return_raw)]
    pub fn ljust(text: &str, width: i64) -> Native<String> {
        ljust_with(text, width, " ")
    }

    #[rhai_fn(name = "ljust", return_raw)]
    pub fn ljust_with(text: &str, width: i64, filler: &str) -> Native<String> {
        Ok([text, &padding(text, width, filler, |all| all)?].concat())
    }

    /// As `ljust`, but on the left.
    ///
    /// ```console
    /// >> "7".rjust(3, "0")
    /// => "007"
    /// ```
    #[rhai_fn(return_raw)]
    pub fn rjust(text: &str, width: i64) -> Native<String> {
        rjust_with(text, width, " ")
    }

    #[rhai_fn(name = "rjust", return_raw)]
    pub fn rjust_with(text: &str, width: i64, filler: &str) -> Native<String> {
        Ok(padding(text, width, filler, |all| all)? + text)
    }

    /// As `ljust`, but on both sides.
    ///
    /// ```console
    /// >> "fib".center(6, "*")
    /// => "*fib**"
    /// ```
    #[rhai_fn(return_raw)]
    pub fn center(text: &str, width: i64) -> Native<String> {
        center_with(text, width, " ")
    }

    #[rhai_fn(name = "center", return_raw)]
    pub fn center_with(text: &str, width: i64, filler: &str) -> Native<String> {
        let left = padding(text, width, filler, |all| all / 2)?;
        Ok([&left, text, &padding(text, width, filler, |all| all.div_ceil(2))?].concat())
    }

    /// The Unicode number of a character, or of a string's first.
    ///
    /// ```console
    /// >> "COLIN".sum(|c| c.ord() - 64)
    /// => 53
    /// ```
    #[rhai_fn(name = "ord", get = "ord")]
    pub fn ord(character: char) -> i64 {
        u32::from(character).into()
    }

    #[rhai_fn(name = "ord", get = "ord", return_raw)]
    pub fn ord_of_first(text: &str) -> Native<i64> {
        text.chars().next().map(ord).ok_or_else(|| thrown("the string is empty"))
    }

    /// The character with this Unicode number.
    ///
    /// ```console
    /// >> chr('a'.ord() + 2)
    /// => 'c'
    /// ```
    #[rhai_fn(return_raw)]
    pub fn chr(number: i64) -> Native<char> {
        let character = number.try_into().ok().and_then(char::from_u32);
        character.ok_or_else(|| thrown(format!("no character has the number {number}")))
    }

    #[rhai_fn(name = "to_i", get = "to_i")]
    pub fn digit_to_i(character: char) -> i64 {
        character.to_digit(10).unwrap_or(0).into()
    }

    #[rhai_fn(name = "upcase", get = "upcase")]
    pub fn upcase_character(character: char) -> String {
        character.to_uppercase().to_string()
    }

    #[rhai_fn(name = "downcase", get = "downcase")]
    pub fn downcase_character(character: char) -> String {
        character.to_lowercase().to_string()
    }

    /// The text in capitals.
    ///
    /// ```console
    /// >> "señor".upcase()
    /// => "SEÑOR"
    /// ```
    /// @new-value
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
    /// @new-value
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
    /// @instead-of trim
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
