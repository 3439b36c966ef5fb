//! The one way to go through anything that a `for` loop takes.

pub mod lazy;

use std::ops::ControlFlow;

use num_traits::ToPrimitive;
use rhai::{Array, Blob, Dynamic, Engine, ImmutableString, NativeCallContext};

use super::hash::{Hash, Set};
use super::heap::Heap;
use super::list::List;
use super::ranges::{BigRange, small_range};
use super::sizes::check_length;
use crate::games::solver::Candidates;
use crate::language::host::{EngineTag, thrown};
use crate::language::integers::{Int, mismatch};
use crate::language::{Host, Native};
use crate::numbers::Factors;
use lazy::{Extent, Laziness, Lazy};

/// Anything that a `for` loop takes.
pub type Sequence = Dynamic;

type NextItem = dyn FnMut(&NativeCallContext) -> Native<Option<Dynamic>>;

/// One pass through a sequence. Each step needs a context, since a lazy sequence calls closures.
pub struct Items(Box<NextItem>);

impl Items {
    pub fn new(next: impl FnMut(&NativeCallContext) -> Native<Option<Dynamic>> + 'static) -> Self {
        Self(Box::new(next))
    }

    pub fn of(engine: &Engine, sequence: Sequence) -> Native<Self> {
        let sequence = sequence.flatten();
        Ok(if sequence.is_array() {
            Self::from_values(engine, sequence.cast::<Array>())
        } else if let Some(items) = Self::of_range(engine, &sequence) {
            items
        } else if sequence.is_string() {
            Self::from_values(engine, Vec::from_iter(sequence.cast::<ImmutableString>().chars()))
        } else if sequence.is_blob() {
            Self::from_values(engine, sequence.cast::<Blob>().into_iter().map(i64::from))
        } else if sequence.is::<Hash>() {
            Self::from_values(engine, sequence.cast::<Hash>().pairs())
        } else if sequence.is::<Set>() {
            Self::from_values(engine, sequence.cast::<Set>().items())
        } else if let Some(list) = List::within(&sequence) {
            // The list is read as the loop goes, so items that are pushed meanwhile are seen too.
            let item = move |index| list.items().map(|items| items.get(index).cloned()).transpose();
            Self::from_results(engine, (0..).map_while(item))
        } else if sequence.is::<Heap>() {
            Self::from_values(engine, sequence.cast::<Heap>().items(engine)?)
        } else if sequence.is::<Candidates>() {
            Self::from_values(engine, sequence.cast::<Candidates>())
        } else if sequence.is::<Lazy>() {
            sequence.cast::<Lazy>().start(engine, Extent::All)?
        } else if sequence.is::<Factors>() {
            let divisors = sequence.cast::<Factors>();
            Self::from_results(
                engine,
                divisors.map(|divisor| Ok(Int(divisor.map_err(thrown)?).into())),
            )
        } else {
            let items = EngineTag::of(engine).natives.standard_items(&sequence);
            Self::from_results(
                engine,
                items.ok_or_else(|| mismatch(engine, "a sequence", &sequence))?,
            )
        })
    }

    fn of_range(engine: &Engine, value: &Dynamic) -> Option<Self> {
        // Plain ranges skip the big arithmetic, since most loops are over them and many are short.
        if let Some(range) = small_range(value) {
            return Some(Self::from_values(engine, range));
        }
        let range = BigRange::of(value)?;
        let small = range.start.to_i64().zip(range.step.to_i64());
        let count = range.length().and_then(|length| length.to_u64()).unwrap_or(u64::MAX);
        Some(Self::from_values(
            engine,
            (0..count).map(move |index| {
                let item = small.and_then(|(start, step)| {
                    step.checked_mul(index.try_into().ok()?)?.checked_add(start)
                });
                item.map_or_else(
                    || Int(&range.start + &range.step * index).into(),
                    Dynamic::from_int,
                )
            }),
        ))
    }

    pub fn from_values(
        engine: &Engine,
        values: impl IntoIterator<Item: Into<Dynamic>, IntoIter: 'static>,
    ) -> Self {
        Self::from_results(engine, values.into_iter().map(|value| Ok(value.into())))
    }

    fn from_results(
        engine: &Engine,
        mut results: impl Iterator<Item = Native<Dynamic>> + 'static,
    ) -> Self {
        let interrupt = Host::of(engine).interrupt.clone();
        Self::new(move |_| {
            interrupt.check().map_err(thrown)?;
            results.next().transpose()
        })
    }

