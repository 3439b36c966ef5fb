//! A piece of a program that evaluates itself.

use rhai::{Dynamic, Position};

use super::machine::Machine;
use super::nodes::Variable;
use super::value::Value;
use crate::language::integers::mismatch;

pub type Flow<T> = Result<T, EarlyEnd>;

/// A term was ended by an error, `return`, `break` or `continue`. The machine stores which, so that
/// a [`Flow`] fits in registers.
pub struct EarlyEnd;

/// A compiled expression or statement. Constants and variables are variants of their own, so that
/// the commonest operands need no virtual call.
#[repr(u8)]
pub enum Term {
    Scalar(Value),
    Constant(Dynamic),
    Variable(Variable),
    Node(Box<dyn Evaluate>),
}

pub trait Evaluate {
    fn value(&self, machine: &mut Machine) -> Flow<Value>;
}

impl<N: Evaluate + 'static> From<N> for Term {
    fn from(node: N) -> Self {
        Self::Node(Box::new(node))
    }
}

impl Term {
    pub const NIL: Self = Self::Scalar(Value::NIL);

    pub fn constant(constant: Dynamic) -> Self {
        Value::of(&constant).map_or(Self::Constant(constant), Self::Scalar)
    }

    // Tests in a row are predicted better than the one indirect jump that a `match` becomes.
    #[inline(always)]
    pub fn value(&self, machine: &mut Machine) -> Flow<Value> {
        if let Self::Node(node) = self {
            return node.value(machine);
        }
        if let Self::Scalar(scalar) = self {
            return Ok(*scalar);
        }
        if let Self::Variable(variable) = self
            && let Some(number) = variable.as_number(machine)
        {
            return Ok(number);
        }
        self.other_value(machine)
    }

    #[inline(never)]
    fn other_value(&self, machine: &mut Machine) -> Flow<Value> {
        match self {
            Self::Scalar(scalar) => Ok(*scalar),
            Self::Constant(constant) => Ok(machine.held.keep(constant.clone())),
            Self::Variable(variable) => variable.value(machine),
            Self::Node(node) => node.value(machine),
        }
    }

    #[inline(always)]
    pub fn dynamic(&self, machine: &mut Machine) -> Flow<Dynamic> {
        self.value(machine).map(|value| machine.held.take(value))
    }

    /// Evaluates the term as a statement, whose value is not needed.
    #[inline(always)]
    pub fn run(&self, machine: &mut Machine) -> Flow<()> {
        self.value(machine).map(|value| machine.held.discard(value))
    }

    /// Evaluates the term as a condition that is written at `position`.
    #[inline(always)]
    pub fn test(&self, machine: &mut Machine, position: Position) -> Flow<bool> {
        let value = self.value(machine)?;
        value.as_bool().map_or_else(|| held_truth(machine, value, position), Ok)
    }

    /// Puts the value on the stack. A variable lends its array or map.
    #[inline(always)]
    pub fn push(&self, machine: &mut Machine) -> Flow<()> {
        if let Self::Variable(variable) = self {
            let place = machine.slots.push_missing();
            return variable.pass(machine, place);
        }
        self.value(machine).map(|value| machine.push(value))
    }
}

#[cold]
fn held_truth(machine: &Machine, value: Value, position: Position) -> Flow<bool> {
    let value = machine.held.take(value);
    let refusal = |_| machine.fail_at(mismatch(machine.engine, "bool", &value), position);
    value.as_bool().map_err(refusal)
}
