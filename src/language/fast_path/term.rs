//! A term is a compiled expression or statement, which can evaluate itself.

use rhai::Dynamic;

use super::machine::Machine;
use super::nodes::Variable;
use super::value::Value;

pub type Flow<T> = Result<T, EarlyEnd>;

/// Signals that a term was ended by an error, `return`, `break` or `continue`. The machine stores which of them it was,
/// so that a [`Flow`] fits in registers.
pub struct EarlyEnd;

/// A compiled expression or statement. Scalars and variables are variants of their own, so that the
/// commonest operands need no virtual call. With a fourth variant, each `match` would become an
/// indirect jump, which costs as much as that call.
#[repr(u8)]
pub enum Term {
    Scalar(Value),
    Variable(Variable),
    Node(Node),
}

pub type Node = Box<dyn Evaluate>;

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

    /// Converts the term to a boxed node. This suits places where the term is seldom a scalar or a variable.
    pub fn into_node(self) -> Node {
        match self {
            Self::Scalar(scalar) => Box::new(scalar),
            Self::Variable(variable) => Box::new(variable),
            Self::Node(node) => node,
        }
    }

    #[inline(always)]
    pub fn value(&self, machine: &mut Machine) -> Flow<Value> {
        match self {
            Self::Node(node) => node.value(machine),
            Self::Scalar(scalar) => Ok(*scalar),
            Self::Variable(variable) => match variable.scalar(machine) {
                Some(scalar) => Ok(scalar),
                None => variable.value(machine),
            },
        }
    }

    /// Returns the value if it is a scalar that needs no evaluation.
    #[inline(always)]
    pub fn plain_scalar(&self, machine: &Machine) -> Option<Value> {
        match self {
            Self::Node(_) => None,
            Self::Scalar(scalar) => Some(*scalar),
            Self::Variable(variable) => variable.scalar(machine),
        }
    }

    #[inline(always)]
    pub fn dynamic(&self, machine: &mut Machine) -> Flow<Dynamic> {
        let value = self.value(machine)?;
        Ok(machine.held.take(value))
    }

    /// Evaluates the term and pushes its value. An array or a map in a variable is lent or moved, not copied.
    #[inline(always)]
    pub fn push(&self, machine: &mut Machine) -> Flow<()> {
        let value = match self {
            Self::Node(node) => node.value(machine)?,
            Self::Scalar(scalar) => *scalar,
            Self::Variable(variable) => {
                let place = machine.slots.push_missing();
                return variable.pass(machine, place);
            }
        };
        machine.push(value);
        Ok(())
    }
}

impl Evaluate for Value {
    fn value(&self, _: &mut Machine) -> Flow<Value> {
        Ok(*self)
    }
}
