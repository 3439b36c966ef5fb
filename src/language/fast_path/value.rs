//! The result of a term, in a form that fits in two registers.
//!
//! Rhai's `Dynamic` is slow as a result: it is written in small pieces and then moved whole, which stalls the processor
//! each time.

use std::cmp::Ordering;

use rhai::Dynamic;

use crate::language::scalar::{Scalar, ScalarKind};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ValueKind {
    Int,
    Bool,
    Nil,
    Float,
    Character,
    /// An owned `Dynamic`. A value of this kind, or of any kind below, is stored in [`Held`](super::held::Held), and
    /// must be taken from there before the next term is evaluated.
    Own,
    /// A string with no tag. It is held outside a `Dynamic`, where it is quicker to copy and to drop.
    Text,
    Instance,
    /// The value is a shared array or map, which is only borrowed.
    Loan,
}

/// The result of a term. As a `Dynamic`, it is never shared with a variable, and never marked as
/// constant.
#[derive(Clone, Copy)]
pub struct Value {
    kind: ValueKind,
    bits: i64,
}

impl Value {
    pub const NIL: Self = Self { kind: ValueKind::Nil, bits: 0 };

    #[inline(always)]
    pub fn int(integer: i64) -> Self {
        Self { kind: ValueKind::Int, bits: integer }
    }

    #[inline(always)]
    pub fn bool(truth: bool) -> Self {
        Self { kind: ValueKind::Bool, bits: truth.into() }
    }

    #[inline(always)]
    pub fn float(float: f64) -> Self {
        Self { kind: ValueKind::Float, bits: float.to_bits().cast_signed() }
    }

    #[inline(always)]
    pub fn character(character: char) -> Self {
        Self { kind: ValueKind::Character, bits: u32::from(character).into() }
    }

    /// Returns `None` for a value that must be kept in [`Held`](super::held::Held).
    #[inline(always)]
    pub fn of(value: &Dynamic) -> Option<Self> {
        Some(Self::scalar(Scalar::of(value)?))
    }

    #[inline(always)]
    pub fn scalar(Scalar { kind, bits }: Scalar) -> Self {
        let kind = match kind {
            ScalarKind::Int => ValueKind::Int,
            ScalarKind::Bool => ValueKind::Bool,
            ScalarKind::Nil => ValueKind::Nil,
            ScalarKind::Float => ValueKind::Float,
            ScalarKind::Character => ValueKind::Character,
        };
        Self { kind, bits }
    }

    /// Stands for a value of this kind that has just been put in [`Held`](super::held::Held).
    #[inline(always)]
    pub fn held(kind: ValueKind) -> Self {
        Self { kind, bits: 0 }
    }

    #[inline(always)]
    pub fn kind(self) -> ValueKind {
        self.kind
    }

    /// Returns `None` for a value that is held.
    #[inline(always)]
    pub fn as_scalar(self) -> Option<Scalar> {
        if self.is_held() {
            return None;
        }
        let kind = match self.kind {
            ValueKind::Int => ScalarKind::Int,
            ValueKind::Bool => ScalarKind::Bool,
            ValueKind::Nil => ScalarKind::Nil,
            ValueKind::Float => ScalarKind::Float,
            ValueKind::Character => ScalarKind::Character,
            _ => return None,
        };
        Some(Scalar { kind, bits: self.bits })
    }

    #[inline(always)]
    pub fn as_int(self) -> Option<i64> {
        if self.kind == ValueKind::Int { Some(self.bits) } else { None }
    }

    #[inline(always)]
    pub fn as_bool(self) -> Option<bool> {
        if self.kind == ValueKind::Bool { Some(self.bits != 0) } else { None }
    }

    #[inline(always)]
    pub fn as_float(self) -> Option<f64> {
        if self.kind == ValueKind::Float {
            Some(f64::from_bits(self.bits.cast_unsigned()))
        } else {
            None
        }
    }

    #[inline(always)]
    pub fn as_character(self) -> Option<char> {
        if self.kind == ValueKind::Character { char::from_u32(self.bits as u32) } else { None }
    }

    /// Returns `None` unless both values are characters.
    #[inline(always)]
    pub fn order_as_characters(self, other: Self) -> Option<Ordering> {
        let are_characters =
            self.kind == ValueKind::Character && other.kind == ValueKind::Character;
        if are_characters { Some(self.bits.cmp(&other.bits)) } else { None }
    }

    /// Whether the value is `nil` with no tag.
    #[inline(always)]
    pub fn is_plain_nil(self) -> bool {
        self.kind == ValueKind::Nil
    }

    #[inline(always)]
    pub fn is_held(self) -> bool {
        self.kind >= ValueKind::Own
    }

    #[inline(always)]
    pub fn is_instance(self) -> bool {
        self.kind == ValueKind::Instance
    }

    #[inline(always)]
    pub fn is_loan(self) -> bool {
        self.kind == ValueKind::Loan
    }
}

/// Whether the value is a captured variable that is locked, or a closure that has captured a locked variable. Unlike
/// Rhai's check at each call, this does not search through arrays and maps.
#[inline(always)]
pub fn is_in_use(value: &Dynamic) -> bool {
    (value.is_shared() || value.is_fnptr()) && value.is_locked()
}
