//! Holds the result of a term when it does not fit in registers, and stores results in slots, fields and items.

use std::cell::Cell;

use rhai::{Dynamic, ImmutableString};

use super::slot::{Slot, State};
use super::value::{Value, ValueKind};
use crate::language::backtrace::moved_away;
use crate::language::classes::{Content, Instance};
use crate::language::scalar::{discard, fill, is_scalar, plain_text};

/// Holds the last value that did not fit in a [`Value`].
#[derive(Default)]
pub struct Held {
    value: Cell<Dynamic>,
    text: Cell<Option<ImmutableString>>,
    instance: Cell<Option<Instance>>,
    /// The state that a slot gets if it takes the loan that is held here.
    loan_state: Cell<State>,
}

impl Held {
    #[inline(always)]
    pub fn keep(&self, value: Dynamic) -> Value {
        if let Some(scalar) = Value::of(&value) {
            std::mem::forget(value);
            return scalar;
        }
        if let Some(text) = plain_text(&value) {
            return self.keep_text(text);
        }
        discard(self.value.replace(value));
        Value::held(ValueKind::Own)
    }

    #[inline(always)]
    pub fn keep_instance(&self, instance: Instance) -> Value {
        // The previous instance has been taken, so there is nothing to drop.
        std::mem::forget(self.instance.replace(Some(instance)));
        Value::held(ValueKind::Instance)
    }

    #[inline(always)]
    pub fn keep_text(&self, text: ImmutableString) -> Value {
        // The previous string has been taken, so there is nothing to drop.
        std::mem::forget(self.text.replace(Some(text)));
        Value::held(ValueKind::Text)
    }

    /// Holds the array or the map that `put` writes. Returns `None` if `put` does.
    #[inline(always)]
    pub fn keep_with(&mut self, put: impl FnOnce(&mut Dynamic) -> Option<()>) -> Option<Value> {
        discard(self.value.take());
        put(self.value.get_mut())?;
        Some(Value::held(ValueKind::Own))
    }

    /// Holds a borrowed array or map. A slot that takes it becomes a borrower, and any other taker gets a copy.
    #[inline(always)]
    pub fn keep_loan(&self, loan: Dynamic, state: State) -> Value {
        discard(self.value.replace(loan));
        self.loan_state.set(state);
        Value::held(ValueKind::Loan)
    }

    /// Moves the value out of a [movable](Slot::is_movable) slot, which is left with `nil`.
    #[inline(always)]
    pub fn keep_moved(&self, slot: &mut Slot) -> Value {
        if let Some(instance) = slot.instance.take() {
            slot.state = State::Own;
            return self.keep_instance(instance);
        }
        match slot.scalar() {
            Some(scalar) => scalar,
            None => self.keep_moved_other(slot),
        }
    }

    #[inline(never)]
    fn keep_moved_other(&self, slot: &mut Slot) -> Value {
        if is_scalar(&slot.value) {
            return self.keep(slot.value.clone());
        }
        let value = std::mem::replace(&mut slot.value, moved_away());
        match std::mem::replace(&mut slot.state, State::Own) {
            State::Own => self.keep(value),
            State::Lent => self.keep_loan(value, State::Borrowed),
            borrowed => self.keep_loan(value, borrowed),
        }
    }

    /// Whether the value is `nil`. A `nil` with a tag does not count as a scalar, and is held here.
    #[inline(always)]
    pub fn is_nil(&self, value: Value) -> bool {
        value.is_plain_nil() || self.own_value_is(value, Dynamic::is_unit)
    }

    /// Whether the value is held here as an owned `Dynamic` that passes `test`.
    #[inline(always)]
    pub fn own_value_is(&self, value: Value, test: impl FnOnce(&Dynamic) -> bool) -> bool {
        if value.kind() != ValueKind::Own {
            return false;
        }
        let held = self.value.take();
        let holds = test(&held);
        discard(self.value.replace(held));
        holds
    }

    /// Takes the value if it is an instance.
    #[inline(always)]
    pub fn take_instance(&self, value: Value) -> Option<Instance> {
        if value.is_instance() { self.instance.take() } else { None }
    }

