//! `is_prime`, `primes`, `factorize` and the other functions that rest on prime numbers.

use num_traits::{Signed, ToPrimitive};
use rhai::Array;
use rhai::plugin::*;

use crate::language::host::thrown;
use crate::language::integers::{Int, answer, expect_integer};
use crate::language::values::parts::pair;
use crate::language::{Host, Native};
use crate::numbers as exact;

/// An integer of either size.
type AnyInt = Dynamic;

#[export_module]
pub mod primes {
    /// Whether `n` is prime, by the Baillie-PSW test. That is proven right below 2^64, and no number of
    /// any size is known for which it is wrong.
    ///
    /// ```console
    /// >> [is_prime(2 ** 127 - 1), is_prime(2 ** 67 - 1), is_prime(1)]
    /// => [true, false, false]
    /// ```
    /// @in-ruby
    #[rhai_fn(return_raw)]
    pub fn is_prime(context: NativeCallContext, n: AnyInt) -> Native<bool> {
        let (n, host) = (expect_integer(context.engine(), &n)?, Host::of(context.engine()));
        Ok(n.is_positive() && exact::is_prime(n.magnitude(), &host.interrupt).map_err(thrown)?)
    }

    /// The least prime above `n`.
    ///
    /// ```console
    /// >> next_prime(10 ** 20)
    /// => 100000000000000000039
    /// ```
    /// @in-ruby natural
    #[rhai_fn(return_raw)]
    pub fn next_prime(context: NativeCallContext, n: AnyInt) -> Native<AnyInt> {
        let engine = context.engine();
        answer(exact::next_prime(&*expect_integer(engine, &n)?, &Host::of(engine).interrupt))
    }

    /// The primes up to and including `limit`.
    ///
    /// ```console
    /// >> primes(19)
    /// => [2, 3, 5, 7, 11, 13, 17, 19]
    /// ```
    /// @in-ruby
    #[rhai_fn(return_raw)]
    pub fn primes(context: NativeCallContext, limit: AnyInt) -> Native<Array> {
        let limit = expect_integer(context.engine(), &limit)?;
        let limit = if limit.is_negative() { 0 } else { limit.to_u64().unwrap_or(u64::MAX) };
        let found = exact::primes(limit, &Host::of(context.engine()).interrupt).map_err(thrown)?;
        Ok(found.into_iter().map(|prime| i64::from(prime).into()).collect())
    }

    /// The prime factors of `n`, which must be positive, as pairs of a prime and its exponent. The time
    /// depends on the second greatest prime: up to a few seconds for one of 20 digits.
    ///
    /// ```console
    /// >> [factorize(360), factorize(2 ** 67 - 1)]
    /// => [[[2, 3], [3, 2], [5, 1]], [[193707721, 1], [761838257287, 1]]]
    /// ```
    /// @in-ruby
    #[rhai_fn(return_raw)]
    pub fn factorize(context: NativeCallContext, n: AnyInt) -> Native<Array> {
        let engine = context.engine();
        let primes = exact::factorize(&*expect_integer(engine, &n)?, &Host::of(engine).interrupt);
        let pairs = primes.map_err(thrown)?.into_iter();
        Ok(pairs
            .map(|(prime, exponent)| pair(Int(prime.into()).into(), Int(exponent.into()).into()))
            .collect())
    }

    /// How many of the integers from 1 to `n` have no common divisor with `n`.
    ///
    /// ```console
    /// >> totient(36)
    /// => 12
    /// ```
    /// @in-ruby natural
    #[rhai_fn(return_raw)]
    pub fn totient(context: NativeCallContext, n: AnyInt) -> Native<AnyInt> {
        let engine = context.engine();
        answer(exact::totient(&*expect_integer(engine, &n)?, &Host::of(engine).interrupt))
    }
}
