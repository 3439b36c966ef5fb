//! One value from all the items.

use rhai::plugin::*;
use rhai::{Array, FnPtr};

use super::AnyInt;
use crate::bars;
use crate::numbers::{CompensatedSum, Operator};
use crate::script::callee::Callee;
use crate::script::host::thrown;
use crate::script::integers::{self, Int, answer, mismatch, to_float};
use crate::script::library::callback::{Callback, RhaiCallback};
use crate::script::library::growth::check_bytes;
use crate::script::library::histogram;
use crate::script::library::iteration::{self, Sequence, all_items, refuse_endless};
use crate::script::library::ranges::BigRange;
use crate::script::values::equality::equal;
use crate::script::values::inspect::as_text;
use crate::script::{Host, Native};

#[export_module]
pub mod totals {
    /// How many items there are, or for how many `test` gives `true`, or how many equal `value`.
    ///
    /// ```console
    /// >> [36.factors().count(), (1..=100).count(|n| is_prime(n)), "jotto".count('t')]
    /// => [9, 25, 2]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn count(context: NativeCallContext, items: &mut Sequence) -> Native<AnyInt> {
        if let Some(length) = BigRange::of(items).and_then(|range| range.length()) {
            return Ok(Int(length).into());
        }
        let counted = iteration::length(items).map(|length| Ok(length as i64));
        counted.unwrap_or_else(|| count_where(&context, items, |_, _| Ok(true))).map(Into::into)
    }

    #[rhai_fn(name = "count", pure, return_raw)]
    pub fn count_passing(
        context: NativeCallContext,
        items: &mut Sequence,
        test: FnPtr,
    ) -> Native<i64> {
        let test = Callback::new(&context, test);
        count_where(&context, items, |item, index| test.holds(&context, item, index))
    }

    #[rhai_fn(name = "count", pure, return_raw)]
    pub fn count_equal(
        context: NativeCallContext,
        items: &mut Sequence,
        value: Dynamic,
    ) -> Native<i64> {
        if items.is_string()
            && value.as_immutable_string_ref().is_ok_and(|text| text.chars().count() != 1)
        {
            return Err(thrown("in a string, `count` counts one character"));
        }
        count_where(&context, items, |item, _| equal(&context, item, &value))
    }

    /// The sum of the items, or of what `term` makes of each; 0 if there are none. Floats are added
    /// with their rounding errors made up for.
    ///
    /// ```console
    /// >> [(1..=10 ** 12).sum(), 28.factors().sum(), (1..=10).sum(|n| n * n)]
    /// => [500000000000500000000000, 56, 385]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn sum(context: NativeCallContext, items: &mut Sequence) -> Native<Dynamic> {
        let engine = context.engine();
        if let Some(range) = BigRange::of(items)
            && let Some(length) = range.length()
        {
            let interrupt = &Host::of(engine).interrupt;
            let span = Operator::Multiply.on_big(&(&length - 1), &range.step, interrupt);
            let doubled = span.and_then(|span| {
                Operator::Multiply.on_big(&(range.start * 2 + span), &length, interrupt)
            });
            return answer(doubled.map(|doubled| doubled / 2));
        }
        let add_small = |sum: i64, item: &Dynamic| sum.checked_add(item.as_int().ok()?);
        match items.read_lock::<Array>().and_then(|array| array.iter().try_fold(0, add_small)) {
            Some(sum) => Ok(sum.into()),
            None => add_up(engine, all_items(&context, items)?),
        }
    }

    #[rhai_fn(name = "sum", pure, return_raw)]
    pub fn sum_of(
        context: NativeCallContext,
        items: &mut Sequence,
        term: FnPtr,
    ) -> Native<Dynamic> {
        let term = Callback::new(&context, term);
        let terms = all_items(&context, items)?
            .enumerate()
            .map(|(index, item)| term.call(&context, item?, index));
        add_up(context.engine(), terms)
    }

    /// The product of the items; 1 if there are none.
    ///
    /// ```console
    /// >> digits(4297).product()
    /// => 504
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn product(context: NativeCallContext, items: &mut Sequence) -> Native<Dynamic> {
        let multiply = |product, item: Native<Dynamic>| {
            integers::apply(context.engine(), Operator::Multiply, &product, &item?)
        };
        all_items(&context, items)?.try_fold(Dynamic::ONE, multiply)
    }

    /// Calls `combine` with the result so far and each item, starting from `initial`. With no initial
    /// value it starts from `nil`, as in Rhai, or from the first item if `combine` cannot take `nil`.
    ///
    /// ```console
    /// >> [(1..=5).reduce(|a, b| a * b), (1..=3).reduce(|text, n| text + n, "0")]
    /// => [120, "0123"]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn reduce(
        context: NativeCallContext,
        items: &mut Sequence,
        combine: FnPtr,
    ) -> Native<Dynamic> {
        let mut all = all_items(&context, items)?.enumerate();
        let Some((_, first)) = all.next() else { return Ok(Dynamic::UNIT) };
        let first = first?;
        let combine = RhaiCallback::new(&context, "reduce", combine);
        let start = match combine.call(&context, Some(Dynamic::UNIT), &mut first.clone(), 0) {
            Err(error) if refuses_nil(&error) => first,
            other => other?,
        };
        all.try_fold(start, |result, (index, item)| {
            combine.call(&context, Some(result), &mut item?, index)
        })
    }

    #[rhai_fn(name = "reduce", pure, return_raw)]
    pub fn reduce_from(
        context: NativeCallContext,
        items: &mut Sequence,
        combine: FnPtr,
        initial: Dynamic,
    ) -> Native<Dynamic> {
        let mut all = all_items(&context, items)?.enumerate();
        let combine = RhaiCallback::new(&context, "reduce", combine);
        all.try_fold(initial, |result, (index, item)| {
            combine.call(&context, Some(result), &mut item?, index)
        })
    }

    /// Ruby's form of `reduce`: the initial value comes first, and without one it is the first item.
    ///
    /// ```console
    /// >> [(1..=10).inject(|a, b| lcm(a, b)), [1, 2].inject(10, |a, b| a - b)]
    /// => [2520, 7]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn inject(
        context: NativeCallContext,
        items: &mut Sequence,
        combine: FnPtr,
    ) -> Native<Dynamic> {
        let (mut all, combine) = (all_items(&context, items)?, Callee::new(&context, combine));
        let Some(first) = all.next() else { return Ok(Dynamic::UNIT) };
        all.try_fold(first?, |result, item| combine.call(&context, None, [result, item?]))
    }

    #[rhai_fn(name = "inject", pure, return_raw)]
    pub fn inject_from(
        context: NativeCallContext,
        items: &mut Sequence,
        initial: Dynamic,
        combine: FnPtr,
    ) -> Native<Dynamic> {
        let combine = Callee::new(&context, combine);
        all_items(&context, items)?
            .try_fold(initial, |result, item| combine.call(&context, None, [result, item?]))
    }

    /// The items as one string, with `separator` between them. So are the items of an array among them.
    ///
    /// ```console
    /// >> [(1..=3).join(", "), ['a', ["b", 3]].join()]
    /// => ["1, 2, 3", "ab3"]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn join(context: NativeCallContext, items: &mut Sequence) -> Native<String> {
        join_with(context, items, "".into())
    }

    #[rhai_fn(name = "join", pure, return_raw)]
    pub fn join_with(
        context: NativeCallContext,
        items: &mut Sequence,
        separator: Dynamic,
    ) -> Native<String> {
        if !separator.is_string() && !separator.is_char() {
            return Err(mismatch(context.engine(), "string", &separator));
        }
        let mut text = String::new();
        push_joined(&context, &mut text, items, &separator.to_string())?;
        Ok(text)
    }

    /// Prints how often each value occurs, as bars. Many different numbers are grouped, and a map or a
    /// `Hash` is taken as labels with their counts.
    ///
    /// ```console
    /// >> histogram([3, 5, 3, 3, 5, 6])
    /// 3  3  ###
    /// 4  0
    /// 5  2  ##
    /// 6  1  #
    /// => nil
    /// ```
    #[rhai_fn(name = "histogram", volatile, return_raw)]
    pub fn draw_histogram(context: NativeCallContext, values: Sequence) -> Native<()> {
        refuse_endless(&context, &values)?;
        let rows = histogram::rows(&context, &values)?;
        Host::of(context.engine()).talk(|console| console.write(&bars::draw(&rows)))
    }

    #[rhai_fn(name = "length", get = "length", pure)]
    pub fn array_length(array: &mut Array) -> i64 {
        array.len() as i64
    }
}

