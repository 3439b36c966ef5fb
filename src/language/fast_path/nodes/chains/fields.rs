//! Short cuts for chains on a variable: `a.b`, `a.b.c = d`, `a.b.c(d)`, and paths such as `a.b[i].c`.

use std::rc::Rc;

use rhai::Map;

use super::method::MethodLink;
use super::peek::{Tables, length};
use super::property::PropertyLink;
use super::{Chain, ChainUse, Link, LinkKind, Root};
use crate::language::classes::{Content, Field, Instance};
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::nodes::assignments::Change;
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::{Held, Value};

/// Builds the short cut for a chain. Returns the chain as the error if it has another form.
pub fn on_field(chain: Chain) -> Result<Term, Box<Chain>> {
    let (&Root::Variable(slot), [before @ .., last]) = (&chain.root, &chain.links[..]) else {
        return Err(chain.into());
    };
    let as_property = |link: &Link| match &link.kind {
        LinkKind::Property(property) => Some(property.clone()),
        _ => None,
    };
    let Some(fields) = before.iter().map(as_property).collect() else { return Err(chain.into()) };
    let owner = Owner { slot, fields };
    Ok(match (&last.kind, &chain.assignment) {
        (LinkKind::Property(property), None) if before.is_empty() => {
            ReadField { slot, property: property.clone(), chain }.into()
        }
        (LinkKind::Property(property), Some(_)) => {
            ChangeField { owner, property: property.clone(), chain }.into()
        }
        (LinkKind::Method(method), None) if before.is_empty() || !chain.may_peek => {
            CallMethod { owner, method: method.clone(), chain }.into()
        }
        _ => return Err(chain.into()),
    })
}

/// A variable and the fields after it, which lead to the owner of a chain's last link.
struct Owner {
    slot: usize,
    fields: Box<[Rc<PropertyLink>]>,
}

impl Owner {
    /// Returns `None` unless each step leads to an instance.
    #[inline(always)]
    fn instance(&self, machine: &Machine) -> Option<Instance> {
        let root = machine.slots.get(self.slot).instance.as_ref()?;
        let Some((first, others)) = self.fields.split_first() else { return Some(root.clone()) };
        let inner = |outer: Instance, link: &Rc<PropertyLink>| link.field(&outer)?.instance();
        others.iter().try_fold(first.field(root)?.instance()?, inner)
    }
}

struct ReadField {
    slot: usize,
    property: Rc<PropertyLink>,
    chain: Chain,
}

impl Evaluate for ReadField {
    // The usual cases make no call, and so need no registers saved.
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let Some(instance) = &machine.slots.get(self.slot).instance else {
            return self.of_other(machine);
        };
        if let Some(content) = self.property.cached_field(instance).and_then(Field::content) {
            match &*content {
                Content::Value(value) if let Some(number) = Value::of_number(value) => {
                    return Ok(number);
                }
                Content::Instance(_) if self.chain.usage == ChainUse::NilTest => {
                    return Ok(Value::bool(true));
                }
                Content::Instance(instance) => {
                    return Ok(machine.held.keep_instance(instance.clone()));
                }
                _ => {}
            }
        }
        self.of_instance(machine)
    }
}

impl ReadField {
    #[inline(never)]
    fn of_instance(&self, machine: &mut Machine) -> Flow<Value> {
        let instance = machine.slots.get(self.slot).instance.as_ref();
        let field = instance.and_then(|instance| self.property.field(instance));
        let value = field.and_then(|field| self.chain.read_field(machine, field));
        value.map_or_else(|| self.chain.value(machine), Ok)
    }

    #[inline(never)]
    fn of_other(&self, machine: &mut Machine) -> Flow<Value> {
        let variable = &machine.slots.get(self.slot).value;
        let value = match variable.read_lock::<Map>() {
            Some(map) => self.property.item(&map).map_or(Some(Value::NIL), |item| {
                self.chain.result(machine, item, Tables::SpareIfClaimed)
            }),
            None if self.property.is_length => length(variable),
            None => None,
        };
        let place = machine.slots.height();
        let value = value.or_else(|| self.chain.without_copy(machine, self.slot, place));
        value.map_or_else(|| self.chain.value(machine), Ok)
    }
}

