//! A field of an instance.

use std::cell::{Ref, RefCell, RefMut};

use rhai::Dynamic;

use super::Instance;
use crate::language::classes::field_id::FieldId;
use crate::language::dropping::drop_contents;
use crate::language::scalar::{PackedScalar, Scalar};

/// Each field has its own lock, so that a method which changes one field can call code that uses the others.
pub struct Field {
    pub id: FieldId,
    content: RefCell<Content>,
}

impl Drop for Field {
    #[inline]
    fn drop(&mut self) {
        let content = self.content.get_mut();
        if matches!(content, Content::Instance(_) | Content::Value(_)) {
            drop_contents(std::mem::take(content));
        }
    }
}

#[derive(Default)]
pub enum Content {
    /// `init` has not set the field.
    #[default]
    Unset,
    Scalar(PackedScalar),
    /// An instance is stored outside a `Dynamic` where possible, since copying it in a `Dynamic` allocates.
    Instance(Instance),
    /// Any other value. If it is shared, it is an array or a map that is [lent](Field::lend).
    Value(Dynamic),
}

/// A method that returns an `Option` gives `None` while the field is locked.
impl Field {
    #[inline]
    pub fn new(id: FieldId, content: Content) -> Self {
        Self { id, content: RefCell::new(content) }
    }

    #[inline]
    pub fn is_set(&self) -> bool {
        self.content().is_none_or(|content| !matches!(*content, Content::Unset))
    }

    #[inline(always)]
    pub fn content(&self) -> Option<Ref<'_, Content>> {
        self.content.try_borrow().ok()
    }

    /// A shared value in the result must not be changed; see [`Self::lock`].
    #[inline(always)]
    pub fn content_mut(&self) -> Option<RefMut<'_, Content>> {
        self.content.try_borrow_mut().ok()
    }

    /// Returns `None` if the field is not set.
    pub fn copy(&self) -> Option<Dynamic> {
        match &*self.content()? {
            Content::Unset => None,
            Content::Scalar(scalar) => Some(scalar.unpack().to_dynamic()),
            Content::Instance(instance) => Some(Dynamic::from(instance.clone())),
            Content::Value(value) => Some(value.flatten_clone()),
        }
    }

    /// Returns the field's value if that is an instance.
    #[inline(always)]
    pub fn instance(&self) -> Option<Instance> {
        match &*self.content()? {
            Content::Unset | Content::Scalar(..) => None,
            Content::Instance(instance) => Some(instance.clone()),
            Content::Value(value) => Instance::within(value),
        }
    }

    /// Returns the value for reading, which may be shared.
    pub fn read(&self) -> Option<Ref<'_, Dynamic>> {
        if matches!(*self.content()?, Content::Instance(_) | Content::Scalar(..)) {
            self.lock()?;
        }
        let value = Ref::filter_map(self.content()?, |content| match content {
            Content::Value(value) => Some(value),
            _ => None,
        });
        value.ok()
    }

    /// Returns the value for changing. It is copied first if a borrower still has it, and is `nil` if
    /// the field was not set.
    #[inline(always)]
    pub fn lock(&self) -> Option<RefMut<'_, Dynamic>> {
        let mut content = self.content_mut()?;
        if !matches!(&*content, Content::Value(value) if !value.is_shared()) {
            content.make_own();
        }
        let value = RefMut::filter_map(content, |content| match content {
            Content::Value(value) => Some(value),
            _ => None,
        });
        value.ok()
    }

    /// Returns an array or a map as a shared value, which the borrower must not change.
    pub fn lend(&self) -> Option<Dynamic> {
        let Content::Value(value) = &mut *self.content_mut()? else { return None };
        if value.is_array() || value.is_map() {
            *value = value.take().into_shared();
        }
        if value.is_shared() { Some(value.clone()) } else { None }
    }
}

impl Content {
    /// Moves a scalar or an instance out of its `Dynamic`, into its own variant.
    pub fn unbox(&mut self) {
        let Self::Value(value) = self else { return };
        if value.is_read_only() || value.tag() != 0 {
            return;
        }
        if let Some(scalar) = Scalar::of(value) {
            *self = Self::Scalar(scalar.pack());
        } else if let Some(instance) = Instance::within(value) {
            *self = Self::Instance(instance);
        }
    }

    /// Makes the content a value that is not shared. It is copied if a borrower still has it.
    #[inline(never)]
    pub fn make_own(&mut self) {
        *self = Self::Value(match std::mem::take(self) {
            Self::Unset => Dynamic::UNIT,
            Self::Scalar(scalar) => scalar.unpack().to_dynamic(),
            Self::Instance(instance) => Dynamic::from(instance),
            Self::Value(value) => value.flatten(),
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A program with many instances waits for memory, so a field must stay small.
    #[test]
    fn a_content_is_no_larger_than_a_value() {
        assert_eq!(size_of::<Content>(), size_of::<Dynamic>());
    }
}
