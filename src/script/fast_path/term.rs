//! A piece of a program that evaluates itself.

use rhai::{Dynamic, EvalAltResult, Position};

use super::machine::Machine;
use super::nodes::Variable;
use super::slots::Slot;
use crate::script::integers::mismatch;

pub type Flow<T> = Result<T, Exit>;

/// Why a term gave no value.
pub enum Exit {
    Error(Box<EvalAltResult>),
    /// `return`, `break` or `continue`. Which one is in [`Machine::jump`], to keep this type small.
    Jump,
}

impl From<Box<EvalAltResult>> for Exit {
    fn from(error: Box<EvalAltResult>) -> Self {
        Self::Error(error)
    }
}

/// The commonest operands need no call.
pub enum Term {
    Int(i64),
    Constant(Dynamic),
    Variable(Variable),
    Node(Box<dyn Node>),
}

pub trait Node {
    /// The value is never shared with a variable, and never marked as constant.
    fn value(&self, machine: &mut Machine) -> Flow<Dynamic>;

    /// As a statement, whose value is not needed.
    fn run(&self, machine: &mut Machine) -> Flow<()> {
        self.value(machine).map(discard)
    }

    /// As a condition that is written at `position`.
    fn test(&self, machine: &mut Machine, position: Position) -> Flow<bool> {
        let value = self.value(machine)?;
        truth(machine, value, position)
    }
}

impl<N: Node + 'static> From<N> for Term {
    fn from(node: N) -> Self {
        Self::Node(Box::new(node))
    }
}

impl Term {
    pub const NIL: Self = Self::Constant(Dynamic::UNIT);

    #[inline(always)]
    pub fn value(&self, machine: &mut Machine) -> Flow<Dynamic> {
        match self {
            Self::Int(integer) => Ok(Dynamic::from_int(*integer)),
            Self::Constant(constant) => Ok(constant.clone()),
            Self::Variable(variable) => variable.value(machine),
            Self::Node(node) => node.value(machine),
        }
    }

    #[inline(always)]
    pub fn run(&self, machine: &mut Machine) -> Flow<()> {
        match self {
            Self::Int(_) | Self::Constant(_) => Ok(()),
            Self::Variable(variable) => variable.value(machine).map(discard),
            Self::Node(node) => node.run(machine),
        }
    }

    #[inline(always)]
    pub fn test(&self, machine: &mut Machine, position: Position) -> Flow<bool> {
        if let Self::Node(node) = self {
            return node.test(machine, position);
        }
        let value = self.value(machine)?;
        truth(machine, value, position)
    }

    /// Like [`Self::value`], but a variable lends its array or map.
    #[inline(always)]
    pub fn argument(&self, machine: &mut Machine) -> Flow<Slot> {
        match self {
            Self::Variable(variable) => variable.argument(machine),
            _ => self.value(machine).map(Slot::own),
        }
    }
}

#[inline(always)]
fn truth(machine: &Machine, value: Dynamic, position: Position) -> Flow<bool> {
    match plain_bool(&value) {
        Some(truth) => {
            std::mem::forget(value);
            Ok(truth)
        }
        None => Err(located(mismatch(machine.engine, "bool", &value), position)),
    }
}

/// Gives an error the position if it has none.
#[cold]
pub fn located(mut error: Box<EvalAltResult>, position: Position) -> Exit {
    if error.position().is_none() {
        error.set_position(position);
    }
    Exit::Error(error)
}

// The tests of `is_shared` below let the compiler reduce Rhai's accessors to one comparison.

#[inline(always)]
pub fn plain_int(value: &Dynamic) -> Option<i64> {
    (!value.is_shared() && value.is_int()).then(|| value.as_int().ok())?
}

#[inline(always)]
pub fn plain_bool(value: &Dynamic) -> Option<bool> {
    (!value.is_shared() && value.is_bool()).then(|| value.as_bool().ok())?
}

/// Whether the value owns no memory.
#[inline(always)]
pub fn is_scalar(value: &Dynamic) -> bool {
    !value.is_shared()
        && (value.is_int()
            || value.is_unit()
            || value.is_bool()
            || value.is_char()
            || value.is_float())
}

/// Drops a value, without a call if it owns nothing.
#[inline(always)]
pub fn discard(value: Dynamic) {
    if is_scalar(&value) {
        std::mem::forget(value);
    }
}

#[inline(always)]
pub fn overwrite(target: &mut Dynamic, value: Dynamic) {
    discard(std::mem::replace(target, value));
}
