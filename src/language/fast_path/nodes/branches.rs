//! Blocks, `if`, `&&`, `||`, `??`, and the statements that leave a loop or a function.

use rhai::{ASTFlags, EvalAltResult, Expr, FlowControl, Position};

use super::conditions::Condition;
use crate::language::fast_path::builder::{Builder, TailPosition};
use crate::language::fast_path::last_reads::LifetimeEnd;
use crate::language::fast_path::machine::{JumpKind, Machine};
use crate::language::fast_path::term::{Evaluate, Flow, Node, Term};
use crate::language::fast_path::value::Value;

pub struct BlockTerm {
    pub first: Box<[Node]>,
    pub last: Term,
    pub declared: Box<[usize]>,
}

impl BlockTerm {
    pub fn into_term(self) -> Term {
        if self.first.is_empty() && self.declared.is_empty() { self.last } else { self.into() }
    }

    #[inline(always)]
    fn run_statements(&self, machine: &mut Machine) -> Flow<Value> {
        for statement in &self.first {
            let value = statement.value(machine)?;
            machine.held.discard(value);
        }
        self.last.value(machine)
    }
}

impl Evaluate for BlockTerm {
    // A loop holds its `BlockTerm` directly and not as a boxed node, which saves a call in each round.
    #[inline(always)]
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let result = self.run_statements(machine);
        for &slot in &self.declared {
            machine.slots.release(slot);
        }
        result
    }
}

pub fn branch(builder: &mut Builder, parts: FlowControl, place: TailPosition) -> Term {
    let condition = Condition::new(builder, parts.expr);
    let mut terms =
        builder.choice([parts.body, parts.branch], |builder, it| builder.block(it, place));
    let (otherwise, then) = (terms.remove(1), terms.remove(0));
    Branch { condition, then, otherwise }.into()
}

struct Branch {
    condition: Condition,
    then: Term,
    otherwise: Term,
}

impl Evaluate for Branch {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        match self.condition.holds(machine)? {
            true => self.then.value(machine),
            false => self.otherwise.value(machine),
        }
    }
}

/// Builds `||`, which ends at the first `true`, or `&&`, which ends at the first `false`.
pub fn junction(builder: &mut Builder, all: impl IntoIterator<Item = Expr>, ends_at: bool) -> Term {
    let conditions = all.into_iter().map(|it| Condition::new(builder, it)).collect();
    Junction { conditions, ends_at }.into()
}

struct Junction {
    conditions: Box<[Condition]>,
    ends_at: bool,
}

impl Evaluate for Junction {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        for condition in &self.conditions {
            if condition.holds(machine)? == self.ends_at {
                return Ok(Value::bool(self.ends_at));
            }
        }
        Ok(Value::bool(!self.ends_at))
    }
}

pub fn first_not_nil(builder: &mut Builder, all: impl IntoIterator<Item = Expr>) -> Term {
    FirstNotNil(all.into_iter().map(|it| builder.term(it)).collect()).into()
}

struct FirstNotNil(Box<[Term]>);

impl Evaluate for FirstNotNil {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        for term in &self.0 {
            let value = term.value(machine)?;
            if !machine.held.is_nil(value) {
                return Ok(value);
            }
        }
        Ok(Value::NIL)
    }
}

pub fn break_or_continue(builder: &mut Builder, value: Option<Box<Expr>>, flags: ASTFlags) -> Term {
    let value = value.map_or(Term::NIL, |value| builder.term(*value));
    match flags.contains(ASTFlags::BREAK) {
        true => Jump(value, JumpKind::Break).into(),
        false => Jump(value, JumpKind::Continue).into(),
    }
}

pub fn return_or_throw(
    builder: &mut Builder,
    value: Option<Box<Expr>>,
    flags: ASTFlags,
    position: Position,
    place: TailPosition,
) -> Term {
    let value = value.map_or(Expr::Unit(position), |value| *value);
    match flags.contains(ASTFlags::BREAK) {
        true => Throw(builder.term(value), position).into(),
        false if place == TailPosition::Last => builder.ending_with(LifetimeEnd::Function, value),
        false => Jump(builder.ending_with(LifetimeEnd::Function, value), JumpKind::Return).into(),
    }
}

struct Jump(Term, JumpKind);

impl Evaluate for Jump {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let value = self.0.value(machine)?;
        Err(machine.start_jump(self.1, value))
    }
}

struct Throw(Term, Position);

impl Evaluate for Throw {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let thrown = self.0.dynamic(machine)?;
        Err(machine.fail(EvalAltResult::ErrorRuntime(thrown, self.1).into()))
    }
}
