//! What one place in the code has looked up in the classes that it has met.

use std::cell::Cell;

/// The entries are kept under the versions or the ids of their classes, so they cannot
/// become wrong. The newest is first.
#[derive(Default)]
pub struct ClassCache<T: Copy>([Cell<(u64, T)>; 6]);

impl<T: Copy> ClassCache<T> {
    /// Returns what is cached for the class, or else what `look_up` finds.
    #[inline(always)]
    pub fn get(&self, class: u64, look_up: impl FnOnce() -> Option<T>) -> Option<T> {
        self.newest(class).or_else(|| self.get_older(class, look_up))
    }

    /// Returns what is cached for the class, if that is the newest entry.
    #[inline(always)]
    pub fn newest(&self, class: u64) -> Option<T> {
        let (known, found) = self.0[0].get();
        if known == class { Some(found) } else { None }
    }

    #[inline(never)]
    fn get_older(&self, class: u64, look_up: impl FnOnce() -> Option<T>) -> Option<T> {
        if let Some((_, found)) = self.0.iter().map(Cell::get).find(|entry| entry.0 == class) {
            return Some(found);
        }
        let found = look_up()?;
        self.0.iter().fold((class, found), |newer, entry| entry.replace(newer));
        Some(found)
    }
}
