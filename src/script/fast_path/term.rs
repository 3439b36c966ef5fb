//! A piece of a program that evaluates itself.

use std::rc::Rc;

use rhai::{Dynamic, EvalContext, Expr, Expression, ImmutableString, Position};

use super::control::Control;
use super::update::Update;
use crate::numbers::Operator;
use crate::script::Native;
use crate::script::integers::Comparison;
use crate::script::tree::CustomNode;

#[derive(Debug)]
pub enum Term {
    Integer(i64),
    /// By name, and as Rhai's node for when it is not in scope.
    Variable(ImmutableString, Expr),
    Binary(Binary),
    Not(Rc<Term>, Position),
    Update(Box<Update>),
    Control(Control),
    /// A function's statements, whose variables its caller removes.
    Body(Expr),
    Other(Expr),
}

#[derive(Debug, Clone, Copy)]
pub enum Operation {
    Arithmetic(Operator),
    Comparison(Comparison),
}

#[derive(Debug)]
pub struct Binary {
    pub operation: Operation,
    pub symbol: &'static str,
    pub left: Rc<Term>,
    pub right: Rc<Term>,
    pub position: Position,
}

/// Spares plain integers the cost of being built and dropped as [`Dynamic`]s.
enum Value {
    Integer(i64),
    Other(Dynamic),
}

impl From<Dynamic> for Value {
    #[inline]
    fn from(value: Dynamic) -> Self {
        value.as_int().map_or_else(|_| Self::Other(value.flatten()), Self::Integer)
    }
}

impl From<Value> for Dynamic {
    #[inline]
    fn from(value: Value) -> Self {
        match value {
            Value::Integer(integer) => integer.into(),
            Value::Other(other) => other,
        }
    }
}

impl CustomNode for Term {
    fn evaluate(&self, context: &mut EvalContext, _: &[Expression]) -> Native<Dynamic> {
        self.run(context)
    }
}

impl Term {
    #[inline]
    pub fn run(&self, context: &mut EvalContext) -> Native<Dynamic> {
        match self {
            Self::Update(update) => update.run(context),
            Self::Control(control) => control.run(context),
            #[expect(deprecated, reason = "Rhai marks its volatile API this way")]
            Self::Body(block) => context.eval_expression_tree_raw(&block.into(), false),
            _ => self.value(context).map(Into::into),
        }
    }

    #[inline(always)]
    fn value(&self, context: &mut EvalContext) -> Native<Value> {
        match self {
            Self::Integer(integer) => Ok(Value::Integer(*integer)),
            Self::Variable(name, _)
                if let Some(Ok(integer)) = context.scope().get(name).map(Dynamic::as_int) =>
            {
                Ok(Value::Integer(integer))
            }
            Self::Binary(binary) => binary.value(context),
            _ => self.ordinary_value(context).map(Into::into),
        }
    }

    fn ordinary_value(&self, context: &mut EvalContext) -> Native<Dynamic> {
        match self {
            Self::Variable(_, node) | Self::Other(node) => {
                context.eval_expression_tree(&node.into())
            }
            Self::Not(operand, position) => {
                let mut operand = operand.run(context)?;
                operand
                    .as_bool()
                    .map(|truth| (!truth).into())
                    .or_else(|_| call(context, "!", &mut [&mut operand], *position))
            }
            _ => self.run(context),
        }
    }
}

impl Binary {
    fn value(&self, context: &mut EvalContext) -> Native<Value> {
        let (left, right) = (self.left.value(context)?, self.right.value(context)?);
        if let (&Value::Integer(left), &Value::Integer(right)) = (&left, &right) {
            match self.operation {
                Operation::Comparison(test) => {
                    return Ok(Value::Other(test.holds(left.cmp(&right)).into()));
                }
                Operation::Arithmetic(operator)
                    if let Some(result) = operator.on_small(left, right) =>
                {
                    return Ok(Value::Integer(result));
                }
                Operation::Arithmetic(_) => {}
            }
        }
        let (mut left, mut right) = (left.into(), right.into());
        let result = match self.operation {
            Operation::Arithmetic(operator) => on_floats(operator, &left, &right),
            Operation::Comparison(test) => {
                plain_order(&left, &right).map(|order| test.holds(order).into())
            }
        };
        result
            .map_or_else(
                || call(context, self.symbol, &mut [&mut left, &mut right], self.position),
                Ok,
            )
            .map(Into::into)
    }
}

/// For two floats, or a float and a small integer.
pub fn on_floats(operator: Operator, left: &Dynamic, right: &Dynamic) -> Option<Dynamic> {
    let (left, right) = floats(left, right)?;
    operator.on_floats(left, right).map(Into::into)
}

fn floats(left: &Dynamic, right: &Dynamic) -> Option<(f64, f64)> {
    match (left.as_float(), right.as_float()) {
        (Ok(left), Ok(right)) => Some((left, right)),
        (Ok(left), Err(_)) => Some((left, right.as_int().ok()? as f64)),
        (Err(_), Ok(right)) => Some((left.as_int().ok()? as f64, right)),
        (Err(_), Err(_)) => None,
    }
}

/// The order of two strings, two characters, or two numbers too far apart for the tolerance of floats
/// to matter.
fn plain_order(left: &Dynamic, right: &Dynamic) -> Option<std::cmp::Ordering> {
    if let Some((left, right)) = floats(left, right) {
        return left
            .partial_cmp(&right)
            .filter(|_| (left - right).abs() > 1e-9 * (1.0 + left.abs() + right.abs()));
    }
    if let (Ok(left), Ok(right)) = (left.as_char(), right.as_char()) {
        return Some(left.cmp(&right));
    }
    Some(left.as_immutable_string_ref().ok()?.cmp(&*right.as_immutable_string_ref().ok()?))
}

fn call(
    context: &mut EvalContext,
    symbol: &str,
    operands: &mut [&mut Dynamic],
    position: Position,
) -> Native<Dynamic> {
    context.call_native_fn_raw(symbol, false, operands).map_err(|mut error| {
        if error.position().is_none() {
            error.set_position(position);
        }
        error
    })
}
