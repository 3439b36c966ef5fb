//! Lends an array or a map that is inside another, as in `f(tree.left)` and `for row in grid`.
//!
//! The item is taken out of its container meanwhile. That is safe only while no code can reach the
//! container: the builder sees to it that the variable is not named, and [`Slots::is_only_holder`] that
//! no other variable has its value.

use rhai::{Array, Dynamic, Expr, ImmutableString, Map};
use smallvec::SmallVec;

use super::builder::Builder;
use super::mentions::Mentioned;
use super::nodes::{Variable, index_in};
use super::slots::{Slot, Slots, State};
use super::value::plain_int;
use crate::language::tree::{each_link, operand_before};

#[derive(Clone)]
enum ItemKey {
    Index(i64),
    Name(ImmutableString),
}

type ItemKeys = SmallVec<[ItemKey; 2]>;

enum WrittenKey {
    Literal(ItemKey),
    Variable(usize),
}

/// A variable, and any properties and indices after it that can be evaluated without effect.
pub struct ItemPath {
    root: Variable,
    keys: Box<[WrittenKey]>,
}

impl ItemPath {
    /// Returns the path if the expression is one, and if the code that runs during the loan does
    /// not name its variable. `meanwhile` returns what that code names.
    pub fn of(
        builder: &mut Builder,
        expression: &mut Expr,
        meanwhile: impl FnOnce() -> Mentioned,
    ) -> Option<Self> {
        let mut keys = Vec::new();
        each_link(expression, &mut |operand| {
            keys.push(match operand {
                Expr::Property(name, _) => Some(WrittenKey::Literal(ItemKey::Name(name.2.clone()))),
                Expr::StringConstant(name, _) => {
                    Some(WrittenKey::Literal(ItemKey::Name(name.clone())))
                }
                Expr::IntegerConstant(index, _) => {
                    Some(WrittenKey::Literal(ItemKey::Index(*index)))
                }
                _ => builder.variable(operand).map(|variable| WrittenKey::Variable(variable.slot)),
            });
        });
        let keys: Box<[_]> = keys.into_iter().collect::<Option<_>>()?;
        let root = if keys.is_empty() { expression } else { operand_before(expression)? };
        let root = builder.variable(root)?;
        if meanwhile().names.contains(&root.name) { None } else { Some(Self { root, keys }) }
    }

    /// Takes the item out, if that is safe and it is of the wanted kind.
    #[inline]
    pub fn remove(
        &self,
        slots: &mut Slots,
        is_wanted: impl Fn(&Dynamic) -> bool,
    ) -> Option<RemovedItem> {
        let key = |key: &WrittenKey| match key {
            WrittenKey::Literal(key) => Some(key.clone()),
            WrittenKey::Variable(slot) => {
                let value = &slots.get(*slot).value;
                let name = || Some(ItemKey::Name(value.read_lock::<ImmutableString>()?.clone()));
                plain_int(value).map(ItemKey::Index).or_else(name)
            }
        };
        let keys: ItemKeys = self.keys.iter().map(key).collect::<Option<_>>()?;
        let place = slots.frame + self.root.slot;
        if !with_item(slots.at(place), &keys, |item| is_wanted(item))?
            || !slots.is_only_holder(self.root.slot)
        {
            return None;
        }
        let value = with_item(slots.at(place), &keys, Dynamic::take)?;
        Some(RemovedItem { value, place, keys })
    }
}

#[must_use]
pub struct RemovedItem {
    pub value: Dynamic,
    /// The index of the container's variable in the whole stack.
    place: usize,
    keys: ItemKeys,
}

impl RemovedItem {
    pub fn put_back(self, slots: &mut Slots) {
        let value = self.value.flatten();
        with_item(slots.at(self.place), &self.keys, |item| *item = value)
            .expect("nothing could reach the container");
    }
}

/// Makes the value shared, and returns a slot that borrows it. Flattening the value ends the loan.
#[inline]
pub fn borrowing_slot(value: &mut Dynamic) -> Slot {
    *value = value.take().into_shared();
    Slot { value: value.clone(), state: State::Borrowed }
}

#[inline]
pub fn push_borrowed(slots: &mut Slots, value: &mut Dynamic) {
    let place = slots.push_missing();
    *slots.at(place) = borrowing_slot(value);
}

#[inline]
fn with_item<T>(
    root: &mut Slot,
    keys: &[ItemKey],
    work: impl FnOnce(&mut Dynamic) -> T,
) -> Option<T> {
    descend(&mut *root.value.write_lock::<Dynamic>()?, keys, work)
}

fn descend<T>(
    value: &mut Dynamic,
    keys: &[ItemKey],
    work: impl FnOnce(&mut Dynamic) -> T,
) -> Option<T> {
    match keys {
        _ if value.is_shared() => None,
        [] => Some(work(value)),
        [ItemKey::Index(index), rest @ ..] => {
            let mut array = value.write_lock::<Array>()?;
            let index = index_in(&array, *index)?;
            descend(&mut array[index], rest, work)
        }
        [ItemKey::Name(name), rest @ ..] => {
            descend(value.write_lock::<Map>()?.get_mut(name.as_str())?, rest, work)
        }
    }
}
