//! Ruby's arithmetic and comparisons, for values whose types the translator could not tell.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::Signed;
use rhai::Array;
use rhai::plugin::*;

use super::output::RUBY;
use crate::language::host::thrown;
use crate::language::integers::{
    self, answer, compare, expect_integer, fraction, integer, mismatch, natural_order, to_float,
    type_name,
};
use crate::language::values::hash::Hash;
use crate::language::values::ranges::BigRange;
use crate::language::{Host, Native};
use crate::library::formatting;
use crate::library::reals::reals::{div, modulo};
use crate::numbers::{Operator, Rational, round_to};

#[export_module]
pub mod numbers {
    #[rhai_fn(pure)]
    pub fn ruby_truthy(value: &mut Dynamic) -> bool {
        crate::library::is_truthy(value)
    }

    #[rhai_fn(return_raw)]
    pub fn ruby_add(context: NativeCallContext, a: Dynamic, b: Dynamic) -> Native<Dynamic> {
        let is_text = |value: &Dynamic| value.is_string() || value.is_char();
        if (is_text(&a) && is_text(&b)) || (a.is_array() && b.is_array()) {
            return context.call_native_fn("+", (a, b));
        }
        integers::apply(context.engine(), Operator::Add, &a, &b)
    }

    #[rhai_fn(return_raw)]
    pub fn ruby_divide(context: NativeCallContext, a: Dynamic, b: Dynamic) -> Native<Dynamic> {
        if integer(&a).is_some() && integer(&b).is_some() {
            return div(context, a, b);
        }
        integers::apply(context.engine(), Operator::Divide, &a, &b)
    }

    /// For floats, Ruby takes the quotient that fits the remainder, which `div` need not give.
    #[rhai_fn(return_raw)]
    pub fn ruby_divmod(context: NativeCallContext, a: Dynamic, b: Dynamic) -> Native<Array> {
        let remainder: Dynamic = context.call_native_fn("modulo", (a.clone(), b.clone()))?;
        let quotient = match (remainder.as_float(), to_float(&a), to_float(&b)) {
            (Ok(rest), Some(a), Some(b)) => {
                context.call_native_fn("to_int", (((a - rest) / b).round(),))?
            }
            _ => div(context, a, b)?,
        };
        Ok(vec![quotient, remainder])
    }

    /// This is Ruby's `%`, which also formats a string.
    #[rhai_fn(return_raw)]
    pub fn ruby_modulo(context: NativeCallContext, a: Dynamic, b: Dynamic) -> Native<Dynamic> {
        if !a.is_string() {
            return modulo(context, a, b);
        }
        let values = b.try_cast_result::<Array>().unwrap_or_else(|only| vec![only]);
        formatting::format(context.engine(), &a.to_string(), &values, RUBY).map(Into::into)
    }

    #[rhai_fn(return_raw)]
    pub fn ruby_power(
        context: NativeCallContext,
        base: Dynamic,
        exponent: Dynamic,
    ) -> Native<Dynamic> {
        let is_negative = |number| compare(number, &Dynamic::ZERO) == Some(Ordering::Less);
        if is_negative(&base)
            && to_float(&exponent).is_some_and(|exponent| exponent.fract().abs() > 0.0)
        {
            return Err(thrown("in Ruby this power is a complex number"));
        }
        let negative_exponent = integer(&exponent).filter(|exponent| exponent.is_negative());
        // The powers of 1 and -1 stay integers.
        if let Some(exponent) = &negative_exponent
            && matches!(base.as_int(), Ok(1 | -1))
        {
            return Ok(if exponent.bit(0) { base } else { Dynamic::ONE });
        }
        let as_fraction = if negative_exponent.is_some() { fraction(&base) } else { None };
        integers::apply(
            context.engine(),
            Operator::Power,
            &as_fraction.map_or(base, Dynamic::from),
            &exponent,
        )
    }

    #[rhai_fn(return_raw)]
    pub fn ruby_equal(context: NativeCallContext, a: Dynamic, b: Dynamic) -> Native<bool> {
        are_equal(&context, &a, &b)
    }

