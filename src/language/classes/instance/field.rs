//! A field of an instance.

use std::cell::{Ref, RefCell, RefMut};

use rhai::Dynamic;

use super::Instance;

/// Each field is locked by itself, so that a method which changes one can call code that uses the
/// others.
#[derive(Default)]
pub struct Field(RefCell<Content>);

#[derive(Default)]
pub enum Content {
    /// `init` has not set the field.
    #[default]
    Unset,
    /// An instance is kept out of a `Dynamic` where possible, since each copy of that allocates.
    Instance(Instance),
    /// A shared value is an array or a map that is [lent](Field::lend).
    Value(Dynamic),
}

impl From<Option<Dynamic>> for Field {
    fn from(value: Option<Dynamic>) -> Self {
        Self(RefCell::new(value.map_or(Content::Unset, Content::Value)))
    }
}

/// A method that returns an `Option` gives `None` while the field is locked.
impl Field {
    #[inline]
    pub fn is_set(&self) -> bool {
        self.content().is_none_or(|content| !matches!(*content, Content::Unset))
    }

    #[inline(always)]
    pub fn content(&self) -> Option<Ref<'_, Content>> {
        self.0.try_borrow().ok()
    }

    /// A shared value in the result must not be changed; see [`Self::lock`].
    #[inline(always)]
    pub fn content_mut(&self) -> Option<RefMut<'_, Content>> {
        self.0.try_borrow_mut().ok()
    }

    /// Returns `None` if the field is not set.
    pub fn copy(&self) -> Option<Dynamic> {
        match &*self.content()? {
            Content::Unset => None,
            Content::Instance(instance) => Some(Dynamic::from(instance.clone())),
            Content::Value(value) => Some(value.flatten_clone()),
        }
    }

    /// Returns the field's value if that is an instance.
    #[inline(always)]
    pub fn instance(&self) -> Option<Instance> {
        match &*self.content()? {
            Content::Unset => None,
            Content::Instance(instance) => Some(instance.clone()),
            Content::Value(value) => Instance::within(value),
        }
    }

    /// Returns the value for reading, which may be shared.
    pub fn read(&self) -> Option<Ref<'_, Dynamic>> {
        if matches!(*self.content()?, Content::Instance(_)) {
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
    #[inline(never)]
    fn make_own(&mut self) {
        *self = Self::Value(match std::mem::take(self) {
            Self::Unset => Dynamic::UNIT,
            Self::Instance(instance) => Dynamic::from(instance),
            Self::Value(value) => value.flatten(),
        });
    }
}
