//! Functions of integers: `fib` and `factors`, and also `gcd`, `factorial`, `digits`, `rand` and
//! their like. The arithmetic itself is in [`crate::numbers`].

use num_traits::{Signed, ToPrimitive};
use rhai::plugin::*;
use rhai::{Array, FnPtr};

use crate::language::callback::Callback;
use crate::language::host::thrown;
use crate::language::integers::{Int, answer, expect_integer};
use crate::language::values::sizes::check_length;
use crate::language::{Host, Native};
use crate::numbers as exact;

/// The most divisors that a `Factors` value shows. They are found only when they are asked for, so
/// showing all of them could take for ever.
const DIVISORS_SHOWN: usize = 100;

/// An integer of either size.
type AnyInt = Dynamic;

#[export_module]
pub mod numbers {
    pub type Factors = exact::Factors;

    /// The nth Fibonacci number, exact at any size: `fib(1)` and `fib(2)` are 1, and `fib(0)` is 0.
    ///
    /// ```console
    /// >> fib(100)
    /// => 354224848179261915075
    /// ```
    /// @in-ruby natural
    #[rhai_fn(return_raw)]
    pub fn fib(context: NativeCallContext, n: AnyInt) -> Native<AnyInt> {
        let engine = context.engine();
        answer(exact::fib(&*expect_integer(engine, &n)?, &Host::of(engine).interrupt))
    }

    /// Calls `action` with each divisor of `n` in increasing order, as soon as it is found. There
    /// are none for 0 or a negative number.
    ///
    /// ```console
    /// >> 9.factors(|d| puts d)
    /// 1
    /// 3
    /// 9
    /// => nil
    /// ```
    #[rhai_fn(name = "factors", return_raw)]
    pub fn each_factor(context: NativeCallContext, n: AnyInt, action: FnPtr) -> Native<()> {
        let action = Callback::new(&context, action);
        for divisor in lazy_factors(context.engine(), &n)? {
            let _ = action.call(&context, None, [Int(divisor.map_err(thrown)?).into()])?;
        }
        Ok(())
    }

    /// The divisors of `n` for a `for` loop, found only as the loop asks for them.
    ///
    /// ```console
    /// >> for d in (10 ** 40).factors() { if d > 4 { break } puts d }
    /// 1
    /// 2
    /// 4
    /// => nil
    /// ```
    #[rhai_fn(return_raw)]
    pub fn factors(context: NativeCallContext, n: AnyInt) -> Native<Factors> {
        lazy_factors(context.engine(), &n)
    }

    #[rhai_fn(name = "to_string", name = "to_debug", pure, return_raw)]
    pub fn show_factors(factors: &mut Factors) -> Native<String> {
        let mut shown = Vec::new();
        for divisor in factors.clone() {
            if shown.len() == DIVISORS_SHOWN {
                shown.push("...".to_owned());
                break;
            }
            shown.push(divisor.map_err(thrown)?.to_string());
        }
        Ok(format!("Factors[{}]", shown.join(", ")))
    }

    /// A random integer from 0 to `n - 1`. `--seed` makes it repeatable.
    ///
    /// ```console
    /// >> rand(6) in 0..6
    /// => true
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn rand(context: NativeCallContext, n: AnyInt) -> Native<AnyInt> {
        let bound = expect_integer(context.engine(), &n)?;
        if !bound.is_positive() {
            return Err(thrown("rand needs a positive integer"));
        }
        let host = Host::of(context.engine());
        let draw = match bound.to_u64() {
            Some(bound) => host.chance().below(bound).into(),
            None => host.chance().below_big(bound.magnitude()).into(),
        };
        Ok(Int(draw).into())
    }

    /// The next of the picks that `--picks` gives, as a string, or `nil` if none is left. With it, a game
    /// of your own can be held to a log.
    ///
    /// ```console
    /// >> next_pick() ?? ["crane"].sample()
    /// => "crane"
    /// ```
    #[rhai_fn(volatile)]
    pub fn next_pick(context: NativeCallContext) -> Dynamic {
        Host::of(context.engine()).chance().next_pick().map_or(Dynamic::UNIT, Into::into)
    }

    /// The greatest common divisor, which is never negative.
    ///
    /// ```console
    /// >> gcd(fib(150), fib(100)) == fib(50)
    /// => true
    /// ```
    /// @in-ruby natural
    #[rhai_fn(return_raw)]
    pub fn gcd(context: NativeCallContext, a: AnyInt, b: AnyInt) -> Native<AnyInt> {
        let engine = context.engine();
        let (a, b) = (expect_integer(engine, &a)?, expect_integer(engine, &b)?);
        answer(exact::gcd(&a, &b, &Host::of(engine).interrupt))
    }

