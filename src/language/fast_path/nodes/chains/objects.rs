//! The links of a chain that go into an instance or a `List`. Whatever is unusual or wrong is left
//! to [the general way](crate::language::chains).

use rhai::Dynamic;

use super::follow::{Holder, Step};
use super::{Chain, Link, LinkKind};
use crate::language::chains::Place;
use crate::language::classes::{Caller, Content, Field, Instance};
use crate::language::fast_path::containers::holds_closure_named;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::native::Access;
use crate::language::fast_path::nodes::assignments::Change;
use crate::language::fast_path::term::Flow;
use crate::language::fast_path::value::Value;
use crate::language::values::list::{List, place_of};

impl Chain {
    /// Follows link `at` into an instance or a `List` that nothing has locked.
    pub(super) fn enter_object(
        &self,
        machine: &mut Machine,
        at: usize,
        object: &mut Dynamic,
        place: usize,
    ) -> Flow<Step> {
        if let Some(instance) = Instance::within(object) {
            return self.enter_instance(machine, at, instance, place);
        }
        let step = match &self.links[at].kind {
            LinkKind::Index(operand) => {
                self.enter_list(machine, at, object, place + operand, place)?
            }
            _ => None,
        };
        step.map_or_else(|| self.leave_object(machine, at, object, place), Ok)
    }

    /// Follows link `at`, which is not an index, into an instance.
    pub(super) fn enter_instance(
        &self,
        machine: &mut Machine,
        mut at: usize,
        mut instance: Instance,
        place: usize,
    ) -> Flow<Step> {
        while let LinkKind::Property(property) = &self.links[at].kind
            && let Some(field) = property.field(&instance)
        {
            let next = self.links.get(at + 1);
            if next.is_some_and(|next| !matches!(next.kind, LinkKind::Index(_)))
                && let Some(inner) = field.instance()
            {
                (at, instance) = (at + 1, inner);
                continue;
            }
            let may_enter = field.is_set() || (self.is_replaced(at) && instance.is_initialising());
            if may_enter && let Some(step) = self.enter_field(machine, at, field, place)? {
                return Ok(step);
            }
            break;
        }
        if let LinkKind::Method(method) = &self.links[at].kind
            && let Some(value) =
                method.on_instance(machine, &instance, place, at + 1 == self.links.len())?
        {
            return Ok(Step::new(machine, value, at + 1));
        }
        self.leave_object(machine, at, &mut Dynamic::from(instance), place)
    }

    /// Continues the chain inside the field that link `at` has found. Returns `None` if it has done
    /// nothing.
    #[inline(always)]
    fn enter_field(
        &self,
        machine: &mut Machine,
        at: usize,
        field: &Field,
        place: usize,
    ) -> Flow<Option<Step>> {
        if self.is_replaced(at) {
            let Some(mut content) = field.content_mut() else { return Ok(None) };
            let assigned = machine.slots.at(place);
            *content = match assigned.instance.clone() {
                Some(instance) => Content::Instance(instance),
                None => Content::Value(assigned.take_value()),
            };
            return Ok(Some(self.end(machine, Value::NIL)));
        }
        if self.assignment.is_none() {
            let value = match at + 1 == self.links.len() {
                true => self.read_field(machine, field),
                false if self.may_peek => {
                    field.read().and_then(|it| self.peek(machine, at + 1, &it, place))
                }
                false => None,
            };
            if let Some(value) = value {
                return Ok(Some(self.end(machine, value)));
            }
        }
        // The method gets a copy, so that its closure can use the field too.
        if let Some(method) = self.links.get(at + 1).and_then(Link::method)
            && self.access_while_locked(machine, at, place).is_borrowed()
            && method.only_reads(machine, place)
            && let Some(mut copy) = field.copy()
            && !holds_closure_named(&copy, &method.name)
        {
            let holder = Holder { access: Access::Temporary, place: Place::Field };
            return self.follow(machine, at + 1, &mut copy, holder, place);
        }
        match field.lock() {
            Some(mut value) => self.enter_member(machine, at, &mut value, place),
            None => Ok(None),
        }
    }

    fn enter_list(
        &self,
        machine: &mut Machine,
        at: usize,
        list: &Dynamic,
        index_place: usize,
        place: usize,
    ) -> Flow<Option<Step>> {
        if let Some(list) = list.read_lock::<List>()
            && let Ok(mut items) = list.items_mut()
            && let Some(index) = machine.slots.at(index_place).as_int()
            && let Some(index) = place_of(index, items.len())
        {
            return self.enter_member(machine, at, &mut items[index], place);
        }
        Ok(None)
    }

    /// Continues the chain inside a field or an item, which is locked. Returns `None`, having done nothing, if a
    /// closure would have to run during the lock, since the closure might use the same field or item.
    #[inline]
    fn enter_member(
        &self,
        machine: &mut Machine,
        at: usize,
        member: &mut Dynamic,
        place: usize,
    ) -> Flow<Option<Step>> {
        let holder =
            Holder { access: self.access_while_locked(machine, at, place), place: Place::Field };
        self.enter(machine, at, member, holder, place)
    }

    /// Whether this link is the last, and is assigned to with a plain `=`.
    pub(super) fn is_replaced(&self, at: usize) -> bool {
        at + 1 == self.links.len()
            && self.assignment.as_ref().is_some_and(|it| matches!(it.change, Change::Replace))
    }

    #[cold]
    fn leave_object(
        &self,
        machine: &mut Machine,
        at: usize,
        object: &mut Dynamic,
        place: usize,
    ) -> Flow<Step> {
        // The slow path has `this` as its root, and it may call a private method only if it starts from `Place::Root`.
        let is_inside = matches!(&self.links[at].kind, LinkKind::Method(method) if method.caller == Caller::Inside);
        let start = if is_inside { Place::Root } else { Place::Result };
        self.leave_rest(machine, at, object, start, place)
    }
}
