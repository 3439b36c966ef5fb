//! The variables of all running functions, and the lending of arrays and maps between them.
//!
//! A borrowed value sits in one of Rhai's shared cells, so it is read like any other. Code that
//! wants to change it calls [`Slots::make_own`] first, which copies it if another slot still has
//! it.

use rhai::Dynamic;

use super::item_loans::ItemLoan;
use super::value::{fill, is_scalar, transfer};
use crate::language::classes::Instance;
use crate::language::rhai_quirks::while_locked;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// There is no such variable.
    Missing,
    /// The variable owns its value. If the value is shared, a closure has captured the variable.
    Own,
    /// The variable holds [`Slot::instance`], and its value is `nil` meanwhile. Each copy of an
    /// instance in a `Dynamic` would allocate twice.
    Instance,
    /// The variable owns its value, and has lent it to other slots.
    Lent,
    /// The value is borrowed from another variable, or from an item of one.
    Borrowed,
    /// The value is borrowed from a field. Any code may read that field, but copies it before a
    /// change.
    BorrowedFromField,
    /// The value is borrowed from a captured variable. A closure changes that variable without
    /// checking for borrowers, so [`Slots::copy_captured_borrows`] must come before any code that
    /// could change it.
    BorrowedFromCaptured,
}

pub struct Slot {
    pub value: Dynamic,
    pub state: State,
    pub instance: Option<Instance>,
}

impl Slot {
    pub const MISSING: Self = Self { value: Dynamic::UNIT, state: State::Missing, instance: None };

    #[inline(always)]
    pub fn own(value: Dynamic) -> Self {
        Self::new(value, State::Own)
    }

    #[inline(always)]
    pub fn new(value: Dynamic, state: State) -> Self {
        Self { value, state, instance: None }
    }

    /// Gives an instance to a slot that holds nothing.
    #[inline(always)]
    pub fn hold_instance(&mut self, instance: Option<Instance>) {
        self.state = State::Instance;
        fill(&mut self.value, Dynamic::UNIT);
        std::mem::forget(std::mem::replace(&mut self.instance, instance));
    }

    /// Returns the instance that the variable holds, in either form. It takes the quicker form if it
    /// can.
    #[inline(always)]
    pub fn as_instance(&mut self) -> Option<Instance> {
        let may_be_boxed =
            self.value.is_variant() || (self.state == State::Own && self.value.is_shared());
        if may_be_boxed { self.unbox_instance() } else { self.instance.clone() }
    }

    #[inline(never)]
    fn unbox_instance(&mut self) -> Option<Instance> {
        let instance = self.value.read_lock::<Instance>()?.clone();
        if self.is_private() && self.value.tag() == 0 {
            self.free();
            self.hold_instance(Some(instance.clone()));
        }
        Some(instance)
    }

    /// Whether the slot is on either side of a loan.
    #[inline(always)]
    pub fn is_on_loan(&self) -> bool {
        !matches!(self.state, State::Own | State::Missing | State::Instance)
    }

    /// Whether the variable exists, and its value may be changed in place without anything else
    /// seeing that.
    #[inline(always)]
    pub fn is_private(&self) -> bool {
        self.state == State::Own && !self.value.is_shared() && !self.value.is_read_only()
    }

    /// Whether the value may be moved out or replaced. That of a constant or a captured variable may
    /// not.
    #[inline(always)]
    pub fn is_movable(&self) -> bool {
        match self.state {
            State::Own => self.is_private(),
            State::Instance => true,
            State::Lent | State::Borrowed | State::BorrowedFromField => {
                !self.value.is_read_only() && !self.value.is_locked()
            }
            State::Missing | State::BorrowedFromCaptured => false,
        }
    }

    #[inline(always)]
    pub fn make_own(&mut self) {
        if !matches!(self.state, State::Own | State::Missing) {
            self.end_loan();
        }
    }

    fn end_loan(&mut self) {
        let is_constant = self.state == State::Lent && self.value.is_read_only();
        let value = self.instance.take().map_or_else(|| self.value.take().flatten(), Dynamic::from);
        *self = Self::own(match (is_constant, value.is_read_only()) {
            (true, false) => value.into_read_only(),
            (false, true) => value.clone(),
            _ => value,
        });
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.free();
        fill(&mut self.value, Dynamic::UNIT);
        self.state = State::Missing;
    }

    /// Drops what the slot holds, if that owns memory.
    #[inline(always)]
    pub fn free(&mut self) {
        if !is_scalar(&self.value) {
            self.value = Dynamic::UNIT;
        }
        self.instance = None;
    }

