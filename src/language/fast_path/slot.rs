//! One variable of a running function.
//!
//! Where possible, a scalar or an instance is stored unboxed, that is, outside a `Dynamic`. Code that needs it as a
//! `Dynamic` calls [`Slot::make_own`], and the next read of the variable [unboxes](Slot::unbox) it again.

use rhai::Dynamic;

use super::value::Value;
use crate::language::classes::Instance;
use crate::language::scalar::{Scalar, ScalarKind, fill, plain_int};
use crate::language::values::loans::is_array_or_map;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum State {
    /// The variable holds an unboxed scalar of this kind, and the `value` field is `nil`.
    Scalar(ScalarKind),
    /// There is no such variable.
    #[default]
    Missing,
    /// The variable owns its value. If the value is shared, a closure has captured the variable.
    Own,
    /// The variable holds the unboxed [`Slot::instance`], and the `value` field is `nil`. In a `Dynamic`, each copy of
    /// an instance would allocate twice.
    Instance,
    /// The variable owns its value, and has lent it to other slots.
    Lent,
    /// The value is borrowed from another variable, or from an item of one.
    Borrowed,
    /// The value is borrowed from a field. Any code may read that field, but copies it before a
    /// change.
    BorrowedFromField,
    /// The value is borrowed from a captured variable, or from an entry of a `Hash`. Those are
    /// changed without a check for borrowers, so `Slots::copy_captured_borrows` must come before any
    /// code that could change them.
    BorrowedFromCaptured,
}

pub struct Slot {
    pub value: Dynamic,
    pub state: State,
    pub instance: Option<Instance>,
    /// `bits` and `is_constant` have a meaning only in [`State::Scalar`].
    bits: i64,
    is_constant: bool,
}

impl Slot {
    pub const MISSING: Self = Self::new(Dynamic::UNIT, State::Missing);

    #[inline(always)]
    pub const fn own(value: Dynamic) -> Self {
        Self::new(value, State::Own)
    }

    #[inline(always)]
    pub const fn new(value: Dynamic, state: State) -> Self {
        Self { value, state, instance: None, bits: 0, is_constant: false }
    }

    /// Gives a scalar to a slot that owns no memory, and whose value is `nil`.
    #[inline(always)]
    pub fn hold_scalar(&mut self, Scalar { kind, bits }: Scalar) {
        (self.state, self.bits, self.is_constant) = (State::Scalar(kind), bits, false);
    }

    /// Gives an instance to a slot that owns no memory, and whose value is `nil`.
    #[inline(always)]
    pub fn hold_instance(&mut self, instance: Option<Instance>) {
        self.state = State::Instance;
        std::mem::forget(std::mem::replace(&mut self.instance, instance));
    }

    /// Returns `None` unless the slot holds an unboxed scalar.
    #[inline(always)]
    pub fn scalar(&self) -> Option<Value> {
        let State::Scalar(kind) = self.state else { return None };
        Some(Value::scalar(Scalar { kind, bits: self.bits }))
    }

    /// Works like [`Self::scalar`] for a variable that is not constant.
    #[inline(always)]
    pub fn changeable_scalar(&self) -> Option<Value> {
        if self.is_constant { None } else { self.scalar() }
    }

    /// Returns the small integer that the variable holds, whether it is boxed or not.
    #[inline(always)]
    pub fn as_int(&self) -> Option<i64> {
        match self.scalar() {
            Some(scalar) => scalar.as_int(),
            None => plain_int(&self.value),
        }
    }

    /// Returns the instance that the variable holds. A boxed instance is also unboxed, if that is possible.
    #[inline(always)]
    pub fn as_instance(&mut self) -> Option<Instance> {
        let may_be_boxed = self.value.is_variant() || self.is_captured();
        if may_be_boxed { self.boxed_instance() } else { self.instance.clone() }
    }

    #[inline(never)]
    fn boxed_instance(&mut self) -> Option<Instance> {
        let instance = self.value.read_lock::<Instance>()?.clone();
        if self.is_private() && self.value.tag() == 0 {
            self.value = Dynamic::UNIT;
            self.hold_instance(Some(instance.clone()));
        }
        Some(instance)
    }