    /// This is Ruby's `===`, as `when` uses it.
    #[rhai_fn(return_raw)]
    pub fn ruby_matches(
        context: NativeCallContext,
        pattern: Dynamic,
        value: Dynamic,
    ) -> Native<bool> {
        if BigRange::of(&pattern).is_none() {
            return are_equal(&context, &pattern, &value);
        }
        Ok(to_float(&value).is_some() && context.call_native_fn("contains", (pattern, value))?)
    }

    /// This is Ruby's `<=>`, but it fails for values that have no order.
    #[rhai_fn(return_raw)]
    pub fn ruby_compare(context: NativeCallContext, a: Dynamic, b: Dynamic) -> Native<Dynamic> {
        let order = match (to_float(&a), to_float(&b)) {
            (Some(_), Some(_)) => compare_numbers(&a, &b),
            _ if a.is_bool() => return Err(thrown("booleans have no order")),
            _ => Some(natural_order(context.engine(), &a, &b)?),
        };
        Ok(order.map_or(Dynamic::UNIT, |order| (order as i64).into()))
    }

    #[rhai_fn(return_raw)]
    pub fn ruby_clamp(
        context: NativeCallContext,
        value: Dynamic,
        least: Dynamic,
        most: Dynamic,
    ) -> Native<Dynamic> {
        let order = |left, right| natural_order(context.engine(), left, right);
        if order(&least, &most)?.is_gt() {
            return Err(thrown("the least value of `clamp` is above the greatest"));
        }
        let within = if order(&value, &most)?.is_gt() { &most } else { &value };
        Ok(if order(&value, &least)?.is_lt() { &least } else { within }.clone())
    }

    #[rhai_fn(return_raw)]
    pub fn ruby_not_negative(number: Dynamic) -> Native<Dynamic> {
        if compare(&number, &Dynamic::ZERO) == Some(Ordering::Less) {
            return Err(thrown("the number cannot be negative"));
        }
        Ok(number)
    }

    #[rhai_fn(return_raw)]
    pub fn ruby_sqrt(context: NativeCallContext, number: Dynamic) -> Native<f64> {
        let number = ruby_not_negative(number)?;
        to_float(&number)
            .map(|float| float.sqrt().abs())
            .ok_or_else(|| mismatch(context.engine(), "a number", &number))
    }

    #[rhai_fn(return_raw)]
    pub fn ruby_fdiv(context: NativeCallContext, a: Dynamic, b: Dynamic) -> Native<f64> {
        // Ruby converts floats and integers below 2^53 to floats and divides them. It has other algorithms for other
        // numbers, which are not translated.
        let as_float = |number: &Dynamic| {
            number.as_float().ok().or_else(|| {
                Some(number.as_int().ok().filter(|it| it.unsigned_abs() < 1 << 53)? as f64)
            })
        };
        let quotient = as_float(&a).zip(as_float(&b)).map(|(a, b)| a / b);
        quotient.ok_or_else(|| {
            thrown(format!("`fdiv` is not translated for this {}", type_name(context.engine(), &a)))
        })
    }

    #[rhai_fn(return_raw)]
    pub fn ruby_round(context: NativeCallContext, number: Dynamic, places: i64) -> Native<Dynamic> {
        let (engine, host) = (context.engine(), Host::of(context.engine()));
        match (number.as_float(), places) {
            (Ok(float), 0) => context.call_native_fn("to_int", (float.round(),)),
            (Ok(float), 1..=14) => Ok(round_to(float, places as u32).into()),
            (Err(_), 0) if let Some(exact) = fraction(&number) => {
                answer(exact.round(&host.interrupt))
            }
            (Err(_), 1..) if integer(&number).is_some() => Ok(number),
            (Err(_), -1000..0) => {
                let scale = BigInt::from(10).pow(places.unsigned_abs() as u32);
                let scaled =
                    Rational::new(&*expect_integer(engine, &number)?, &scale, &host.interrupt);
                answer(
                    scaled
                        .and_then(|scaled| scaled.round(&host.interrupt))
                        .map(|rounded| rounded * scale),
                )
            }
            _ => Err(thrown(format!(
                "rounding a {} to {places} places is not translated",
                type_name(engine, &number)
            ))),
        }
    }

