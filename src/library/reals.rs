//! Fractions, rounding, roots and logarithms.

use num_bigint::BigInt;
use num_traits::Signed;
use rhai::plugin::*;

use crate::language::direct_calls::{ShortCut, ShortCuts};
use crate::language::host::thrown;
use crate::language::integers::{self, Int, answer, fraction, integer, mismatch, to_float};
use crate::language::{Host, Native};
use crate::numbers as exact;
use crate::numbers::{NumberError, Operator, Rational, floored_division, to_decimal};

/// An integer of either size.
type AnyInt = Dynamic;
/// An integer, a float or a `Rational`.
type AnyNumber = Dynamic;

#[export_module]
pub mod reals {
    pub type Rational = exact::Rational;

    /// The exact fraction `numerator / denominator`, in lowest terms. It works with the arithmetic
    /// operators and comparisons, and has `to_float`, `to_int`, `floor`, `ceiling`, `round` and `abs`.
    /// With a float, the result is a float.
    ///
    /// ```console
    /// >> Rational(14, 4)
    /// => 7/2
    /// >> (1..=10).sum(|n| Rational(1, n))
    /// => 7381/2520
    /// ```
    #[rhai_fn(name = "Rational", return_raw)]
    pub fn new(
        context: NativeCallContext,
        numerator: AnyInt,
        denominator: AnyInt,
    ) -> Native<Rational> {
        let engine = context.engine();
        let [top, bottom] = [numerator, denominator]
            .map(|part| fraction(&part).ok_or_else(|| mismatch(engine, "int", &part)));
        let quotient =
            top?.apply(Operator::Divide, &bottom?, &Host::of(engine).interrupt).map_err(thrown)?;
        Ok(quotient.expect("fractions can be divided"))
    }

    #[rhai_fn(name = "Rational", return_raw)]
    pub fn whole(context: NativeCallContext, numerator: AnyInt) -> Native<Rational> {
        new(context, numerator, Dynamic::ONE)
    }

    /// The number above the line, with the sign.
    ///
    /// ```console
    /// >> Rational(2, -4).numerator
    /// => -1
    /// ```
    #[rhai_fn(name = "numerator", get = "numerator")]
    pub fn numerator(fraction: Rational) -> AnyInt {
        Int(fraction.numerator().clone()).into()
    }

    /// The number below the line, which is positive.
    ///
    /// ```console
    /// >> Rational(2, -4).denominator
    /// => 2
    /// ```
    #[rhai_fn(name = "denominator", get = "denominator")]
    pub fn denominator(fraction: Rational) -> AnyInt {
        Int(fraction.denominator().clone()).into()
    }

    /// The quotient as an integer, rounded down as in Ruby and Python. `/` rounds toward zero.
    ///
    /// ```console
    /// >> [div(-7, 2), -7 / 2]
    /// => [-4, -3]
    /// ```
    #[rhai_fn(return_raw)]
    pub fn div(context: NativeCallContext, a: AnyNumber, b: AnyNumber) -> Native<AnyInt> {
        let engine = context.engine();
        if let (Some(a), Some(b)) = (integer(&a), integer(&b)) {
            return answer(floored_division(&a, &b, &Host::of(engine).interrupt));
        }
        let floor = context
            .call_native_fn("floor", (integers::apply(engine, Operator::Divide, &a, &b)?,))?;
        if integer(&floor).is_some() {
            Ok(floor)
        } else {
            context.call_native_fn("to_int", (floor,))
        }
    }

    /// The remainder of `div`, which has the sign of `b`, as in Ruby and Python. `%` has that of `a`.
    ///
    /// ```console
    /// >> [modulo(-7, 3), -7 % 3]
    /// => [2, -1]
    /// ```
    #[rhai_fn(return_raw)]
    pub fn modulo(context: NativeCallContext, a: AnyNumber, b: AnyNumber) -> Native<AnyNumber> {
        let engine = context.engine();
        let remainder = integers::apply(engine, Operator::Remainder, &a, &b)?;
        let [ours, theirs] =
            [&remainder, &b].map(|number| integers::compare(number, &Dynamic::ZERO));
        if ours.is_some_and(|ours| ours.is_ne() && Some(ours.reverse()) == theirs) {
            return integers::apply(engine, Operator::Add, &remainder, &b);
        }
        Ok(remainder)
    }

    /// The square root as a float, even of an integer that is too large for one.
    ///
    /// ```console
    /// >> [sqrt(2), sqrt(10 ** 400)]
    /// => [1.4142135623730951, 1e200]
    /// ```
    #[rhai_fn(return_raw)]
    pub fn sqrt(context: NativeCallContext, n: AnyNumber) -> Native<f64> {
        let interrupt = &Host::of(context.engine()).interrupt;
        apply_to_number(
            context.engine(),
            &n,
            |part| exact::sqrt(part, interrupt),
            |top, bottom| top / bottom,
            f64::sqrt,
        )
    }

    /// The natural logarithm, even of an integer that is too large for a float.
    ///
    /// ```console
    /// >> ln(factorial(1000))
    /// => 5912.128178488163
    /// ```
    #[rhai_fn(return_raw)]
    pub fn ln(context: NativeCallContext, n: AnyNumber) -> Native<f64> {
        logarithm(context.engine(), &n, f64::ln)
    }

