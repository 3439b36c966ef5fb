//! A link such as `.name`, which is a field, an item of a map, or a call of a getter.

use std::cell::Cell;

use rhai::ImmutableString;

use crate::language::classes::{Field, FieldId, Instance};
use crate::language::fast_path::native::NativeSite;
use crate::language::fast_path::slow_path::SlowPath;

pub struct PropertyLink {
    pub name: ImmutableString,
    /// The name again, in a form that is quicker to read.
    pub text: Box<str>,
    pub is_length: bool,
    id: FieldId,
    /// The slot in which the field was last found. It is mostly the same in a class and its subclasses.
    last_slot: Cell<usize>,
    pub getter: NativeSite,
    /// The link by itself, with `this` as its root.
    pub slow_path: SlowPath,
}

impl PropertyLink {
    pub fn new(name: ImmutableString, getter: NativeSite, slow_path: SlowPath) -> Self {
        let (text, id) = (name.as_str().into(), FieldId::of(&name));
        let is_length = name == "len" || name == "length";
        Self { name, text, is_length, id, last_slot: Cell::new(0), getter, slow_path }
    }

    #[inline(always)]
    pub fn field<'a>(&self, instance: &'a Instance) -> Option<&'a Field> {
        self.cached_field(instance).or_else(|| self.search(instance))
    }

    /// Works like [`Self::field`], but tries only the slot in which the field was last found.
    #[inline(always)]
    pub fn cached_field<'a>(&self, instance: &'a Instance) -> Option<&'a Field> {
        instance.slot(self.last_slot.get()).filter(|field| field.id == self.id)
    }

    #[cold]
    fn search<'a>(&self, instance: &'a Instance) -> Option<&'a Field> {
        self.last_slot.set(instance.slot_with(self.id)?);
        self.cached_field(instance)
    }
}
