//! An instance of a class. All its copies are the same instance.

mod field;

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use erasable::Thin;
use rhai::{Dynamic, ImmutableString};
use slice_dst::SliceWithHeader;

use super::class::Class;
use super::field_id::FieldId;
pub use field::{Content, Field};

/// A reference to an instance. The fields follow the header in one allocation, so that reaching a field follows only
/// one pointer.
#[derive(Clone)]
pub struct Instance(Thin<Rc<SliceWithHeader<Header, Field>>>);

struct Header {
    class: Rc<Class>,
    is_initialising: Cell<bool>,
}

impl Instance {
    /// Makes an instance whose fields are all unset. They may be set for the first time until [`Self::end_init`] is
    /// called.
    #[inline]
    pub fn new(class: &Rc<Class>) -> Self {
        Self::with_fields(class, class.field_ids().iter().map(|&id| Field::new(id, Content::Unset)))
    }

    #[inline]
    fn with_fields(class: &Rc<Class>, fields: impl ExactSizeIterator<Item = Field>) -> Self {
        let header = Header { class: class.clone(), is_initialising: Cell::new(true) };
        Self(SliceWithHeader::new::<Rc<_>, _>(header, fields).into())
    }

    #[inline]
    pub fn end_init(&self) {
        self.0.header.is_initialising.set(false);
    }

    #[inline]
    pub fn is_initialising(&self) -> bool {
        self.0.header.is_initialising.get()
    }

    /// Returns the value if it is an instance.
    #[inline]
    pub fn within(value: &Dynamic) -> Option<Self> {
        if value.is_variant() { value.read_lock::<Self>().map(|it| it.clone()) } else { None }
    }

    /// Works like [`Self::within`] for a value that is not shared, and has no tag.
    #[inline(always)]
    pub fn plain_within(value: &Dynamic) -> Option<Self> {
        if !value.is_shared() && value.tag() == 0 { Self::within(value) } else { None }
    }

    #[inline(always)]
    pub fn class(&self) -> &Rc<Class> {
        &self.0.header.class
    }

    /// Returns a number that tells this instance from every other that exists.
    #[inline]
    pub fn address(&self) -> usize {
        std::ptr::from_ref(&self.0.header).addr()
    }

    /// Returns `None` for a slot that the class has gained since the instance was made.
    #[inline(always)]
    pub fn slot(&self, slot: usize) -> Option<&Field> {
        self.0.slice.get(slot)
    }

    /// Returns the slot of the field with this id.
    pub fn slot_with(&self, id: FieldId) -> Option<usize> {
        self.0.slice.iter().position(|field| field.id == id)
    }

    /// Returns the fields that are set, with their names. A field that a method has locked counts as set.
    pub fn fields(&self) -> Vec<(ImmutableString, &Field)> {
        let names = self.class().slots().clone();
        names.into_iter().zip(&self.0.slice).filter(|(_, field)| field.is_set()).collect()
    }

    /// Returns a copy of each field's value, with its name. A field that a method has locked is left out.
    pub fn values(&self) -> Vec<(ImmutableString, Dynamic)> {
        let value = |(name, field): (_, &Field)| Some((name, field.copy()?));
        self.fields().into_iter().filter_map(value).collect()
    }

    /// Returns a new instance of the same class, whose fields are made by `copy_value`.
    pub fn copy_with<Error>(
        &self,
        mut copy_value: impl FnMut(&Dynamic) -> Result<Dynamic, Error>,
    ) -> Result<Self, Error> {
        let copy = |field: &Field| {
            let value = field.copy().as_ref().map(&mut copy_value).transpose()?;
            Ok(Field::new(field.id, value.map_or(Content::Unset, Content::Value)))
        };
        let fields: Vec<Field> = self.0.slice.iter().map(copy).collect::<Result<_, _>>()?;
        let copy = Self::with_fields(self.class(), fields.into_iter());
        copy.end_init();
        Ok(copy)
    }
}

impl PartialEq for Instance {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.address() == other.address()
    }
}

impl Eq for Instance {}

impl Hash for Instance {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.address().hash(state);
    }
}

// The fields may lead back to the instance, so they are left out.
impl std::fmt::Debug for Instance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "#<{}>", self.class().name)
    }
}
