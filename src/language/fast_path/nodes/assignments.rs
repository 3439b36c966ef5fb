//! `let`, `x = 1` and `x += 1`.

use rhai::{BinaryExpr, Dynamic, Expr, ImmutableString, OpAssignment, Position};

use super::chains::item_assignment;
use super::operators::{Operation, operator_named};
use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::held::Held;
use crate::language::fast_path::last_reads::LifetimeEnd;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::native::{Access, NativeSite, Purpose};
use crate::language::fast_path::slot::State;
use crate::language::fast_path::slow_path::{Operands, SlowPath};
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::Value;
use crate::language::scalar::{Scalar, is_scalar};
use crate::language::tree::assignment_code;
use crate::language::values::characters::append;
use crate::language::values::loans::is_array_or_map;
use crate::numbers::Operator;

pub fn declaration(slot: usize, value: Term, is_constant: bool) -> Term {
    Declaration { slot, value, is_constant }.into()
}

struct Declaration {
    slot: usize,
    value: Term,
    is_constant: bool,
}

impl Evaluate for Declaration {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let value = self.value.value(machine)?;
        machine.declare(self.slot, value);
        if self.is_constant {
            machine.slots.make_own(self.slot);
            machine.slots.get_mut(self.slot).make_constant();
        }
        Ok(Value::NIL)
    }
}

pub fn assignment(builder: &mut Builder, kind: OpAssignment, sides: BinaryExpr) -> Term {
    let BinaryExpr { lhs, mut rhs } = sides;
    if matches!(lhs, Expr::Dot(..) | Expr::Index(..)) {
        return item_assignment(builder, lhs, kind, rhs);
    }
    let Some(variable) = builder.variable(&lhs) else {
        return builder.left_to_rhai(assignment_code(&kind, lhs, rhs));
    };
    let is_this = matches!(lhs, Expr::ThisPtr(_));
    let mut operands = Operands::default();
    let position = rhs.start_position();
    let value = match operands.replace(&mut rhs, position) {
        value if is_this || kind.is_op_assignment() => builder.term(value),
        value => builder.ending_with(LifetimeEnd::Assignment(variable.slot, Vec::new()), value),
    };
    let slow_path = builder.slow_path(assignment_code(&kind, lhs, rhs), operands);
    VariableAssignment { slot: variable.slot, is_this, value, change: Change::of(&kind), slow_path }
        .into()
}

struct VariableAssignment {
    slot: usize,
    is_this: bool,
    value: Term,
    change: Change,
    slow_path: SlowPath,
}

impl Evaluate for VariableAssignment {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        // Rhai reports a missing `this` before it evaluates the value, but a missing variable only afterwards.
        if self.is_this && machine.slots.get(self.slot).state == State::Missing {
            return self.slow_path.value(machine);
        }
        let value = self.value.value(machine)?;
        let slot = machine.slots.get_mut(self.slot);
        if let Change::Replace = self.change {
            if slot.changeable_scalar().is_some() || slot.instance.is_some() {
                slot.free();
                machine.held.fill_slot(value, slot);
                return Ok(Value::NIL);
            }
        } else if let Some(new) =
            slot.changeable_scalar().and_then(|old| self.change.updated(old, value))
        {
            slot.hold_scalar(new);
            return Ok(Value::NIL);
        }
        self.without_short_cut(machine, value)
    }
}

impl VariableAssignment {
    #[inline(never)]
    fn without_short_cut(&self, machine: &mut Machine, value: Value) -> Flow<Value> {
        let slot = machine.slots.get_mut(self.slot);
        if matches!(self.change, Change::Replace) && slot.is_movable() {
            machine.declare(self.slot, value);
            return Ok(Value::NIL);
        }
        slot.make_dynamic();
        if slot.is_private() && self.change.on_item(&machine.held, &mut slot.value, value) {
            slot.unbox();
            return Ok(Value::NIL);
        }
        if slot.value.is_shared()
            && let Some(mut captured) = slot.value.write_lock::<Dynamic>()
            && self.change.on_scalar(&mut captured, value)
        {
            return Ok(Value::NIL);
        }
        let left_to_rhai =
            |machine: &mut Machine| self.slow_path.fill([machine.held.take(value)]).value(machine);
        let is_constant = slot.value.is_read_only()
            && !matches!(slot.state, State::Borrowed | State::BorrowedFromCaptured);
        if slot.state == State::Missing
            || is_constant
            || (slot.value.is_shared() && slot.value.is_locked())
        {
            return left_to_rhai(machine);
        }
        if slot.is_on_loan() && matches!(self.change, Change::Replace) {
            machine.declare(self.slot, value);
            return Ok(Value::NIL);
        }
        machine.slots.make_own(self.slot);
        let target = &machine.slots.get(self.slot).value;
        if target.is_shared() && is_array_or_map(target) {
            machine.slots.copy_captured_borrows();
        }
        let change =
            |machine: &mut Machine, target: &mut Dynamic| self.change.apply(machine, target, value);
        match machine.with_value(self.slot, change) {
            Some(result) => result.map(|()| Value::NIL),
            None => left_to_rhai(machine),
        }
    }
}

