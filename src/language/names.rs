//! The names that the host makes up, and the names under which a script sees them.

/// This starts the name of each function that only translated Ruby calls.
pub const RUBY_PREFIX: &str = "ruby_";
/// This stands between the written name of a module's function and the module's number.
pub const MODULE_SEPARATOR: &str = "__in_module_";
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
    let name = name.trim_end_matches(THIS_PARAMETER);
    name.rsplit_once(MODULE_SEPARATOR).map_or(name, |(written, _)| written)
}

/// Returns the number of the module that a function belongs to, if there is one.
pub fn module_number(name: &str) -> Option<usize> {
    name.trim_end_matches(THIS_PARAMETER).rsplit_once(MODULE_SEPARATOR)?.1.parse().ok()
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
