//! The conditions of `if`, `while`, `&&` and `||`.

use std::cmp::Ordering;

use rhai::{Expr, Position};

use super::operators::comparison_named;
use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::term::{Flow, Term};
use crate::language::fast_path::value::plain_int;
use crate::language::rewrites::without_condition_check;

pub struct Condition {
    /// This test is tried first, since it needs no call.
    int_test: Option<IntTest>,
    term: Term,
    position: Position,
}

impl Condition {
    pub fn new(builder: &mut Builder, condition: Expr) -> Self {
        let position = condition.position();
        let condition = without_condition_check(condition);
        Self { int_test: IntTest::of(builder, &condition), term: builder.term(condition), position }
    }

    #[inline(always)]
    pub fn holds(&self, machine: &mut Machine) -> Flow<bool> {
        match self.int_test.as_ref().and_then(|test| test.holds(machine)) {
            Some(truth) => Ok(truth),
            None => self.term.test(machine, self.position),
        }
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
        let left = plain_int(&machine.slots.get(self.left).value)?;
        let right = match self.right {
            IntOperand::Variable(slot) => plain_int(&machine.slots.get(slot).value)?,
            IntOperand::Constant(integer) => integer,
        };
        Some(self.results[usize::from(left >= right) + usize::from(left > right)])
    }
}
