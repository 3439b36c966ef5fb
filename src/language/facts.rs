//! What the rest of the host must know about a native function. All of it comes from the function's
//! definition: its attributes, its types, and lines of its doc comment that start with `@`.
//!
//! | in the definition | fact |
//! |---|---|
//! | a first parameter that is `&mut`, without `pure` | it may change its receiver |
//! | `@changes-receiver` | so may this one, though it is `pure` in order to take constants too |
//! | `volatile` | it has other effects |
//! | a function or an object among the parameters | it may have other effects through them |
//! | `@new-value` | it gives a new value, where a user might expect it to work in place |
//! | `@instead-of NAME` | the same, and `NAME` does it in place |
//! | `@in-ruby` | a line of Ruby may call it |
//! | `@in-ruby natural` | the same, and its result is an integer that is not negative |

use rhai::RhaiFunc;

use super::rhai_quirks::is_declared_pure;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Facts {
    pub changes_receiver: bool,
    pub has_effects: bool,
    pub takes_object: bool,
    pub gives_new_value: bool,
    pub instead_of: Option<String>,
    pub in_ruby: Option<RubyResult>,
}

/// What the translator of Ruby may assume about a function's result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RubyResult {
    Anything,
    Natural,
}

/// These functions of Rhai's take their receiver as `&mut` and are not marked `pure`, though they only read it.
const UNMARKED_READERS: [&str; 5] = ["contains", "extract", "filter", "get", "map"];

/// Whether a native function is sure to leave its first argument as it is.
pub fn only_reads(name: &str, function: &RhaiFunc) -> bool {
    is_declared_pure(function) || UNMARKED_READERS.contains(&name)
}

impl Facts {
    /// Returns a function's facts, and its doc comment without the lines that state them. An `@`
    /// line that is no known fact stays in the comment.
    pub fn of(
        name: &str,
        function: Option<&RhaiFunc>,
        parameter_types: &[&str],
        doc: &str,
    ) -> (Self, String) {
        // The methods of a `Hash`, a `Set` and a `List` that change them say so with `volatile`.
        let may_run_or_change = |name: &&str| {
            *name == "function"
                || (name.starts_with(char::is_uppercase)
                    && !matches!(*name, "Hash" | "Set" | "List" | "Regex"))
        };
        let mut facts = Self {
            changes_receiver: function.is_some_and(|it| it.is_method() && !it.is_pure())
                && !UNMARKED_READERS.contains(&name),
            has_effects: function.is_none_or(RhaiFunc::is_volatile),
            takes_object: parameter_types.iter().any(may_run_or_change),
            ..Self::default()
        };
        let mut text = Vec::new();
        for line in doc.lines() {
            match line {
                "@changes-receiver" => facts.changes_receiver = true,
                "@new-value" => facts.gives_new_value = true,
                "@in-ruby" => facts.in_ruby = Some(RubyResult::Anything),
                "@in-ruby natural" => facts.in_ruby = Some(RubyResult::Natural),
                _ if let Some(name) = line.strip_prefix("@instead-of ") => {
                    facts.gives_new_value = true;
                    facts.instead_of = Some(name.to_owned());
                }
                _ => text.push(line),
            }
        }
        (facts, text.join("\n"))
    }
}

/// The functions that Rhai's evaluator handles itself, with their parameters and their help.
pub const KEYWORD_FUNCTIONS: [(&str, &[&str], &str); 10] = [
    ("type_of", &["value"], "The name of the value's type."),
    ("call", &["function", "..."], "Calls a closure or function value: `f.call(1, 2)`."),
    ("curry", &["function", "..."], "A function value with its first arguments filled in."),
    ("Fn", &["name"], "The function of that name as a value: `[1, 2].map(Fn(\"fib\"))`."),
    ("eval", &["code"], "Runs a string as code, with the variables in scope."),
    ("is_def_var", &["name"], "Whether a variable of that name exists."),
    (
        "is_def_fn",
        &["name", "parameters"],
        "Whether a script function of that name and arity exists.",
    ),
    ("is_shared", &["variable"], "Whether a closure has captured the variable."),
    ("print", &["value"], "Prints a value and a line ending."),
    ("debug", &["value"], "Prints a value as Rhai writes it for debugging."),
];

pub fn is_keyword_function(name: &str) -> bool {
    KEYWORD_FUNCTIONS.iter().any(|(keyword, ..)| *keyword == name)
}