    /// Moves a scalar or an instance out of its `Dynamic`, if that is possible.
    #[inline]
    pub fn unbox(&mut self) {
        if self.state != State::Own {
            return;
        }
        if let Some(scalar) = Scalar::of(&self.value) {
            self.hold_scalar(scalar);
            self.is_constant = self.value.is_read_only();
            fill(&mut self.value, Dynamic::UNIT);
        } else if self.value.is_variant() {
            self.boxed_instance();
        }
    }

    /// Boxes a scalar or an instance in a `Dynamic`. A lent or borrowed value is left as it is.
    #[inline(always)]
    pub fn make_dynamic(&mut self) {
        if !self.is_on_loan() {
            self.make_own();
        }
    }

    /// Whether the slot has lent its value, or has borrowed it.
    #[inline(always)]
    pub fn is_on_loan(&self) -> bool {
        !matches!(self.state, State::Scalar(_) | State::Own | State::Missing | State::Instance)
    }

    /// Whether the variable exists, and its `Dynamic` may be changed in place without anything else
    /// seeing that.
    #[inline(always)]
    pub fn is_private(&self) -> bool {
        self.state == State::Own && !self.value.is_shared() && !self.value.is_read_only()
    }

    /// Whether the value may be moved out or replaced. This is false for a constant and for a captured variable.
    #[inline(always)]
    pub fn is_movable(&self) -> bool {
        self.changeable_scalar().is_some() || self.instance.is_some() || self.has_movable_dynamic()
    }

    #[inline(never)]
    fn has_movable_dynamic(&self) -> bool {
        match self.state {
            State::Lent | State::Borrowed | State::BorrowedFromField => {
                !self.value.is_read_only() && !self.value.is_locked()
            }
            _ => self.is_private(),
        }
    }

    /// Makes the variable own its value as a `Dynamic`. A lent or borrowed value is copied if another slot still has
    /// it.
    #[inline(always)]
    pub fn make_own(&mut self) {
        if let State::Scalar(kind) = self.state {
            Scalar { kind, bits: self.bits }.write_to(&mut self.value);
            self.state = State::Own;
            if self.is_constant {
                self.make_constant();
            }
        } else if !matches!(self.state, State::Own | State::Missing) {
            self.make_other_own();
        }
    }

    #[inline(never)]
    fn make_other_own(&mut self) {
        let is_constant = self.state == State::Lent && self.value.is_read_only();
        let value = self.instance.take().map_or_else(|| self.value.take().flatten(), Dynamic::from);
        *self = Self::own(match (is_constant, value.is_read_only()) {
            (true, false) => value.into_read_only(),
            (false, true) => value.clone(),
            _ => value,
        });
    }

    /// Shares the variable, so that a closure can capture it.
    #[inline]
    pub fn share(&mut self) {
        self.make_own();
        self.value = self.value.take().into_shared();
    }

    /// Whether a closure has captured the variable.
    #[inline(always)]
    pub fn is_captured(&self) -> bool {
        self.state == State::Own && self.value.is_shared()
    }

    /// Marks the variable as constant. It must already own its value as a `Dynamic`.
    #[inline(never)]
    pub fn make_constant(&mut self) {
        self.value = self.value.take().into_read_only();
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.free();
        self.state = State::Missing;
    }

    /// Drops what the slot holds, and leaves its value `nil`. It must then be given a state.
    #[inline(always)]
    pub fn free(&mut self) {
        if self.scalar().is_none() && self.instance.take().is_none() && self.state != State::Missing
        {
            self.value = Dynamic::UNIT;
        }
    }

    /// Whether the variable holds an array or a map.
    #[inline(always)]
    pub fn has_array_or_map(&self) -> bool {
        self.scalar().is_none() && is_array_or_map(&self.value)
    }

    #[inline(always)]
    pub fn take_value(&mut self) -> Dynamic {
        self.make_own();
        self.value.take()
    }

    /// Gives `read` the variable's value, or returns `None` if it is missing.
    pub fn read<T>(&self, read: impl FnOnce(&Dynamic) -> T) -> Option<T> {
        match (self.state, &self.instance) {
            (State::Missing, _) => None,
            (State::Scalar(kind), _) => Some(read(&Scalar { kind, bits: self.bits }.to_dynamic())),
            (_, Some(instance)) => Some(read(&Dynamic::from(instance.clone()))),
            _ => Some(read(&self.value)),
        }
    }
}
