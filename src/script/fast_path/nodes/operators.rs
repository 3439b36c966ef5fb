//! Operators. Plain numbers, characters and strings need no call.

use std::cmp::Ordering;

use rhai::{Dynamic, Expr, FnCallExpr, Position};

use super::calls::NativeCall;
use crate::numbers::Operator;
use crate::script::fast_path::builder::Builder;
use crate::script::fast_path::machine::Machine;
use crate::script::fast_path::term::{Flow, Node, Term, discard, plain_bool, plain_int};
use crate::script::integers::Comparison;
use crate::script::tree::copy_of;

pub fn operator_named(symbol: &str) -> Option<Operator> {
    named(&Operator::SYMBOLS, symbol)
}

fn named<T: Copy>(table: &[(T, &str)], symbol: &str) -> Option<T> {
    table.iter().find(|(_, listed)| *listed == symbol).map(|(found, _)| *found)
}

/// Gives the call back if it is none of the operators here.
pub fn operator(
    builder: &mut Builder,
    mut call: FnCallExpr,
    position: Position,
) -> Result<Term, Box<FnCallExpr>> {
    // With the operator fixed in each arm, the compiler makes a node for just that one.
    macro_rules! specialised {
        ($node:ident, $found:expr, $method:ident, [$($common:path),*]) => {{
            let sides = Sides::new(builder, call, position);
            match $found {
                $($common => $node(sides, $common, move |left, right| $method($common, left, right)).into(),)*
                #[allow(unreachable_patterns, reason = "one of the two lists is complete")]
                other => $node(sides, other, move |left, right| $method(other, left, right)).into(),
            }
        }};
    }
    use Comparison::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
    use Operator::{Add, Divide, Multiply, Remainder, Subtract};
    let calculate = Operator::on_small;
    fn compare(test: Comparison, left: i64, right: i64) -> bool {
        test.holds(left.cmp(&right))
    }
    let name = call.name.clone();
    Ok(match &mut call.args[..] {
        [_, _] if let Some(operator) = operator_named(&name) => {
            specialised!(
                Arithmetic,
                operator,
                calculate,
                [Add, Subtract, Multiply, Divide, Remainder]
            )
        }
        [_, _] if let Some(test) = named(&Comparison::SYMBOLS, &name) => {
            specialised!(Test, test, compare, [Equal, Unequal, Less, AtMost, Greater, AtLeast])
        }
        [operand] if name == "!" || name == "-" => {
            *operand = copy_of(std::mem::take::<Expr>(operand));
            let (call, mut operands) = NativeCall::new(builder, call, position);
            Prefix { is_not: name == "!", operand: operands.remove(0), call }.into()
        }
        _ => return Err(call.into()),
    })
}

/// The two operands of an operator.
pub struct Sides {
    left: Term,
    right: Term,
    call: NativeCall,
}

impl Sides {
    pub fn new(builder: &mut Builder, call: FnCallExpr, position: Position) -> Self {
        let (call, operands) = NativeCall::new(builder, call, position);
        let mut operands = call.variable.clone().map(Term::Variable).into_iter().chain(operands);
        let mut next = || operands.next().expect("the operator has two operands");
        Self { left: next(), right: next(), call }
    }

    /// Tries the two short cuts, and then calls the operator's function.
    #[inline(always)]
    pub fn apply<T>(
        &self,
        machine: &mut Machine,
        on_ints: impl Fn(i64, i64) -> Option<T>,
        on_others: impl Fn(&Dynamic, &Dynamic) -> Option<T>,
        from_result: impl Fn(Dynamic) -> T,
    ) -> Flow<T> {
        let left = match quick_int(&self.left, machine) {
            Some(left) => left,
            None => {
                // A variable that the call takes in place is not copied.
                let left = match self.call.variable {
                    Some(_) => Dynamic::UNIT,
                    None => self.left.value(machine)?,
                };
                let Some(integer) = plain_int(&left) else {
                    let right = self.right.value(machine)?;
                    return self.slowly(machine, [left, right], on_ints, on_others, from_result);
                };
                std::mem::forget(left);
                integer
            }
        };
        let right = match quick_int(&self.right, machine) {
            Some(right) => right,
            None => {
                let right = self.right.value(machine)?;
                let Some(integer) = plain_int(&right) else {
                    let values = [left.into(), right];
                    return self.slowly(machine, values, on_ints, on_others, from_result);
                };
                std::mem::forget(right);
                integer
            }
        };
        match on_ints(left, right) {
            Some(result) => Ok(result),
            None => {
                self.slowly(machine, [left.into(), right.into()], on_ints, on_others, from_result)
            }
        }
    }

