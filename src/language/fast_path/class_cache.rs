//! What one place in the code has looked up in the classes that it has met.

use std::cell::Cell;

use crate::language::classes::Class;

/// The entries are kept under the [versions](Class::version) of their classes, so they cannot
/// become wrong. The newest is first.
#[derive(Default)]
pub struct ClassCache<T: Copy>([Cell<(u64, T)>; 6]);

impl<T: Copy> ClassCache<T> {
    /// Returns what is cached for the class, or else what `look_up` finds.
    #[inline(always)]
    pub fn get(&self, class: &Class, look_up: impl FnOnce() -> Option<T>) -> Option<T> {
        match self.0[0].get() {
            (version, found) if version == class.version() => Some(found),
            _ => self.get_older(class.version(), look_up),
        }
    }

    #[inline(never)]
    fn get_older(&self, version: u64, look_up: impl FnOnce() -> Option<T>) -> Option<T> {
        if let Some((_, found)) = self.0.iter().map(Cell::get).find(|entry| entry.0 == version) {
            return Some(found);
        }
        let found = look_up()?;
        self.0.iter().fold((version, found), |newer, entry| entry.replace(newer));
        Some(found)
    }
}
