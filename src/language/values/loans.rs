//! Values that a closure may use without a copy: an item of an array, and the `this` of its function.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::Dynamic;

/// An item that stays in its place while it is lent. Meanwhile an array or a map is a shared value.
pub struct LentItem<'a> {
    item: &'a mut Dynamic,
    is_lent: bool,
}

impl<'a> LentItem<'a> {
    #[inline(always)]
    pub fn new(item: &'a mut Dynamic) -> Self {
        let is_lent = is_lendable(item);
        if is_lent {
            *item = item.take().into_shared();
        }
        Self { item, is_lent }
    }

    /// The shared value, or a copy of an item that is not worth lending.
    #[inline(always)]
    pub fn loan(&self) -> Dynamic {
        self.item.clone()
    }
}

impl Drop for LentItem<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.is_lent {
            *self.item = self.item.take().flatten();
        }
    }
}

#[inline(always)]
pub fn is_lendable(value: &Dynamic) -> bool {
    !value.is_shared() && (value.is_array() || value.is_map())
}

/// The `this` of a function, shared with a closure that it passes on. It is empty once that call has ended.
#[derive(Clone, Default)]
pub struct LentThis(pub Rc<RefCell<Option<Dynamic>>>);

impl LentThis {
    /// The shared value, if `loan` is such a loan and still lasts.
    pub fn value_in(loan: &Dynamic) -> Option<Dynamic> {
        loan.read_lock::<Self>()?.0.borrow().clone()
    }
}
