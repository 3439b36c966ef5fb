//! Lends an array or a map that is inside another, as in `f(tree.left)` and `for row in grid`.
//!
//! During the loan the item is a shared value, so a copy of its container would share the item too. A loan is therefore
//! safe only while no code can reach the container. [`last_reads`](super::last_reads) checks that the container's
//! variable is not mentioned during the loan, and [`Slots::holders`] checks that no other variable has the same value.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{Array, Dynamic, ImmutableString, Map};

use super::containers::{index_in, map_item_mut};
use super::slot::Slot;
use super::slots::Slots;
use crate::language::scalar::fill;
use crate::language::values::loans::is_lendable;

#[derive(Clone)]
pub enum ItemKey {
    Index(i64),
    Name(ImmutableString),
}

/// The path of keys from a container to an item inside it.
pub enum ItemKeys {
    One(ItemKey),
    Several(Box<[ItemKey]>),
}

impl ItemKeys {
    #[inline(always)]
    fn all(&self) -> &[ItemKey] {
        match self {
            Self::One(key) => std::slice::from_ref(key),
            Self::Several(keys) => keys,
        }
    }
}

/// The reference-counted cell inside a shared `Dynamic`.
pub type Loan = Rc<RefCell<Dynamic>>;

pub struct ItemLoan {
    container: Container,
    keys: ItemKeys,
    /// The loan ends when the slot at this place is removed.
    pub lasts_until: usize,
    /// The frame of the function that has lent the item to a call or a loop. This is `None` if the borrower is a
    /// variable.
    borrowing_frame: Option<usize>,
}

enum Container {
    /// The slot at this place owns the container.
    Slot(usize),
    /// The container is itself on loan, and may outlive its slot.
    Shared(Dynamic),
}

/// In each of these methods, the container is the value of the slot at `place`. They return `None` if
/// the keys lead to no array or map.
impl Slots {
    /// Lends an item until the slot at `lasts_until` is removed.
    #[inline(always)]
    pub fn lend_item(&mut self, place: usize, keys: ItemKeys, lasts_until: usize) -> Option<Loan> {
        let root = &mut self.at(place).value;
        let loan = with_item(root, keys.all(), share)?;
        let container =
            if root.is_shared() { Container::Shared(root.clone()) } else { Container::Slot(place) };
        let borrowing_frame = Some(self.frame);
        self.item_loans.push(ItemLoan { container, keys, lasts_until, borrowing_frame });
        Some(loan)
    }

    /// Releases a borrowed container, and borrows one of its items instead until the function ends. This lets
    /// `node = node.next` walk through a caller's list without copying it.
    #[inline(always)]
    pub fn exchange_for_item(&mut self, place: usize, keys: ItemKeys) -> Option<Loan> {
        // A loan that this function has made to a call or a loop would end before the new one, and the container may be
        // inside the item on that loan.
        if self.item_loans.last().is_some_and(|loan| loan.borrowing_frame == Some(self.frame)) {
            return None;
        }
        let loan = with_item(&mut self.at(place).value, keys.all(), share)?;
        let root = std::mem::replace(self.at(place), Slot::own(Dynamic::UNIT));
        let (container, lasts_until) = (Container::Shared(root.value), self.frame);
        self.item_loans.push(ItemLoan { container, keys, lasts_until, borrowing_frame: None });
        Some(loan)
    }

    /// Moves an item out of a container that the slot owns, into `target`, which must own no memory.
    #[inline(always)]
    pub fn take_item(&mut self, place: usize, keys: &ItemKeys, target: &mut Dynamic) -> Option<()> {
        let take = |item: &mut Dynamic| (!item.is_read_only()).then(|| fill(target, item.take()));
        with_item(&mut self.at(place).value, keys.all(), take)?
    }

    /// Ends each loan that is tied to a slot at `height` or above.
    pub fn end_item_loans(&mut self, height: usize) {
        while self.item_loans.last().is_some_and(|loan| loan.lasts_until >= height) {
            self.end_newest_item_loan();
        }
    }

    /// Ends the newest loan, so that the container owns the item again. The item is copied if a borrower still has it.
    pub fn end_newest_item_loan(&mut self) {
        let Some(ItemLoan { mut container, keys, .. }) = self.item_loans.pop() else { return };
        let root = match &mut container {
            Container::Slot(place) => &mut self.at(*place).value,
            Container::Shared(root) => root,
        };
        // An error may have ended the container's block, and then there is nothing to do.
        if let Some(mut root) = root.write_lock::<Dynamic>() {
            descend(&mut root, keys.all(), unshare);
        }
    }
}

#[inline]
fn share(item: &mut Dynamic) -> Loan {
    let loan = Rc::new(RefCell::new(item.take()));
    fill(item, Dynamic::from(loan.clone()));
    loan
}

#[inline]
fn unshare(item: &mut Dynamic) {
    let own = item.take().flatten();
    fill(item, own);
}

#[inline]
fn with_item<T>(
    root: &mut Dynamic,
    keys: &[ItemKey],
    work: impl FnOnce(&mut Dynamic) -> T,
) -> Option<T> {
    let work = |item: &mut Dynamic| is_lendable(item).then(|| work(item));
    descend(&mut *root.write_lock::<Dynamic>()?, keys, work)?
}

fn descend<T>(
    value: &mut Dynamic,
    keys: &[ItemKey],
    work: impl FnOnce(&mut Dynamic) -> T,
) -> Option<T> {
    match keys {
        [] => Some(work(value)),
        _ if value.is_shared() => None,
        [ItemKey::Index(index), rest @ ..] => {
            let mut array = value.write_lock::<Array>()?;
            let index = index_in(&array, *index)?;
            descend(&mut array[index], rest, work)
        }
        [ItemKey::Name(name), rest @ ..] => {
            descend(map_item_mut(&mut *value.write_lock::<Map>()?, name)?, rest, work)
        }
    }
}
