//! The hashable form of a value, which decides when two values are the same key.

use std::rc::Rc;

use num_bigint::BigInt;
use rhai::{Array, Blob, Dynamic, Engine, ImmutableString, Map};

use crate::language::Native;
use crate::language::classes::Instance;
use crate::language::host::thrown;
use crate::language::integers::{Big, type_name};
use crate::support::platform::IS_BROWSER;

/// These types are keys by their printed text, since their values cannot change and are equal if
/// they print alike.
const PRINTED_TYPES: [&str; 4] = ["Number", "Similarity", "Rational", "range"];

/// Nesting is limited because a key is hashed, compared and dropped by recursion.
const MAX_DEPTH: usize = if IS_BROWSER { 200 } else { 10_000 };

pub type KeySet = rustc_hash::FxHashSet<Key>;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Key {
    Nil,
    Bool(bool),
    Int(i64),
    Big(Rc<BigInt>),
    /// The bits of a float. So 1.0 is a different key from 1.
    Float(u64),
    /// A character, or a string of one character, since `==` finds the two equal.
    Character(char),
    Text(ImmutableString),
    Array(Box<[Key]>),
    /// An instance is compared by identity, and not by its fields.
    Instance(Instance),
    /// A value of any other type, as the type's name and the value's parts.
    Other(Box<(ImmutableString, Key)>),
}

impl Key {
    #[inline]
    pub fn of(engine: &Engine, value: &Dynamic) -> Native<Self> {
        if value.is_int()
            && let Ok(small) = value.as_int()
        {
            return Ok(Self::Int(small));
        }
        if let Some(text) = value.read_lock::<ImmutableString>() {
            return Ok(Self::of_text(&text));
        }
        Self::at_depth(engine, value, 0)
    }

    #[inline]
    fn of_text(text: &ImmutableString) -> Self {
        text.parse().map_or_else(|_| Self::Text(text.clone()), Self::Character)
    }

    fn at_depth(engine: &Engine, value: &Dynamic, depth: usize) -> Native<Self> {
        if let Ok(small) = value.as_int() {
            return Ok(Self::Int(small));
        }
        if let Some(text) = value.read_lock::<ImmutableString>() {
            return Ok(Self::of_text(&text));
        }
        if let Some(array) = value.read_lock::<Array>() {
            return Self::of_parts(engine, array.iter(), depth);
        }
        if let Ok(character) = value.as_char() {
            return Ok(Self::Character(character));
        }
        if let Ok(truth) = value.as_bool() {
            return Ok(Self::Bool(truth));
        }
        if let Ok(float) = value.as_float() {
            return Ok(Self::Float(float.to_bits()));
        }
        if let Some(big) = value.read_lock::<Big>() {
            return Ok(Self::Big(big.0.clone()));
        }
        if value.is_unit() {
            return Ok(Self::Nil);
        }
        if let Some(instance) = Instance::within(value) {
            return Ok(Self::Instance(instance));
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

/// Returns the text that the script function `to_string` or `to_debug` gives for a value, or else
/// the name of its type.
pub fn describe(engine: &Engine, function: &str, value: Dynamic) -> String {
    let type_name = engine.map_type_name(value.type_name()).to_owned();
    engine.eval_fn_call::<ImmutableString>(function, None, (value,)).map_or(type_name, Into::into)
}
