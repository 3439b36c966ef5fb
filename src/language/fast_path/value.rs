//! What a term gives, in a form that fits in two registers.
//!
//! Rhai's `Dynamic` is written in small pieces and moved whole, which stalls the processor each time.

use std::cell::Cell;

use rhai::Dynamic;

use super::slots::{Slot, State};
use crate::language::backtrace::moved_away;
use crate::language::classes::{Content, Instance};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ValueKind {
    Int,
    Bool,
    Nil,
    Float,
    Character,
    /// A value of this kind, or of a later one, waits in [`Held`]. It must be taken before the next
    /// term is evaluated.
    Own,
    Instance,
    /// These are loans, like the [`State`]s of the same names.
    Borrowed,
    BorrowedFromField,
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

    /// Returns `None` for all but small integers and floats.
    #[inline(always)]
    pub fn of_number(value: &Dynamic) -> Option<Self> {
        match plain_int(value) {
            Some(integer) if value.tag() == 0 => Some(Self::int(integer)),
            _ if !value.is_shared() && value.is_float() && value.tag() == 0 => {
                Some(Self::float(value.as_float().ok()?))
            }
            _ => None,
        }
    }

    /// Returns `None` for a value that must be kept in [`Held`].
    #[inline(always)]
    pub fn of(value: &Dynamic) -> Option<Self> {
        match plain_int(value) {
            Some(integer) if value.tag() == 0 => Some(Self::int(integer)),
            _ if value.is_shared() || !is_scalar(value) || value.tag() != 0 => None,
            _ if value.is_bool() => Some(Self::bool(value.as_bool() == Ok(true))),
            _ if value.is_float() => Some(Self::float(value.as_float().ok()?)),
            _ if value.is_char() => Some(Self::character(value.as_char().ok()?)),
            _ => Some(Self::NIL),
        }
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

    #[inline(always)]
    pub fn is_held(self) -> bool {
        self.kind >= ValueKind::Own
    }

    #[inline(always)]
    pub fn is_instance(self) -> bool {
        self.kind == ValueKind::Instance
    }
}

/// Holds the last value that did not fit in a [`Value`].
#[derive(Default)]
pub struct Held {
    value: Cell<Dynamic>,
    instance: Cell<Option<Instance>>,
}

impl Held {
    #[inline(always)]
    pub fn keep(&self, value: Dynamic) -> Value {
        if let Some(scalar) = Value::of(&value) {
            std::mem::forget(value);
            return scalar;
        }
        discard(self.value.replace(value));
        Value { kind: ValueKind::Own, bits: 0 }
    }

    #[inline(always)]
    pub fn keep_instance(&self, instance: Instance) -> Value {
        // The last one has been taken, so there is nothing to drop.
        std::mem::forget(self.instance.replace(Some(instance)));
        Value { kind: ValueKind::Instance, bits: 0 }
    }

    /// Holds a shared array or map. A slot that takes it becomes a borrower, and all else copies it.
    #[inline]
    pub fn keep_loan(&self, loan: Dynamic, state: State) -> Value {
        discard(self.value.replace(loan));
        match state {
            State::BorrowedFromField => Value { kind: ValueKind::BorrowedFromField, bits: 0 },
            _ => Value { kind: ValueKind::Borrowed, bits: 0 },
        }
    }

    /// Moves the `Dynamic` out of a [movable](Slot::is_movable) slot, which is left with `nil`.
    #[inline(always)]
    pub fn keep_moved(&self, slot: &mut Slot) -> Value {
        if is_scalar(&slot.value) && slot.state == State::Own {
            return self.keep(slot.value.clone());
        }
        let value = std::mem::replace(&mut slot.value, moved_away());
        match std::mem::replace(&mut slot.state, State::Own) {
            State::Own => self.keep(value),
            on_loan => self.keep_loan(value, on_loan),
        }
    }

    /// Whether the value is `nil`, which is held if it has a tag.
    #[inline(always)]
    pub fn is_nil(&self, value: Value) -> bool {
        if value.kind != ValueKind::Own {
            return value.kind == ValueKind::Nil;
        }
        let held = self.value.take();
        let is_nil = held.is_unit();
        discard(self.value.replace(held));
        is_nil
    }

    /// Takes the value if it is an instance.
    #[inline(always)]
    pub fn take_instance(&self, value: Value) -> Option<Instance> {
        if value.is_instance() { self.instance.take() } else { None }
    }

    /// Copies a value. Returns `None` if it is shared and locked.
    #[inline(always)]
    pub fn copy(&self, value: &Dynamic) -> Option<Value> {
        Value::of(value).or_else(|| self.copy_other(value))
    }

    /// Works like [`Self::copy`], but an item that is shared and locked stays shared.
    #[inline(always)]
    pub fn copy_item(&self, item: &Dynamic) -> Value {
        self.copy(item).unwrap_or_else(|| self.keep(item.clone()))
    }

    #[inline(never)]
    fn copy_other(&self, value: &Dynamic) -> Option<Value> {
        match value.is_shared() {
            true => self.copy(&*value.read_lock::<Dynamic>()?),
            false
                if value.tag() == 0
                    && let Some(instance) = Instance::within(value) =>
            {
                Some(self.keep_instance(instance))
            }
            false => Some(self.keep(value.clone())),
        }
    }

    #[inline(always)]
    pub fn take(&self, value: Value) -> Dynamic {
        let mut taken = Dynamic::UNIT;
        self.store(value, &mut taken);
        taken
    }

    #[inline(always)]
    pub fn discard(&self, value: Value) {
        if value.is_held() {
            self.clear();
        }
    }

    #[inline(never)]
    fn clear(&self) {
        discard(self.value.take());
        self.instance.take();
    }

    /// Gives the value to a slot that holds nothing.
    #[inline(always)]
    pub fn fill_slot(&self, value: Value, slot: &mut Slot) {
        if value.is_instance() {
            slot.hold_instance(self.instance.take());
        } else if value.kind < ValueKind::Instance {
            slot.state = State::Own;
            self.fill(value, &mut slot.value);
        } else {
            let is_field = value.kind == ValueKind::BorrowedFromField;
            slot.state = if is_field { State::BorrowedFromField } else { State::Borrowed };
            fill(&mut slot.value, self.value.take());
        }
    }

    #[inline(always)]
    pub fn store_in_field(&self, value: Value, content: &mut Content) {
        if let Some(instance) = self.take_instance(value) {
            *content = Content::Instance(instance);
            return;
        }
        if !matches!(content, Content::Value(_)) {
            *content = Content::Value(Dynamic::UNIT);
        }
        if let Content::Value(target) = content {
            self.store(value, target);
        }
    }

    #[inline(always)]
    pub fn store(&self, value: Value, target: &mut Dynamic) {
        if !is_scalar(target) {
            drop(target.take());
        }
        self.fill(value, target);
    }

    /// Works like [`Self::store`] for a target that owns no memory, and so need not be dropped.
    #[inline(always)]
    pub fn fill(&self, value: Value, target: &mut Dynamic) {
        if let Some(integer) = value.as_int() {
            return fill(target, Dynamic::from_int(integer));
        }
        if let Some(float) = value.as_float() {
            return fill(target, Dynamic::from_float(float));
        }
        self.fill_other(value, target);
    }

    #[inline(never)]
    fn fill_other(&self, value: Value, target: &mut Dynamic) {
        match value.kind {
            ValueKind::Bool => fill(target, Dynamic::from_bool(value.bits != 0)),
            ValueKind::Own => fill(target, self.value.take()),
            ValueKind::Borrowed | ValueKind::BorrowedFromField => {
                fill(target, self.value.take().flatten());
            }
            _ if let Some(it) = self.take_instance(value) => fill(target, Dynamic::from(it)),
            _ if let Some(it) = value.as_character() => fill(target, Dynamic::from_char(it)),
            _ => fill(target, Dynamic::UNIT),
        }
    }
}

// The tests of `is_shared` here let the compiler reduce Rhai's accessors to one comparison.

#[inline(always)]
pub fn plain_int(value: &Dynamic) -> Option<i64> {
    if !value.is_shared() && value.is_int() { value.as_int().ok() } else { None }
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

/// Drops a value, without a call if it owns nothing.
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

/// Moves a value to a target that owns no memory. The source is left owning none.
#[inline(always)]
pub fn transfer(source: &mut Dynamic, target: &mut Dynamic) {
    match plain_int(source) {
        Some(integer) if source.tag() == 0 && !source.is_read_only() => {
            fill(target, Dynamic::from_int(integer));
        }
        _ => fill(target, source.take()),
    }
}

/// Whether the value is a captured variable that is locked, or a closure with one. Unlike Rhai's
/// check at each call, this does not search through arrays and maps.
#[inline(always)]
pub fn is_in_use(value: &Dynamic) -> bool {
    (value.is_shared() || value.is_fnptr()) && value.is_locked()
}
