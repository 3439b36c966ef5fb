//! The conditions of `if`, `while`, `&&` and `||`, with `!` and comparisons with `nil`.

use std::cmp::Ordering;

use rhai::{Expr, FnCallExpr, Position};

use super::chains::ChainUse;
use super::native_calls::NativeCall;
use super::operators::comparison_named;
use super::variables::Variable;
use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::slot::State;
use crate::language::fast_path::term::{Evaluate, Flow, Node, Term};
use crate::language::fast_path::value::{Value, is_in_use};
use crate::language::integers::mismatch;
use crate::language::rewrites::without_condition_check;
use crate::language::tree::copy_of;

pub struct Condition {
    /// A comparison of small integers, which is tried first because it needs no call.
    int_test: Option<IntTest>,
    operand: Node,
    test: Test,
    position: Position,
}

/// What the operand must be for the condition to hold.
enum Test {
    True,
    /// The condition is `!x`. The native call of `!` is used if the operand is not a plain `bool`.
    False(Box<NativeCall>),
    Nil,
    NotNil,
}

impl Condition {
    pub fn new(builder: &mut Builder, condition: Expr) -> Self {
        let position = condition.position();
        match without_condition_check(condition) {
            Expr::FnCall(call, at) if is_test(&call) => Self::of_test(builder, *call, at),
            other => {
                let int_test = IntTest::of(builder, &other);
                let operand = builder.term(other).into_node();
                Self { int_test, operand, test: Test::True, position }
            }
        }
    }

    /// Builds a call for which [`is_test`] holds.
    pub fn of_test(builder: &mut Builder, mut call: FnCallExpr, position: Position) -> Self {
        let operand = std::mem::take(&mut call.args[0]);
        let (operand, test) = if call.name == "!" {
            call.args[0] = copy_of(operand);
            let (not, mut operands) = NativeCall::new(builder, call, position, Builder::term);
            (operands.remove(0), Test::False(not.into()))
        } else {
            let operand = match builder.term_for(operand, ChainUse::NilTest) {
                Term::Variable(variable) => NilOrTrue(variable).into(),
                other => other,
            };
            (operand, if call.name == "==" { Test::Nil } else { Test::NotNil })
        };
        Self { int_test: None, operand: operand.into_node(), test, position }
    }

    #[inline(always)]
    pub fn holds(&self, machine: &mut Machine) -> Flow<bool> {
        if let Some(test) = &self.int_test
            && let Some(truth) = test.holds(machine)
        {
            return Ok(truth);
        }
        let value = self.operand.value(machine)?;
        let is_nil_test = matches!(self.test, Test::Nil | Test::NotNil);
        if is_nil_test && !value.is_held() {
            return Ok(value.is_plain_nil() == matches!(self.test, Test::Nil));
        }
        match value.as_bool() {
            Some(truth) => Ok(truth == matches!(self.test, Test::True)),
            None => self.holds_for_other(machine, value),
        }
    }

    #[inline(never)]
    fn holds_for_other(&self, machine: &mut Machine, value: Value) -> Flow<bool> {
        let truth = match &self.test {
            Test::True => value,
            Test::False(not) => not.call_with(machine, &mut [machine.held.take(value)])?,
            Test::Nil | Test::NotNil => {
                let is_nil = machine.held.is_nil(value);
                machine.held.discard(value);
                return Ok(is_nil == matches!(self.test, Test::Nil));
            }
        };
        let truth = machine.held.take(truth);
        let refusal = |_| machine.fail_at(mismatch(machine.engine, "bool", &truth), self.position);
        truth.as_bool().map_err(refusal)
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
            || (slot.state == State::Own && (slot.value.is_unit() || is_in_use(&slot.value)));
        if may_be_nil { self.0.value(machine) } else { Ok(Value::bool(true)) }
    }
}

/// A comparison of a variable with another variable or with an integer literal.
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
