//! The names that the host generates, and the names under which a script sees them.

/// The prefix of each function that only translated Ruby calls.
pub const RUBY_PREFIX: &str = "ruby_";
/// The prefix of each function that `guesswork test` runs.
pub const TEST_PREFIX: &str = "test_";
pub const BREAKPOINT: &str = "breakpoint";
/// Separates the written name of a module's function from the module's number.
pub const MODULE_SEPARATOR: &str = "__in_module_";
/// Separates the name of a method from the number of its class. A method that is added to a built-in class has that
/// class's name in place of the number.
pub const CLASS_SEPARATOR: &str = "__in_class_";
/// Separates the name of a closure from a list of the changes to what it captures.
pub const CAPTURES_SEPARATOR: &str = "$with:";
/// The variable through which the closures in a method keep its instance. At a breakpoint, it holds `this`.
pub const INSTANCE: &str = "$instance";
/// The doc comment that marks a function as a class's constructor, so that lists of functions leave it out.
pub const CONSTRUCTOR_MARK: &str = "///\0";
/// Scripts call this function instead of Rhai's `type_of`, which does not know about classes.
pub const TYPE_OF: &str = "type_of__in_class_";

// The front end expands additions to the syntax into calls of these. No script can write the names.
pub const ASSIGNMENT: &str = "$assignment";
pub const CHECK_PARTS: &str = "$check_parts";
pub const CONSTRUCT: &str = "$construct";
pub const DEFINE_CLASS: &str = "$class";
pub const LITERAL: &str = "$integer";
pub const PART: &str = "$part";
pub const PUTS: &str = "$puts";

/// The extra parameter through which a closure borrows `this`. No script can write the name.
pub const THIS_PARAMETER: &str = "$this";
/// The name of every function that `memoize` gives.
pub const MEMOIZED: &str = "memoized_closure";
/// This is put before the path of an `import` with no `as`. No file's name can contain it.
pub const UNNAMED: &str = "\0";

/// Rhai has functions for these types, but no script can make a value of them.
pub const UNREACHABLE_TYPES: [&str; 11] =
    ["i8", "u8", "i16", "u16", "i32", "u32", "u64", "i128", "u128", "f32", "Decimal"];

/// Whether a name may contain the character.
pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Returns a function's name as the script wrote it, without the suffixes that the host adds.
pub fn written_name(name: &str) -> &str {
    before(before(parsed_name(name), MODULE_SEPARATOR), CLASS_SEPARATOR)
}

/// Returns the name that the parser gave a function, without the suffixes that are added when a closure's captures
/// change.
pub fn parsed_name(name: &str) -> &str {
    before(name, CAPTURES_SEPARATOR).trim_end_matches(THIS_PARAMETER)
}

/// Returns the number of the module that a function belongs to, if there is one.
pub fn module_number(name: &str) -> Option<usize> {
    parsed_name(name).rsplit_once(MODULE_SEPARATOR)?.1.parse().ok()
}

/// Returns the number of the class that a method belongs to, or that a call of `super` is in.
pub fn class_number(name: &str) -> Option<usize> {
    before(name, MODULE_SEPARATOR).rsplit_once(CLASS_SEPARATOR)?.1.parse().ok()
}

fn before<'a>(name: &'a str, separator: &str) -> &'a str {
    name.rsplit_once(separator).map_or(name, |(before, _)| before)
}

/// Returns a message with each method's name as the script wrote it.
pub fn without_class_suffixes(message: &str) -> String {
    let mut pieces = message.split(CLASS_SEPARATOR);
    let first = pieces.next().unwrap_or_default();
    let others = pieces.map(|piece| piece.trim_start_matches(is_word_character));
    std::iter::once(first).chain(others).collect()
}

/// For a built-in class that a script can add methods to, returns Rhai's names of its types.
pub fn extended_types(class: &str) -> Option<&'static [&'static str]> {
    match class {
        "Integer" => Some(&["i64", "bigint"]),
        "Float" => Some(&["f64"]),
        "String" => Some(&["string"]),
        "Array" => Some(&["array", "List"]),
        _ => None,
    }
}

/// Whether this is the variable that holds the whole value of a pattern.
pub fn is_pattern_variable(name: &str) -> bool {
    name.starts_with('[')
}

/// Returns the name by which scripts know a type, given its name in Rust or in one of Rhai's
/// messages.
pub fn script_type(rust_type: &str) -> String {
    let bare = rust_type.trim().trim_start_matches('&').trim_start_matches("mut ").trim();
    let (path, inner) =
        bare.strip_suffix('>').and_then(|bare| bare.split_once('<')).unwrap_or((bare, ""));
    let name = path.rsplit("::").next().unwrap_or(path).trim();
    let known = match name {
        "Native" | "RhaiResultOf" | "Result" => {
            return script_type(inner.split(',').next().unwrap_or(inner));
        }
        "Range" | "RangeInclusive" | "StepRange" if UNREACHABLE_TYPES.contains(&inner.trim()) => {
            inner.trim()
        }
        "" | "()" => "nil",
        "i64" | "INT" | "AnyInt" | "Big" | "bigint" => "int",
        "f64" | "FLOAT" => "float",
        "AnyNumber" => "number",
        "str" | "String" | "ImmutableString" | "str | ImmutableString | String" => "string",
        "Dynamic" | "RhaiResult" | "?" => "any",
        "FnPtr" | "Fn" => "function",
        "Instant" => "timestamp",
        "Range" | "RangeInclusive" | "ExclusiveRange" | "InclusiveRange" | "StepRange"
        | "BigRange" | "AnyRange" | "bigrange" | "range=" => "range",
        "Array" | "Map" | "Blob" | "Sequence" => return name.to_lowercase(),
        other => other,
    };
    known.to_owned()
}

/// Returns the known name that is most like a mistyped one, if any is close.
pub fn closest<Name: AsRef<str>>(
    typed: &str,
    known: impl IntoIterator<Item = Name>,
) -> Option<String> {
    let allowed =
        typed.chars().count().div_ceil(4).min(typed.len() - usize::from(!typed.is_empty()));
    let lower = typed.to_lowercase();
    let scored = known.into_iter().filter(|name| name.as_ref() != typed).map(|name| {
        (
            strsim::damerau_levenshtein(&lower, &name.as_ref().to_lowercase()),
            name.as_ref().to_owned(),
        )
    });
    scored.filter(|(distance, _)| *distance <= allowed).min().map(|(_, name)| name)
}
