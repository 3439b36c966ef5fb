//! Rhai's functions on integers, extended to big ones. Rhai's own documentation describes them.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{FromPrimitive, Signed, ToPrimitive};
use rhai::plugin::*;

use super::{Big, Int, answer};
use crate::language::host::thrown;
use crate::language::{Host, Native};
use crate::numbers::{parse_digits, to_decimal};

#[export_module]
pub mod functions {
    #[rhai_fn(name = "to_string", name = "to_debug", return_raw)]
    pub fn big_to_string(context: NativeCallContext, x: Big) -> Native<String> {
        to_decimal(&x.0, &Host::of(context.engine()).interrupt).map_err(thrown)
    }

    pub fn abs(x: i64) -> Dynamic {
        x.checked_abs().map_or_else(|| Int(x.unsigned_abs().into()).into(), Into::into)
    }

    #[rhai_fn(name = "abs")]
    pub fn big_abs(x: Big) -> Dynamic {
        Int(x.0.abs()).into()
    }

    pub fn sign(x: Big) -> i64 {
        if x.0.is_negative() { -1 } else { 1 }
    }

    #[rhai_fn(get = "is_zero", name = "is_zero")]
    pub fn is_zero(_x: Big) -> bool {
        false
    }

    #[rhai_fn(get = "is_odd", name = "is_odd")]
    pub fn is_odd(x: Big) -> bool {
        x.0.is_odd()
    }

    #[rhai_fn(get = "is_even", name = "is_even")]
    pub fn is_even(x: Big) -> bool {
        x.0.is_even()
    }

    pub fn to_float(x: Big) -> f64 {
        x.0.to_f64().unwrap_or(f64::NAN)
    }

    #[rhai_fn(name = "to_int")]
    pub fn big_to_int(x: Big) -> Big {
        x
    }

    #[rhai_fn(return_raw)]
    pub fn to_int(x: f64) -> Native<Dynamic> {
        BigInt::from_f64(x)
            .map(|whole| Int(whole).into())
            .ok_or_else(|| thrown(format!("{x} is not an integer")))
    }

    pub fn to_hex(value: Big) -> String {
        value.0.to_str_radix(16)
    }

    pub fn to_octal(value: Big) -> String {
        value.0.to_str_radix(8)
    }

    pub fn to_binary(value: Big) -> String {
        value.0.to_str_radix(2)
    }

    #[rhai_fn(return_raw)]
    pub fn parse_int(context: NativeCallContext, string: &str) -> Native<Dynamic> {
        parse_int_radix(context, string, 10)
    }

    #[rhai_fn(name = "parse_int", return_raw)]
    pub fn parse_int_radix(
        context: NativeCallContext,
        string: &str,
        radix: i64,
    ) -> Native<Dynamic> {
        if !(2..=36).contains(&radix) {
            return Err(thrown(format!("the base must be from 2 to 36, not {radix}")));
        }
        answer(parse_digits(string.trim(), radix as u32, &Host::of(context.engine()).interrupt))
    }
}
