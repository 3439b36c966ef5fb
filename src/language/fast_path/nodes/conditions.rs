//! The conditions of `if`, `while`, `&&` and `||`, with `!` and comparisons with `nil`.

use std::cmp::Ordering;

use rhai::{Expr, FnCallExpr, Position};

use super::calls::NativeCall;
use super::chains::ChainUse;
use super::operators::comparison_named;
use super::variables::Variable;
use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::slot::State;
use crate::language::fast_path::term::{Evaluate, Flow, Node, Term};
use crate::language::fast_path::value::Value;
use crate::language::integers::mismatch;
use crate::language::rewrites::without_condition_check;
use crate::language::tree::copy_of;

pub struct Condition {
    /// This test is tried first, since it needs no call.
    int_test: Option<IntTest>,
    operand: Node,
    /// Whether the test is that the operand is `nil`. Otherwise it is that the operand is `true`.
    is_nil_test: bool,
    is_negated: bool,
    /// The call of `!`, for an operand that is no plain `bool`.
    not: Option<Box<NativeCall>>,
    position: Position,
}

impl Condition {
    pub fn new(builder: &mut Builder, condition: Expr) -> Self {
        let position = condition.position();
        match without_condition_check(condition) {
            Expr::FnCall(call, at) if is_test(&call) => Self::of_test(builder, *call, at),
            other => {
                let int_test = IntTest::of(builder, &other);
                Self { int_test, ..Self::of_truth(builder.term(other), position) }
            }
        }
    }

    fn of_truth(operand: Term, position: Position) -> Self {
        let operand = operand.into_node();
        Self { int_test: None, operand, is_nil_test: false, is_negated: false, not: None, position }
    }

    /// Builds a call for which [`is_test`] holds.
    pub fn of_test(builder: &mut Builder, mut call: FnCallExpr, position: Position) -> Self {
        let operand = std::mem::take(&mut call.args[0]);
        if call.name == "!" {
            call.args[0] = copy_of(operand);
            let (not, mut operands) = NativeCall::new(builder, call, position, Builder::term);
            let not = Some(not.into());
            return Self { is_negated: true, not, ..Self::of_truth(operands.remove(0), position) };
        }
        let operand = match builder.term_for(operand, ChainUse::NilTest) {
            Term::Variable(variable) => NilOrTrue(variable).into(),
            other => other,
        };
        Self {
            is_nil_test: true,
            is_negated: call.name == "!=",
            ..Self::of_truth(operand, position)
        }
    }

    #[inline(always)]
    pub fn holds(&self, machine: &mut Machine) -> Flow<bool> {
        if let Some(test) = &self.int_test
            && let Some(truth) = test.holds(machine)
        {
            return Ok(truth);
        }
        let value = self.operand.value(machine)?;
        match value.as_bool() {
            Some(truth) if !self.is_nil_test => Ok(truth != self.is_negated),
            _ if self.is_nil_test && !value.is_held() => {
                Ok(value.is_plain_nil() != self.is_negated)
            }
            _ => self.holds_for_other(machine, value),
        }
    }

    #[inline(never)]
    fn holds_for_other(&self, machine: &mut Machine, mut value: Value) -> Flow<bool> {
        if self.is_nil_test {
            let is_nil = machine.held.is_nil(value);
            machine.held.discard(value);
            return Ok(is_nil != self.is_negated);
        }
        if let Some(not) = &self.not {
            value = not.finish(machine, &mut [machine.held.take(value)])?;
        }
        let value = machine.held.take(value);
        let refusal = |_| machine.fail_at(mismatch(machine.engine, "bool", &value), self.position);
        value.as_bool().map_err(refusal)
    }
}

impl Evaluate for Condition {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        Ok(Value::bool(self.holds(machine)?))
    }
}

/// Whether the call is `!x`, `x == nil` or `x != nil`.
pub fn is_test(call: &FnCallExpr) -> bool {
    matches!((&*call.name, &call.args[..]), ("!", [_]) | ("==" | "!=", [_, Expr::Unit(_)]))
}

/// A variable that is only compared with `nil`, so that `true` can stand for any other value.
struct NilOrTrue(Variable);

impl Evaluate for NilOrTrue {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let slot = machine.slots.get(self.0.slot);
        if let Some(scalar) = slot.scalar() {
            return Ok(scalar);
        }
        let may_be_nil = slot.state == State::Missing
            || (slot.state == State::Own && (slot.value.is_shared() || slot.value.is_unit()));
        if may_be_nil { self.0.value(machine) } else { Ok(Value::bool(true)) }
    }
}

/// A variable that is compared with another, or with an integer.
struct IntTest {
    left: usize,
    right: IntOperand,
    /// The results for when the left side is less, equal and greater.
    results: [bool; 3],
}

enum IntOperand {
    Variable(usize),
    Constant(i64),
}

impl IntTest {
    fn of(builder: &mut Builder, condition: &Expr) -> Option<Self> {
        let Expr::FnCall(call, _) = condition else { return None };
        let (comparison, [left, right]) = (comparison_named(&call.name)?, &call.args[..]) else {
            return None;
        };
        let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater];
        Some(Self {
            left: builder.variable(left)?.slot,
            right: match right {
                Expr::IntegerConstant(integer, _) => IntOperand::Constant(*integer),
                other => IntOperand::Variable(builder.variable(other)?.slot),
            },
            results: orders.map(|order| comparison.holds(order)),
        })
    }

    /// Returns `None` unless both sides are small integers.
    #[inline(always)]
    fn holds(&self, machine: &Machine) -> Option<bool> {
        let left = machine.slots.get(self.left).scalar()?.as_int()?;
        let right = match self.right {
            IntOperand::Variable(slot) => machine.slots.get(slot).scalar()?.as_int()?,
            IntOperand::Constant(integer) => integer,
        };
        Some(self.results[usize::from(left >= right) + usize::from(left > right)])
    }
}