    #[inline]
    pub fn next(&mut self, context: &NativeCallContext) -> Native<Option<Dynamic>> {
        self.0(context)
    }

    pub fn iter(&mut self, context: &NativeCallContext) -> impl Iterator<Item = Native<Dynamic>> {
        std::iter::from_fn(move || self.next(context).transpose())
    }

    /// Applies `change` to each item and its index, and keeps the results that are not `None`.
    pub fn filter_map(
        mut self,
        mut change: impl FnMut(&NativeCallContext, Dynamic, usize) -> Native<Option<Dynamic>> + 'static,
    ) -> Self {
        let mut seen = 0;
        Self::new(move |context| {
            while let Some(item) = self.next(context)? {
                seen += 1;
                if let Some(result) = change(context, item, seen - 1)? {
                    return Ok(Some(result));
                }
            }
            Ok(None)
        })
    }
}

/// Gives `visit` each item and its index, until it breaks. An array's items are not copied.
#[inline]
pub fn visit_items<Found>(
    context: &NativeCallContext,
    sequence: &mut Sequence,
    mut visit: impl FnMut(&mut Dynamic, usize) -> Native<ControlFlow<Found>>,
) -> Native<Option<Found>> {
    if let Some(mut array) = sequence.write_lock::<Array>() {
        let host = Host::of(context.engine());
        for (index, item) in array.iter_mut().enumerate() {
            host.interrupt.check().map_err(thrown)?;
            if let ControlFlow::Break(found) = visit(item, index)? {
                return Ok(Some(found));
            }
        }
        return Ok(None);
    }
    for (index, item) in Items::of(context.engine(), sequence.clone())?.iter(context).enumerate() {
        if let ControlFlow::Break(found) = visit(&mut item?, index)? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// Gives `visit` every item and its index. An endless sequence is an error.
#[inline]
pub fn visit_all(
    context: &NativeCallContext,
    sequence: &mut Sequence,
    mut visit: impl FnMut(&mut Dynamic, usize) -> Native<()>,
) -> Native<()> {
    refuse_endless(context, sequence)?;
    visit_items::<()>(context, sequence, |item, index| {
        visit(item, index).map(ControlFlow::Continue)
    })?;
    Ok(())
}

pub fn refuse_endless(context: &NativeCallContext, sequence: &Sequence) -> Native<()> {
    if laziness(sequence) == Laziness::Endless {
        let name = context.fn_name();
        return Err(thrown(format!(
            "`{name}` needs every item, and this sequence is endless; use `take` or `take_while` first"
        )));
    }
    Ok(())
}

pub fn to_array(context: &NativeCallContext, sequence: &Sequence) -> Native<Array> {
    if let Some(array) = sequence.read_lock::<Array>() {
        return check_length(array.len()).map(|()| array.clone());
    }
    refuse_endless(context, sequence)?;
    check_length(length(sequence).unwrap_or(0))?;
    collect(Items::of(context.engine(), sequence.flatten_clone())?.iter(context))
}

pub fn collect(items: impl Iterator<Item = Native<Dynamic>>) -> Native<Array> {
    let mut array = Array::new();
    for item in items {
        push(&mut array, item?)?;
    }
    Ok(array)
}

/// Adds to an array that is being made, within the limit on its length.
#[inline]
pub fn push(array: &mut Array, item: Dynamic) -> Native<()> {
    check_length(array.len() + 1)?;
    array.push(item);
    Ok(())
}

/// Returns the number of items of an array, a `List`, or a range with an end.
pub fn length(sequence: &Sequence) -> Option<usize> {
    if let Some(list) = List::within(sequence) {
        return list.items().ok().map(|items| items.len());
    }
    match sequence.read_lock::<Array>() {
        Some(array) => Some(array.len()),
        None => Some(BigRange::of(sequence)?.length()?.try_into().unwrap_or(usize::MAX)),
    }
}

pub fn laziness(sequence: &Sequence) -> Laziness {
    match sequence.read_lock::<Lazy>() {
        Some(lazy) => lazy.laziness,
        None if BigRange::of(sequence).is_some_and(|range| range.is_endless()) => Laziness::Endless,
        None => Laziness::Eager,
    }
}
