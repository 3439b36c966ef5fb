//! Chains that change a value in place and run no code: assignments, `push` and `pop`.

use rhai::{Dynamic, Engine, Map};

use super::{Chain, Link, LinkKind};
use crate::language::classes::{Content, Field, Instance};
use crate::language::fast_path::containers::{
    changeable_array, changeable_map, index_in, map_item_mut,
};
use crate::language::fast_path::held::Held;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::nodes::assignments::Change;
use crate::language::fast_path::value::{Value, is_in_use};
use crate::language::scalar::fill;
use crate::language::values::hash::Hash;
use crate::language::values::key::Key;

impl Chain {
    /// Makes the change at the end of `links`, and returns its result. `value` is the value to assign or push. In any
    /// unusual case, this changes nothing and returns `None`.
    #[inline(always)]
    pub(super) fn change_variable(
        &self,
        machine: &mut Machine,
        links: &[Link],
        slot: usize,
        value: Value,
        place: usize,
    ) -> Option<Value> {
        if let Some(instance) = &machine.slots.get(slot).instance {
            return InPlace { chain: self, machine, value, place }.in_instance(links, instance);
        }
        let variable = machine.slots.get_mut(slot);
        if !variable.is_private() || self.may_lose_change(&variable.value) {
            return None;
        }
        // The value leaves its slot meanwhile, so that the other slots can be read for indices.
        let mut root = variable.value.take();
        let result = InPlace { chain: self, machine, value, place }.in_value(links, &mut root);
        fill(&mut machine.slots.get_mut(slot).value, root);
        result
    }

    /// Works like [`Self::change_variable`] with the value that is at `value_place` on the stack.
    #[inline(always)]
    pub(super) fn change_from_stack(
        &self,
        machine: &mut Machine,
        last: usize,
        slot: usize,
        value_place: usize,
        place: usize,
    ) -> Option<Value> {
        let source = machine.slots.at(value_place);
        if !source.is_movable() || is_in_use(&source.value) {
            return None;
        }
        let value = machine.held.keep_moved(source);
        let done = self.change_variable(machine, &self.links[..=last], slot, value, place);
        if done.is_none() {
            let source = machine.slots.at(value_place);
            source.free();
            machine.held.fill_slot(value, source);
        }
        done
    }
}

/// The arguments of one call of [`Chain::change_variable`], which are passed along as the links are followed.
struct InPlace<'a> {
    chain: &'a Chain,
    machine: &'a Machine<'a>,
    value: Value,
    place: usize,
}

