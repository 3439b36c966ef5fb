//! A tree of operators that evaluates itself.

use std::rc::Rc;

use rhai::{
    BinaryExpr, Dynamic, EvalContext, Expr, ImmutableString, OpAssignment, Position, Stmt,
    StmtBlock,
};

use crate::numbers::Operator;
use crate::script::Native;
use crate::script::integers::Comparison;

#[derive(Debug)]
pub enum Term {
    Integer(i64),
    /// By name, and as Rhai's node for when it is not in scope.
    Variable(ImmutableString, Expr),
    Binary(Box<Binary>),
    Not(Box<Term>, Position),
    Update(Box<Update>),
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
    pub left: Term,
    pub right: Term,
    pub position: Position,
}

/// An op-assignment to a variable, such as `total += n`.
#[derive(Debug)]
pub struct Update {
    name: ImmutableString,
    operator: Operator,
    amount: Rc<Term>,
    assignment: (OpAssignment, BinaryExpr),
    /// The assignment as an expression, for a variable that holds no plain number.
    ordinary: Expr,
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

impl Term {
    #[inline]
    pub fn evaluate(&self, context: &mut EvalContext) -> Native<Dynamic> {
        match self {
            Self::Update(update) => update.run(context),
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
                let mut operand = operand.evaluate(context)?;
                operand
                    .as_bool()
                    .map(|truth| (!truth).into())
                    .or_else(|_| call(context, "!", &mut [&mut operand], *position))
            }
            _ => self.evaluate(context),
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

impl Update {
    pub fn new(
        name: ImmutableString,
        operator: Operator,
        amount: Rc<Term>,
        assignment: &(OpAssignment, BinaryExpr),
    ) -> Self {
        Self {
            name,
            operator,
            amount,
            assignment: assignment.clone(),
            ordinary: as_expression(assignment.clone()),
        }
    }

    fn run(&self, context: &mut EvalContext) -> Native<Dynamic> {
        if !context
            .scope()
            .get(&self.name)
            .is_some_and(|target| target.is_int() || target.is_float())
        {
            return context.eval_expression_tree(&(&self.ordinary).into());
        }
        let amount: Dynamic = self.amount.value(context)?.into();
        // There is no target for a constant, nor for a captured variable that is in use.
        if let Some(mut target) =
            context.scope_mut().get_mut(&self.name).and_then(Dynamic::write_lock::<Dynamic>)
            && !target.is_read_only()
        {
            let result = match (target.as_int(), amount.as_int()) {
                (Ok(left), Ok(right)) => self.operator.on_small(left, right).map(Into::into),
                _ => on_floats(self.operator, &target, &amount).filter(|_| target.is_float()),
            };
            if let Some(result) = result {
                *target = result;
                return Ok(Dynamic::UNIT);
            }
        }
        // The amount must not be evaluated a second time.
        let (operator, sides) = &self.assignment;
        let rhs = Expr::DynamicConstant(amount.into(), sides.rhs.position());
        let assignment =
            as_expression((operator.clone(), BinaryExpr { lhs: sides.lhs.clone(), rhs }));
        context.eval_expression_tree(&(&assignment).into())
    }
}

fn as_expression(assignment: (OpAssignment, BinaryExpr)) -> Expr {
    Expr::Stmt(
        StmtBlock::new([Stmt::Assignment(assignment.into())], Position::NONE, Position::NONE)
            .into(),
    )
}

/// For two floats, or a float and a small integer.
fn on_floats(operator: Operator, left: &Dynamic, right: &Dynamic) -> Option<Dynamic> {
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

/// The order of two strings, two characters, or two numbers too far apart for Rhai's tolerance of
/// floats to matter.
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
