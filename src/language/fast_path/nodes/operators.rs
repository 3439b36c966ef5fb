//! Operators. Plain numbers, characters and strings need no call.

use std::cmp::Ordering;

use rhai::{Dynamic, Expr, FnCallExpr, ImmutableString, Position};

use super::conditions::{Condition, is_test};
use super::native_calls::NativeCall;
use crate::language::classes::Instance;
use crate::language::fast_path::builder::Builder;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::slot::State;
use crate::language::fast_path::term::{Evaluate, Flow, Term};
use crate::language::fast_path::value::Value;
use crate::language::integers::Comparison;
use crate::language::scalar::discard;
use crate::language::tree::copy_of;
use crate::language::values::equality::plainly_equal;
use crate::numbers::Operator;

pub fn operator_named(symbol: &str) -> Option<Operator> {
    named(&Operator::SYMBOLS, symbol)
}

pub fn comparison_named(symbol: &str) -> Option<Comparison> {
    named(&Comparison::SYMBOLS, symbol)
}

fn named<T: Copy>(table: &[(T, &str)], symbol: &str) -> Option<T> {
    table.iter().find(|(_, listed)| *listed == symbol).map(|(found, _)| *found)
}

/// Builds the term for an operator. If the call is not one of the operators in this file, it is returned in `Err`.
pub fn operator(
    builder: &mut Builder,
    mut call: FnCallExpr,
    position: Position,
) -> Result<Term, Box<FnCallExpr>> {
    // The operator is a constant in each arm, so the compiler generates a node that is specialised for it.
    macro_rules! specialised {
        ($operation:expr, [$($common:expr),*]) => {{
            let sides = BinaryOperation::new(builder, call, position, Some($operation));
            match $operation {
                $(it if it == $common => binary(sides, |left, right| $common.on_same_kind(left, right)),)*
                other => binary(sides, move |left, right| other.on_same_kind(left, right)),
            }
        }};
    }
    use Comparison::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
    use Operation::{Calculate, Compare};
    use Operator::{Add, Divide, Multiply, Remainder, Subtract};
    if is_test(&call) {
        return Ok(Condition::of_test(builder, call, position).into());
    }
    let name = call.name.clone();
    Ok(match &mut call.args[..] {
        [_, _] if let Some(operator) = operator_named(&name) => specialised!(
            Calculate(operator),
            [
                Calculate(Add),
                Calculate(Subtract),
                Calculate(Multiply),
                Calculate(Divide),
                Calculate(Remainder)
            ]
        ),
        [_, _] if let Some(test) = comparison_named(&name) => specialised!(
            Compare(test),
            [
                Compare(Equal),
                Compare(Unequal),
                Compare(Less),
                Compare(AtMost),
                Compare(Greater),
                Compare(AtLeast)
            ]
        ),
        [operand] if name == "-" => {
            *operand = copy_of(std::mem::take::<Expr>(operand));
            let (call, mut operands) = NativeCall::new(builder, call, position, Builder::term);
            Negation { operand: operands.remove(0), call }.into()
        }
        _ => return Err(call.into()),
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Calculate(Operator),
    Compare(Comparison),
}

/// Each of these methods returns `None` if the operator's function must be called.
impl Operation {
    /// Applies the operation to two integers, two floats or two characters.
    #[inline(always)]
    fn on_same_kind(self, left: Value, right: Value) -> Option<Value> {
        if let (Some(left), Some(right)) = (left.as_int(), right.as_int()) {
            return match self {
                Self::Calculate(operator) => operator.on_small(left, right).map(Value::int),
                Self::Compare(test) => Some(Value::bool(test.holds(left.cmp(&right)))),
            };
        }
        if let (Self::Compare(test), Some(order)) = (self, left.order_as_characters(right)) {
            return Some(Value::bool(test.holds(order)));
        }
        let (left, right) = (left.as_float()?, right.as_float()?);
        match self {
            Self::Calculate(operator) => operator.on_floats(left, right).map(Value::float),
            Self::Compare(test) => Some(Value::bool(test.holds(order_if_far(left, right)?))),
        }
    }

    #[inline(always)]
    pub fn on_scalars(self, left: Value, right: Value) -> Option<Value> {
        let has_float = left.as_float().or(right.as_float()).is_some();
        let widened = |value: Value| match value.as_int() {
            Some(integer) if has_float => Value::float(integer as f64),
            _ => value,
        };
        self.on_same_kind(widened(left), widened(right))
    }

    fn on_others(self, left: &Dynamic, right: &Dynamic) -> Option<Value> {
        let Self::Compare(test) = self else { return None };
        let order = match test {
            Comparison::Equal | Comparison::Unequal => match plainly_equal(left, right)? {
                true => Ordering::Equal,
                false => Ordering::Less,
            },
            _ => {
                let text = Dynamic::read_lock::<ImmutableString>;
                text(left)?.as_str().cmp(text(right)?.as_str())
            }
        };
        Some(Value::bool(test.holds(order)))
    }
}

/// Orders two floats, or returns `None` if they are so close that the tolerance could matter.
#[inline(always)]
fn order_if_far(left: f64, right: f64) -> Option<Ordering> {
    let is_far = (left - right).abs() > 1e-9 * (1.0 + left.abs() + right.abs());
    if is_far { left.partial_cmp(&right) } else { None }
}

/// A binary operator with its two operands.
pub struct BinaryOperation {
    left: Term,
    right: Term,
    operation: Option<Operation>,
    call: NativeCall,
}

impl BinaryOperation {
    pub fn new(
        builder: &mut Builder,
        call: FnCallExpr,
        position: Position,
        operation: Option<Operation>,
    ) -> Self {
        let (call, operands) = NativeCall::new(builder, call, position, Builder::term);
        let mut operands = call.variable.clone().map(Term::Variable).into_iter().chain(operands);
        let mut next = || operands.next().expect("the operator has two operands");
        Self { left: next(), right: next(), operation, call }
    }

    #[inline(always)]
    pub fn apply(
        &self,
        machine: &mut Machine,
        short_cut: impl FnOnce(Value, Value) -> Option<Value>,
    ) -> Flow<Value> {
        let left = match &self.call.variable {
            Some(variable) => match machine.slots.get(variable.slot).scalar() {
                Some(left) => left,
                None => return self.on_variable(machine, variable.slot),
            },
            None => self.left.value(machine)?,
        };
        if left.is_held() {
            return self.after_held(machine, left);
        }
        let right = self.right.value(machine)?;
        match short_cut(left, right) {
            Some(result) => Ok(result),
            None => self.after_right(machine, left, right),
        }
    }

    #[inline(never)]
    fn without_short_cut(&self, machine: &mut Machine) -> Flow<Value> {
        self.apply(machine, |_, _| None)
    }

    /// Applies the operator with a variable on the left, without copying that variable.
    #[inline(never)]
    fn on_variable(&self, machine: &mut Machine, slot: usize) -> Flow<Value> {
        let right = self.right.value(machine)?;
        machine.slots.get_mut(slot).unbox();
        if let Some(left) = machine.slots.get(slot).scalar() {
            return self.after_right(machine, left, right);
        }
        if let Some(left) = machine.slots.get(slot).instance.clone() {
            return self.on_instance(machine, left, right);
        }
        let left = machine.slots.get(slot);
        let scalar = left.value.read_lock::<Dynamic>().and_then(|left| Value::of(&left));
        if let Some(result) = scalar.and_then(|left| self.operation?.on_scalars(left, right)) {
            return Ok(result);
        }
        let right = machine.held.take(right);
        if left.state != State::Missing
            && let Some(operation) = self.operation
            && let Some(result) = operation.on_others(&left.value, &right)
        {
            return Ok(result);
        }
        self.call.call_with(machine, &mut [right])
    }

    #[inline(never)]
    fn after_held(&self, machine: &mut Machine, left: Value) -> Flow<Value> {
        if let Some(left) = machine.held.take_instance(left) {
            let right = self.right.value(machine)?;
            return self.on_instance(machine, left, right);
        }
        if let Some(left) = machine.held.take_text(left) {
            let right = self.right.value(machine)?;
            return self.on_text(machine, left, right);
        }
        if !left.is_loan() {
            let values = [machine.held.take(left), self.right.dynamic(machine)?];
            return self.on_dynamics(machine, values);
        }
        // A borrowed operand is kept in a slot while the other is evaluated, so that a comparison does not copy it.
        let place = machine.slots.height();
        machine.push(left);
        let right = self.right.dynamic(machine)?;
        let left = machine.slots.at(place);
        let result = match self.operation.and_then(|it| it.on_others(&left.value, &right)) {
            Some(result) => Ok(result),
            None => {
                let left = left.take_value();
                self.call.call_with(machine, &mut [left, right])
            }
        };
        machine.slots.truncate(place);
        result
    }

    #[inline(always)]
    fn on_text(&self, machine: &mut Machine, left: ImmutableString, right: Value) -> Flow<Value> {
        if let Some(Operation::Compare(test @ (Comparison::Equal | Comparison::Unequal))) =
            self.operation
            && let Some(right) = machine.held.take_text(right)
        {
            let is_equal = left.ptr_eq(&right) || left.as_str() == right.as_str();
            return Ok(Value::bool(is_equal == (test == Comparison::Equal)));
        }
        self.on_dynamics(machine, [Dynamic::from(left), machine.held.take(right)])
    }

    #[inline(always)]
    fn on_instance(&self, machine: &mut Machine, left: Instance, right: Value) -> Flow<Value> {
        if let Some(Operation::Compare(test @ (Comparison::Equal | Comparison::Unequal))) =
            self.operation
            && let Some(right) = machine.held.take_instance(right)
        {
            return Ok(Value::bool((left == right) == (test == Comparison::Equal)));
        }
        self.on_dynamics(machine, [Dynamic::from(left), machine.held.take(right)])
    }

    /// Finishes the operation once both sides are evaluated. The left value must not be held.
    #[inline(never)]
    fn after_right(&self, machine: &mut Machine, left: Value, right: Value) -> Flow<Value> {
        match self.operation.and_then(|operation| operation.on_scalars(left, right)) {
            Some(result) => Ok(result),
            None => self.on_dynamics(machine, [left, right].map(|value| machine.held.take(value))),
        }
    }

    #[inline(never)]
    fn on_dynamics(&self, machine: &mut Machine, mut values: [Dynamic; 2]) -> Flow<Value> {
        if let Some(result) = self.operation.and_then(|it| it.on_others(&values[0], &values[1])) {
            values.into_iter().for_each(discard);
            return Ok(result);
        }
        self.call.call_with(machine, &mut values[usize::from(self.call.variable.is_some())..])
    }
}

/// Makes the node for a binary operator. Forms such as `a + b` and `a + 1` get a node that reads both operands
/// directly.
fn binary(
    sides: BinaryOperation,
    short_cut: impl Fn(Value, Value) -> Option<Value> + 'static,
) -> Term {
    let Term::Variable(left) = &sides.left else { return Binary(sides, short_cut).into() };
    let left = left.slot;
    match &sides.right {
        &Term::Scalar(right) => {
            OnVariable { left, right: move |_: &Machine| Some(right), short_cut, sides }.into()
        }
        Term::Variable(right) => {
            let slot = right.slot;
            let right = move |machine: &Machine| machine.slots.get(slot).scalar();
            OnVariable { left, right, short_cut, sides }.into()
        }
        _ => Binary(sides, short_cut).into(),
    }
}

struct OnVariable<Right, ShortCut> {
    left: usize,
    right: Right,
    short_cut: ShortCut,
    sides: BinaryOperation,
}

impl<Right, ShortCut> Evaluate for OnVariable<Right, ShortCut>
where
    Right: Fn(&Machine) -> Option<Value>,
    ShortCut: Fn(Value, Value) -> Option<Value>,
{
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        if let Some(left) = machine.slots.get(self.left).scalar()
            && let Some(right) = (self.right)(machine)
            && let Some(result) = (self.short_cut)(left, right)
        {
            return Ok(result);
        }
        self.sides.without_short_cut(machine)
    }
}

struct Binary<ShortCut>(BinaryOperation, ShortCut);

impl<ShortCut: Fn(Value, Value) -> Option<Value>> Evaluate for Binary<ShortCut> {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        self.0.apply(machine, &self.1)
    }
}

/// A unary `-`.
struct Negation {
    operand: Term,
    call: NativeCall,
}

impl Evaluate for Negation {
    fn value(&self, machine: &mut Machine) -> Flow<Value> {
        let operand = self.operand.value(machine)?;
        let result = match operand.as_float() {
            Some(float) => Some(Value::float(-float)),
            None => operand.as_int().and_then(i64::checked_neg).map(Value::int),
        };
        result.map_or_else(|| self.call.call_with(machine, &mut [machine.held.take(operand)]), Ok)
    }
}
