//! What makes two values the same key.

use std::rc::Rc;

use num_bigint::BigInt;
use rhai::{Array, Blob, Dynamic, Engine, ImmutableString, Map};

use crate::language::Native;
use crate::language::host::thrown;
use crate::language::integers::{Big, type_name};
use crate::support::platform::IS_BROWSER;

/// The other types whose values cannot change, and are equal if they print alike.
const PRINTED_TYPES: [&str; 4] = ["Number", "Similarity", "Rational", "range"];

/// A key is hashed, compared and dropped by recursion.
const MAX_DEPTH: usize = if IS_BROWSER { 200 } else { 10_000 };

pub type KeySet = rustc_hash::FxHashSet<Key>;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Key {
    Nil,
    Bool(bool),
    Int(i64),
    Big(Rc<BigInt>),
    /// By its bits, so 1.0 is another key than 1.
    Float(u64),
    /// A string of one character too, since `==` takes the two for equal.
    Character(char),
    Text(ImmutableString),
    Array(Box<[Key]>),
    /// Of any other type, by its name and its parts.
    Other(Box<(ImmutableString, Key)>),
}

impl Key {
    #[inline]
    pub fn of(engine: &Engine, value: &Dynamic) -> Native<Self> {
        match value.is_int().then(|| value.as_int()) {
            Some(Ok(small)) => Ok(Self::Int(small)),
            _ => Self::at_depth(engine, value, 0),
        }
    }

    fn at_depth(engine: &Engine, value: &Dynamic, depth: usize) -> Native<Self> {
        if let Ok(small) = value.as_int() {
            return Ok(Self::Int(small));
        }
        if let Some(text) = value.read_lock::<ImmutableString>() {
            return Ok(text.parse().map_or_else(|_| Self::Text(text.clone()), Self::Character));
        }
        if let Some(array) = value.read_lock::<Array>() {
            return Self::of_parts(engine, array.iter(), depth);
        }
        let simple = (value.as_char().map(Self::Character).ok())
            .or_else(|| value.as_bool().map(Self::Bool).ok())
            .or_else(|| value.as_float().map(|float| Self::Float(float.to_bits())).ok())
            .or_else(|| value.read_lock::<Big>().map(|big| Self::Big(big.0.clone())))
            .or_else(|| value.is_unit().then_some(Self::Nil));
        if let Some(key) = simple {
            return Ok(key);
        }
        let type_name = type_name(engine, value);
        let parts = if let Some(map) = value.read_lock::<Map>() {
            let names = map.keys().map(|name| Self::Text(name.into())).collect();
            Self::Array([Self::Array(names), Self::of_parts(engine, map.values(), depth)?].into())
        } else if value.is::<Blob>() || PRINTED_TYPES.contains(&type_name.as_str()) {
            Self::Text(describe(engine, "to_string", value.flatten_clone()).into())
        } else {
            return Err(thrown(format!(
                "a {type_name} cannot be a key; use a number, a string or an array"
            )));
        };
        Ok(Self::Other((type_name.into(), parts).into()))
    }

    pub fn of_all<'a>(engine: &Engine, values: impl Iterator<Item = &'a Dynamic>) -> Native<Self> {
        Self::of_parts(engine, values, 0)
    }

    fn of_parts<'a>(
        engine: &Engine,
        parts: impl Iterator<Item = &'a Dynamic>,
        depth: usize,
    ) -> Native<Self> {
        if depth == MAX_DEPTH {
            return Err(thrown(format!(
                "this key is nested too deeply: the limit is {MAX_DEPTH} levels"
            )));
        }
        parts
            .map(|part| Self::at_depth(engine, part, depth + 1))
            .collect::<Native<_>>()
            .map(Self::Array)
    }
}

/// What one of the script's printing functions gives for a value.
pub fn describe(engine: &Engine, function: &str, value: Dynamic) -> String {
    let type_name = engine.map_type_name(value.type_name()).to_owned();
    engine.eval_fn_call::<ImmutableString>(function, None, (value,)).map_or(type_name, Into::into)
}
