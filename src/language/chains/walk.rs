//! Finds where a chain must be cut, and goes from each piece to the next.

use rhai::{
    Array, Dynamic, EvalAltResult, EvalContext, Expr, FnPtr, ImmutableString, Map, Position,
};

use super::Chain;
use super::captured::{have_captured, may_hold_code, may_reach};
use super::piece::Target;
use super::watch::Place;
use crate::language::Native;
use crate::language::callback::Callback;
use crate::language::catalog::ReceiverUse;
use crate::language::classes::Instance;
use crate::language::host::catalog_of;
use crate::language::values::characters;
use crate::language::values::hash::Hash;
use crate::language::values::list::{List, place_of};
use crate::language::values::same::is_same;
use crate::language::values::slices::slice_of;

/// One evaluation of a chain.
pub struct Walk<'a> {
    pub chain: &'a Chain,
    pub operands: Vec<Dynamic>,
}

/// Where the next piece of a chain ends. It is found by following the items of arrays and maps,
/// which changes nothing.
pub enum PieceEnd {
    /// A link with `?` meets `nil`.
    Nil,
    /// The link with this number indexes a `Hash`.
    Entry(Hash, usize),
    /// The chain goes on from this slice, instance or `List`, at the link with this number.
    Part(Dynamic, usize),
    /// The link with this number indexes a string with a negative number, and `place` is that position counted from the
    /// start. Given the negative index, Rhai would write a changed character back to the wrong position.
    Character { link: usize, place: usize },
    /// Rhai must evaluate the links before `end`.
    Rhai {
        end: usize,
        /// Whether the last of those links works on a plain value, and not on an object such as a game.
        is_in_value: bool,
        /// A copy of the receiver of a method, if one was asked for.
        receiver: Option<Dynamic>,
    },
}

/// A value, and the number of the link that goes on from it.
pub struct Step {
    pub value: Dynamic,
    pub next: usize,
}

/// Whether a link goes into an instance or a `List`. The values on the way to it must then be unlocked, since a method
/// may use them again.
#[inline]
pub fn leads_into_object(value: &Dynamic, is_index: bool) -> bool {
    value.is_variant() && if is_index { value.is::<List>() } else { value.is::<Instance>() }
}

