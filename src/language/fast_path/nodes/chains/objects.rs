//! The links of a chain that go into an instance or a `List`. Whatever is unusual or wrong is left
//! to [the general way](crate::language::chains).

use rhai::{Dynamic, ImmutableString};

use super::follow::{Holder, Step};
use super::{Chain, LinkKind};
use crate::language::chains::{Place, may_hold_code};
use crate::language::classes::{Caller, Field, Instance};
use crate::language::fast_path::class_cache::ClassCache;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::native::{Access, NativeSite};
use crate::language::fast_path::nodes::assignments::Change;
use crate::language::fast_path::slow_path::SlowPath;
use crate::language::fast_path::term::Flow;
use crate::language::fast_path::value::{Value, plain_int};
use crate::language::values::list::{List, place_of};

/// A link such as `.name`, which is a field, an item of a map, or a call of a getter.
pub struct PropertyLink {
    pub name: ImmutableString,
    pub slots: ClassCache<usize>,
    pub getter: NativeSite,
    /// The link by itself, with `this` as its root.
    pub slow_path: SlowPath,
}

impl PropertyLink {
    #[inline(always)]
    pub fn field<'a>(&self, instance: &'a Instance) -> Option<&'a Field> {
        let class = instance.class();
        instance.slot(self.slots.get(class, || class.slot_of(&self.name))?)
    }
}

impl Chain {
    /// Follows link `at` into an instance or a `List` that nothing has locked.
    pub(super) fn enter_object(
        &self,
        machine: &mut Machine,
        at: usize,
        object: &mut Dynamic,
        place: usize,
    ) -> Flow<Step> {
        let step = match (&self.links[at].kind, Instance::within(object)) {
            (LinkKind::Method(method), Some(instance)) => {
                match method.of_class(machine, &instance)? {
                    Some(function) => {
                        let value = method.call_on_instance(machine, &function, object, place)?;
                        Some(Step { value, next_link: at + 1 })
                    }
                    None => None,
                }
            }
            (_, Some(instance)) => return self.enter_instance(machine, at, &instance, place),
            (LinkKind::Index(operand), _) => {
                self.enter_list(machine, at, object, place + operand, place)?
            }
            _ => None,
        };
        step.map_or_else(|| self.leave_object(machine, at, object, place), Ok)
    }

    /// Follows link `at`, which is a property, into an instance.
    pub(super) fn enter_instance(
        &self,
        machine: &mut Machine,
        at: usize,
        instance: &Instance,
        place: usize,
    ) -> Flow<Step> {
        if let LinkKind::Property(property) = &self.links[at].kind
            && let Some(Ok(mut field)) = property.field(instance).map(Field::try_borrow_mut)
        {
            if self.is_replaced(at) && instance.is_initialising() {
                field.get_or_insert_default();
            }
            let is_field_next = matches!(self.links.get(at + 1), Some(next) if matches!(next.kind, LinkKind::Property(_)));
            if is_field_next && let Some(inner) = field.as_ref().and_then(Instance::within) {
                drop(field);
                return self.enter_instance(machine, at + 1, &inner, place);
            }
            if let Some(value) = field.as_mut()
                && let Some(step) = self.enter_member(machine, at, value, place)?
            {
                return Ok(step);
            }
        }
        self.leave_object(machine, at, &mut Dynamic::from(instance.clone()), place)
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
            && let Some(index) = plain_int(&machine.slots.at(index_place).value)
            && let Some(index) = place_of(index, items.len())
        {
            return self.enter_member(machine, at, &mut items[index], place);
        }
        Ok(None)
    }

    /// Continues the chain inside a field or an item, which is locked. Returns `None`, having done
    /// nothing, if a closure could need it meanwhile.
    #[inline]
    fn enter_member(
        &self,
        machine: &mut Machine,
        at: usize,
        member: &mut Dynamic,
        place: usize,
    ) -> Flow<Option<Step>> {
        if at + 1 < self.links.len()
            && machine.slots.from(place).iter().any(|it| may_hold_code(&it.value))
        {
            return Ok(None);
        }
        self.enter(
            machine,
            at,
            member,
            Holder { access: Access::Place, place: Place::Field },
            place,
        )
    }

    fn is_replaced(&self, at: usize) -> bool {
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
        // The rest has `this` as its root, which may call a private method only from `Place::Root`.
        let is_inside = matches!(&self.links[at].kind, LinkKind::Method(method) if method.caller == Caller::Inside);
        let rest = self
            .rest(at, if is_inside { Place::Root } else { Place::Result })
            .fill_from(&mut machine.slots, place);
        Ok(self.end(rest.run_on(machine, Some(object))?))
    }

    /// Evaluates a chain whose root is a variable that holds this instance.
    #[inline(always)]
    pub(super) fn on_instance(
        &self,
        machine: &mut Machine,
        slot: usize,
        instance: &Instance,
        place: usize,
    ) -> Flow<Value> {
        let step = match &self.links[0].kind {
            LinkKind::Property(_) => self.enter_instance(machine, 0, instance, place)?,
            LinkKind::Method(method)
                if machine.slots.get(slot).is_private()
                    && let Some(function) = method.of_class(machine, instance)? =>
            {
                let call = |machine: &mut Machine, this: &mut Dynamic| {
                    method.call_on_instance(machine, &function, this, place)
                };
                let value =
                    machine.with_value(slot, call).expect("a private variable is not locked")?;
                Step { value, next_link: 1 }
            }
            _ => self.enter_object(machine, 0, &mut Dynamic::from(instance.clone()), place)?,
        };
        self.finish(machine, step, place)
    }
}
