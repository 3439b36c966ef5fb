//! Values that a closure may use without a copy: an item of an array, and the `this` of the enclosing function.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::Dynamic;

/// An item that is borrowed while it stays in its array. Until this is dropped, an item that is an
/// array or a map is a shared value.
pub struct BorrowedItem<'a> {
    item: &'a mut Dynamic,
    is_borrowed: bool,
}

impl<'a> BorrowedItem<'a> {
    #[inline(always)]
    pub fn new(item: &'a mut Dynamic) -> Self {
        let is_borrowed = is_lendable(item);
        if is_borrowed {
            *item = item.take().into_shared();
        }
        Self { item, is_borrowed }
    }

    #[inline(always)]
    pub fn value(&self) -> &Dynamic {
        self.item
    }
}

impl Drop for BorrowedItem<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.is_borrowed {
            *self.item = self.item.take().flatten();
        }
    }
}

/// Whether the value is an array or a map. These are the values whose copies take long to make.
#[inline(always)]
pub fn is_array_or_map(value: &Dynamic) -> bool {
    value.is_array() || value.is_map()
}

#[inline(always)]
pub fn is_lendable(value: &Dynamic) -> bool {
    !value.is_shared() && is_array_or_map(value)
}

/// The `this` of a function, shared with a closure that the function passes as an argument. It is empty once that call
/// has ended.
#[derive(Clone, Default)]
pub struct BorrowedThis(pub Rc<RefCell<Option<Dynamic>>>);

impl BorrowedThis {
    /// Returns the shared `this`, if `loan` is a `BorrowedThis` whose call has not ended.
    pub fn value_in(loan: &Dynamic) -> Option<Dynamic> {
        loan.read_lock::<Self>()?.0.borrow().clone()
    }
}
