//! The values that pass between Rust and a script.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use rhai::{Array, Dynamic, Engine, Map};

use crate::language::{Int, as_text, integer};

/// Values are copied only to this depth, because a caller drops and compares values by recursion,
/// on a stack of unknown size.
const MAX_DEPTH: usize = 100;

/// A copy of a script's value.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// The value `nil`.
    Nil,
    /// A boolean.
    Bool(bool),
    /// An integer of any size.
    Int(BigInt),
    /// A float.
    Float(f64),
    /// A string or a character.
    Text(String),
    /// An array.
    Array(Vec<Value>),
    /// A map, as in `#{ name: 1 }`.
    Map(BTreeMap<String, Value>),
    /// The printed form of any other value, or of an array or map that is nested in 100 others. A
    /// script gets it back as a string.
    Other(String),
}

impl Value {
    pub(super) fn of(engine: &Engine, value: &Dynamic) -> Self {
        Self::within(engine, value, MAX_DEPTH)
    }

    fn within(engine: &Engine, value: &Dynamic, depth: usize) -> Self {
        let text = || as_text(engine, value).unwrap_or_default();
        if depth > 0
            && let Some(array) = value.read_lock::<Array>()
        {
            Self::Array(array.iter().map(|item| Self::within(engine, item, depth - 1)).collect())
        } else if depth > 0
            && let Some(map) = value.read_lock::<Map>()
        {
            Self::Map(
                map.iter()
                    .map(|(name, item)| (name.to_string(), Self::within(engine, item, depth - 1)))
                    .collect(),
            )
        } else if let Some(integer) = integer(value) {
            Self::Int(BigInt::clone(&integer))
        } else if let Ok(float) = value.as_float() {
            Self::Float(float)
        } else if let Ok(truth) = value.as_bool() {
            Self::Bool(truth)
        } else if value.is_unit() {
            Self::Nil
        } else if value.is_string() || value.is_char() {
            Self::Text(text())
        } else {
            Self::Other(text())
        }
    }

    pub(super) fn into_script(self) -> Dynamic {
        match self {
            Self::Nil => Dynamic::UNIT,
            Self::Bool(truth) => truth.into(),
            Self::Int(integer) => Int(integer).into(),
            Self::Float(float) => float.into(),
            Self::Text(text) | Self::Other(text) => text.into(),
            Self::Array(items) => items.into_iter().map(Self::into_script).collect(),
            Self::Map(fields) => Dynamic::from_map(
                fields.into_iter().map(|(name, item)| (name.into(), item.into_script())).collect(),
            ),
        }
    }
}
