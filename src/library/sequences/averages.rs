//! `mean` and `median`.

use rhai::plugin::*;
use rhai::{Array, FnPtr};

use super::totals::add_up;
use crate::language::Native;
use crate::language::callback::Callback;
use crate::language::host::thrown;
use crate::language::integers::{compare, mismatch, to_float};
use crate::language::values::iteration::{Sequence, push, refuse_endless, to_array, visit_all};

#[export_module]
pub mod averages {
    /// The mean of some numbers, or of what `term` makes of each item, as a float.
    ///
    /// ```console
    /// >> [[3, 4, 4, 6].mean(), ["to", "be", "or", "not"].mean(|word| word.length)]
    /// => [4.25, 2.25]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn mean(context: NativeCallContext, items: &mut Sequence) -> Native<f64> {
        mean_of_terms(&context, items, |item, _| Ok(item.clone()))
    }

    #[rhai_fn(name = "mean", pure, return_raw)]
    pub fn mean_of(context: NativeCallContext, items: &mut Sequence, term: FnPtr) -> Native<f64> {
        let term = Callback::new(&context, term);
        mean_of_terms(&context, items, |item, index| term.on_item(&context, item, index))
    }

    /// The middle one of some numbers, or of what `term` makes of each item. Of an even number of them, it is the
    /// mean of the two in the middle.
    ///
    /// ```console
    /// >> [[9, 3, 4].median(), [9, 3, 4, 5].median()]
    /// => [4, 4.5]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn median(context: NativeCallContext, items: &mut Sequence) -> Native<AnyNumber> {
        middle(&context, to_array(&context, items)?)
    }

    #[rhai_fn(name = "median", pure, return_raw)]
    pub fn median_of(
        context: NativeCallContext,
        items: &mut Sequence,
        term: FnPtr,
    ) -> Native<AnyNumber> {
        let (term, mut terms) = (Callback::new(&context, term), Array::new());
        visit_all(&context, items, |item, index| {
            push(&mut terms, term.on_item(&context, item, index)?)
        })?;
        middle(&context, terms)
    }
}

/// An integer, a float or a fraction.
type AnyNumber = Dynamic;

fn mean_of_terms(
    context: &NativeCallContext,
    items: &mut Sequence,
    term_of: impl Fn(&mut Dynamic, usize) -> Native<Dynamic>,
) -> Native<f64> {
    refuse_endless(context, items)?;
    let count = std::cell::Cell::new(0_i64);
    let sum = add_up(context, items, |item, index| {
        count.set(count.get() + 1);
        let term = term_of(item, index)?;
        if to_float(&term).is_some() {
            Ok(term)
        } else {
            Err(mismatch(context.engine(), "a number", &term))
        }
    })?;
    if count.get() == 0 {
        return Err(thrown("there are no items, and so there is no mean"));
    }
    Ok(to_float(&sum).expect("numbers add up to a number") / count.get() as f64)
}

fn middle(context: &NativeCallContext, mut numbers: Array) -> Native<AnyNumber> {
    if let Some(other) = numbers.iter().find(|item| compare(item, item).is_none()) {
        return Err(match to_float(other) {
            Some(_) => thrown("one of the numbers is NaN, and so there is no median"),
            None => mismatch(context.engine(), "a number", other),
        });
    }
    if numbers.is_empty() {
        return Err(thrown("there are no items, and so there is no median"));
    }
    numbers.sort_unstable_by(|left, right| compare(left, right).expect("they are numbers"));
    let half = numbers.len() / 2;
    if numbers.len() % 2 == 1 {
        return Ok(numbers.swap_remove(half));
    }
    mean_of_terms(
        context,
        &mut numbers[half - 1..=half].to_vec().into(),
        |item, _| Ok(item.clone()),
    )
    .map(Into::into)
}
