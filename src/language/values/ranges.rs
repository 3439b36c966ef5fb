//! Ranges with ends of any size, with a step, or with no end.

use std::any::TypeId;
use std::ops::{Range, RangeInclusive};

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};
use rhai::plugin::*;

use crate::language::host::thrown;
use crate::language::integers::{Big, Int, compare, expect_integer, integer, mismatch, to_float};
use crate::language::rhai_quirks::{GETTER_PREFIX, MARK, OPEN_RANGE_END};
use crate::language::{Host, Native};
use crate::numbers::to_decimal;
use crate::support::platform::ValueTag;

type AnyInt = Dynamic;

/// Rhai represents `5..` as a range that ends at `i64::MAX`. This tag marks a range that really has that end.
const HAS_END: ValueTag = MARK;

/// A range with an end beyond 64 bits. Any other range is also converted to this form for calculations.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BigRange {
    pub start: BigInt,
    pub end: Option<BigInt>,
    pub includes_end: bool,
    /// The step is never 0.
    pub step: BigInt,
}

/// The result of `range(from, to, step)` and `step`. Rhai's own type for this loses its last item
/// near the end of `i64`.
#[derive(Debug, Clone)]
pub struct StepRange(BigRange);

/// Returns `None` unless the value is a range of small integers, with an end and no step.
#[inline]
pub fn small_range(value: &Dynamic) -> Option<Range<i64>> {
    if let Some(range) = value.read_lock::<Range<i64>>() {
        return if range.end == OPEN_RANGE_END { None } else { Some(range.clone()) };
    }
    let range = value.read_lock::<RangeInclusive<i64>>()?;
    if *range.end() == OPEN_RANGE_END { None } else { Some(*range.start()..range.end() + 1) }
}

impl BigRange {
    pub fn of(value: &Dynamic) -> Option<Self> {
        let small = |start: i64, end: i64, includes_end| Self {
            start: start.into(),
            end: if end != OPEN_RANGE_END || value.tag() == HAS_END {
                Some(end.into())
            } else {
                None
            },
            includes_end,
            step: BigInt::one(),
        };
        if let Some(range) = value.read_lock::<Range<i64>>() {
            return Some(small(range.start, range.end, false));
        }
        if let Some(range) = value.read_lock::<RangeInclusive<i64>>() {
            return Some(small(*range.start(), *range.end(), true));
        }
        if let Some(range) = value.read_lock::<Self>() {
            return Some(range.clone());
        }
        value.read_lock::<StepRange>().map(|range| range.0.clone())
    }

    pub fn is_endless(&self) -> bool {
        self.end.is_none()
    }

    pub fn length(&self) -> Option<BigInt> {
        let distance =
            (self.end.as_ref()? - &self.start) * self.step.signum() + u8::from(self.includes_end);
        Some(distance.div_ceil(&self.step.abs()).max(BigInt::zero()))
    }

    /// Returns the item that comes after `skipped` others.
    pub fn item(&self, skipped: &BigInt) -> Option<BigInt> {
        let exists = !skipped.is_negative() && self.length().is_none_or(|length| *skipped < length);
        if exists { Some(&self.start + skipped * &self.step) } else { None }
    }

    pub fn stepped(self, step: &BigInt) -> Native<Dynamic> {
        if step.is_zero() {
            return Err(thrown("the step cannot be zero"));
        }
        Ok(Dynamic::from(StepRange(Self { step: self.step * step, ..self })))
    }

    fn contains(&self, number: &Dynamic) -> bool {
        if !self.step.is_one() {
            let skipped =
                integer(number).map(|number| (&*number - &self.start).div_rem(&self.step));
            return skipped
                .is_some_and(|(skipped, rest)| rest.is_zero() && self.item(&skipped).is_some());
        }
        let against = |bound: &BigInt| compare(number, &Int(bound.clone()).into());
        against(&self.start).is_some_and(|order| order.is_ge())
            && self.end.as_ref().is_none_or(|end| {
                against(end)
                    .is_some_and(|order| order.is_lt() || (order.is_eq() && self.includes_end))
            })
    }

    fn show(&self, engine: &Engine) -> Native<String> {
        let interrupt = &Host::of(engine).interrupt;
        let decimal = |number| to_decimal(number, interrupt).map_err(thrown);
        let dots = if self.includes_end && !self.is_endless() { "..=" } else { ".." };
        let ends = format!(
            "{}{dots}{}",
            decimal(&self.start)?,
            self.end.as_ref().map_or(Ok(String::new()), decimal)?
        );
        Ok(if self.step.is_one() {
            ends
        } else {
            format!("({ends}).step({})", decimal(&self.step)?)
        })
    }
}

