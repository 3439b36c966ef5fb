//! What the rest of the host must know about a native function. All of it comes from the function's
//! definition: its attributes, its types, and lines of its doc comment that start with `@`.
//!
//! | in the definition | fact |
//! |---|---|
//! | a first parameter that is `&mut`, without `pure` | it may change its receiver |
//! | `@changes-receiver` | so may this one, though it is `pure` in order to take constants too |
//! | `volatile` | it has other effects |
//! | a function or an object among the parameters | it may have other effects through them |
//! | `@instead-of NAME` | it gives as a new value what `NAME` does in place |
//! | `@in-ruby` | a line of Ruby may call it |
//! | `@in-ruby natural` | the same, and its result is an integer that is not negative |

use rhai::RhaiFunc;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Facts {
    pub changes_receiver: bool,
    pub has_effects: bool,
    pub takes_object: bool,
    pub instead_of: Option<String>,
    pub in_ruby: Option<RubyResult>,
}

/// What the translator of Ruby may assume about a function's result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RubyResult {
    Anything,
    Natural,
}

/// Rhai takes the receivers of these as `&mut` without saying that it only reads them.
const UNMARKED_READERS: [&str; 4] = ["extract", "filter", "get", "map"];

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
                "@in-ruby" => facts.in_ruby = Some(RubyResult::Anything),
                "@in-ruby natural" => facts.in_ruby = Some(RubyResult::Natural),
                _ if let Some(name) = line.strip_prefix("@instead-of ") => {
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use crate::fuzz_targets::language::silent_session;
    use crate::language::{Ending, Signature, Source};

    fn samples(type_name: &str) -> &'static [&'static str] {
        match type_name {
            "array" | "sequence" => &["[3, 1, 1, 2]"],
            "map" => &["#{a: 1, b: 2}", "#{c: 3}"],
            "string" => &["\" aB \"", "\"a\""],
            "blob" => &["\"hello world, and more\".to_blob()"],
            "any" => &["[3, 1]", "1"],
            "int" | "number" => &["1", "30"],
            "float" => &["1.5"],
            "char" => &["'a'"],
            "bool" => &["true"],
            "range" => &["(0..2)", "(0..=1)"],
            "function" => &[
                "|x| true",
                "|x| false",
                "|x, y| y - x",
                "|x, y| x != y",
                "|x, y| x == y",
                "|| true",
            ],
            _ => &[],
        }
    }

    /// Returns every combination of sample arguments for the signature.
    fn argument_lists(signature: &Signature) -> Vec<Vec<&'static str>> {
        let mut lists = vec![Vec::new()];
        for parameter in &signature.parameters {
            let samples = samples(parameter.type_name.as_deref().unwrap_or_default());
            lists = lists
                .iter()
                .flat_map(|list| samples.iter().map(move |&it| [&list[..], &[it]].concat()))
                .collect();
        }
        lists
    }

    #[test]
    fn exactly_the_functions_that_change_their_receiver_are_known_to() {
        let mut session = silent_session();
        let mut signatures: Vec<Signature> =
            session.vocabulary().catalog().all().cloned().collect();
        let is_tried = |it: &Signature| {
            let first = it.parameters.first().and_then(|first| first.type_name.as_deref());
            let is_value =
                matches!(first, Some("array" | "sequence" | "map" | "string" | "blob" | "any"));
            // These would reach outside the test, and none of them takes a receiver.
            let reaches_outside =
                it.facts.has_effects && !it.facts.changes_receiver && first == Some("string");
            is_value && !it.is_property && !reaches_outside
        };
        signatures.retain(is_tried);
        assert!(signatures.len() > 200);
        let (mut changing, mut known) = (BTreeSet::new(), BTreeSet::new());
        for signature in signatures {
            let call = (signature.name.clone(), signature.parameters.len());
            for arguments in argument_lists(&signature) {
                let (name, receiver, rest) =
                    (&signature.name, arguments[0], arguments[1..].join(", "));
                let code =
                    format!("let x = {receiver}; let before = x; x.{name}({rest}); x != before");
                if matches!(session.run_entry(&Source::new("test", &code)), Ok(Ending::Value(value)) if value.as_bool() == Ok(true))
                {
                    changing.insert(call.clone());
                }
            }
            if signature.facts.changes_receiver {
                known.insert(call);
            }
        }
        // `for_each` changes items only through its closure's `this`, and `!=` does not see a tag.
        changing.extend([("for_each".to_owned(), 2), ("set_tag".to_owned(), 2)]);
        let wrong: Vec<_> =
            changing.symmetric_difference(&known).map(|it| (it, known.contains(it))).collect();
        assert!(wrong.is_empty(), "{wrong:?}");
    }

    #[test]
    fn every_fact_in_a_doc_comment_is_understood() {
        let session = silent_session();
        let catalog = session.vocabulary().catalog();
        for signature in catalog.all() {
            assert!(!signature.doc.lines().any(|line| line.starts_with('@')), "{signature}");
            if let Some(other) = &signature.facts.instead_of {
                assert!(catalog.works_in_place(other), "{other}");
            }
        }
    }
}
