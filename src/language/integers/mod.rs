//! Integers that grow. A script sees one kind: an `i64` while the value fits, and [`Big`] beyond.

mod functions;
mod operators;
mod order;

use std::cmp::Ordering;
use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rhai::{Dynamic, Engine, EvalAltResult, ImmutableString, Position, exported_module};

use super::Native;
use super::classes::Instance;
use super::names::script_type;
use super::natives::Natives;
use super::scalar::is_scalar;
use crate::numbers::{NumberError, Rational, compare_with_float};
pub use operators::{Comparison, apply};
pub use order::natural_order;

/// An integer outside the range of `i64`; never one inside it, so that equal values have one type.
#[derive(Debug, Clone)]
pub struct Big(pub Rc<BigInt>);

/// An integer of any size that is to be given to a script. It converts to an `i64` if it fits, and to a big integer
/// otherwise.
pub struct Int(pub BigInt);

impl From<Int> for Dynamic {
    fn from(Int(integer): Int) -> Self {
        integer.to_i64().map_or_else(|| Self::from(Big(integer.into())), Self::from_int)
    }
}

pub fn install(engine: &mut Engine, natives: &Natives) {
    // Rhai's fast operators ignore overloads, and so would overflow.
    engine.set_fast_operators(false);
    engine.register_type_with_name::<Big>("bigint");
    operators::install(engine);
    order::install(engine);
    natives.register(engine, exported_module!(functions::functions));
}

/// Returns the value of a small or a big integer.
pub fn integer(value: &Dynamic) -> Option<Rc<BigInt>> {
    match value.as_int() {
        Ok(small) => Some(Rc::new(small.into())),
        Err(_) => value.read_lock::<Big>().map(|big| big.0.clone()),
    }
}

/// Returns the value of an integer or a `Rational`.
pub fn fraction(value: &Dynamic) -> Option<Rational> {
    let whole = || integer(value).map(|integer| Rc::unwrap_or_clone(integer).into());
    value.read_lock::<Rational>().map(|fraction| fraction.clone()).or_else(whole)
}

/// Returns the name of a value's type as messages and the reference spell it.
pub fn type_name(engine: &Engine, value: &Dynamic) -> String {
    match Instance::within(value) {
        Some(instance) => instance.class().name.to_string(),
        None => script_type(engine.map_type_name(value.type_name())),
    }
}

/// Returns the name of a value's type as `type_of` spells it.
pub fn rhai_type_name(engine: &Engine, value: &Dynamic) -> ImmutableString {
    match Instance::within(value) {
        Some(instance) => instance.class().name.clone(),
        // These types are never renamed, so the engine's search through all its modules for a name is skipped.
        None if is_scalar(value) || value.is_string() || value.is_array() || value.is_map() => {
            value.type_name().into()
        }
        None => engine.map_type_name(value.type_name()).into(),
    }
}

/// Returns an integer argument, or a type error. A parameter that takes integers of any size must
/// be declared as [`Dynamic`], so Rhai does not check it.
pub fn expect_integer(engine: &Engine, value: &Dynamic) -> Native<Rc<BigInt>> {
    integer(value).ok_or_else(|| mismatch(engine, "int", value))
}

pub fn mismatch(engine: &Engine, expected: &str, found: &Dynamic) -> Box<EvalAltResult> {
    let found = rhai_type_name(engine, found).to_string();
    EvalAltResult::ErrorMismatchDataType(expected.to_owned(), found, Position::NONE).into()
}

/// Converts the result of a calculation to a script's value or error.
pub fn answer(result: Result<BigInt, NumberError>) -> Native<Dynamic> {
    result
        .map(|integer| Int(integer).into())
        .map_err(|error| EvalAltResult::ErrorArithmetic(error.to_string(), Position::NONE).into())
}

/// Returns the nearest float to a number of any type.
pub fn to_float(value: &Dynamic) -> Option<f64> {
    let of_fraction = || value.read_lock::<Rational>().map(|fraction| fraction.to_float());
    value.as_float().ok().or_else(of_fraction).or_else(|| integer(value)?.to_f64())
}

/// Orders any two numbers exactly. Returns `None` for NaN, and for what is not a number.
pub fn compare(left: &Dynamic, right: &Dynamic) -> Option<Ordering> {
    if let (Ok(left), Ok(right)) = (left.as_int(), right.as_int()) {
        return Some(left.cmp(&right));
    }
    if left.is::<Rational>() || right.is::<Rational>() {
        return match (left.as_float(), right.as_float()) {
            (Ok(left), _) => fraction(right)?.compare_with_float(left).map(Ordering::reverse),
            (_, Ok(right)) => fraction(left)?.compare_with_float(right),
            _ => Some(fraction(left)?.cmp(&fraction(right)?)),
        };
    }
    match (left.as_float(), right.as_float()) {
        (Ok(left), Ok(right)) => left.partial_cmp(&right),
        (Ok(left), Err(_)) => compare_with_float(&*integer(right)?, left).map(Ordering::reverse),
        (Err(_), Ok(right)) => compare_with_float(&*integer(left)?, right),
        (Err(_), Err(_)) => Some(integer(left)?.cmp(&integer(right)?)),
    }
}
