//! Ranges with ends of any size, and the length of every range.

use std::any::TypeId;
use std::ops::{Range, RangeInclusive};

use num_bigint::BigInt;
use num_traits::Zero;
use rhai::plugin::*;

use super::sequences::Items;
use crate::numbers::to_decimal;
use crate::script::host::thrown;
use crate::script::integers::{Big, Int, compare, expect_integer};
use crate::script::{Host, Native};

type AnyInt = Dynamic;

/// A range with an end beyond 64 bits, or any range while it is being measured.
#[derive(Debug, Clone)]
pub struct BigRange {
    pub start: BigInt,
    end: BigInt,
    includes_end: bool,
}

impl BigRange {
    pub fn of(value: &Dynamic) -> Option<Self> {
        let small = |start: i64, end: i64, includes_end| Self {
            start: start.into(),
            end: end.into(),
            includes_end,
        };
        (value.read_lock::<Range<i64>>().map(|range| small(range.start, range.end, false)))
            .or_else(|| {
                value
                    .read_lock::<RangeInclusive<i64>>()
                    .map(|range| small(*range.start(), *range.end(), true))
            })
            .or_else(|| value.read_lock::<Self>().map(|range| range.clone()))
    }

    pub fn length(&self) -> BigInt {
        (&self.end - &self.start + u8::from(self.includes_end)).max(BigInt::zero())
    }

    pub fn items(self) -> Items {
        let stop = &self.start + self.length();
        let numbers = std::iter::successors(Some(self.start), |number| Some(number + 1));
        Box::new(
            numbers.take_while(move |number| *number < stop).map(|number| Ok(Int(number).into())),
        )
    }

    fn contains(&self, number: &Dynamic) -> bool {
        let against = |bound: &BigInt| compare(number, &Int(bound.clone()).into());
        against(&self.start).is_some_and(|order| order.is_ge())
            && against(&self.end)
                .is_some_and(|order| order.is_lt() || (order.is_eq() && self.includes_end))
    }
}

pub fn install(engine: &mut Engine) {
    let [small, big] = [TypeId::of::<i64>(), TypeId::of::<Big>()];
    for (symbol, includes_end) in [("..", false), ("..=", true)] {
        for types in [[small, big], [big, small], [big, big]] {
            engine.register_raw_fn(symbol, types, move |context, ends| {
                let end = |index: usize| {
                    expect_integer(context.engine(), ends[index]).map(|end| (*end).clone())
                };
                Ok(BigRange { start: end(0)?, end: end(1)?, includes_end })
            });
        }
    }
    engine.register_type_with_name::<BigRange>("bigrange");
    engine.register_global_module(exported_module!(ranges).into());
}

#[export_module]
mod ranges {
    #[rhai_fn(name = "length", get = "length")]
    pub fn range_length(range: Range<i64>) -> AnyInt {
        length_of(&Dynamic::from(range))
    }

    #[rhai_fn(name = "length", get = "length")]
    pub fn inclusive_range_length(range: RangeInclusive<i64>) -> AnyInt {
        length_of(&Dynamic::from(range))
    }

    #[rhai_fn(name = "length", get = "length")]
    pub fn big_range_length(range: BigRange) -> AnyInt {
        Int(range.length()).into()
    }

    #[rhai_fn(name = "contains")]
    pub fn range_contains(_range: Range<i64>, _value: Big) -> bool {
        false
    }

    #[rhai_fn(name = "contains")]
    pub fn inclusive_range_contains(_range: RangeInclusive<i64>, _value: Big) -> bool {
        false
    }

    #[rhai_fn(name = "contains")]
    pub fn big_range_contains(range: BigRange, value: AnyInt) -> bool {
        range.contains(&value)
    }

    #[rhai_fn(name = "==")]
    pub fn big_ranges_equal(left: BigRange, right: BigRange) -> bool {
        (left.start, left.end, left.includes_end) == (right.start, right.end, right.includes_end)
    }

    #[rhai_fn(name = "!=")]
    pub fn big_ranges_differ(left: BigRange, right: BigRange) -> bool {
        !big_ranges_equal(left, right)
    }

    #[rhai_fn(name = "to_string", name = "to_debug", return_raw)]
    pub fn show_big_range(context: NativeCallContext, range: BigRange) -> Native<String> {
        let interrupt = &Host::of(context.engine()).interrupt;
        let [start, end] =
            [&range.start, &range.end].map(|end| to_decimal(end, interrupt).map_err(thrown));
        Ok(format!("{}{}{}", start?, if range.includes_end { "..=" } else { ".." }, end?))
    }
}

fn length_of(range: &Dynamic) -> Dynamic {
    Int(BigRange::of(range).map(|range| range.length()).unwrap_or_default()).into()
}
