//! The names that the host makes up, and the names under which a script sees them.

/// Starts the name of each function that only translated Ruby calls.
pub const RUBY_PREFIX: &str = "ruby_";
/// Stands between the written name of a module's function and the module's number.
pub const MODULE_SEPARATOR: &str = "__in_module_";
/// The extra parameter of a closure that may be lent `this`. No script can write the name.
pub const LOAN: &str = "$this";
/// The name of every function that `memoize` gives.
pub const MEMOIZED: &str = "memoized_closure";
/// Starts the path of an `import` with no `as`. No file's name can hold it.
pub const UNNAMED: &str = "\0";

/// Rhai has functions for these, but no script can make one.
pub const UNREACHABLE_TYPES: [&str; 11] =
    ["i8", "u8", "i16", "u16", "i32", "u32", "u64", "i128", "u128", "f32", "Decimal"];

/// The name as the script has it.
pub fn written_name(name: &str) -> &str {
    let name = name.trim_end_matches(LOAN);
    name.rsplit_once(MODULE_SEPARATOR).map_or(name, |(written, _)| written)
}

/// Which module a function belongs to, if it belongs to one.
pub fn module_number(name: &str) -> Option<usize> {
    name.trim_end_matches(LOAN).rsplit_once(MODULE_SEPARATOR)?.1.parse().ok()
}

/// The name that scripts know a Rust type by, or one of the names in Rhai's messages.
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
