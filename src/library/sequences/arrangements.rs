//! Permutations and combinations, in Ruby's order: ascending by the places of the items.

use std::rc::Rc;

use rhai::Array;
use rhai::plugin::*;

use super::{AnyInt, expect_count};
use crate::language::Native;
use crate::language::values::iteration::{Items, Sequence, to_array};
use crate::language::values::lazy::{Laziness, Lazy};
use crate::language::values::parts::with_parts;

#[export_module]
pub mod arrangements {
    /// Every order of the items, or of any `count` of them, as arrays that are made one at a time.
    ///
    /// ```console
    /// >> permutations("abc").map(|letters| letters.join())
    /// => ["abc", "acb", "bac", "bca", "cab", "cba"]
    /// >> (1..=50).permutations(3).find(|a, b, c| a * a + b * b == c * c)
    /// => [3, 4, 5]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn permutations(context: NativeCallContext, items: &mut Sequence) -> Native<Lazy> {
        let all = to_array(&context, items)?;
        Ok(arranged(all.len(), all, next_permutation))
    }

    #[rhai_fn(name = "permutations", pure, return_raw)]
    pub fn permutations_of(
        context: NativeCallContext,
        items: &mut Sequence,
        count: AnyInt,
    ) -> Native<Lazy> {
        choices(&context, items, &count, next_permutation)
    }

    /// Every choice of `count` of the items, as arrays that are made one at a time.
    ///
    /// ```console
    /// >> (1..=4).combinations(3).to_array()
    /// => [[1, 2, 3], [1, 2, 4], [1, 3, 4], [2, 3, 4]]
    /// ```
    #[rhai_fn(pure, return_raw)]
    pub fn combinations(
        context: NativeCallContext,
        items: &mut Sequence,
        count: AnyInt,
    ) -> Native<Lazy> {
        choices(&context, items, &count, next_combination)
    }
}

/// Steps to the next arrangement, and returns false after the last. `places` holds indexes of the
/// items, of which the first `count` are the chosen ones.
type Advance = fn(places: &mut [usize], count: usize) -> bool;

fn choices(
    context: &NativeCallContext,
    items: &mut Sequence,
    count: &AnyInt,
    advance: Advance,
) -> Native<Lazy> {
    let count = expect_count(context.engine(), count)?;
    Ok(arranged(count, to_array(context, items)?, advance))
}

fn arranged(count: usize, items: Array, advance: Advance) -> Lazy {
    let items = Rc::new(items);
    Lazy::new(Laziness::Eager, move |engine, extent| {
        let (items, mut has_more) = (items.clone(), count <= items.len());
        let mut places: Vec<usize> = (0..items.len()).collect();
        let arrays = std::iter::from_fn(move || {
            if !has_more {
                return None;
            }
            let chosen: Array =
                places.get(..count)?.iter().map(|&place| items[place].clone()).collect();
            has_more = advance(&mut places, count);
            Some(with_parts(chosen))
        });
        Ok(extent.limit(Items::from_values(engine, arrays)))
    })
}

/// Steps to the next permutation. From the last chosen place backwards, it looks for one that can
/// be swapped with the next greater index after it. The indexes that are not chosen stay in
/// ascending order.
fn next_permutation(places: &mut [usize], count: usize) -> bool {
    for at in (0..count).rev() {
        let (current, later) = (places[at], &places[at + 1..]);
        let greater = at + 1 + later.partition_point(|&place| place < current);
        if greater < places.len() {
            places.swap(at, greater);
            return true;
        }
        places[at..].rotate_left(1);
    }
    false
}

/// Steps to the next combination: the last index that can grow does, and those after it follow on.
fn next_combination(places: &mut [usize], count: usize) -> bool {
    let spare = places.len() - count;
    let Some(at) = (0..count).rev().find(|&at| places[at] < at + spare) else { return false };
    let first = places[at] + 1;
    for (place, next) in places[at..count].iter_mut().zip(first..) {
        *place = next;
    }
    true
}
