//! The terms for chains on a variable that call a method.

use std::rc::Rc;

use super::method::MethodLink;
use super::peek::{Peek, Wanted};
use super::{Chain, Link, LinkKind, Step};
use crate::language::classes::Content;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::native::Access;
use crate::language::fast_path::term::{Evaluate, Flow};
use crate::language::fast_path::value::Value;

/// A chain such as `a.b(c)`.
pub(super) struct CallOnVariable {
    pub slot: usize,
    pub method: Rc<MethodLink>,
    pub chain: Chain,
}

impl Evaluate for CallOnVariable {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let frame = machine.slots.height();
        machine.push_all(&self.chain.operands)?;
        if let Some(this) = &machine.slots.get(self.slot).instance
            && let Some(function) = self.method.class_methods.get(this.class())
        {
            return machine.call_method(&function, frame, this.clone(), &self.method.position);
        }
        self.on_other(machine, frame)
    }
}

impl CallOnVariable {
    #[inline(never)]
    fn on_other(&self, machine: &mut Machine, frame: usize) -> Flow<Value> {
        let (slot, chain) = (self.slot, &self.chain);
        if self.method.is_call()
            && let Some(result) = self.method.on_closure(machine, slot, frame)
        {
            machine.slots.truncate(frame);
            return result;
        }
        let variable = machine.slots.get_mut(slot);
        if chain.links[0].skips_nil
            || self.method.is_index()
            || chain.may_lose_change(&variable.value)
            || variable.as_instance().is_some()
        {
            return chain.resume(machine, frame);
        }
        variable.make_dynamic();
        let result = match self.method.on_variable(machine, slot, frame) {
            Some(result) => result,
            None => chain.follow_variable(machine, slot, frame),
        };
        machine.slots.truncate(frame);
        result
    }
}

/// A chain such as `a.b[i].c(d).e`, whose first method is link `at`.
pub(super) struct CallOnPath {
    pub slot: usize,
    pub at: usize,
    pub method: Rc<MethodLink>,
    pub chain: Chain,
}

impl Evaluate for CallOnPath {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let place = machine.slots.height();
        machine.push_all(&self.chain.operands)?;
        self.after_operands(machine, place)
    }
}

impl CallOnPath {
    #[inline(never)]
    pub fn after_operands(&self, machine: &mut Machine, place: usize) -> Flow<Value> {
        let chain = &self.chain;
        let Some(value) = self.call(machine, place) else {
            return chain.after_miss(machine, self.slot, place);
        };
        let result = match value {
            Ok(value) if self.at + 1 < chain.links.len() => {
                chain.go_on(machine, Step::new(machine, value, self.at + 1), place)
            }
            result => result,
        };
        machine.slots.truncate(place);
        result
    }

    /// Calls the chain's first method and returns its result. Returns `None`, having done nothing, if no short cut
    /// applies.
    #[inline(always)]
    fn call(&self, machine: &mut Machine, place: usize) -> Option<Flow<Value>> {
        let Self { slot, at, method, chain } = self;
        let links = &chain.links[..=*at];
        if method.is_push()
            && let Some(done) =
                chain.change_from_stack(machine, *at, *slot, place + method.arguments.start, place)
        {
            return Some(machine.check(method.position).map(|()| done));
        }
        if method.is_pop()
            && let Some(item) = chain.change_variable(machine, links, *slot, Value::NIL, place)
        {
            return Some(Ok(item));
        }
        if let Some(result) = self.on_field(machine, place) {
            return Some(result);
        }
        let found =
            Peek { chain, machine, place, wanted: Wanted::Receiver }.at_variable(links, *slot)?;
        let Some(this) = machine.held.take_instance(found) else { return Some(Ok(found)) };
        let function = method.class_methods.get(this.class())?;
        Some(method.call_on_instance(
            machine,
            &function,
            this,
            place,
            links.len() == chain.links.len(),
        ))
    }

    /// Calls a native method on a field, as in `this.seen.add(x)`. Returns `None` if it has done nothing.
    #[inline(always)]
    fn on_field(&self, machine: &mut Machine, place: usize) -> Option<Flow<Value>> {
        let Self { slot, at, method, chain } = self;
        let [Link { kind: LinkKind::Property(property), .. }] = &chain.links[..*at] else {
            return None;
        };
        if !method.is_native(machine) || !method.site.has_been_called() {
            return None;
        }
        let instance = machine.slots.get(*slot).instance.clone()?;
        let mut content = property.cached_field(&instance)?.content_mut()?;
        let Content::Value(target) = &mut *content else { return None };
        if target.is_shared()
            || target.is_map()
            || chain.access_while_locked(machine, 0, place).is_borrowed()
        {
            return None;
        }
        let arguments = place + method.arguments.start..place + method.arguments.end;
        method.call_native(machine, target, Access::Place, arguments).ok()
    }
}
