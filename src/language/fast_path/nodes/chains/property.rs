//! A link such as `.name`, which is a field, an item of a map, or a call of a getter.

use std::cell::Cell;

use rhai::{Dynamic, ImmutableString, Map};

use super::peek::{MAX_RECORD_KEYS, is_same_name};
use crate::language::classes::{Field, Instance};
use crate::language::fast_path::class_cache::ClassCache;
use crate::language::fast_path::native::NativeSite;
use crate::language::fast_path::slow_path::SlowPath;

pub struct PropertyLink {
    pub name: ImmutableString,
    /// The name again, in a form that is quicker to compare.
    text: Box<str>,
    pub is_length: bool,
    slots: ClassCache<usize>,
    /// The position of the name in the last map that had it. The next map mostly has the same keys.
    position: Cell<usize>,
    pub getter: NativeSite,
    /// The link by itself, with `this` as its root.
    pub slow_path: SlowPath,
}

impl PropertyLink {
    pub fn new(name: ImmutableString, getter: NativeSite, slow_path: SlowPath) -> Self {
        let is_length = name == "len" || name == "length";
        Self {
            text: name.as_str().into(),
            name,
            is_length,
            slots: ClassCache::default(),
            position: Cell::new(0),
            getter,
            slow_path,
        }
    }

    #[inline(always)]
    pub fn field<'a>(&self, instance: &'a Instance) -> Option<&'a Field> {
        instance.slot(self.slots.get(instance.class_id(), || instance.class().slot_of(&self.name))?)
    }

    /// Works like [`Self::field`] if that needs no call.
    #[inline(always)]
    pub fn cached_field<'a>(&self, instance: &'a Instance) -> Option<&'a Field> {
        instance.slot(self.slots.newest(instance.class_id())?)
    }

    #[inline]
    pub fn item<'a>(&self, map: &'a Map) -> Option<&'a Dynamic> {
        match map.iter().nth(self.position.get()) {
            Some((key, item)) if self.is_named(key) => Some(item),
            _ => self.search(map),
        }
    }

    /// Returns `None` if the map has no such item.
    #[inline(always)]
    pub fn change_item<T>(
        &self,
        map: &mut Map,
        change: impl FnOnce(&mut Dynamic) -> T,
    ) -> Option<T> {
        match map.iter_mut().nth(self.position.get()) {
            Some((key, item)) if self.is_named(key) => Some(change(item)),
            _ => {
                self.search(map)?;
                map.get_mut(self.name.as_str()).map(change)
            }
        }
    }

    #[inline(never)]
    fn search<'a>(&self, map: &'a Map) -> Option<&'a Dynamic> {
        if map.len() > MAX_RECORD_KEYS {
            return map.get(self.name.as_str());
        }
        let (position, (_, item)) =
            map.iter().enumerate().find(|(_, (key, _))| self.is_named(key))?;
        self.position.set(position);
        Some(item)
    }

    #[inline(always)]
    fn is_named(&self, key: &str) -> bool {
        is_same_name(key, &self.text)
    }
}
