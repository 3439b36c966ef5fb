//! Ruby's iteration methods for ranges, and for anything else that a `for` loop takes.

use std::any::TypeId;
use std::cmp::Ordering;
use std::ops::{Range, RangeInclusive};

use rhai::plugin::*;
use rhai::{Array, FnPtr, Scope};

use super::growth::{MAX_ITEMS, check_length};
use super::ranges::BigRange;
use super::{histogram, is_truthy};
use crate::bars;
use crate::numbers::{Factors, Operator};
use crate::script::host::thrown;
use crate::script::integers::{self, Int, answer, extreme, mismatch};
use crate::script::{Host, Native};

/// Anything that a `for` loop takes.
type Sequence = Dynamic;
pub type Items = Box<dyn Iterator<Item = Native<Dynamic>>>;

pub fn install(engine: &mut Engine) {
    let mut loops = Module::new();
    loops.set_iter_result(TypeId::of::<BigRange>(), |range| range.cast::<BigRange>().items());
    loops.set_iter_result(TypeId::of::<Factors>(), |factors| divisors(factors.cast()));
    engine.register_global_module(loops.into());
}

#[export_module]
pub mod sequences {
    /// An array of what `transform` makes of each item.
    ///
    /// ```console
    /// >> (1..=6).map(|n| fib(n))
    /// => [1, 1, 2, 3, 5, 8]
    /// ```
    #[rhai_fn(return_raw)]
    pub fn map(context: NativeCallContext, items: Sequence, transform: FnPtr) -> Native<Array> {
        check_range_length(&items)?;
        let mut results = Array::new();
        for (index, item) in iterate(context.engine(), items)?.enumerate() {
            results.push(call(&context, &transform, item?, index)?);
        }
        Ok(results)
    }

    /// An array of the items that `keep` takes.
    ///
    /// ```console
    /// >> (1..20).filter(|n| n % 6 == 0)
    /// => [6, 12, 18]
    /// ```
    #[rhai_fn(return_raw)]
    pub fn filter(context: NativeCallContext, items: Sequence, keep: FnPtr) -> Native<Array> {
        let mut kept = Array::new();
        for (index, item) in iterate(context.engine(), items)?.enumerate() {
            let item = item?;
            if is_truthy(&call(&context, &keep, item.clone(), index)?) {
                kept.push(item);
                check_length(kept.len())?;
            }
        }
        Ok(kept)
    }

    /// Calls `action` with each item.
    ///
    /// ```console
    /// >> (1..3).each(|n| puts n)
    /// 1
    /// 2
    /// => nil
    /// ```
    #[rhai_fn(return_raw)]
    pub fn each(context: NativeCallContext, items: Sequence, action: FnPtr) -> Native<()> {
        let mut items = iterate(context.engine(), items)?.enumerate();
        items.try_for_each(|(index, item)| call(&context, &action, item?, index).map(drop))
    }

    /// The sum of the items, which must be numbers; 0 if there are none.
    ///
    /// ```console
    /// >> (1..=10 ** 12).sum()
    /// => 500000000000500000000000
    /// >> 28.factors().sum()
    /// => 56
    /// ```
    #[rhai_fn(return_raw)]
    pub fn sum(context: NativeCallContext, items: Sequence) -> Native<Dynamic> {
        let engine = context.engine();
        if let Some(range) = BigRange::of(&items) {
            let ends = &range.start * 2 + range.length() - 1;
            let doubled =
                Operator::Multiply.on_big(&ends, &range.length(), &Host::of(engine).interrupt);
            return answer(doubled.map(|doubled| doubled / 2));
        }
        let add = |sum, item: Native<Dynamic>| integers::apply(engine, Operator::Add, &sum, &item?);
        iterate(engine, items)?.try_fold(Dynamic::ZERO, add)
    }

    /// The items as an array.
    ///
    /// ```console
    /// >> (1..4).to_array()
    /// => [1, 2, 3]
    /// >> 12.factors().to_array()
    /// => [1, 2, 3, 4, 6, 12]
    /// ```
    #[rhai_fn(return_raw)]
    pub fn to_array(context: NativeCallContext, items: Sequence) -> Native<Array> {
        check_range_length(&items)?;
        iterate(context.engine(), items)?.collect()
    }