impl Walk<'_> {
    /// Evaluates the chain. `root` is the root's value, unless the root is a variable.
    pub fn run(&mut self, context: &mut EvalContext, root: Option<Dynamic>) -> Native<Dynamic> {
        let mut step = match root {
            Some(mut root) => self.step(context, Target::Value(&mut root), 0, self.chain.start)?,
            None => self.step(context, Target::Variable, 0, self.chain.start)?,
        };
        while step.next < self.chain.links.len() {
            step = match leads_into_object(&step.value, self.chain.links[step.next].is_index) {
                true => self.enter_object(context, step)?,
                false => {
                    self.step(context, Target::Value(&mut step.value), step.next, Place::Result)?
                }
            };
        }
        Ok(step.value)
    }

    fn step(
        &mut self,
        context: &mut EvalContext,
        target: Target<'_>,
        at: usize,
        place: Place,
    ) -> Native<Step> {
        let needs_copy = self
            .value_of(context, &target)
            .is_some_and(|start| self.needs_copy(context, start, at, place));
        let end = self.piece_end(context, &target, at, needs_copy)?;
        self.go_to(context, end, target, at, place)
    }

    /// Evaluates the links from `at` to the end of their piece.
    pub(super) fn go_to(
        &mut self,
        context: &mut EvalContext,
        end: PieceEnd,
        mut target: Target<'_>,
        at: usize,
        place: Place,
    ) -> Native<Step> {
        let last = self.chain.links.len();
        match end {
            PieceEnd::Nil => Ok(Step { value: Dynamic::UNIT, next: last }),
            PieceEnd::Part(value, next) => Ok(Step { value, next }),
            PieceEnd::Entry(hash, index) => {
                let position = self.chain.links[index].position;
                self.enter(context, &hash, index).map_err(|error| with_position(error, position))
            }
            PieceEnd::Character { link, place: from_start } => {
                self.operands[self.chain.operands[link].start] =
                    Dynamic::from_int(from_start as i64);
                self.go_to(context, self.up_to_method(link), target, at, place)
            }
            PieceEnd::Rhai { end, receiver: Some(copy), .. } => {
                Ok(Step { value: self.call_on_copy(context, copy, end - 1)?.flatten(), next: end })
            }
            PieceEnd::Rhai { end, is_in_value, .. } => {
                let value = if end == last && is_in_value {
                    self.evaluate_watched(context, &mut target, at, place)?
                } else {
                    self.chain.evaluate_piece(context, &mut target, at..end, &mut self.operands)?
                };
                Ok(Step { value: value.flatten(), next: end })
            }
        }
    }

    fn piece_end(
        &self,
        context: &EvalContext,
        target: &Target<'_>,
        at: usize,
        copies_receiver: bool,
    ) -> Native<PieceEnd> {
        match self.value_of(context, target) {
            Some(value) => self.find_piece_end(context, value, at, copies_receiver),
            None => Ok(self.up_to_method(at)),
        }
    }

    fn value_of<'v>(
        &self,
        context: &'v EvalContext,
        target: &'v Target<'_>,
    ) -> Option<&'v Dynamic> {
        match (target, &self.chain.variable) {
            (Target::Value(value), _) => Some(value),
            (Target::Variable, Some(Expr::Variable(variable, ..))) => {
                context.scope().get(&variable.1)
            }
            (Target::Variable, _) => context.this_ptr(),
        }
    }

    pub(super) fn find_piece_end(
        &self,
        context: &EvalContext,
        value: &Dynamic,
        at: usize,
        copies_receiver: bool,
    ) -> Native<PieceEnd> {
        let Some(link) = self.chain.links.get(at) else {
            // `+=` changes a `List` itself, and not the value that holds it.
            let is_update =
                self.chain.assignment.as_ref().is_some_and(|(kind, _)| kind.is_op_assignment());
            let is_in_value = !(is_update && value.is::<List>());
            return Ok(PieceEnd::Rhai { end: at, is_in_value, receiver: None });
        };
        let Some(value) = value.read_lock::<Dynamic>() else { return Ok(self.up_to_method(at)) };
        if link.skips_nil && value.is_unit() {
            return Ok(PieceEnd::Nil);
        }
        if leads_into_object(&value, link.is_index) {
            return Ok(PieceEnd::Part(value.clone(), at));
        }
        let index =
            if link.is_index { self.operands.get(self.chain.operands[at].start) } else { None };
        if let Some(map) = value.read_lock::<Map>()
            && link.method().is_none()
        {
            let name = index.and_then(|index| Some(index.read_lock::<ImmutableString>()?.clone()));
            let item = name.as_ref().or(link.property()).and_then(|name| map.get(name.as_str()));
            return self.find_piece_end(
                context,
                item.unwrap_or(&Dynamic::UNIT),
                at + 1,
                copies_receiver,
            );
        }
        let Some(index) = index else {
            let receiver =
                if copies_receiver && link.method().is_some() { Some(value.clone()) } else { None };
            return Ok(PieceEnd::Rhai { end: at + 1, is_in_value: !value.is_variant(), receiver });
        };
        if let Some(hash) = value.read_lock::<Hash>() {
            return Ok(PieceEnd::Entry(hash.clone(), at));
        }
        if let Some(array) = value.read_lock::<Array>()
            && let Some(item) =
                index.as_int().ok().and_then(|index| array.get(place_of(index, array.len())?))
        {
            return self.find_piece_end(context, item, at + 1, copies_receiver);
        }
        if let (Ok(text), Ok(index @ ..0)) = (value.as_immutable_string_ref(), index.as_int())
            && let Some(place) = place_of(index, characters::length(&text))
        {
            return Ok(PieceEnd::Character { link: at, place });
        }
        if !self.changes_part(context, &value, at)
            && let Some(part) = slice_of(context.engine(), &value, index)
        {
            let position = link.operand.position();
            return Ok(PieceEnd::Part(
                part.map_err(|error| with_position(error, position))?,
                at + 1,
            ));
        }
        Ok(self.up_to_method(at))
    }

    /// Whether the slice that link `at` selects may be changed afterwards. Only Rhai's own indexing
    /// writes a changed part of a string back.
    fn changes_part(&self, context: &EvalContext, value: &Dynamic, at: usize) -> bool {
        match self.chain.links.get(at + 1) {
            None => self.chain.assignment.is_some(),
            Some(next) => next.method().is_some_and(|call| {
                value.is_string()
                    && catalog_of(context.engine()).may_change(&call.name, call.args.len() + 1)
            }),
        }
    }

    /// Leaves the links up to the next method to Rhai. This is for links that do not lead into an array or a map, such
    /// as an index of a string, or a link that will fail.
    fn up_to_method(&self, at: usize) -> PieceEnd {
        let end = self.next_method(at).map_or(self.chain.links.len(), |method| method + 1);
        PieceEnd::Rhai { end, is_in_value: true, receiver: None }
    }

    pub(super) fn next_method(&self, at: usize) -> Option<usize> {
        (at..self.chain.links.len()).find(|&number| self.chain.links[number].method().is_some())
    }

    /// Continues the chain inside the `Hash` entry that the link numbered `index` selects.
    fn enter(&mut self, context: &mut EvalContext, hash: &Hash, index: usize) -> Native<Step> {
        let (engine, next) = (context.engine(), index + 1);
        let key = self.operands[self.chain.operands[index].start].take();
        let assignment = self.chain.assignment.as_ref().map(|(kind, _)| kind);
        if next == self.chain.links.len() {
            match assignment {
                None => return Ok(Step { value: hash.read(engine, &key)?.flatten(), next }),
                Some(kind) if !kind.is_op_assignment() => {
                    hash.set(engine, key, self.operands[0].take())?;
                    return Ok(Step { value: Dynamic::UNIT, next });
                }
                Some(_) => {}
            }
        }
        let mut entry = hash.open(engine, key)?;
        let step = self.step(context, Target::Value(&mut entry.value), next, Place::Entry);
        let is_assigned = assignment.is_some() && step.is_ok();
        entry.close(engine, is_assigned).and(step)
    }

    /// Evaluates the links from `at` to the end, and fails if they make a change that is lost.
    fn evaluate_watched(
        &mut self,
        context: &mut EvalContext,
        target: &mut Target<'_>,
        at: usize,
        place: Place,
    ) -> Native<Dynamic> {
        let chain = self.chain;
        let links = at..chain.links.len();
        let Some((watch, loss)) =
            chain.watch.as_deref().and_then(|watch| Some((watch, watch.loss_at(place)?)))
        else {
            return chain.evaluate_piece(context, target, links, &mut self.operands);
        };
        let before = self.piece_end(context, target, at, true)?;
        let value = chain.evaluate_piece(context, target, links, &mut self.operands)?;
        let is_lost = match (before, self.piece_end(context, target, at, true)?) {
            (
                PieceEnd::Rhai { receiver: Some(before), .. },
                PieceEnd::Rhai { receiver: Some(after), .. },
            ) => watch.is_lost(context.engine(), [&before, &after], &value)?,
            _ => chain.assignment.is_some(),
        };
        if is_lost { Err(watch.error(loss)) } else { Ok(value) }
    }

    /// Whether the next method must run on a copy of its receiver, because it could not run while `start` is locked.
    fn needs_copy(&self, context: &EvalContext, start: &Dynamic, at: usize, place: Place) -> bool {
        if !start.is_shared() {
            return false;
        }
        let Some(method) = self.next_method(at) else { return false };
        let Some(call) = self.chain.links[method].method() else { return false };
        let arguments = &self.operands[self.chain.operands[method].clone()];
        if (call.name == "call" && start.is_fnptr()) || have_captured(arguments, start) {
            return true;
        }
        // A closure would reach an entry through its `Hash`, which the lock test cannot detect. So any closure counts.
        let is_reached = match place {
            Place::Entry => arguments.iter().any(may_hold_code),
            _ => may_reach(arguments, start),
        };
        is_reached && only_reads(context, &call.name, arguments)
    }

    /// Calls a method on a copy of its receiver. The closures that it calls still see the original,
    /// so a change to the copy is reported as a data race.
    fn call_on_copy(
        &mut self,
        context: &mut EvalContext,
        mut copy: Dynamic,
        method: usize,
    ) -> Native<Dynamic> {
        let before = copy.clone();
        let value = self.chain.evaluate_piece(
            context,
            &mut Target::Value(&mut copy),
            method..method + 1,
            &mut self.operands,
        )?;
        if !is_same(context.engine(), &before, &copy)? {
            let position = self.chain.links[method].operand.position();
            return Err(EvalAltResult::ErrorDataRace(String::new(), position).into());
        }
        Ok(value)
    }
}

/// Whether a native method leaves its receiver unchanged, given these arguments.
pub(super) fn only_reads(context: &EvalContext, method: &str, arguments: &[Dynamic]) -> bool {
    let (engine, global) = (context.engine(), context.global_runtime_state());
    match catalog_of(engine).receiver_use(method, arguments.len() + 1) {
        Some(ReceiverUse::Reads) => true,
        Some(ReceiverUse::ChangesUnlessKeyed)
            if let Some(key) = arguments[0].read_lock::<FnPtr>() =>
        {
            let context = (engine, method, None, global, Position::NONE).into();
            Callback::new(&context, key.clone()).parameters() == Some(1)
        }
        _ => false,
    }
}

pub fn with_position(mut error: Box<EvalAltResult>, position: Position) -> Box<EvalAltResult> {
    if error.position().is_none() {
        error.set_position(position);
    }
    error
}
