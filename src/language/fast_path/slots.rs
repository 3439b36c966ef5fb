//! The variables of all running functions, and the lending of arrays and maps between them.
//!
//! A borrowed value sits in one of Rhai's shared cells, so it is read like any other. Code that
//! wants to change it calls [`Slots::make_own`] first, which copies it if another slot still has
//! it.

use std::cell::Cell;

use rhai::Dynamic;

use super::item_loans::ItemLoan;
use super::slot::{Slot, State};
use crate::language::classes::Instance;
use crate::language::rhai_quirks::while_locked;
use crate::language::scalar::{Scalar, fill};

/// The stack of variables. A *slot* number counts from the start of the running function's frame, and a *place* counts
/// from the bottom of the stack. Above the frame are the arguments of calls that are being prepared, which are found by
/// their places.
#[derive(Default)]
pub struct Slots {
    /// Every slot from `height` on is missing.
    stack: Vec<Slot>,
    height: usize,
    pub frame: usize,
    /// No slot below this place is borrowed from a captured variable.
    first_captured_borrow: Cell<Option<usize>>,
    /// The items that are on loan, with the newest loan last.
    pub(super) item_loans: Vec<ItemLoan>,
}

impl Slots {
    /// Makes an empty stack that reuses `memory`, in which every slot must be missing.
    #[inline(always)]
    pub fn new(memory: Vec<Slot>) -> Self {
        Self { stack: memory, ..Self::default() }
    }

    #[inline(always)]
    pub fn get(&self, slot: usize) -> &Slot {
        &self.stack[self.frame + slot]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, slot: usize) -> &mut Slot {
        &mut self.stack[self.frame + slot]
    }

    #[inline(always)]
    pub fn get_at(&self, place: usize) -> &Slot {
        &self.stack[place]
    }

    #[inline(always)]
    pub fn at(&mut self, place: usize) -> &mut Slot {
        &mut self.stack[place]
    }

    #[inline(always)]
    pub fn starting_at(&self, place: usize) -> &[Slot] {
        &self.stack[place..self.height]
    }

    #[inline(always)]
    pub fn height(&self) -> usize {
        self.height
    }

    /// Pushes a missing slot, and returns its place.
    #[inline(always)]
    pub fn push_missing(&mut self) -> usize {
        self.grow(self.height + 1);
        self.height - 1
    }

    /// Pushes a slot, and moves the value into it. The value must not be shared.
    #[inline(always)]
    pub fn push_own(&mut self, value: &mut Dynamic) {
        let slot = self.push();
        match Scalar::of(value) {
            Some(scalar) if !value.is_read_only() => slot.hold_scalar(scalar),
            _ => {
                fill(&mut slot.value, value.take());
                slot.state = State::Own;
            }
        }
    }

    /// Pushes a slot with a copy of the value. If the value is shared, the slot gets the state `if_shared`.
    #[inline(always)]
    pub fn push_copy(&mut self, value: &Dynamic, if_shared: State) {
        let slot = self.push();
        if let Some(scalar) = Scalar::of(value) {
            slot.hold_scalar(scalar);
        } else if let Some(instance) = Instance::plain_within(value) {
            slot.hold_instance(Some(instance));
        } else {
            fill(&mut slot.value, value.clone());
            slot.state = if value.is_shared() { if_shared } else { State::Own };
        }
    }

    /// Pushes a missing slot, and returns it.
    #[inline(always)]
    pub fn push(&mut self) -> &mut Slot {
        let place = self.push_missing();
        &mut self.stack[place]
    }

    #[inline(always)]
    pub fn swap(&mut self, one: usize, other: usize) {
        self.stack.swap(one, other);
    }

    /// Moves a slot to the top.
    #[inline(always)]
    pub fn push_from(&mut self, place: usize) {
        let top = self.push_missing();
        self.stack.swap(place, top);
    }

    /// Pushes missing slots until the stack has this height, which must not be below its current height.
    #[inline(always)]
    pub fn grow(&mut self, height: usize) {
        if height > self.stack.len() {
            self.allocate(height);
        }
        self.height = height;
    }

    #[cold]
    fn allocate(&mut self, height: usize) {
        self.stack.resize_with(height, || Slot::MISSING);
    }

    /// Removes the slots from `height` on, and leaves the loans of items as they are.
    #[inline(always)]
    pub fn remove_from(&mut self, height: usize) {
        if height < self.height {
            let end = std::mem::replace(&mut self.height, height);
            self.stack[height..end].iter_mut().for_each(Slot::clear);
        }
    }