    /// The least item of an array, or `nil` if it is empty.
    ///
    /// ```console
    /// >> [3, 2 ** 70, 1.5].min()
    /// => 1.5
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn min(context: NativeCallContext, array: &mut Array) -> Native<Dynamic> {
        extreme(context.engine(), array, Ordering::Less)
    }

    /// The greatest item of an array, or `nil` if it is empty.
    ///
    /// ```console
    /// >> [3, 2 ** 70, 1.5].max()
    /// => 1180591620717411303424
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn max(context: NativeCallContext, array: &mut Array) -> Native<Dynamic> {
        extreme(context.engine(), array, Ordering::Greater)
    }

    /// Prints how often each value occurs, as bars. Many different numbers are grouped, and a map is
    /// taken as labels with their counts.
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
        let rows = histogram::rows(context.engine(), values)?;
        Host::of(context.engine()).talk(|console| console.write(&bars::draw(&rows)))
    }

    #[rhai_fn(name = "length", get = "length", pure)]
    pub fn array_length(array: &mut Array) -> i64 {
        array.len() as i64
    }
}

fn check_range_length(items: &Dynamic) -> Native<()> {
    BigRange::of(items)
        .map_or(Ok(()), |range| check_length(range.length().try_into().unwrap_or(usize::MAX)))
}

fn divisors(factors: Factors) -> Items {
    Box::new(factors.map(|divisor| divisor.map(|divisor| Int(divisor).into()).map_err(thrown)))
}

/// Calls back as Rhai's array functions do: with the item as `this` or as the first argument, and
/// with its index if the function takes one more.
fn call(
    context: &NativeCallContext<'_>,
    function: &FnPtr,
    mut item: Dynamic,
    index: usize,
) -> Native<Dynamic> {
    match function.call_raw(context, None, [item.clone()]) {
        Err(error) if is_not_found(&error, function) => {
            let index = [Dynamic::from_int(index as i64)];
            function.call_raw_with_extra_args(
                context.fn_name(),
                context,
                Some(&mut item),
                [],
                index,
                Some(0),
            )
        }
        result => result,
    }
}

fn is_not_found(error: &EvalAltResult, function: &FnPtr) -> bool {
    matches!(error, EvalAltResult::ErrorFunctionNotFound(call, _) if call.starts_with(function.fn_name()))
}

pub fn iterate(engine: &Engine, sequence: Dynamic) -> Native<Items> {
    let sequence = sequence.flatten();
    let items: Items = if sequence.is_array() {
        Box::new(sequence.cast::<Array>().into_iter().map(Ok))
    } else if sequence.is::<Range<i64>>() {
        Box::new(sequence.cast::<Range<i64>>().map(|number| Ok(number.into())))
    } else if sequence.is::<RangeInclusive<i64>>() {
        Box::new(sequence.cast::<RangeInclusive<i64>>().map(|number| Ok(number.into())))
    } else if sequence.is::<BigRange>() {
        sequence.cast::<BigRange>().items()
    } else if sequence.is::<Factors>() {
        divisors(sequence.cast())
    } else {
        Box::new(collect_with_a_loop(engine, sequence)?.into_iter().map(Ok))
    };
    let interrupt = Host::of(engine).interrupt.clone();
    Ok(Box::new(items.map(move |item| interrupt.check().map_err(thrown).and(item))))
}

/// Rhai keeps its other iterators, such as that of `range(0, 10, 2)`, to itself.
fn collect_with_a_loop(engine: &Engine, sequence: Dynamic) -> Native<Array> {
    let refusal = mismatch(engine, "a range or an array", &sequence);
    let mut scope = Scope::new();
    scope.push_dynamic("sequence", sequence);
    let script = format!(
        "let all = []; for (x, i) in sequence {{ all.push(x); if i == {MAX_ITEMS} {{ break }} }} all"
    );
    let items: Array = engine.eval_with_scope(&mut scope, &script).map_err(|_| refusal)?;
    check_length(items.len())?;
    Ok(items)
}