impl InPlace<'_> {
    fn in_instance(&self, links: &[Link], instance: &Instance) -> Option<Value> {
        let [Link { kind: LinkKind::Property(property), .. }, rest @ ..] = links else {
            return None;
        };
        let field = property.field(instance)?;
        if rest.is_empty() {
            return assign_to_field(
                &self.machine.held,
                self.change()?,
                instance,
                field,
                self.value,
            );
        }
        if let Content::Instance(inner) = &*field.content()? {
            return self.in_instance(rest, inner);
        }
        let mut content = field.content_mut()?;
        if matches!(&*content, Content::Value(lent) if lent.is_shared()) {
            content.make_own();
        }
        let Content::Value(target) = &mut *content else { return None };
        self.in_value(rest, target)
    }

    fn in_value(&self, links: &[Link], target: &mut Dynamic) -> Option<Value> {
        let (link, rest) = links.split_first()?;
        if target.is_variant() {
            return self.in_object(links, target);
        }
        match &link.kind {
            LinkKind::Property(property) => self.in_map(rest, target, &property.text),
            LinkKind::Index(operand) => {
                let index = self.chain.index(self.machine, *operand, self.place)?;
                let Some(index) = index.as_int() else {
                    return self.in_map(rest, target, &index.as_text()?);
                };
                let mut array = changeable_array(target)?;
                let index = index_in(&array, index)?;
                self.in_item(rest, &mut array[index])
            }
            LinkKind::Method(method) if method.is_native(self.machine) => {
                method.push_or_pop(&self.machine.held, target, self.value)
            }
            LinkKind::Method(_) => None,
        }
    }

    /// Works like [`Self::in_value`], but there may be no links left.
    #[inline(always)]
    fn in_item(&self, links: &[Link], item: &mut Dynamic) -> Option<Value> {
        match links {
            [] => {
                self.change()?.on_item(&self.machine.held, item, self.value).then_some(Value::NIL)
            }
            _ => self.in_value(links, item),
        }
    }

    /// Follows a key into a map, and then the remaining `links`. A plain assignment adds the key if it is missing.
    #[inline(never)]
    fn in_map(&self, links: &[Link], target: &mut Dynamic, key: &str) -> Option<Value> {
        let mut map = changeable_map(target)?;
        match map_item_mut(&mut map, key) {
            Some(item) => self.in_item(links, item),
            None if links.is_empty() && matches!(self.change()?, Change::Replace) => {
                add_key(&self.machine.held, &mut map, key, self.value);
                Some(Value::NIL)
            }
            None => None,
        }
    }

    /// Goes into an instance, or into an entry of a `Hash`.
    #[inline(never)]
    fn in_object(&self, links: &[Link], object: &Dynamic) -> Option<Value> {
        let [Link { kind: LinkKind::Index(operand), .. }, rest @ ..] = links else {
            return self.in_instance(links, &*object.read_lock::<Instance>()?);
        };
        let hash = object.read_lock::<Hash>()?;
        let index = self.chain.index(self.machine, *operand, self.place)?;
        let Machine { engine, held, .. } = self.machine;
        if rest.is_empty() && matches!(self.change()?, Change::Replace) {
            return set_entry(
                engine,
                held,
                &hash,
                index.read(held, Dynamic::flatten_clone),
                self.value,
            );
        }
        let key = index.read(held, |key| Key::of(engine, key)).ok()?;
        if rest.is_empty() {
            let change = self.change()?;
            return hash
                .change_stored(&key, |stored| change.on_scalar(stored, self.value))
                .then_some(Value::NIL);
        }
        // A change to this copy reaches the entry, because an array or a map comes as a shared value, and a copy of an
        // object refers to the same object.
        let mut entry = hash.get(&key)?;
        let may_be_borrowed = self.machine.slots.may_have_captured_borrow();
        if hash.is_pending() || may_be_borrowed || !(entry.is_shared() || entry.is_variant()) {
            return None;
        }
        self.in_value(rest, &mut *entry.write_lock::<Dynamic>()?)
    }

    #[inline(always)]
    fn change(&self) -> Option<&Change> {
        Some(&self.chain.assignment.as_ref()?.change)
    }
}

#[inline(always)]
pub fn assign_to_field(
    held: &Held,
    change: &Change,
    instance: &Instance,
    field: &Field,
    value: Value,
) -> Option<Value> {
    let mut content = field.content_mut()?;
    if matches!(*content, Content::Unset) && !instance.is_initialising() {
        return None;
    }
    if matches!(change, Change::Replace) {
        held.store_in_field(value, &mut content);
        return Some(Value::NIL);
    }
    let Content::Scalar(scalar) = &mut *content else {
        return update_other(held, change, &mut content, value);
    };
    *scalar = change.updated(Value::scalar(scalar.unpack()), value)?.pack();
    Some(Value::NIL)
}

#[inline(never)]
fn update_other(
    held: &Held,
    change: &Change,
    content: &mut Content,
    value: Value,
) -> Option<Value> {
    let Content::Value(target) = content else { return None };
    let is_done = change.on_item(held, target, value);
    content.unbox();
    is_done.then_some(Value::NIL)
}

/// Sets an entry of a `Hash`. If that fails, the value stays in `held`.
#[inline(never)]
pub fn set_entry(
    engine: &Engine,
    held: &Held,
    hash: &Hash,
    key: Dynamic,
    value: Value,
) -> Option<Value> {
    hash.update(engine, key, |entry| *entry = held.take(value)).ok().map(|()| Value::NIL)
}

#[inline(never)]
fn add_key(held: &Held, map: &mut Map, key: &str, value: Value) {
    map.insert(key.into(), held.take(value));
}
