//! Finds the reads after which a variable is never used again, so that they can move its value.
//!
//! Terms are built in the order in which they are evaluated. So a read is the last if nothing that is
//! built later names the variable, and it is in no loop that the variable is outside of.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

/// Whether a read is its variable's last. The answer is final only once the whole function is
/// built.
#[derive(Clone, Default)]
pub struct IsLastRead(Rc<Cell<bool>>);

impl IsLastRead {
    fn surely() -> Self {
        Self(Rc::new(Cell::new(true)))
    }

    #[inline(always)]
    pub fn get(&self) -> bool {
        self.0.get()
    }
}

struct Declared {
    loop_depth: usize,
    newest_read: IsLastRead,
}

#[derive(Default)]
pub struct LastReads {
    pub loop_depth: usize,
    by_slot: FxHashMap<usize, Declared>,
}

impl LastReads {
    pub fn declare(&mut self, slot: usize) {
        self.by_slot.insert(
            slot,
            Declared { loop_depth: self.loop_depth, newest_read: IsLastRead::default() },
        );
    }

    /// Records a use of a variable, so that its previous read is not the last. This must be called
    /// for reads too.
    pub fn mention(&self, slot: usize) {
        if let Some(declared) = self.by_slot.get(&slot) {
            declared.newest_read.0.set(false);
        }
    }

    /// Records a read. `ends_function` is true if the function returns the value.
    pub fn read(&mut self, slot: usize, ends_function: bool) -> IsLastRead {
        match self.by_slot.get_mut(&slot) {
            Some(_) if ends_function => IsLastRead::surely(),
            Some(declared) if declared.loop_depth == self.loop_depth => {
                declared.newest_read = IsLastRead::surely();
                declared.newest_read.clone()
            }
            _ => IsLastRead::default(),
        }
    }
}
