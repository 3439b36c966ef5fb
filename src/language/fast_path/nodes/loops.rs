//! `while`, `loop`, `do` and `for`.

use rhai::{
    ASTFlags, Array, Expr, FlowControl, GlobalRuntimeState, Ident, NativeCallContext, Position,
};

use super::array_cursor::{ArrayCursor, SequenceTerm};
use super::branches::BlockTerm;
use super::conditions::Condition;
use super::operators::BinaryOperation;
use crate::language::fast_path::builder::{Builder, TailPosition};
use crate::language::fast_path::machine::{JumpKind, Machine};
use crate::language::fast_path::slot::Slot;
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::Value;
use crate::language::rewrites::for_loops::{as_written, copy_if_pair, loop_items};
use crate::language::values::lazy::Lazy;
use crate::language::values::parts::{has_parts, holds_items_with_parts, take_apart};

/// How one round of a loop ended.
enum BodyEnd {
    Finished,
    Continued,
    Broken(Value),
}

struct LoopBody {
    block: BlockTerm,
    position: Position,
}

impl LoopBody {
    fn new(builder: &mut Builder, block: rhai::StmtBlock, position: Position) -> Self {
        Self { block: builder.block_term(block, TailPosition::Inner), position }
    }

    #[inline(always)]
    fn run(&self, machine: &mut Machine) -> Flow<BodyEnd> {
        machine.check(self.position)?;
        let height = machine.slots.height();
        let stop = match self.block.value(machine) {
            Ok(value) => {
                machine.held.discard(value);
                return Ok(BodyEnd::Finished);
            }
            Err(stop) => stop,
        };
        let round = (machine.end_jump(JumpKind::Break).map(BodyEnd::Broken))
            .or_else(|| machine.end_jump(JumpKind::Continue).map(|_| BodyEnd::Continued))
            .ok_or(stop)?;
        // The jump may have happened while a call's arguments were being pushed, so those are removed.
        machine.slots.truncate(height);
        Ok(round)
    }
}

pub fn while_loop(builder: &mut Builder, parts: FlowControl, position: Position) -> Term {
    let is_endless = matches!(parts.expr, Expr::Unit(_) | Expr::BoolConstant(true, _));
    let condition = if is_endless { None } else { Some(Condition::new(builder, parts.expr)) };
    While { condition, body: LoopBody::new(builder, parts.body, position) }.into()
}

struct While {
    condition: Option<Condition>,
    body: LoopBody,
}

impl Evaluate for While {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        loop {
            if let Some(condition) = &self.condition
                && !condition.holds(machine)?
            {
                return Ok(Value::NIL);
            }
            if let BodyEnd::Broken(value) = self.body.run(machine)? {
                return Ok(value);
            }
        }
    }
}

pub fn do_loop(
    builder: &mut Builder,
    parts: FlowControl,
    flags: ASTFlags,
    position: Position,
) -> Term {
    let body = LoopBody::new(builder, parts.body, position);
    let condition = Condition::new(builder, parts.expr);
    Do { body, condition, ends_at: flags.contains(ASTFlags::NEGATED) }.into()
}

struct Do {
    body: LoopBody,
    condition: Condition,
    ends_at: bool,
}

impl Evaluate for Do {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        loop {
            match self.body.run(machine)? {
                BodyEnd::Broken(value) => return Ok(value),
                BodyEnd::Finished if self.condition.holds(machine)? == self.ends_at => {
                    return Ok(Value::NIL);
                }
                // In Rhai, `continue` skips the condition.
                BodyEnd::Finished | BodyEnd::Continued => {}
            }
        }
    }
}

pub fn for_loop(
    builder: &mut Builder,
    item: Ident,
    counter: Option<Ident>,
    parts: FlowControl,
    position: Position,
) -> Term {
    let start = builder.last_reads.start();
    let sequence_position = parts.expr.position();
    let parts = as_written(parts);
    let sequence = match parts.expr {
        Expr::FnCall(call, position)
            if matches!(&*call.name, ".." | "..=") && call.args.len() == 2 =>
        {
            let includes_end = call.name == "..=";
            Sequence::Range {
                ends: BinaryOperation::new(builder, *call, position, None).into(),
                includes_end,
            }
        }
        other => Sequence::Other(SequenceTerm::new(builder, other)),
    };
    let build = |builder: &mut Builder| {
        let counter = counter.map(|counter| builder.declare(counter.name));
        (counter, builder.declare(item.name), LoopBody::new(builder, parts.body, position))
    };
    let ((counter, item, body), _) = builder.repeated(|builder| builder.scoped(build));
    builder.last_reads.finish_borrowing(start);
    For { sequence, sequence_position, counter, item, body }.into()
}

enum Sequence {
    Range { ends: Box<BinaryOperation>, includes_end: bool },
    Other(SequenceTerm),
}

struct For {
    sequence: Sequence,
    sequence_position: Position,
    counter: Option<usize>,
    item: usize,
    body: LoopBody,
}

