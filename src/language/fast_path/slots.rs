//! The variables of all running functions, and the lending of arrays and maps between them.
//!
//! A lent value sits in one of Rhai's shared cells, so it is read like any other. Whoever wants to
//! change it calls [`Slots::make_own`] first, which copies it if somebody else still has it.

use rhai::Dynamic;

use super::value::{fill, is_scalar, transfer};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// There is no such variable.
    Missing,
    /// If the value is shared, a closure has captured the variable.
    Own,
    /// The variable's own value, which it has lent.
    Lender,
    /// Borrowed from a lender.
    Borrower,
    /// Borrowed from a captured variable. That one changes without asking who else has its value, so
    /// [`Slots::settle`] must come before any code that could change it.
    Viewer,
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

    #[inline(always)]
    pub fn is_lent(&self) -> bool {
        !matches!(self.state, State::Own | State::Missing)
    }

    /// Whether it exists, and changing its value in place is allowed and seen by nothing else.
    #[inline(always)]
    pub fn is_private(&self) -> bool {
        self.state == State::Own && !self.value.is_shared() && !self.value.is_read_only()
    }

    /// Whether [`Self::take_value`] gives what a read of the variable would.
    #[inline(always)]
    pub fn is_movable(&self) -> bool {
        let is_lent = matches!(self.state, State::Lender | State::Borrower);
        self.is_private() || (is_lent && !self.value.is_read_only() && !self.value.is_locked())
    }

    #[inline(always)]
    pub fn make_own(&mut self) {
        if self.is_lent() {
            self.end_loan();
        }
    }

    fn end_loan(&mut self) {
        let is_constant = self.state == State::Lender && self.value.is_read_only();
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
    /// All from `height` on are missing.
    stack: Vec<Slot>,
    height: usize,
    pub frame: usize,
    /// No viewer is below this place.
    first_viewer: Option<usize>,
}

impl Slots {
    /// All slots of the memory must be missing.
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

    /// Gives the new slot's place.
    #[inline(always)]
    pub fn push_missing(&mut self) -> usize {
        self.grow(self.height + 1);
        self.height - 1
    }

    /// Gives the new slot's value, which is `nil`.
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

    /// Lends a variable's value to the missing slot at `place`, if it is an array or a map that can be
    /// read now.
    pub fn lend(&mut self, slot: usize, place: usize) -> bool {
        let frame = self.frame;
        let slot = &mut self.stack[frame + slot];
        if !slot.value.is_array() && !slot.value.is_map() {
            return false;
        }
        let state = match slot.state {
            State::Own if !slot.value.is_shared() => {
                *slot = Slot { value: slot.value.take().into_shared(), state: State::Lender };
                State::Borrower
            }
            State::Lender | State::Borrower => State::Borrower,
            State::Own | State::Viewer | State::Missing => {
                self.first_viewer = Some(self.first_viewer.map_or(frame, |first| first.min(frame)));
                State::Viewer
            }
        };
        let (value, borrower) = (slot.value.clone(), &mut self.stack[place]);
        fill(&mut borrower.value, value);
        borrower.state = state;
        true
    }

    /// For a variable that has just lent its value and needs it no more, so that the borrower need not copy it.
    #[inline]
    pub fn give_up_loan(&mut self, slot: usize) {
        let slot = self.get_mut(slot);
        if slot.is_lent() {
            *slot = Slot::own(Dynamic::UNIT);
        }
    }

    /// Whether the running function can reach the variable's value in no other way.
    pub fn is_only_holder(&self, slot: usize) -> bool {
        let Slot { value, state } = self.get(slot);
        match state {
            State::Own => !value.is_shared(),
            State::Missing | State::Viewer => false,
            // A lock on the value shows which slots have it.
            State::Lender | State::Borrower => {
                value.clone().write_lock::<Dynamic>().is_some_and(|_lock| {
                    let lent = self.from(self.frame).iter().filter(|slot| slot.is_lent());
                    lent.filter(|slot| slot.value.is_locked()).count() == 1
                })
            }
        }
    }

    /// Gives each viewer a copy of its own.
    #[inline(always)]
    pub fn settle(&mut self) {
        if let Some(first) = self.first_viewer {
            self.settle_from(first);
        }
    }

    fn settle_from(&mut self, first: usize) {
        self.first_viewer = None;
        let above = self.stack[..self.height].iter_mut().skip(first);
        above.filter(|slot| slot.state == State::Viewer).for_each(Slot::end_loan);
    }

    /// For another machine.
    #[inline(always)]
    pub fn take_memory(&mut self) -> Vec<Slot> {
        self.truncate(0);
        std::mem::take(&mut self.stack)
    }
}
