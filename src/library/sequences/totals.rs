//! Functions that make one result from all items, such as `count`, `sum`, `reduce` and `join`.

use rhai::plugin::*;
use rhai::{Array, FnPtr};

use super::AnyInt;
use crate::language::callback::Callback;
use crate::language::host::{check_stack, thrown};
use crate::language::integers::{self, Int, answer, mismatch};
use crate::language::rhai_quirks::errors::is_about_nil;
use crate::language::values::equality::equal;
use crate::language::values::inspect::as_text;
use crate::language::values::iteration::{self, Sequence, refuse_endless, visit_all};
use crate::language::values::list::is_array_or_list;
use crate::language::values::ranges::BigRange;
use crate::language::values::sizes::check_bytes;
use crate::language::values::total::Total;
use crate::language::{Host, Native};
use crate::library::histogram;
use crate::numbers::Operator;
use crate::support::bars;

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
        match iteration::length(items) {
            Some(length) => Ok((length as i64).into()),
            None => count_where(&context, items, |_, _| Ok(true)).map(Into::into),
        }
    }

    #[rhai_fn(name = "count", pure, return_raw)]
    pub fn count_passing(
        context: NativeCallContext,
        items: &mut Sequence,
        test: FnPtr,
    ) -> Native<i64> {
        let test = Callback::new(&context, test);
        let mut test = test.item_calls(&context);
        count_where(&context, items, |item, index| test.holds(item, index))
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
        let small =
            items.read_lock::<Array>().and_then(|array| array.iter().try_fold(0, add_small));
        match small {
            Some(sum) => Ok(sum.into()),
            None => add_up(&context, items, |item, _| Ok(item.clone())),
        }
    }

    #[rhai_fn(name = "sum", pure, return_raw)]
    pub fn sum_of(
        context: NativeCallContext,
        items: &mut Sequence,
        term: FnPtr,
    ) -> Native<Dynamic> {
        let term = Callback::new(&context, term);
        let mut term = term.item_calls(&context);
        add_up(&context, items, |item, index| term.call(item, index))
    }

    /// The product of the items; 1 if there are none.
    ///
    /// ```console
    /// >> digits(4297).product()
    /// => 504
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn product(context: NativeCallContext, items: &mut Sequence) -> Native<Dynamic> {
        fold(&context, items, Dynamic::ONE, |product, item, _| {
            integers::apply(context.engine(), Operator::Multiply, &product, item)
        })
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
        let combine = Callback::indexed(&context, combine, items);
        fold(&context, items, Dynamic::UNIT, |result, item, index| {
            match combine.on_item_after(&context, Some(result), item, index) {
                Err(error) if index == 0 && is_about_nil(error.unwrap_inner()) => Ok(item.clone()),
                other => other,
            }
        })
    }

    #[rhai_fn(name = "reduce", pure, return_raw)]
    pub fn reduce_from(
        context: NativeCallContext,
        items: &mut Sequence,
        combine: FnPtr,
        initial: Dynamic,
    ) -> Native<Dynamic> {
        let combine = Callback::indexed(&context, combine, items);
        fold(&context, items, initial, |result, item, index| {
            combine.on_item_after(&context, Some(result), item, index)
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
        let combine = Callback::new(&context, combine);
        fold(&context, items, Dynamic::UNIT, |result, item, index| match index {
            0 => Ok(item.clone()),
            _ => combine.on_item_after(&context, Some(result), item, index),
        })
    }

    #[rhai_fn(name = "inject", pure, return_raw)]
    pub fn inject_from(
        context: NativeCallContext,
        items: &mut Sequence,
        initial: Dynamic,
        combine: FnPtr,
    ) -> Native<Dynamic> {
        let combine = Callback::new(&context, combine);
        fold(&context, items, initial, |result, item, index| {
            combine.on_item_after(&context, Some(result), item, index)
        })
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
    /// @in-ruby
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

fn fold(
    context: &NativeCallContext,
    items: &mut Sequence,
    mut result: Dynamic,
    combine: impl Fn(Dynamic, &mut Dynamic, usize) -> Native<Dynamic>,
) -> Native<Dynamic> {
    visit_all(context, items, |item, index| {
        result = combine(result.take(), item, index)?;
        Ok(())
    })?;
    Ok(result)
}

fn count_where(
    context: &NativeCallContext,
    items: &mut Sequence,
    mut test: impl FnMut(&mut Dynamic, usize) -> Native<bool>,
) -> Native<i64> {
    let mut count = 0;
    visit_all(context, items, |item, index| {
        count += i64::from(test(item, index)?);
        Ok(())
    })?;
    Ok(count)
}

/// Adds up what `term_of` makes of each item.
pub fn add_up(
    context: &NativeCallContext,
    items: &mut Sequence,
    mut term_of: impl FnMut(&mut Dynamic, usize) -> Native<Dynamic>,
) -> Native<Dynamic> {
    let mut total = Total::zero();
    visit_all(context, items, |item, index| total.add(context.engine(), &term_of(item, index)?))?;
    Ok(total.into_value())
}

fn push_joined(
    context: &NativeCallContext,
    text: &mut String,
    items: &mut Sequence,
    separator: &str,
) -> Native<()> {
    check_stack(context.engine())?;
    visit_all(context, items, |item, index| {
        text.push_str(if index == 0 { "" } else { separator });
        if is_array_or_list(item) {
            push_joined(context, text, item, separator)?;
        } else {
            text.push_str(&as_text(context.engine(), item).map_err(thrown)?);
        }
        check_bytes(text.len())
    })
}