fn count_where(
    context: &NativeCallContext,
    items: &Sequence,
    test: impl Fn(&mut Dynamic, usize) -> Native<bool>,
) -> Native<i64> {
    let mut all = all_items(context, items)?.enumerate();
    all.try_fold(0, |count, (index, item)| Ok(count + i64::from(test(&mut item?, index)?)))
}

/// Exactly, until the first float.
fn add_up(engine: &Engine, mut terms: impl Iterator<Item = Native<Dynamic>>) -> Native<Dynamic> {
    let mut exact = Dynamic::ZERO;
    while let Some(term) = terms.next().transpose()? {
        if term.is_float() {
            let mut sum = CompensatedSum::default();
            for term in [Ok(exact), Ok(term)].into_iter().chain(terms) {
                let term = term?;
                sum.add(to_float(&term).ok_or_else(|| mismatch(engine, "a number", &term))?);
            }
            return Ok(sum.total().into());
        }
        exact = integers::apply(engine, Operator::Add, &exact, &term)?;
    }
    Ok(exact)
}

fn refuses_nil(error: &EvalAltResult) -> bool {
    match error.unwrap_inner() {
        EvalAltResult::ErrorFunctionNotFound(call, _) => {
            call.contains("(()") || call.contains(" ()")
        }
        EvalAltResult::ErrorMismatchDataType(_, found, _)
        | EvalAltResult::ErrorIndexingType(found, _) => found.starts_with("()"),
        EvalAltResult::ErrorDotExpr(message, _) => message.ends_with("'()'"),
        _ => false,
    }
}

fn push_joined(
    context: &NativeCallContext,
    text: &mut String,
    items: &Sequence,
    separator: &str,
) -> Native<()> {
    for (index, item) in all_items(context, items)?.enumerate() {
        let item = item?;
        text.push_str(if index == 0 { "" } else { separator });
        if item.is_array() {
            push_joined(context, text, &item, separator)?;
        } else {
            text.push_str(&as_text(context.engine(), &item).map_err(thrown)?);
        }
        check_bytes(text.len())?;
    }
    Ok(())
}
