//! Ruby's names for working with text.

use rhai::plugin::*;

use crate::numbers;
use crate::script::integers::answer;
use crate::script::{Host, Native};

type AnyInt = Dynamic;

#[export_module]
pub mod text {
    /// The integer that the text starts with, or 0, as in Ruby.
    ///
    /// ```console
    /// >> ["3.45", " 3x", "1_000", "foo"].map(|s| s.to_i())
    /// => [3, 3, 1000, 0]
    /// ```
    #[rhai_fn(return_raw)]
    pub fn to_i(context: NativeCallContext, text: &str) -> Native<AnyInt> {
        answer(numbers::to_i(text, &Host::of(context.engine()).interrupt))
    }

    /// The text in capitals.
    ///
    /// ```console
    /// >> "señor".upcase()
    /// => "SEÑOR"
    /// ```
    pub fn upcase(text: &str) -> String {
        text.to_uppercase()
    }

    /// The text in lower case.
    ///
    /// ```console
    /// >> "Jotto".downcase()
    /// => "jotto"
    /// ```
    pub fn downcase(text: &str) -> String {
        text.to_lowercase()
    }

    /// The text without the spaces around it. Rhai's `trim` changes its string and gives `nil`.
    ///
    /// ```console
    /// >> "  y ".strip()
    /// => "y"
    /// ```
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
