//! Parses the facts that Rhai gives only inside the text of an error.

use rhai::{EvalAltResult, Position};

use crate::language::names::script_type;

/// A call that matched no function. `ErrorFunctionNotFound` writes it as `fib (f64, i64)`.
pub struct FailedCall<'a> {
    pub name: &'a str,
    /// The types of the arguments, under Rhai's names for them.
    pub argument_types: Vec<&'a str>,
}

impl<'a> FailedCall<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (name, types) = text.split_once(" (").unwrap_or((text, ")"));
        let types = types.strip_suffix(')').unwrap_or(types);
        Self { name, argument_types: types.split(", ").filter(|name| !name.is_empty()).collect() }
    }

    /// Writes the call as Rhai does, which is the opposite of [`Self::parse`].
    pub fn text(&self) -> String {
        format!("{} ({})", self.name, self.argument_types.join(", "))
    }

    pub fn script_types(&self) -> Vec<String> {
        self.argument_types.iter().map(|name| script_type(name)).collect()
    }
}

/// A property that a value does not have. `ErrorDotExpr` writes it as
/// `Unknown property 'x' - a getter is not registered for type 'i64'`.
pub struct MissingProperty<'a> {
    /// The value's type, under the name that scripts know it by.
    pub type_name: String,
    pub name: &'a str,
    pub is_setter: bool,
}

impl<'a> MissingProperty<'a> {
    pub fn parse(message: &'a str) -> Option<Self> {
        if !message.contains(" is not registered for type ") {
            return None;
        }
        let mut quoted = message.split('\'').skip(1).step_by(2);
        let (name, type_name) = (quoted.next()?, script_type(quoted.next()?));
        Some(Self { type_name, name, is_setter: message.contains("setter") })
    }

    /// Makes the error as Rhai words it, which is the opposite of [`Self::parse`].
    pub fn error(&self) -> EvalAltResult {
        let (name, access) = (self.name, if self.is_setter { "setter" } else { "getter" });
        let message = format!(
            "Unknown property '{name}' - a {access} is not registered for type '{}'",
            self.type_name
        );
        EvalAltResult::ErrorDotExpr(message, Position::NONE)
    }
}

/// Returns the script types of the value and the index in an `ErrorIndexingType`, which writes them
/// as `bool [string]`.
pub fn indexing_types(text: &str) -> (String, String) {
    let (value, index) = text.split_once(" [").unwrap_or((text, "any"));
    (script_type(value), script_type(index.split(']').next().unwrap_or(index)))
}

/// Returns the function that an `ErrorDataRace` names, as in `argument #1 of function 'push'`.
/// Such an error has no position.
pub fn function_in_data_race(message: &str) -> &str {
    message.rsplit('\'').nth(1).unwrap_or_default()
}

/// Whether an error comes from using `nil`, whose type Rhai writes as `()`.
pub fn is_about_nil(error: &EvalAltResult) -> bool {
    match error {
        EvalAltResult::ErrorFunctionNotFound(call, _) => {
            FailedCall::parse(call).argument_types.contains(&"()")
        }
        EvalAltResult::ErrorMismatchDataType(_, found, _)
        | EvalAltResult::ErrorIndexingType(found, _) => found.starts_with("()"),
        EvalAltResult::ErrorDotExpr(message, _) => {
            MissingProperty::parse(message).is_some_and(|it| it.type_name == "nil")
        }
        _ => false,
    }
}

/// Returns an error's text without the ` (line 1, position 2)` that Rhai ends it with.
pub fn text_without_position(error: &EvalAltResult) -> String {
    let text = error.to_string();
    text.strip_suffix(&format!(" ({})", error.position())).unwrap_or(&text).to_owned()
}

#[cfg(test)]
mod tests {
    use rhai::Engine;

    use super::*;

    fn error_of(code: &str) -> EvalAltResult {
        *Engine::new().run(code).unwrap_err()
    }

    /// Returns the text inside the error of some code.
    fn text_of(code: &str) -> String {
        match error_of(code) {
            EvalAltResult::ErrorFunctionNotFound(text, _)
            | EvalAltResult::ErrorDotExpr(text, _)
            | EvalAltResult::ErrorIndexingType(text, _)
            | EvalAltResult::ErrorDataRace(text, _) => text,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_failed_call_lists_its_types() {
        let text = text_of(r#"fib(1.5, "a", (), [])"#);
        let call = FailedCall::parse(&text);
        assert_eq!(call.name, "fib");
        assert_eq!(call.script_types(), ["float", "string", "nil", "array"]);
        assert_eq!(call.text(), text);
        assert!(FailedCall::parse(&text_of("fib()")).argument_types.is_empty());
        assert_eq!(FailedCall::parse(&text_of("let a = []; a * a")).name, "*");
    }

    #[test]
    fn a_missing_property_names_itself_and_the_type() {
        for (code, is_setter) in [("let x = 1; x.size", false), ("let x = 1; x.size = 2", true)] {
            let text = text_of(code);
            let it = MissingProperty::parse(&text).unwrap();
            assert_eq!((&*it.type_name, it.name, it.is_setter), ("int", "size", is_setter));
        }
    }

    #[test]
    fn a_failed_index_names_both_types() {
        for code in [r#"let x = true; x["a"]"#, r#"let x = true; x["a"] = 1"#] {
            assert_eq!(indexing_types(&text_of(code)), ("bool".to_owned(), "string".to_owned()));
        }
    }

    #[test]
    fn a_data_race_names_the_method() {
        let code = "let x = [1]; x.push(|| x)";
        assert_eq!(function_in_data_race(&text_of(code)), "push");
    }

    #[test]
    fn errors_about_nil_are_told_from_others() {
        for used in ["fib(1, x)", "x.size", r#"x["a"]"#, "if x { print(1) }"] {
            assert!(is_about_nil(&error_of(&format!("let x = (); {used}"))), "{used}");
            assert!(!is_about_nil(&error_of(&format!("let x = 1.5; {used}"))), "{used}");
        }
    }

    #[test]
    fn the_position_ends_the_text_of_an_error() {
        assert_eq!(text_without_position(&error_of("x")), "Variable not found: x");
    }
}
