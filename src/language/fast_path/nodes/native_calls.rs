//! A call of a native function or an operator, and how it gets its first argument without a copy.

use std::iter::once;

use rhai::{Dynamic, Expr, FnCallExpr, Position};

use super::variables::Variable;
use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::containers::has_item;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::native::{Access, Arguments, Miss, NativeSite, Purpose};
use crate::language::fast_path::slot::State;
use crate::language::fast_path::slow_path::{Operands, SlowPath};
use crate::language::fast_path::term::{Flow, Term};
use crate::language::fast_path::value::Value;
use crate::language::values::loans::is_lendable;

/// Evaluates the rest of the arguments, and returns them after the first.
pub fn evaluate_after(machine: &mut Machine, first: Dynamic, rest: &[Term]) -> Flow<Arguments> {
    once(Ok(first)).chain(rest.iter().map(|argument| argument.dynamic(machine))).collect()
}

pub struct NativeCall {
    /// The first argument, if it is a variable. Rhai reads it after the others, and passes it in
    /// place.
    pub variable: Option<Variable>,
    /// Whether the call is `contains(a, b)`, which is what `b in a` means.
    pub is_contains: bool,
    site: NativeSite,
    pub slow_path: SlowPath,
}

impl NativeCall {
    /// Builds the call, and also returns the arguments that the caller must evaluate.
    pub fn new<'a>(
        builder: &mut Builder<'a>,
        mut call: FnCallExpr,
        position: Position,
        build_argument: fn(&mut Builder<'a>, Expr) -> Term,
    ) -> (Self, Vec<Term>) {
        let mut variable = call.args.first().and_then(|first| builder.variable(first));
        let mut operands = Operands::default();
        let others = call.args.iter_mut().skip(usize::from(variable.is_some()));
        let argument = |argument: &mut Expr| {
            let position = argument.start_position();
            build_argument(builder, operands.replace(argument, position))
        };
        let arguments = others.map(argument).collect();
        let site = NativeSite::new(call.name.clone(), position, Purpose::Call);
        let is_contains = call.name == "contains" && call.args.len() == 2;
        let slow_path = builder.slow_path(Expr::FnCall(call.into(), position), operands);
        if let Some(variable) = &mut variable {
            variable.is_last_read = builder.last_reads.claim_last(variable.slot);
        }
        (Self { variable, is_contains, site, slow_path }, arguments)
    }

    pub fn call_with(&self, machine: &mut Machine, arguments: &mut [Dynamic]) -> Flow<Value> {
        let outcome = match (&self.variable, &mut *arguments) {
            (Some(variable), rest) => {
                self.on_variable(machine, variable.slot, variable.is_last_read.holds(), rest)
            }
            (None, [collection, wanted])
                if self.is_contains
                    && let Some(found) = has_item(machine.engine, collection, wanted) =>
            {
                return Ok(Value::bool(found));
            }
            (None, [first, rest @ ..]) => {
                self.site.attempt(machine, Some(first), rest, Access::Temporary)
            }
            (None, []) => self.site.attempt(machine, None, &mut [], Access::Temporary),
        };
        outcome.unwrap_or_else(|miss| {
            let slow_path = self.slow_path.fill(arguments.iter_mut().map(Dynamic::take));
            self.site.ask_rhai(machine, miss, slow_path, None)
        })
    }

    /// Makes a call whose first argument is borrowed, as in `key in this.table`. The caller must remove that argument's
    /// slot from the stack afterwards.
    #[inline(never)]
    pub fn with_borrowed_first(
        &self,
        machine: &mut Machine,
        loan: Value,
        rest: &[Term],
    ) -> Flow<Value> {
        let slot = machine.slots.height() - machine.slots.frame;
        machine.push(loan);
        let mut arguments = evaluate_after(machine, Dynamic::UNIT, rest)?;
        self.on_variable(machine, slot, true, &mut arguments[1..]).unwrap_or_else(|_| {
            arguments[0] = machine.slots.get_mut(slot).take_value();
            self.call_with(machine, &mut arguments)
        })
    }

    fn on_variable(
        &self,
        machine: &mut Machine,
        slot: usize,
        is_last_read: bool,
        rest: &mut [Dynamic],
    ) -> Result<Flow<Value>, Miss> {
        if let Some(instance) = &machine.slots.get(slot).instance {
            let mut copy = Dynamic::from(instance.clone());
            return self.site.attempt(machine, Some(&mut copy), rest, Access::Temporary);
        }
        if self.is_contains
            && let Some(found) = has_item(machine.engine, &machine.slots.get(slot).value, &rest[0])
        {
            return Ok(Ok(Value::bool(found)));
        }
        machine.slots.get_mut(slot).make_dynamic();
        let mut in_place = |machine: &mut Machine, access| {
            let attempt = |machine: &mut Machine, first: &mut Dynamic| {
                self.site.attempt(machine, Some(first), rest, access)
            };
            machine.with_value(slot, attempt).unwrap_or(Err(Miss::LeftToRhai))
        };
        let variable = machine.slots.get(slot);
        let access = match variable.state {
            State::Missing => return Err(Miss::LeftToRhai),
            State::Own if variable.is_private() && is_last_read && is_lendable(&variable.value) => {
                Access::Temporary
            }
            State::Own if variable.is_private() => Access::Place,
            State::Lent | State::Borrowed => Access::Borrowed,
            _ => Access::BorrowedFromShared,
        };
        match in_place(machine, access) {
            Err(Miss::NeedsOwnValue) => machine.slots.make_own(slot),
            outcome => return outcome,
        }
        if machine.slots.get(slot).is_private() {
            return in_place(machine, Access::Place);
        }
        // Rhai passes a copy of a constant, and of a captured variable.
        let mut copy = machine.slots.get(slot).value.flatten_clone();
        self.site.attempt(machine, Some(&mut copy), rest, Access::Temporary)
    }
}