/// What an assignment does to its target.
pub enum Change {
    Replace,
    Update(Option<Operator>, Box<Update>),
}

pub struct Update {
    site: NativeSite,
    slow_path: SlowPath,
}

impl Change {
    pub fn of(kind: &OpAssignment) -> Self {
        let Some((_, _, _, name, _, symbol)) = kind.get_op_assignment_info() else {
            return Self::Replace;
        };
        let (mut operands, mut value) = (Operands::default(), Expr::default());
        operands.replace(&mut value, Position::NONE);
        let code = assignment_code(kind, Expr::ThisPtr(Position::NONE), value);
        Self::Update(
            operator_named(symbol),
            Box::new(Update {
                site: NativeSite::new(name.into(), kind.position(), Purpose::Update),
                slow_path: SlowPath::on_target(code, operands),
            }),
        )
    }

    /// Returns the result of an op-assignment on two scalars, unless that needs a call.
    #[inline(always)]
    pub fn updated(&self, old: Value, value: Value) -> Option<Scalar> {
        let Self::Update(Some(operator), _) = self else { return None };
        let new = match (operator, old.as_int(), value.as_int()) {
            (Operator::Add, Some(old), Some(value)) => Value::int(old.checked_add(value)?),
            (Operator::Subtract, Some(old), Some(value)) => Value::int(old.checked_sub(value)?),
            _ => calculate(*operator, old, value)?,
        };
        new.as_scalar()
    }

    /// Makes the change if the old and the new value are both scalars, and the target is not constant. Returns whether
    /// the change was made.
    #[inline(always)]
    pub fn on_scalar(&self, target: &mut Dynamic, value: Value) -> bool {
        let new = match self {
            _ if !is_scalar(target) || target.is_read_only() => None,
            Self::Replace => value.as_scalar(),
            Self::Update(..) => Value::of(target).and_then(|old| self.updated(old, value)),
        };
        let Some(new) = new else { return false };
        new.write_to(target);
        true
    }

    /// Makes the change to an item or a field if that needs no function call. Returns whether the change was made.
    #[inline(always)]
    pub fn on_item(&self, held: &Held, item: &mut Dynamic, value: Value) -> bool {
        if self.on_scalar(item, value) {
            return true;
        }
        if item.is_shared() || item.is_read_only() {
            return false;
        }
        match self {
            Self::Replace => held.store(value, item),
            Self::Update(Some(Operator::Add), _) if item.is_string() => {
                return append_text(held, item, value);
            }
            Self::Update(..) => return false,
        }
        true
    }

    /// Makes any change. The target must be neither shared nor constant.
    pub fn apply(&self, machine: &mut Machine, target: &mut Dynamic, value: Value) -> Flow<()> {
        if self.on_item(&machine.held, target, value) {
            return Ok(());
        }
        let Self::Update(_, update) = self else {
            machine.held.store(value, target);
            return Ok(());
        };
        let mut arguments = [machine.held.take(value)];
        let outcome = update.site.attempt(machine, Some(target), &mut arguments, Access::Place);
        let outcome = outcome.unwrap_or_else(|miss| {
            update.site.ask_rhai(machine, miss, update.slow_path.fill(arguments), Some(target))
        });
        outcome.map(|value| machine.held.discard(value))
    }
}

#[inline(never)]
fn calculate(operator: Operator, left: Value, right: Value) -> Option<Value> {
    Operation::Calculate(operator).on_scalars(left, right)
}

/// Appends a character or a string to a string, and returns whether it did. Appending a long string is left to the
/// native `+=`, which checks the size of its result first.
#[inline(never)]
fn append_text(held: &Held, target: &mut Dynamic, more: Value) -> bool {
    const MAX_BYTES: usize = 4096;
    let Some(mut text) = target.write_lock::<ImmutableString>() else { return false };
    if let Some(character) = more.as_character() {
        append(&mut text, character.encode_utf8(&mut [0; 4]));
        return true;
    }
    let Some(more) = held.take_text(more) else { return false };
    if more.len() > MAX_BYTES {
        held.keep_text(more);
        return false;
    }
    append(&mut text, &more);
    true
}