    #[rhai_fn(return_raw)]
    pub fn ruby_to_i(context: NativeCallContext, value: Dynamic) -> Native<Dynamic> {
        if value.is_unit() {
            Ok(Dynamic::ZERO)
        } else if value.is_string() || value.is_char() {
            context.call_native_fn("to_i", (value,))
        } else if integer(&value).is_some() {
            Ok(value)
        } else {
            context.call_native_fn("to_int", (value,))
        }
    }

    /// This takes only text that is wholly a number. Ruby would also read a number from the start of other text.
    #[rhai_fn(name = "ruby_to_i", return_raw)]
    pub fn ruby_to_i_in_base(context: NativeCallContext, text: &str, base: i64) -> Native<Dynamic> {
        if text.trim() != text {
            return Err(thrown("`to_i` with a base is translated only for plain digits"));
        }
        context.call_native_fn("parse_int", (text.to_owned(), base))
    }

    #[rhai_fn(name = "ruby_to_s", return_raw)]
    pub fn ruby_to_s_in_base(
        context: NativeCallContext,
        number: Dynamic,
        base: i64,
    ) -> Native<String> {
        let (number, host) =
            (expect_integer(context.engine(), &number)?, Host::of(context.engine()));
        if !(2..=36).contains(&base) {
            return Err(thrown("the base must be from 2 to 36"));
        }
        let digits =
            crate::numbers::digits(&number, base as u64, &host.interrupt).map_err(thrown)?;
        let digits = digits.into_iter().filter_map(|digit| char::from_digit(digit as u32, 36));
        let sign = if number.is_negative() { "-" } else { "" };
        Ok(sign.chars().chain(digits).collect())
    }

    #[rhai_fn(return_raw)]
    pub fn ruby_to_f(context: NativeCallContext, value: Dynamic) -> Native<f64> {
        if !value.is_string() && !value.is_char() && !value.is_unit() {
            return to_float(&value)
                .ok_or_else(|| mismatch(context.engine(), "a number or a string", &value));
        }
        let text = value.flatten_clone().to_string();
        let text = text.trim_ascii();
        // Ruby parses a number from the start of any text. Here the text must be clearly a number, or clearly contain
        // none.
        let is_plain = text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte))
            && !text.contains(".e")
            && !text.contains(".E");
        match text.parse() {
            Ok(float) if is_plain && !text.trim_start_matches(['+', '-']).starts_with('.') => {
                Ok(float)
            }
            _ if !text.contains(|it: char| it.is_ascii_digit() || it == '-') => Ok(0.0),
            _ => Err(thrown(format!("`to_f` is not translated for {text:?}"))),
        }
    }
}

/// Compares two numbers as Ruby does, which turns a fraction into a float to compare it with one.
fn compare_numbers(a: &Dynamic, b: &Dynamic) -> Option<Ordering> {
    if (a.is::<Rational>() && b.is_float()) || (a.is_float() && b.is::<Rational>()) {
        return to_float(a)?.partial_cmp(&to_float(b)?);
    }
    compare(a, b)
}

/// Applies Ruby's `==`, which unlike Rhai's has no tolerance for floats.
pub fn are_equal(context: &NativeCallContext, a: &Dynamic, b: &Dynamic) -> Native<bool> {
    if let (Some(a), Some(b)) = (a.read_lock::<Array>(), b.read_lock::<Array>()) {
        let mut verdicts = a.iter().zip(&*b).map(|(a, b)| are_equal(context, a, b));
        return Ok(a.len() == b.len()
            && verdicts.find(|verdict| !matches!(verdict, Ok(true))).unwrap_or(Ok(true))?);
    }
    if let (Some(ours), Some(theirs)) = (a.read_lock::<Hash>(), b.read_lock::<Hash>()) {
        // The values are compared through the engine, which ends the recursion of a hash that holds
        // itself.
        return ours.equals_by(context, &theirs, "ruby_equal");
    }
    match (to_float(a), to_float(b)) {
        (Some(_), Some(_)) => Ok(compare_numbers(a, b) == Some(Ordering::Equal)),
        _ => context.call_native_fn("==", (a.clone(), b.clone())),
    }
}