    /// The least common multiple, which is never negative.
    ///
    /// ```console
    /// >> lcm(4, 6)
    /// => 12
    /// ```
    /// @in-ruby natural
    #[rhai_fn(return_raw)]
    pub fn lcm(context: NativeCallContext, a: AnyInt, b: AnyInt) -> Native<AnyInt> {
        let engine = context.engine();
        let (a, b) = (expect_integer(engine, &a)?, expect_integer(engine, &b)?);
        answer(exact::lcm(&a, &b, &Host::of(engine).interrupt))
    }

    /// The square root, rounded down.
    ///
    /// ```console
    /// >> isqrt(2 * 10 ** 40)
    /// => 141421356237309504880
    /// ```
    /// @in-ruby natural
    #[rhai_fn(return_raw)]
    pub fn isqrt(context: NativeCallContext, n: AnyInt) -> Native<AnyInt> {
        let engine = context.engine();
        answer(exact::isqrt(&*expect_integer(engine, &n)?, &Host::of(engine).interrupt))
    }

    /// The product of the integers from 1 to `n`.
    ///
    /// ```console
    /// >> factorial(25)
    /// => 15511210043330985984000000
    /// ```
    /// @in-ruby natural
    #[rhai_fn(return_raw)]
    pub fn factorial(context: NativeCallContext, n: AnyInt) -> Native<AnyInt> {
        let engine = context.engine();
        answer(exact::factorial(&*expect_integer(engine, &n)?, &Host::of(engine).interrupt))
    }

    /// `base ** exponent` modulo `modulus`, without building the power. For a positive modulus the
    /// result is from 0 to `modulus - 1`.
    ///
    /// ```console
    /// >> pow_mod(2, 10 ** 30, 1000)
    /// => 376
    /// ```
    /// @in-ruby natural
    #[rhai_fn(return_raw)]
    pub fn pow_mod(
        context: NativeCallContext,
        base: AnyInt,
        exponent: AnyInt,
        modulus: AnyInt,
    ) -> Native<AnyInt> {
        let engine = context.engine();
        let [base, exponent, modulus] =
            [base, exponent, modulus].map(|n| expect_integer(engine, &n));
        answer(exact::pow_mod(&*base?, &*exponent?, &*modulus?, &Host::of(engine).interrupt))
    }

    /// The ways to choose `k` of `n` things.
    ///
    /// ```console
    /// >> binomial(40, 20)
    /// => 137846528820
    /// ```
    /// @in-ruby natural
    #[rhai_fn(return_raw)]
    pub fn binomial(context: NativeCallContext, n: AnyInt, k: AnyInt) -> Native<AnyInt> {
        let engine = context.engine();
        let (n, k) = (expect_integer(engine, &n)?, expect_integer(engine, &k)?);
        answer(exact::binomial(&n, &k, &Host::of(engine).interrupt))
    }

    /// The number from 0 to `modulus - 1` whose product with `n` leaves 1. It is an error if there is
    /// none.
    ///
    /// ```console
    /// >> mod_inverse(3, 7)
    /// => 5
    /// ```
    #[rhai_fn(return_raw)]
    pub fn mod_inverse(context: NativeCallContext, n: AnyInt, modulus: AnyInt) -> Native<AnyInt> {
        let engine = context.engine();
        let (n, modulus) = (expect_integer(engine, &n)?, expect_integer(engine, &modulus)?);
        answer(exact::mod_inverse(&n, &modulus, &Host::of(engine).interrupt))
    }

    /// The digits of `n`, in base 10 or the given one, in the order that they are written, which is
    /// the reverse of Ruby's, and without its sign.
    ///
    /// ```console
    /// >> [digits(4097), digits(6, 2)]
    /// => [[4, 0, 9, 7], [1, 1, 0]]
    /// >> digits(2 ** 1000).sum()
    /// => 1366
    /// ```
    #[rhai_fn(return_raw)]
    pub fn digits(context: NativeCallContext, n: AnyInt) -> Native<Array> {
        let engine = context.engine();
        let text = exact::to_decimal(&*expect_integer(engine, &n)?, &Host::of(engine).interrupt)
            .map_err(thrown)?;
        check_length(text.len())?;
        Ok(text
            .chars()
            .filter_map(|digit| digit.to_digit(10))
            .map(|digit| i64::from(digit).into())
            .collect())
    }

    #[rhai_fn(name = "digits", return_raw)]
    pub fn digits_in_base(context: NativeCallContext, n: AnyInt, base: i64) -> Native<Array> {
        let (n, host) = (expect_integer(context.engine(), &n)?, Host::of(context.engine()));
        let base = u64::try_from(base).ok().filter(|&base| base >= 2);
        let base = base.ok_or_else(|| thrown("the base must be at least 2"))?;
        check_length((n.bits() / u64::from(base.ilog2())) as usize)?;
        let digits = exact::digits(&n, base, &host.interrupt).map_err(thrown)?;
        Ok(digits.into_iter().map(|digit| (digit as i64).into()).collect())
    }
}

fn lazy_factors(engine: &Engine, n: &Dynamic) -> Native<exact::Factors> {
    Ok(exact::Factors::new(&*expect_integer(engine, n)?, Host::of(engine).interrupt.clone()))
}
