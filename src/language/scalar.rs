//! Scalars, which are the values that own no heap memory, in a form that is quicker to read and to write than a
//! `Dynamic`.

use rhai::{Dynamic, ImmutableString};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ScalarKind {
    Int,
    Bool,
    Nil,
    Float,
    Character,
}

/// A small integer, a `bool`, `nil`, a float or a character, with no tag.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scalar {
    pub kind: ScalarKind,
    pub bits: i64,
}

/// A [`Scalar`] without padding. An enum of this and a `Dynamic` is no larger than a `Dynamic`.
#[derive(Debug, Clone, Copy)]
#[repr(C, packed)]
pub struct PackedScalar {
    kind: ScalarKind,
    bits: i64,
}

impl PackedScalar {
    #[inline(always)]
    pub fn unpack(self) -> Scalar {
        Scalar { kind: self.kind, bits: self.bits }
    }
}

impl Scalar {
    #[inline(always)]
    pub fn pack(self) -> PackedScalar {
        PackedScalar { kind: self.kind, bits: self.bits }
    }

    #[inline(always)]
    pub fn of(value: &Dynamic) -> Option<Self> {
        match plain_int(value) {
            Some(bits) if value.tag() == 0 => Some(Self { kind: ScalarKind::Int, bits }),
            _ if is_scalar(value) => Self::of_other(value),
            _ => None,
        }
    }

    /// The value must be [a scalar](is_scalar).
    #[inline(never)]
    fn of_other(value: &Dynamic) -> Option<Self> {
        let (kind, bits) = match value {
            _ if value.is_shared() || value.tag() != 0 => return None,
            _ if value.is_bool() => (ScalarKind::Bool, value.as_bool().ok()?.into()),
            _ if value.is_float() => {
                (ScalarKind::Float, value.as_float().ok()?.to_bits().cast_signed())
            }
            _ if value.is_char() => {
                (ScalarKind::Character, u32::from(value.as_char().ok()?).into())
            }
            _ => (ScalarKind::Nil, 0),
        };
        Some(Self { kind, bits })
    }

    /// Overwrites a target that owns no memory.
    #[inline(always)]
    pub fn write_to(self, target: &mut Dynamic) {
        match self.kind {
            ScalarKind::Int => fill(target, Dynamic::from_int(self.bits)),
            _ => self.write_other_to(target),
        }
    }

    #[inline(never)]
    fn write_other_to(self, target: &mut Dynamic) {
        let Self { kind, bits } = self;
        match kind {
            ScalarKind::Bool => fill(target, Dynamic::from_bool(bits != 0)),
            ScalarKind::Float => {
                fill(target, Dynamic::from_float(f64::from_bits(bits.cast_unsigned())))
            }
            ScalarKind::Character => {
                fill(target, Dynamic::from_char(char::from_u32(bits as u32).unwrap_or_default()))
            }
            _ => fill(target, Dynamic::UNIT),
        }
    }

    pub fn to_dynamic(self) -> Dynamic {
        let mut value = Dynamic::UNIT;
        self.write_to(&mut value);
        value
    }
}

// The `is_shared` checks here let the compiler reduce each of Rhai's accessors to one comparison. Forcing it to inline
// `plain_int` before that reduction would leave the accessors as calls.

pub fn plain_int(value: &Dynamic) -> Option<i64> {
    if !value.is_shared() && value.is_int() { value.as_int().ok() } else { None }
}

/// Returns a copy of a string that is not shared, and has no tag.
#[inline(always)]
pub fn plain_text(value: &Dynamic) -> Option<ImmutableString> {
    let is_plain = !value.is_shared() && value.is_string() && value.tag() == 0;
    if is_plain { Some(value.read_lock::<ImmutableString>()?.clone()) } else { None }
}

/// Whether the value owns no memory.
#[inline(always)]
pub fn is_scalar(value: &Dynamic) -> bool {
    !value.is_shared()
        && (value.is_int()
            || value.is_unit()
            || value.is_bool()
            || value.is_char()
            || value.is_float())
}

/// Drops a value, and skips the call of its destructor if it is a scalar.
#[inline(always)]
pub fn discard(value: Dynamic) {
    if is_scalar(&value) {
        std::mem::forget(value);
    }
}

/// Overwrites a target without dropping it. The target must own no memory.
#[inline(always)]
pub fn fill(target: &mut Dynamic, value: Dynamic) {
    std::mem::forget(std::mem::replace(target, value));
}
