//! Going through anything that a `for` loop takes.

use std::any::TypeId;
use std::ops::{Range, RangeInclusive};

use rhai::{Array, Blob, Dynamic, Engine, ImmutableString, Module, NativeCallContext, Scope};

use super::collections::{Hash, Set};
use super::growth::{MAX_ITEMS, check_length};
use super::lazy::{Laziness, Lazy};
use super::ranges::{BigRange, StepRange};
use crate::numbers::Factors;
use crate::script::host::thrown;
use crate::script::integers::{Int, mismatch};
use crate::script::{Host, Native};
use crate::solver::Candidates;

/// Anything that a `for` loop takes.
pub type Sequence = Dynamic;
pub type Items<'a> = Box<dyn Iterator<Item = Native<Dynamic>> + 'a>;
/// Gives the next item. It needs a context, because a lazy sequence calls a script's closures.
pub type Cursor = Box<dyn FnMut(&NativeCallContext) -> Native<Option<Dynamic>>>;

pub fn install(engine: &mut Engine) {
    let mut loops = Module::new();
    for type_id in [
        TypeId::of::<Range<i64>>(),
        TypeId::of::<RangeInclusive<i64>>(),
        TypeId::of::<BigRange>(),
        TypeId::of::<StepRange>(),
        TypeId::of::<Factors>(),
        TypeId::of::<Hash>(),
        TypeId::of::<Set>(),
    ] {
        loops.set_iter_result(type_id, |sequence| {
            plain_items(sequence).unwrap_or_else(|_| unreachable!("the type is listed"))
        });
    }
    engine.register_global_module(loops.into());
}

/// The items, which an array lends without being copied.
pub fn items<'a>(context: &'a NativeCallContext, sequence: &'a Sequence) -> Native<Items<'a>> {
    if let Some(array) = sequence.read_lock::<Array>() {
        let interrupt = Host::of(context.engine()).interrupt.clone();
        let item =
            move |index: usize| interrupt.check().map_err(thrown).map(|()| array[index].clone());
        return Ok(Box::new((0..length(sequence).unwrap_or(0)).map(item)));
    }
    let mut cursor = cursor(context.engine(), sequence.flatten_clone())?;
    Ok(Box::new(std::iter::from_fn(move || cursor(context).transpose())))
}

/// For work that needs every item.
pub fn all_items<'a>(context: &'a NativeCallContext, sequence: &'a Sequence) -> Native<Items<'a>> {
    refuse_endless(context, sequence)?;
    items(context, sequence)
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
    let all = all_items(context, sequence)?;
    check_length(length(sequence).unwrap_or(0))?;
    collect(all)
}

pub fn collect(items: impl Iterator<Item = Native<Dynamic>>) -> Native<Array> {
    let mut array = Array::new();
    for item in items {
        check_length(array.len() + 1)?;
        array.push(item?);
    }
    Ok(array)
}

/// The number of items of an array or a range with an end.
pub fn length(sequence: &Sequence) -> Option<usize> {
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

/// Whether the items are known to be pairs or other arrays.
pub fn has_parts(sequence: &Sequence) -> bool {
    sequence.is::<Hash>() || sequence.read_lock::<Lazy>().is_some_and(|lazy| lazy.has_parts)
}

pub fn cursor(engine: &Engine, sequence: Sequence) -> Native<Cursor> {
    if let Some(lazy) = sequence.read_lock::<Lazy>() {
        return lazy.start(engine);
    }
    let items =
        plain_items(sequence).or_else(|other| collect_with_a_loop(engine, other).map(owned))?;
    Ok(cursor_over(engine, items))
}

pub fn cursor_over(engine: &Engine, mut items: Items<'static>) -> Cursor {
    let interrupt = Host::of(engine).interrupt.clone();
    Box::new(move |_| {
        interrupt.check().map_err(thrown)?;
        items.next().transpose()
    })
}

/// Gives the sequence back if its type is none of these.
pub fn plain_items(sequence: Sequence) -> Result<Items<'static>, Sequence> {
    Ok(if sequence.is_array() {
        owned(sequence.cast::<Array>())
    } else if let Some(range) = BigRange::items_of(&sequence) {
        range
    } else if sequence.is_string() {
        owned(sequence.cast::<ImmutableString>().chars().collect::<Vec<_>>())
    } else if sequence.is_blob() {
        owned(sequence.cast::<Blob>().into_iter().map(i64::from))
    } else if sequence.is::<Hash>() {
        owned(sequence.cast::<Hash>().pairs())
    } else if sequence.is::<Set>() {
        owned(sequence.cast::<Set>().items())
    } else if sequence.is::<Candidates>() {
        owned(sequence.cast::<Candidates>())
    } else if sequence.is::<Factors>() {
        Box::new(
            sequence
                .cast::<Factors>()
                .map(|divisor| divisor.map(|it| Int(it).into()).map_err(thrown)),
        )
    } else {
        return Err(sequence);
    })
}

pub fn owned(items: impl IntoIterator<Item: Into<Dynamic>, IntoIter: 'static>) -> Items<'static> {
    Box::new(items.into_iter().map(|item| Ok(item.into())))
}

/// Rhai keeps its other iterators, such as that of `range(0.0, 1.0, 0.1)`, to itself.
fn collect_with_a_loop(engine: &Engine, sequence: Dynamic) -> Native<Array> {
    let refusal = mismatch(engine, "a sequence", &sequence);
    let mut scope = Scope::new();
    scope.push_dynamic("sequence", sequence);
    let script = format!(
        "let all = []; for (x, i) in sequence {{ all.push(x); if i == {MAX_ITEMS} {{ break }} }} all"
    );
    let items: Array = engine.eval_with_scope(&mut scope, &script).map_err(|_| refusal)?;
    check_length(items.len())?;
    Ok(items)
}