impl Evaluate for For {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let place = machine.slots.height();
        match &self.sequence {
            Sequence::Range { ends, includes_end } => {
                let mut range = None;
                let value = ends.apply(machine, |start, end| {
                    range =
                        Some(start.as_int()?..end.as_int()?.checked_add((*includes_end).into())?);
                    Some(Value::NIL)
                })?;
                if let Some(mut range) = range {
                    return self.repeat(machine, |_| Ok(range.next().map(Value::int)));
                }
                machine.push(value);
            }
            Sequence::Other(sequence) => sequence.term.push(machine)?,
        }
        let result = match &self.sequence {
            Sequence::Other(sequence) if self.can_borrow(machine.slots.get_at(place)) => {
                let cursor = sequence.cursor(machine, place);
                self.go_through_borrowed(machine, cursor)
            }
            _ => self.go_through(machine, place),
        };
        machine.slots.truncate(place);
        result
    }
}

impl For {
    /// Whether the loop can iterate over the sequence in place. An array of pairs that the loop takes apart is copied
    /// instead.
    fn can_borrow(&self, sequence: &Slot) -> bool {
        sequence.is_on_loan()
            && sequence.value.is_array()
            && !(self.counter.is_some() && holds_items_with_parts(&sequence.value))
    }

    #[inline(never)]
    fn go_through_borrowed(&self, machine: &mut Machine, mut cursor: ArrayCursor) -> Flow<Value> {
        self.repeat(machine, |machine| {
            if cursor.is_lent() && machine.slots.get(self.item).is_on_loan() {
                machine.slots.release(self.item);
            }
            cursor.end_loan(machine);
            Ok(cursor.next(machine))
        })
    }

    #[inline(never)]
    fn go_through(&self, machine: &mut Machine, place: usize) -> Flow<Value> {
        let (engine, position) = (machine.engine, self.sequence_position);
        let sequence = machine.slots.at(place).take_value();
        if sequence.is_array() && self.counter.is_none() {
            let mut items = sequence.cast::<Array>().into_iter();
            return self
                .repeat(machine, |machine| Ok(items.next().map(|it| machine.held.keep(it))));
        }
        let calls_closures = sequence.is::<Lazy>();
        let mut items = loop_items(engine, sequence, self.counter.is_some())
            .map_err(|error| machine.fail_at(error, position))?;
        self.repeat(machine, |machine| {
            let mut next = |global: &GlobalRuntimeState| {
                items.next(&NativeCallContext::from((engine, "for", None, global, Position::NONE)))
            };
            let item = match calls_closures {
                true => machine.call_out(0, |global| next(global)),
                false => next(machine.global()),
            };
            let item = item.map_err(|error| machine.fail_at(error, position))?;
            Ok(item.map(|item| machine.held.keep(item)))
        })
    }

    /// Sets the loop's second variable to the second part of a pair, or else to the number of the
    /// round.
    #[inline(never)]
    fn set_counter(&self, machine: &mut Machine, counter: usize, round: i64) -> Flow<()> {
        let item = machine.slots.get_mut(self.item);
        let is_movable = item.is_private() && has_parts(&item.value);
        let Some(pair) =
            (if is_movable { Some(item.value.take()) } else { copy_if_pair(&item.value) })
        else {
            set(machine, counter, Value::int(round));
            return Ok(());
        };
        let parts = take_apart(machine.engine, pair, 2).map_err(|error| machine.fail(error))?;
        for (slot, part) in [self.item, counter].into_iter().zip(parts) {
            set(machine, slot, machine.held.keep(part));
        }
        Ok(())
    }

    /// Runs the loop. `next` gives the next value of the loop's variable.
    #[inline(always)]
    fn repeat(
        &self,
        machine: &mut Machine,
        mut next: impl FnMut(&mut Machine) -> Flow<Option<Value>>,
    ) -> Flow<Value> {
        let mut rounds = |machine: &mut Machine| {
            let mut count = 0;
            while let Some(item) = next(machine)? {
                set(machine, self.item, item);
                if let Some(counter) = self.counter {
                    self.set_counter(machine, counter, count)?;
                    count += 1;
                }
                if let BodyEnd::Broken(value) = self.body.run(machine)? {
                    return Ok(value);
                }
            }
            Ok(Value::NIL)
        };
        let result = rounds(machine);
        for slot in self.counter.into_iter().chain([self.item]) {
            machine.slots.release(slot);
        }
        result
    }
}

/// Sets a loop's variable. All rounds share it, so a closure that has captured it sees each new
/// value.
#[inline(always)]
fn set(machine: &mut Machine, slot: usize, value: Value) {
    let old = machine.slots.get(slot);
    if old.value.is_shared() && !old.is_on_loan() {
        machine.slots.copy_captured_borrows();
        machine.with_value(slot, |machine, variable| machine.held.store(value, variable));
    } else {
        machine.declare(slot, value);
    }
}