    /// Removes the slots from `height` on, and ends the loans of items to them.
    #[inline(always)]
    pub fn truncate(&mut self, height: usize) {
        self.remove_from(height);
        self.end_loans_from(height);
    }

    /// Ends each loan of an item that is tied to a slot at `height` or above.
    #[inline(always)]
    pub fn end_loans_from(&mut self, height: usize) {
        if self.item_loans.last().is_some_and(|loan| loan.lasts_until >= height) {
            self.end_item_loans(height);
        }
    }

    /// Takes `this` from a function that has ended, whose slots start at `frame`. If the function's variables may have
    /// borrowed `this`, they are freed first, since it would otherwise have to be copied.
    #[inline(always)]
    pub fn take_this(&mut self, frame: usize, slot: usize) -> Dynamic {
        let this = self.at(frame + slot);
        if this.state == State::Own {
            return this.value.take();
        }
        let mut this = std::mem::replace(this, Slot::MISSING);
        self.stack[frame..self.height].iter_mut().for_each(Slot::clear);
        this.take_value()
    }

    /// Frees what a variable holds when its block ends.
    #[inline(always)]
    pub fn release(&mut self, slot: usize) {
        let slot = self.get_mut(slot);
        if slot.scalar().is_none() {
            slot.clear();
        }
    }

    #[inline(always)]
    pub fn make_own(&mut self, slot: usize) {
        self.get_mut(slot).make_own();
    }

    /// Lends a variable's array or map to the missing slot at `place`.
    pub fn lend(&mut self, slot: usize, place: usize) {
        let slot = &mut self.stack[self.frame + slot];
        let state = match slot.state {
            State::Own if !slot.value.is_shared() => {
                *slot = Slot::new(slot.value.take().into_shared(), State::Lent);
                State::Borrowed
            }
            State::Lent | State::Borrowed => State::Borrowed,
            State::BorrowedFromField => State::BorrowedFromField,
            _ => State::BorrowedFromCaptured,
        };
        let (value, borrower) = (slot.value.clone(), &mut self.stack[place]);
        fill(&mut borrower.value, value);
        borrower.state = state;
        if state == State::BorrowedFromCaptured {
            self.note_captured_borrow();
        }
    }

    /// This must be called whenever the running function gives a slot [`State::BorrowedFromCaptured`].
    pub fn note_captured_borrow(&self) {
        let first = self.first_captured_borrow.get().unwrap_or(self.frame);
        self.first_captured_borrow.set(Some(first.min(self.frame)));
    }

    #[inline(always)]
    pub fn may_have_captured_borrow(&self) -> bool {
        self.first_captured_borrow.get().is_some()
    }

    /// Counts the slots of the running function that hold the array or the map at `place`. Returns `None` if the
    /// function may be able to reach that value in other ways too.
    pub fn holders(&self, place: usize) -> Option<usize> {
        let Slot { value, state, .. } = &self.stack[place];
        match state {
            State::Own if !value.is_shared() => Some(1),
            // Any function can reach a constant.
            State::Lent | State::Borrowed if !value.is_read_only() => {
                let on_loan =
                    || self.starting_at(self.frame).iter().filter(|slot| slot.is_on_loan());
                let mut count = 0;
                // The slots that share the value are found by locking it, and counting those that are then locked.
                let count_locked = || {
                    count = on_loan().filter(|slot| slot.value.is_locked()).count();
                    true
                };
                while_locked(value, count_locked).then_some(count)
            }
            _ => None,
        }
    }

    /// Gives a copy of its own to each slot that borrows from a captured variable.
    #[inline(always)]
    pub fn copy_captured_borrows(&mut self) {
        if let Some(first) = self.first_captured_borrow.get() {
            self.copy_captured_borrows_from(first);
        }
    }

    fn copy_captured_borrows_from(&mut self, first: usize) {
        self.first_captured_borrow.set(None);
        let above = self.stack[..self.height].iter_mut().skip(first);
        above.filter(|slot| slot.state == State::BorrowedFromCaptured).for_each(Slot::make_own);
    }

    /// Empties the stack, and returns its memory for another machine to reuse.
    #[inline(always)]
    pub fn take_memory(&mut self) -> Vec<Slot> {
        self.truncate(0);
        std::mem::take(&mut self.stack)
    }
}