    /// The logarithm to base 10, as in Rhai, or to the given base. Ruby's `Math.log` is `ln`.
    ///
    /// ```console
    /// >> [log(1000), log(2 ** 5000, 2)]
    /// => [3.0, 5000.0]
    /// ```
    #[rhai_fn(return_raw)]
    pub fn log(context: NativeCallContext, n: AnyNumber) -> Native<f64> {
        logarithm(context.engine(), &n, f64::log10)
    }

    #[rhai_fn(name = "log", return_raw)]
    pub fn log_to_base(context: NativeCallContext, n: AnyNumber, base: AnyNumber) -> Native<f64> {
        // `log2` and `log10` give an exact whole number for a power of their base.
        let log = match base.as_int() {
            Ok(2) => f64::log2,
            Ok(10) => f64::log10,
            _ => f64::ln,
        };
        Ok(logarithm(context.engine(), &n, log)? / logarithm(context.engine(), &base, log)?)
    }

    /// The float rounded to `places` after the point. Halves go away from zero.
    ///
    /// ```console
    /// >> round(2.0 / 3, 2)
    /// => 0.67
    /// ```
    #[rhai_fn(name = "round", return_raw)]
    pub fn round_to(x: f64, places: i64) -> Native<f64> {
        if places < 0 {
            return Err(thrown("the places cannot be negative"));
        }
        Ok(exact::round_to(x, places.try_into().unwrap_or(u32::MAX)))
    }

    #[rhai_fn(name = "round", return_raw)]
    pub fn round_fraction(context: NativeCallContext, fraction: Rational) -> Native<AnyInt> {
        answer(fraction.round(&Host::of(context.engine()).interrupt))
    }

    #[rhai_fn(return_raw)]
    pub fn floor(context: NativeCallContext, fraction: Rational) -> Native<AnyInt> {
        answer(fraction.floor(&Host::of(context.engine()).interrupt))
    }

    #[rhai_fn(return_raw)]
    pub fn ceiling(context: NativeCallContext, fraction: Rational) -> Native<AnyInt> {
        answer(fraction.negated().floor(&Host::of(context.engine()).interrupt).map(|floor| -floor))
    }

    #[rhai_fn(return_raw)]
    pub fn to_int(context: NativeCallContext, fraction: Rational) -> Native<AnyInt> {
        if fraction.numerator().is_negative() {
            ceiling(context, fraction)
        } else {
            floor(context, fraction)
        }
    }

    #[rhai_fn(name = "to_float")]
    pub fn fraction_to_float(fraction: Rational) -> f64 {
        fraction.to_float()
    }

    pub fn abs(fraction: Rational) -> Rational {
        if fraction.numerator().is_negative() { fraction.negated() } else { fraction }
    }

    #[rhai_fn(name = "-")]
    pub fn negated(fraction: Rational) -> Rational {
        fraction.negated()
    }

    #[rhai_fn(name = "to_string", name = "to_debug", return_raw)]
    pub fn show(context: NativeCallContext, fraction: Rational) -> Native<String> {
        let interrupt = &Host::of(context.engine()).interrupt;
        let [top, bottom] = [fraction.numerator(), fraction.denominator()]
            .map(|part| to_decimal(part, interrupt).map_err(thrown));
        Ok(format!("{}/{}", top?, bottom?))
    }
}

fn logarithm(engine: &Engine, number: &AnyNumber, log: fn(f64) -> f64) -> Native<f64> {
    apply_to_number(
        engine,
        number,
        |part| exact::logarithm(part, log),
        |top, bottom| top - bottom,
        log,
    )
}

/// Applies a function such as `sqrt` to a number of any type. For a fraction that is negative, or
/// that no float comes near, it is applied to the numerator and the denominator, and `combine`
/// joins the two results.
fn apply_to_number(
    engine: &Engine,
    number: &AnyNumber,
    of_integer: impl Fn(&BigInt) -> Result<f64, NumberError>,
    combine: fn(f64, f64) -> f64,
    of_float: fn(f64) -> f64,
) -> Native<f64> {
    let float = to_float(number).ok_or_else(|| mismatch(engine, "a number", number))?;
    if let Some(integer) = integer(number) {
        return of_integer(&integer).map_err(thrown);
    }
    match number.read_lock::<Rational>() {
        Some(fraction) if !float.is_normal() || float < 0.0 => {
            let [top, bottom] = [fraction.numerator(), fraction.denominator()]
                .map(|part| of_integer(part).map_err(thrown));
            Ok(combine(top?, bottom?))
        }
        _ => Ok(of_float(float)),
    }
}

pub fn add_short_cuts(short_cuts: &ShortCuts) {
    short_cuts.add("abs", 1, ShortCut::Integer(|number, _| number.checked_abs()));
    short_cuts.add("min", 2, ShortCut::Integer(|a, b| Some(a.min(b))));
    short_cuts.add("max", 2, ShortCut::Integer(|a, b| Some(a.max(b))));
    short_cuts.add("div", 2, SMALL_DIV);
    short_cuts.add("modulo", 2, SMALL_MODULO);
}

// With a positive divisor, Euclid's division rounds down too.
pub const SMALL_DIV: ShortCut = ShortCut::Integer(|a, b| (b > 0).then(|| a.div_euclid(b)));
pub const SMALL_MODULO: ShortCut = ShortCut::Integer(|a, b| (b > 0).then(|| a.rem_euclid(b)));