    #[inline(never)]
    fn slowly<T>(
        &self,
        machine: &mut Machine,
        mut values: [Dynamic; 2],
        on_ints: impl Fn(i64, i64) -> Option<T>,
        on_others: impl Fn(&Dynamic, &Dynamic) -> Option<T>,
        from_result: impl Fn(Dynamic) -> T,
    ) -> Flow<T> {
        let variable = self.call.variable.as_ref();
        let left = variable.map_or(&values[0], |variable| &machine.slots.get(variable.slot).value);
        let quick = match plain_int(&values[1]) {
            // A captured variable.
            Some(right) if left.is_int() => {
                left.as_int().ok().and_then(|left| on_ints(left, right))
            }
            _ => on_others(left, &values[1]),
        };
        if let Some(result) = quick {
            values.into_iter().for_each(discard);
            return Ok(result);
        }
        self.call.finish(machine, &mut values[usize::from(variable.is_some())..]).map(from_result)
    }
}

#[inline(always)]
fn quick_int(term: &Term, machine: &Machine) -> Option<i64> {
    match term {
        Term::Int(integer) => Some(*integer),
        Term::Variable(variable) => plain_int(&machine.slots.get(variable.slot).value),
        _ => None,
    }
}

struct Arithmetic<OnInts>(Sides, Operator, OnInts);

impl<OnInts: Fn(i64, i64) -> Option<i64>> Node for Arithmetic<OnInts> {
    fn value(&self, machine: &mut Machine) -> Flow<Dynamic> {
        self.0.apply(
            machine,
            |left, right| self.2(left, right).map(Dynamic::from_int),
            |left, right| on_floats(self.1, left, right),
            |result| result,
        )
    }
}

struct Test<OnInts>(Sides, Comparison, OnInts);

impl<OnInts: Fn(i64, i64) -> bool> Node for Test<OnInts> {
    fn value(&self, machine: &mut Machine) -> Flow<Dynamic> {
        self.test(machine, Position::NONE).map(Dynamic::from_bool)
    }

    #[inline]
    fn test(&self, machine: &mut Machine, _: Position) -> Flow<bool> {
        self.0.apply(
            machine,
            |left, right| Some(self.2(left, right)),
            |left, right| plain_order(left, right).map(|order| self.1.holds(order)),
            |result| plain_bool(&result) == Some(true),
        )
    }
}

/// `!` or `-`.
struct Prefix {
    is_not: bool,
    operand: Term,
    call: NativeCall,
}

impl Node for Prefix {
    fn value(&self, machine: &mut Machine) -> Flow<Dynamic> {
        let operand = self.operand.value(machine)?;
        let result = match self.is_not {
            true => plain_bool(&operand).map(|truth| Dynamic::from_bool(!truth)),
            false => plain_int(&operand).and_then(i64::checked_neg).map(Dynamic::from_int),
        };
        match result {
            Some(result) => {
                std::mem::forget(operand);
                Ok(result)
            }
            None => self.call.finish(machine, &mut [operand]),
        }
    }
}

/// For two floats, or a float and a small integer.
#[inline]
pub fn on_floats(operator: Operator, left: &Dynamic, right: &Dynamic) -> Option<Dynamic> {
    let (left, right) = floats(left, right)?;
    operator.on_floats(left, right).map(Into::into)
}

#[inline]
fn floats(left: &Dynamic, right: &Dynamic) -> Option<(f64, f64)> {
    let float = |value: &Dynamic| match value.is_float() {
        true => value.as_float().ok(),
        false => value.is_int().then(|| value.as_int().ok())?.map(|integer| integer as f64),
    };
    (left.is_float() || right.is_float()).then(|| float(left).zip(float(right)))?
}

/// The order of two strings, two characters, or two numbers too far apart for the tolerance of floats
/// to matter.
fn plain_order(left: &Dynamic, right: &Dynamic) -> Option<Ordering> {
    if left.is_char() && right.is_char() {
        return Some(left.as_char().cmp(&right.as_char()));
    }
    if left.is_string() && right.is_string() {
        let text = |value| Dynamic::read_lock::<rhai::ImmutableString>(value);
        return Some(text(left)?.as_str().cmp(text(right)?.as_str()));
    }
    let (left, right) = floats(left, right)?;
    let is_far = (left - right).abs() > 1e-9 * (1.0 + left.abs() + right.abs());
    left.partial_cmp(&right).filter(|_| is_far)
}
