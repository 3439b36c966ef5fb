//! The static types that the translator infers for Ruby values.

use num_traits::Signed;
use rhai::{Array, Dynamic, FnPtr};

use crate::language::integers::integer;
use crate::language::values::hash::{Hash, Set};
use crate::language::values::ranges::BigRange;

/// The items of a longer array are not examined, and neither are those nested deeper than `MAX_DEPTH`.
const MAX_SAMPLE: usize = 100_000;
const MAX_DEPTH: usize = 4;

/// The type of a Ruby value. A value of any type but `Bool` may also be `nil`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Type {
    /// The type of a value that is always `nil` or never exists, like an item of an empty array.
    Nil,
    Bool,
    /// An integer that is not negative.
    Natural,
    Integer,
    Float,
    Text,
    Array(Box<Type>),
    /// An array of two items.
    Pair(Box<[Type; 2]>),
    Range(Box<Type>),
    /// Ruby's `Enumerator`, which is translated to a Rhai sequence of another type.
    Enumerator(Box<Type>),
    Lazy(Box<Type>),
    Hash,
    Set,
    Lambda,
    Unknown,
}

impl Type {
    /// Returns a value's type without looking at the items of an array.
    pub fn of_shallow(value: &Dynamic) -> Self {
        Self::down_to(value, 0)
    }

    pub fn of(value: &Dynamic) -> Self {
        Self::down_to(value, MAX_DEPTH + 1)
    }

    fn down_to(value: &Dynamic, levels: usize) -> Self {
        if let Some(integer) = integer(value) {
            return if integer.is_negative() { Self::Integer } else { Self::Natural };
        }
        if let Some(array) = value.read_lock::<Array>() {
            if levels == 0 || array.len() > MAX_SAMPLE {
                return Self::Unknown.array();
            }
            return Self::common(array.iter().map(|item| Self::down_to(item, levels - 1))).array();
        }
        if value.is_unit() {
            Self::Nil
        } else if value.is_bool() {
            Self::Bool
        } else if value.is_float() {
            Self::Float
        } else if value.is_string() {
            Self::Text
        } else if value.is::<Hash>() {
            Self::Hash
        } else if value.is::<Set>() {
            Self::Set
        } else if value.is::<FnPtr>() {
            Self::Lambda
        } else if BigRange::of(value).is_some() {
            Self::Range(Self::Integer.into())
        } else {
            Self::Unknown
        }
    }

    pub fn array(self) -> Self {
        Self::Array(if self.depth() < MAX_DEPTH { self } else { Self::Unknown }.into())
    }

    pub fn pair(first: Self, second: Self) -> Self {
        let is_shallow = first.depth().max(second.depth()) < MAX_DEPTH;
        if is_shallow { Self::Pair([first, second].into()) } else { Self::Unknown.array() }
    }

    /// Returns the type that covers all of `types`.
    pub fn common(types: impl IntoIterator<Item = Self>) -> Self {
        types.into_iter().reduce(|left, right| left.or(&right)).unwrap_or(Self::Nil)
    }

    /// Returns the type that covers both this one and `other`.
    pub fn or(&self, other: &Self) -> Self {
        match (self, other) {
            _ if self == other => self.clone(),
            (Self::Bool, _) | (_, Self::Bool) => Self::Unknown,
            (Self::Nil, other) | (other, Self::Nil) => other.clone(),
            _ if self.is_integer() && other.is_integer() => Self::Integer,
            _ if self.is_array() && other.is_array() => self.item().or(&other.item()).array(),
            (Self::Range(_), Self::Range(_)) => Self::Range(Self::Integer.into()),
            _ => Self::Unknown,
        }
    }

    /// Returns the type of the items that a loop over such a value gets.
    pub fn item(&self) -> Self {
        match self {
            Self::Array(item) | Self::Range(item) | Self::Enumerator(item) | Self::Lazy(item) => {
                (**item).clone()
            }
            Self::Pair(parts) => parts[0].or(&parts[1]),
            Self::Hash => Self::pair(Self::Unknown, Self::Unknown),
            Self::Nil => Self::Nil,
            _ => Self::Unknown,
        }
    }

    /// Returns the type of the item at this index, which may be missing.
    pub fn part(&self, index: usize) -> Self {
        match self {
            Self::Pair(parts) => parts.get(index).cloned().unwrap_or(Self::Nil),
            Self::Array(item) => item.or(&Self::Nil),
            _ => Self::Unknown,
        }
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Natural | Self::Integer)
    }

    pub fn is_number(&self) -> bool {
        self.is_integer() || *self == Self::Float
    }

    pub fn is_array(&self) -> bool {
        matches!(self, Self::Array(_) | Self::Pair(_))
    }

    pub fn is_enumerator(&self) -> bool {
        matches!(self, Self::Enumerator(_) | Self::Lazy(_))
    }

    pub fn may_hold_lambda(&self) -> bool {
        match self {
            Self::Array(_) | Self::Pair(_) => self.item().may_hold_lambda(),
            _ => matches!(self, Self::Lambda | Self::Hash | Self::Set | Self::Unknown),
        }
    }

    /// Whether nothing can change such a value.
    pub fn is_immutable(&self) -> bool {
        self.is_number() || matches!(self, Self::Bool | Self::Nil | Self::Range(_) | Self::Lambda)
    }

    /// Checks whether such a value can contain no float, so that the float tolerance of Rhai's `==` does not matter.
    pub fn has_no_float(&self) -> bool {
        match self {
            Self::Array(_) | Self::Pair(_) => self.item().has_no_float(),
            _ => self.is_integer() || matches!(self, Self::Nil | Self::Bool | Self::Text),
        }
    }

    /// Returns the type's name as messages give it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::Bool => "a boolean",
            Self::Natural | Self::Integer => "an integer",
            Self::Float => "a float",
            Self::Text => "a string",
            Self::Array(_) | Self::Pair(_) => "an array",
            Self::Range(_) => "a range",
            Self::Enumerator(_) | Self::Lazy(_) => "an enumerator",
            Self::Hash => "a hash",
            Self::Set => "a set",
            Self::Lambda => "a lambda",
            Self::Unknown => "this value",
        }
    }

    fn depth(&self) -> usize {
        match self {
            Self::Pair(parts) => 1 + parts[0].depth().max(parts[1].depth()),
            Self::Array(item) | Self::Enumerator(item) | Self::Lazy(item) => 1 + item.depth(),
            _ => 0,
        }
    }
}