/// Builds the short cut for a chain that may only look at its variable. Returns any other as the error.
pub fn on_path(chain: Chain) -> Result<Term, Box<Chain>> {
    match chain.root {
        Root::Variable(slot) if chain.may_peek => Ok(ReadPath { slot, chain }.into()),
        _ => Err(chain.into()),
    }
}

struct ReadPath {
    slot: usize,
    chain: Chain,
}

impl Evaluate for ReadPath {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let place = machine.slots.height();
        for operand in &self.chain.operands {
            operand.push(machine)?;
        }
        let value = match &machine.slots.get(self.slot).instance {
            Some(instance) => self.chain.peek_instance(machine, 0, instance, place),
            None => self.chain.read_or_move(machine, self.slot, place),
        };
        let Some(value) = value else { return self.chain.resume(machine, place) };
        self.chain.remove_operands(machine, place);
        Ok(value)
    }
}

struct ChangeField {
    owner: Owner,
    property: Rc<PropertyLink>,
    chain: Chain,
}

impl Evaluate for ChangeField {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let value = self.chain.operands[0].value(machine)?;
        let is_done = match self.owner.instance(machine) {
            Some(instance) => self.in_instance(&machine.held, &instance, value),
            None => self.in_map(machine, value),
        };
        if is_done == Some(true) {
            Ok(Value::NIL)
        } else {
            self.chain.resume_after(machine, &[value])
        }
    }
}

/// These methods return `Some(true)` if they have made the change, and have otherwise done nothing.
impl ChangeField {
    #[inline(always)]
    fn in_instance(&self, held: &Held, instance: &Instance, value: Value) -> Option<bool> {
        let change = &self.chain.assignment.as_ref()?.change;
        match (&mut *self.property.field(instance)?.content_mut()?, change) {
            (Content::Unset, _) if !instance.is_initialising() => None,
            (content, Change::Replace) => {
                held.store_in_field(value, content);
                Some(true)
            }
            (Content::Value(target), _) => Some(change.on_item(held, target, value)),
            _ => None,
        }
    }

    #[inline(never)]
    fn in_map(&self, machine: &mut Machine, value: Value) -> Option<bool> {
        let change = &self.chain.assignment.as_ref()?.change;
        let variable = machine.slots.get_mut(self.owner.slot);
        if !self.owner.fields.is_empty() || !variable.is_private() || self.chain.is_root_unread {
            return None;
        }
        let mut map = variable.value.write_lock::<Map>()?;
        self.property.change_item(&mut map, |item| change.on_item(&machine.held, item, value))
    }
}

struct CallMethod {
    owner: Owner,
    method: Rc<MethodLink>,
    chain: Chain,
}

impl Evaluate for CallMethod {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let frame = machine.slots.height();
        for argument in &self.chain.operands {
            argument.push(machine)?;
        }
        if let Some(this) = self.owner.instance(machine)
            && let Some(function) = self.method.of_class(machine, &this)?
        {
            return machine.call_method(&function, frame, this, self.method.position);
        }
        let Some(result) = self.on_plain_value(machine, frame) else {
            return self.chain.resume(machine, frame);
        };
        machine.slots.truncate(frame);
        result
    }
}

impl CallMethod {
    /// Returns `None`, having done nothing, unless the receiver is a variable that holds no instance.
    #[inline(always)]
    fn on_plain_value(&self, machine: &mut Machine, frame: usize) -> Option<Flow<Value>> {
        let (slot, chain) = (self.owner.slot, &self.chain);
        let variable = machine.slots.get_mut(slot);
        if !matches!(chain.links[..], [Link { skips_nil: false, .. }])
            || self.method.is_index()
            || chain.may_lose_change(&variable.value)
            || !(variable.value.is_array()
                || variable.value.is_fnptr()
                || variable.as_instance().is_none())
        {
            return None;
        }
        let direct = self.method.on_variable(machine, slot, frame);
        Some(direct.unwrap_or_else(|| chain.follow_variable(machine, slot, frame)))
    }
}