    #[inline(always)]
    pub fn take_value(&mut self) -> Dynamic {
        self.make_own();
        self.value.take()
    }
}

/// Terms number their slots from the start of the running function's frame. Above that frame are the
/// arguments of calls that are being prepared, which are found by their place in the whole stack.
#[derive(Default)]
pub struct Slots {
    /// Every slot from `height` on is missing.
    stack: Vec<Slot>,
    height: usize,
    pub frame: usize,
    /// No slot below this place is borrowed from a captured variable.
    first_captured_borrow: Option<usize>,
    /// The newest is last.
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
    pub fn at(&mut self, place: usize) -> &mut Slot {
        &mut self.stack[place]
    }

    #[inline(always)]
    pub fn from(&self, place: usize) -> &[Slot] {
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

    /// Pushes a slot that owns `nil`, and returns its value.
    #[inline(always)]
    pub fn push_own(&mut self) -> &mut Dynamic {
        let place = self.push_missing();
        let slot = &mut self.stack[place];
        slot.state = State::Own;
        &mut slot.value
    }

    /// Moves a slot to the top.
    #[inline(always)]
    pub fn push_from(&mut self, place: usize) {
        let top = self.push_missing();
        if let Ok([source, target]) = self.stack.get_disjoint_mut([place, top]) {
            transfer(&mut source.value, &mut target.value);
            std::mem::swap(&mut source.instance, &mut target.instance);
            target.state = std::mem::replace(&mut source.state, State::Missing);
        }
    }

    /// Adds missing variables up to this height, which must not be below the present one.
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
        while self.height > height {
            self.height -= 1;
            self.stack[self.height].clear();
        }
    }

    /// Removes the slots from `height` on, and ends the loans of items to them.
    #[inline(always)]
    pub fn truncate(&mut self, height: usize) {
        self.remove_from(height);
        if self.item_loans.last().is_some_and(|loan| loan.lasts_until >= height) {
            self.end_item_loans(height);
        }
    }

    /// Frees what a variable holds when its block ends.
    #[inline(always)]
    pub fn release(&mut self, slot: usize) {
        let slot = self.get_mut(slot);
        if !is_scalar(&slot.value) || slot.instance.is_some() {
            slot.clear();
        }
    }

    #[inline(always)]
    pub fn make_own(&mut self, slot: usize) {
        self.get_mut(slot).make_own();
    }

    /// Lends a variable's value to the missing slot at `place`, if it is an array or a map that can
    /// be read now. Returns whether it has done so.
    pub fn lend(&mut self, slot: usize, place: usize) -> bool {
        let frame = self.frame;
        let slot = &mut self.stack[frame + slot];
        if !slot.value.is_array() && !slot.value.is_map() {
            return false;
        }
        let state = match slot.state {
            State::Own if !slot.value.is_shared() => {
                *slot = Slot::new(slot.value.take().into_shared(), State::Lent);
                State::Borrowed
            }
            State::Lent | State::Borrowed => State::Borrowed,
            State::BorrowedFromField => State::BorrowedFromField,
            _ => {
                self.first_captured_borrow =
                    Some(self.first_captured_borrow.map_or(frame, |first| first.min(frame)));
                State::BorrowedFromCaptured
            }
        };
        let (value, borrower) = (slot.value.clone(), &mut self.stack[place]);
        fill(&mut borrower.value, value);
        borrower.state = state;
        true
    }

    /// Returns through how many slots the running function can reach the array or the map at
    /// `place`, or `None` if there may be other ways too.
    pub fn holders(&self, place: usize) -> Option<usize> {
        let Slot { value, state, .. } = &self.stack[place];
        match state {
            State::Own if !value.is_shared() => Some(1),
            // Any function can reach a constant.
            State::Lent | State::Borrowed if !value.is_read_only() => {
                let on_loan = || self.from(self.frame).iter().filter(|slot| slot.is_on_loan());
                let mut count = 0;
                // A lock on the value shows which slots have it.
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
        if let Some(first) = self.first_captured_borrow {
            self.copy_captured_borrows_from(first);
        }
    }

    fn copy_captured_borrows_from(&mut self, first: usize) {
        self.first_captured_borrow = None;
        let above = self.stack[..self.height].iter_mut().skip(first);
        above.filter(|slot| slot.state == State::BorrowedFromCaptured).for_each(Slot::end_loan);
    }

    /// Empties the stack, and returns its memory for another machine to reuse.
    #[inline(always)]
    pub fn take_memory(&mut self) -> Vec<Slot> {
        self.truncate(0);
        std::mem::take(&mut self.stack)
    }
}
