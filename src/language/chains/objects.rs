//! The links of a chain that go into an instance or a `List`.

use std::cell::{Ref, RefMut};

use rhai::{Dynamic, EvalAltResult, EvalContext, FnCallExpr, NativeCallContext, Position};

use super::caller_at;
use super::captured::may_hold_code;
use super::piece::Target;
use super::walk::{PieceEnd, Step, Walk, only_reads, with_position};
use super::watch::Place;
use crate::language::Native;
use crate::language::classes::{Callee, Caller, Field, Instance, MethodName};
use crate::language::facts::is_keyword_function;
use crate::language::host::{catalog_of, thrown};
use crate::language::integers::mismatch;
use crate::language::lookups::is_script_function;
use crate::language::values::list::{List, data_race, place_of};
use crate::language::values::ranges::BigRange;
use crate::language::values::slices::slice_of_list;

/// A field of an instance, or an item of a `List`.
enum Member<'a> {
    Field(&'a Field),
    Item(&'a List, usize),
}

impl Member<'_> {
    fn read(&self) -> Native<Ref<'_, Dynamic>> {
        let value = match self {
            Self::Field(field) => field.read(),
            Self::Item(list, place) => {
                Ref::filter_map(list.items()?, |items| items.get(*place)).ok()
            }
        };
        value.ok_or_else(data_race)
    }

    fn write(&self) -> Native<RefMut<'_, Dynamic>> {
        match self {
            Self::Field(field) => field.lock().ok_or_else(data_race),
            Self::Item(list, place) => {
                RefMut::filter_map(list.items_mut()?, |items| items.get_mut(*place))
                    .map_err(|_| data_race())
            }
        }
    }
}

impl Walk<'_> {
    /// Follows the link that goes into the step's instance or `List`.
    pub(super) fn enter_object(&mut self, context: &mut EvalContext, step: Step) -> Native<Step> {
        let (Step { value, next: at }, chain) = (step, self.chain);
        let link = &chain.links[at];
        let entered = match (Instance::within(&value), link.method(), link.property()) {
            (Some(instance), Some(call), _) => self.call_method(context, &instance, call, at),
            (Some(instance), _, Some(name)) if self.is_replaced(at) => instance
                .field_to_set(name)
                .and_then(|it| self.enter_member(context, &Member::Field(it), at)),
            (Some(instance), _, Some(name)) => instance
                .field(name)
                .and_then(|it| self.enter_member(context, &Member::Field(it), at)),
            _ => self.enter_list(context, &value.cast(), at),
        };
        entered.map_err(|error| with_position(error, link.operand.position()))
    }

    /// Whether this link is the last, and is assigned to with a plain `=`.
    fn is_replaced(&self, at: usize) -> bool {
        at + 1 == self.chain.links.len()
            && self.chain.assignment.as_ref().is_some_and(|(kind, _)| !kind.is_op_assignment())
    }

    fn enter_list(&mut self, context: &mut EvalContext, list: &List, at: usize) -> Native<Step> {
        let index = &self.operands[self.chain.operands[at].start];
        if BigRange::of(index).is_some() && self.chain.assignment.is_none() {
            return Ok(Step { value: slice_of_list(context.engine(), list, index)?, next: at + 1 });
        }
        let index = index.as_int().map_err(|_| mismatch(context.engine(), "int", index))?;
        let length = list.items()?.len();
        let place = place_of(index, length);
        let place = place.ok_or(EvalAltResult::ErrorArrayBounds(length, index, Position::NONE))?;
        self.enter_member(context, &Member::Item(list, place), at)
    }

    /// Continues the chain inside the member that link `at` selects. The member is locked only while
    /// Rhai works on it in place.
    fn enter_member(
        &mut self,
        context: &mut EvalContext,
        member: &Member<'_>,
        at: usize,
    ) -> Native<Step> {
        let next = at + 1;
        if self.is_replaced(at) {
            let old = std::mem::replace(&mut *member.write()?, self.operands[0].take());
            drop(old);
            return Ok(Step { value: Dynamic::UNIT, next });
        }
        if next == self.chain.links.len() && self.chain.assignment.is_none() {
            return Ok(Step { value: member.read()?.flatten_clone(), next });
        }
        let needs_copy = self.may_use_member(context, next);
        let end = self.find_piece_end(context, &*member.read()?, next, needs_copy)?;
        match end {
            PieceEnd::Rhai { receiver: None, .. } | PieceEnd::Character { .. } => {
                self.go_to(context, end, Target::Value(&mut *member.write()?), next, Place::Field)
            }
            _ => {
                self.go_to(context, end, Target::Value(&mut Dynamic::default()), next, Place::Field)
            }
        }
    }

    /// Whether the next method only reads its receiver, and runs code that could use the member too.
    fn may_use_member(&self, context: &EvalContext, at: usize) -> bool {
        let Some(method) = self.next_method(at) else { return false };
        let Some(call) = self.chain.links[method].method() else { return false };
        let arguments = &self.operands[self.chain.operands[method].clone()];
        call.name == "call"
            || (arguments.iter().any(may_hold_code) && only_reads(context, &call.name, arguments))
    }

    fn call_method(
        &mut self,
        context: &mut EvalContext,
        instance: &Instance,
        call: &FnCallExpr,
        at: usize,
    ) -> Native<Step> {
        let chain = self.chain;
        let caller = match &chain.variable {
            Some(root) if at == 0 && chain.start == Place::Root => caller_at(root),
            _ => Caller::Outside,
        };
        let name = MethodName::new(&call.name, call.args.len(), caller);
        let (engine, global) = (context.engine(), context.global_runtime_state());
        let position = chain.links[at].operand.position();
        let native = NativeCallContext::from((engine, name.name, None, global, position));
        let arguments = &mut self.operands[chain.operands[at].clone()];
        let mut this = Dynamic::from(instance.clone());
        let value = match instance.callee(name)? {
            Callee::Method(method) => method.call(&native, &mut this, arguments)?,
            Callee::Field(function) => function.call_raw(&native, None, arguments)?,
            Callee::Nothing => Dynamic::UNIT,
            Callee::Function if !takes_instances(context, call, name) => {
                return Err(instance.missing_method(name));
            }
            Callee::Function => {
                let mut target = Target::Value(&mut this);
                let value =
                    chain.evaluate_piece(context, &mut target, at..at + 1, &mut self.operands)?;
                if Instance::within(&this).as_ref() != Some(instance) {
                    return Err(thrown(
                        "a method can set the fields of an instance, but cannot replace it",
                    ));
                }
                value
            }
        };
        Ok(Step { value: value.flatten(), next: at + 1 })
    }
}

/// Whether a function that belongs to no class could be called as this method of an instance.
fn takes_instances(context: &EvalContext, call: &FnCallExpr, name: MethodName<'_>) -> bool {
    let catalog = catalog_of(context.engine());
    let mut overloads = catalog.callable(name.name, name.arguments + 1);
    (!call.hashes.is_native_only() && is_script_function(context, call.hashes.script()))
        || name.name == "type_of"
        || (!is_keyword_function(name.name)
            && overloads.any(|it| it.is_method_of("any") || it.is_method_of("Instance")))
}