    /// Takes the value if it is a string with no tag.
    #[inline(always)]
    pub fn take_text(&self, value: Value) -> Option<ImmutableString> {
        if value.kind() == ValueKind::Text { self.text.take() } else { None }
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

    /// Works like [`Self::copy`], but skips the check for a scalar, and so is quicker for other values.
    #[inline(never)]
    pub fn copy_other(&self, value: &Dynamic) -> Option<Value> {
        match plain_text(value) {
            Some(text) => Some(self.keep_text(text)),
            None => self.copy_container(value),
        }
    }

    #[inline(never)]
    fn copy_container(&self, value: &Dynamic) -> Option<Value> {
        match Instance::plain_within(value) {
            Some(instance) => Some(self.keep_instance(instance)),
            None if value.is_shared() => self.copy(&*value.read_lock::<Dynamic>()?),
            None => Some(self.keep(value.clone())),
        }
    }

    #[inline(always)]
    pub fn take(&self, value: Value) -> Dynamic {
        let mut taken = Dynamic::UNIT;
        self.fill(value, &mut taken);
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
        self.text.take();
        self.instance.take();
    }

    /// Gives the value to a slot that holds nothing.
    #[inline(always)]
    pub fn fill_slot(&self, value: Value, slot: &mut Slot) {
        if let Some(scalar) = value.as_scalar() {
            slot.hold_scalar(scalar);
        } else if value.is_instance() {
            slot.hold_instance(self.instance.take());
        } else {
            self.fill_slot_with_other(value, slot);
        }
    }

    #[inline(never)]
    fn fill_slot_with_other(&self, value: Value, slot: &mut Slot) {
        slot.state = if value.is_loan() { self.loan_state.get() } else { State::Own };
        match self.take_text(value) {
            Some(text) => fill(&mut slot.value, Dynamic::from(text)),
            None => fill(&mut slot.value, self.value.take()),
        }
    }

    #[inline(always)]
    pub fn store_in_field(&self, value: Value, content: &mut Content) {
        if !matches!(content, Content::Unset | Content::Scalar(..)) {
            return self.replace_content(value, content);
        }
        self.fill_content(value, content);
    }

    #[inline(never)]
    fn replace_content(&self, value: Value, content: &mut Content) {
        match std::mem::take(content) {
            Content::Instance(old) => drop(old),
            Content::Value(old) => drop(old),
            Content::Unset | Content::Scalar(..) => {}
        }
        self.fill_content(value, content);
    }

    /// Stores the value in a field whose old content owns no memory, and so need not be dropped.
    #[inline(always)]
    fn fill_content(&self, value: Value, content: &mut Content) {
        let mut put = |new| std::mem::forget(std::mem::replace(content, new));
        if let Some(scalar) = value.as_scalar() {
            put(Content::Scalar(scalar.pack()));
        } else if let Some(instance) = self.take_instance(value) {
            put(Content::Instance(instance));
        } else {
            put(Content::Value(self.take(value)));
        }
    }

    #[inline(always)]
    pub fn store(&self, value: Value, target: &mut Dynamic) {
        if is_scalar(target) { self.fill(value, target) } else { self.replace(value, target) }
    }

    #[inline(never)]
    fn replace(&self, value: Value, target: &mut Dynamic) {
        // One instance takes the place of another without an allocation.
        if value.is_instance()
            && target.is_variant()
            && target.tag() == 0
            && !target.is_read_only()
            && let Some(mut old) = target.write_lock::<Instance>()
            && let Some(new) = self.instance.take()
        {
            *old = new;
            return;
        }
        drop(target.take());
        self.fill(value, target);
    }

    /// Works like [`Self::store`] for a target that owns no memory, and so need not be dropped.
    #[inline(always)]
    pub fn fill(&self, value: Value, target: &mut Dynamic) {
        match value.as_scalar() {
            Some(scalar) => scalar.write_to(target),
            None => self.fill_with_held(value, target),
        }
    }

    // The common cases call no function, so the machine code need not save registers.
    #[inline(never)]
    fn fill_with_held(&self, value: Value, target: &mut Dynamic) {
        match self.take_text(value) {
            Some(text) => fill(target, Dynamic::from(text)),
            None if value.kind() == ValueKind::Own => fill(target, self.value.take()),
            None => self.fill_instance_or_loan(value, target),
        }
    }

    #[inline(never)]
    fn fill_instance_or_loan(&self, value: Value, target: &mut Dynamic) {
        match self.take_instance(value) {
            Some(instance) => fill(target, Dynamic::from(instance)),
            None => fill(target, self.value.take().flatten()),
        }
    }
}
