//! The variables of all running functions, and the lending of arrays and maps between them.
//!
//! A borrowed value sits in one of Rhai's shared cells, so it is read like any other. Code that
//! wants to change it calls [`Slots::make_own`] first, which copies it if another slot still has
//! it.

use rhai::Dynamic;

use super::value::{fill, is_scalar, transfer};
use crate::language::rhai_quirks::while_locked;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// There is no such variable.
    Missing,
    /// The variable owns its value. If the value is shared, a closure has captured the variable.
    Own,
    /// The variable owns its value, and has lent it to other slots.
    Lent,
    /// The value is borrowed from another variable, or from an item of one.
    Borrowed,
    /// The value is borrowed from a captured variable. A closure changes that variable without
    /// checking for borrowers, so [`Slots::copy_captured_borrows`] must come before any code that
    /// could change it.
    BorrowedFromCaptured,
}

pub struct Slot {
    pub value: Dynamic,
    pub state: State,
}

impl Slot {
    pub const MISSING: Self = Self { value: Dynamic::UNIT, state: State::Missing };

    #[inline(always)]
    pub fn own(value: Dynamic) -> Self {
        Self { value, state: State::Own }
    }

    /// Whether the slot is on either side of a loan.
    #[inline(always)]
    pub fn is_on_loan(&self) -> bool {
        !matches!(self.state, State::Own | State::Missing)
    }

    /// Whether the variable exists, and its value may be changed in place without anything else
    /// seeing that.
    #[inline(always)]
    pub fn is_private(&self) -> bool {
        self.state == State::Own && !self.value.is_shared() && !self.value.is_read_only()
    }

    /// Whether [`Self::take_value`] gives what a read of the variable would.
    #[inline(always)]
    pub fn is_movable(&self) -> bool {
        let is_plain_loan = matches!(self.state, State::Lent | State::Borrowed);
        self.is_private()
            || (is_plain_loan && !self.value.is_read_only() && !self.value.is_locked())
    }

    #[inline(always)]
    pub fn make_own(&mut self) {
        if self.is_on_loan() {
            self.end_loan();
        }
    }

    fn end_loan(&mut self) {
        let is_constant = self.state == State::Lent && self.value.is_read_only();
        let value = self.value.take().flatten();
        *self = Self::own(match (is_constant, value.is_read_only()) {
            (true, false) => value.into_read_only(),
            (false, true) => value.clone(),
            _ => value,
        });
    }

    #[inline(always)]
    fn clear(&mut self) {
        if is_scalar(&self.value) {
            fill(&mut self.value, Dynamic::UNIT);
        } else {
            self.value = Dynamic::UNIT;
        }
        self.state = State::Missing;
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
            target.state = std::mem::replace(&mut source.state, State::Missing);
        }
    }

    pub fn pop(&mut self) -> Slot {
        self.height -= 1;
        std::mem::replace(&mut self.stack[self.height], Slot::MISSING)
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

    #[inline(always)]
    pub fn truncate(&mut self, height: usize) {
        while self.height > height {
            self.height -= 1;
            self.stack[self.height].clear();
        }
    }

    /// Frees what a variable holds when its block ends.
    #[inline(always)]
    pub fn release(&mut self, slot: usize) {
        let slot = self.get_mut(slot);
        if !is_scalar(&slot.value) {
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
                *slot = Slot { value: slot.value.take().into_shared(), state: State::Lent };
                State::Borrowed
            }
            State::Lent | State::Borrowed => State::Borrowed,
            State::Own | State::BorrowedFromCaptured | State::Missing => {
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

    /// Empties a variable that has just lent its value and needs it no more, so that the borrower
    /// need not copy it.
    #[inline]
    pub fn give_up_loan(&mut self, slot: usize) {
        let slot = self.get_mut(slot);
        if slot.is_on_loan() {
            *slot = Slot::own(Dynamic::UNIT);
        }
    }

    /// Whether the running function can reach the variable's value in no other way.
    pub fn is_only_holder(&self, slot: usize) -> bool {
        let Slot { value, state } = self.get(slot);
        match state {
            // Any function can reach a constant.
            _ if value.is_shared() && value.is_read_only() => false,
            State::Own => !value.is_shared(),
            State::Missing | State::BorrowedFromCaptured => false,
            // A lock on the value shows which slots have it.
            State::Lent | State::Borrowed => while_locked(value, || {
                let lent = self.from(self.frame).iter().filter(|slot| slot.is_on_loan());
                lent.filter(|slot| slot.value.is_locked()).count() == 1
            }),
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
