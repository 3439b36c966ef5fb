//! The operators, op-assignments and comparisons for each pair of number types where Rhai's own are missing, overflow,
//! or compare floats differently.

use std::any::TypeId;
use std::cmp::Ordering;

use rhai::{Dynamic, Engine};

use super::{Big, Int, answer, compare, expect_integer, fraction, integer, mismatch, to_float};
use crate::language::host::thrown;
use crate::language::{Host, Native};
use crate::numbers::{Operator, Rational, compare_with_tolerance};

/// Below this magnitude, neighbouring integers differ by more than the tolerance of floats.
const DISTINCT_AS_FLOATS: u64 = 1 << 51;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    pub const SYMBOLS: [(Self, &'static str); 6] = [
        (Self::Equal, "=="),
        (Self::Unequal, "!="),
        (Self::Less, "<"),
        (Self::AtMost, "<="),
        (Self::Greater, ">"),
        (Self::AtLeast, ">="),
    ];

    #[inline]
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

pub fn install(engine: &mut Engine) {
    let [small, big, float] = [TypeId::of::<i64>(), TypeId::of::<Big>(), TypeId::of::<f64>()];
    let with_big = [[small, big], [big, small], [big, big]];
    let big_and_float = [[big, float], [float, big]];
    let with_float = [[small, float], [float, small], [float, float]];
    let ratio = TypeId::of::<Rational>();
    let with_ratio =
        [small, big, float].into_iter().flat_map(|other| [[ratio, other], [other, ratio]]);
    let beyond_rhai: Vec<[TypeId; 2]> =
        with_ratio.chain([[ratio, ratio]]).chain(big_and_float).collect();

    for (operator, symbol) in Operator::SYMBOLS {
        let mut pairs = with_big.to_vec();
        pairs.push([small, small]);
        let takes_floats = operator.on_floats(1.0, 1.0).is_some();
        if takes_floats {
            pairs.extend(&beyond_rhai);
            pairs.extend(with_float);
        }
        for types in pairs {
            engine.register_raw_fn(symbol, types, move |context, operands| {
                apply(context.engine(), operator, operands[0], operands[1])
            });
            // Rhai's own op-assignments cannot change the type of their target.
            engine.register_raw_fn(format!("{symbol}="), types, move |context, operands| {
                *operands[0] = apply(context.engine(), operator, operands[0], operands[1])?;
                Ok(())
            });
        }
    }
    for (comparison, symbol) in Comparison::SYMBOLS {
        for types in with_big.into_iter().chain(beyond_rhai.iter().copied()).chain(with_float) {
            engine.register_raw_fn(symbol, types, move |_, operands| {
                Ok(comparison_holds(comparison, operands[0], operands[1]))
            });
        }
    }
    for (name, unwanted) in [("min", Ordering::Greater), ("max", Ordering::Less)] {
        for types in with_big.into_iter().chain(beyond_rhai.iter().copied()) {
            engine.register_raw_fn(name, types, move |_, operands| {
                let takes_second = compare(operands[0], operands[1]) == Some(unwanted);
                Ok(operands[usize::from(takes_second)].clone())
            });
        }
    }
    for types in [[small], [big]] {
        engine.register_raw_fn("-", types, |context, operands| {
            match operands[0].as_int().ok().and_then(i64::checked_neg) {
                Some(negated) => Ok(Dynamic::from_int(negated)),
                None => Ok(Int(-&*expect_integer(context.engine(), operands[0])?).into()),
            }
        });
    }
    engine.register_fn("+", |big: Big| big);
}

/// Applies an operator to two numbers.
pub fn apply(
    engine: &Engine,
    operator: Operator,
    left: &Dynamic,
    right: &Dynamic,
) -> Native<Dynamic> {
    if let (Ok(left), Ok(right)) = (left.as_int(), right.as_int())
        && let Some(result) = operator.on_small(left, right)
    {
        return Ok(result.into());
    }
    if let (Ok(left), Ok(right)) = (left.as_float(), right.as_float())
        && let Some(result) = operator.on_floats(left, right)
    {
        return Ok(result.into());
    }
    if let (Some(left), Some(right)) = (integer(left), integer(right)) {
        return answer(operator.on_big(&left, &right, &Host::of(engine).interrupt));
    }
    if let (Some(left), Some(right)) = (fraction(left), fraction(right))
        && let Some(result) =
            left.apply(operator, &right, &Host::of(engine).interrupt).map_err(thrown)?
    {
        return Ok(Dynamic::from(result));
    }
    let [left_float, right_float] = [left, right]
        .map(|operand| to_float(operand).ok_or_else(|| mismatch(engine, "a number", operand)));
    let result = operator.on_floats(left_float?, right_float?);
    result.map(Into::into).ok_or_else(|| mismatch(engine, "int", right))
}

/// Compares two numbers. It replaces Rhai's comparison, whose tolerance for floats is absolute near
/// zero and fails beside infinity.
fn comparison_holds(comparison: Comparison, left: &Dynamic, right: &Dynamic) -> bool {
    let as_plain_float = |operand: &Dynamic| match operand.as_int() {
        Ok(small) if small.unsigned_abs() < DISTINCT_AS_FLOATS => Some(small as f64),
        Ok(_) => None,
        Err(_) => operand.as_float().ok(),
    };
    let order = match (as_plain_float(left), as_plain_float(right)) {
        (Some(left), Some(right)) => compare_with_tolerance(left, right),
        _ => compare(left, right),
    };
    order.map_or(comparison == Comparison::Unequal, |order| comparison.holds(order))
}