/// Makes a range. `end` is `nil` for a range with no end.
fn new_range(
    engine: &Engine,
    start: &Dynamic,
    end: &Dynamic,
    includes_end: bool,
) -> Native<Dynamic> {
    if let (Ok(start), Ok(end)) = (start.as_int(), end.as_int()) {
        let mut range =
            if includes_end { Dynamic::from(start..=end) } else { Dynamic::from(start..end) };
        if end == OPEN_RANGE_END {
            range.set_tag(HAS_END);
        }
        return Ok(range);
    }
    let (start, end) =
        (BigInt::clone(&*expect_integer(engine, start)?), integer(end).map(|end| (*end).clone()));
    Ok(Dynamic::from(BigRange { start, end, includes_end, step: BigInt::one() }))
}

fn expect_range(engine: &Engine, value: &Dynamic) -> Native<BigRange> {
    BigRange::of(value).ok_or_else(|| mismatch(engine, "range", value))
}

pub fn install(engine: &mut Engine) {
    let [small, big, any] = [TypeId::of::<i64>(), TypeId::of::<Big>(), TypeId::of::<Dynamic>()];
    let [open, closed] = [TypeId::of::<Range<i64>>(), TypeId::of::<RangeInclusive<i64>>()];
    let ours = [TypeId::of::<BigRange>(), TypeId::of::<StepRange>()];
    for ends in [[small, small], [small, big], [big, small], [big, big], [big, TypeId::of::<()>()]]
    {
        for (name, includes_end) in [("..", false), ("..=", true), ("range", false)] {
            engine.register_raw_fn(name, ends, move |context, ends| {
                new_range(context.engine(), ends[0], ends[1], includes_end)
            });
        }
        for step in [small, big] {
            engine.register_raw_fn("range", [ends[0], ends[1], step], |context, values| {
                let engine = context.engine();
                let range = expect_range(engine, &new_range(engine, values[0], values[1], false)?)?;
                range.stepped(&*expect_integer(engine, values[2])?)
            });
        }
    }
    for range in [open, closed].into_iter().chain(ours) {
        for step in [small, big] {
            engine.register_raw_fn("range", [range, step], |context, values| {
                expect_range(context.engine(), values[0])?
                    .stepped(&*expect_integer(context.engine(), values[1])?)
            });
        }
        for value in [small, any] {
            engine.register_raw_fn("contains", [range, value], |context, values| {
                contains(context.engine(), values[0], values[1])
            });
        }
        for name in ["length".to_owned(), format!("{GETTER_PREFIX}length")] {
            engine.register_raw_fn(name, [range], |context, values| {
                length(context.engine(), values[0])
            });
        }
    }
    for range in ours {
        for name in ["to_string", "to_debug"] {
            engine.register_raw_fn(name, [range], |context, values| {
                expect_range(context.engine(), values[0])?.show(context.engine())
            });
        }
        for (name, wanted) in [("==", true), ("!=", false)] {
            engine.register_raw_fn(name, [range, range], move |_, ranges| {
                Ok((BigRange::of(ranges[0]) == BigRange::of(ranges[1])) == wanted)
            });
        }
    }
    engine
        .register_type_with_name::<BigRange>("bigrange")
        .register_type_with_name::<StepRange>("range");
}

fn contains(engine: &Engine, range: &Dynamic, value: &Dynamic) -> Native<bool> {
    if let Some(small) = value.as_int().ok().filter(|&small| small != OPEN_RANGE_END) {
        if let Some(range) = range.read_lock::<Range<i64>>() {
            return Ok(range.contains(&small));
        }
        if let Some(range) = range.read_lock::<RangeInclusive<i64>>() {
            return Ok(range.contains(&small));
        }
    }
    to_float(value).ok_or_else(|| mismatch(engine, "a number", value))?;
    Ok(expect_range(engine, range)?.contains(value))
}

fn length(engine: &Engine, range: &Dynamic) -> Native<AnyInt> {
    let length = expect_range(engine, range)?.length();
    Ok(Int(length.ok_or_else(|| thrown("an endless range has no length"))?).into())
}
