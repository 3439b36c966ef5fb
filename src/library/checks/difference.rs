//! Finding where two values that are not equal first differ.

use rhai::{Dynamic, Map, NativeCallContext};

use crate::language::Native;
use crate::language::host::thrown;
use crate::language::syntax::lexer::is_word_character;
use crate::language::values::equality::equal;
use crate::language::values::hash::{Hash, Set};
use crate::language::values::inspect::{Layout, inspect, quoted};
use crate::language::values::iteration::to_array;
use crate::language::values::key::Key;
use crate::language::values::list::is_array_or_list;

/// A `List` may hold itself, so the search ends at this depth.
const MAX_DEPTH: usize = 40;
/// In a shorter string, the difference is plain to see.
const LONG_TEXT: usize = 20;

/// A part of two values. It is `None` on the side that lacks it.
struct Part {
    /// How a script would get to the part, such as `[2]` or `.name`.
    step: String,
    sides: [Option<Dynamic>; 2],
}

/// Describes the first part in which the values differ, or returns `None` if they differ as a whole.
pub fn first_difference(
    context: &NativeCallContext,
    left: &Dynamic,
    right: &Dynamic,
) -> Native<Option<String>> {
    let (mut path, mut sides) = (Vec::new(), [Some(left.clone()), Some(right.clone())]);
    while let [Some(left), Some(right)] = &sides
        && path.len() < MAX_DEPTH
        && let Some(part) = differing_part(context, left, right)?
    {
        path.push(part.step);
        sides = part.sides;
    }
    if path.is_empty() {
        return Ok(None);
    }
    let [left, right] = sides.map(|side| match side {
        Some(value) => inspect(context.engine(), &value, Layout::BRIEF).map_err(thrown),
        None => Ok("(missing)".to_owned()),
    });
    Ok(Some(format!("at {}: {} != {}", path.concat().trim_start(), left?, right?)))
}

fn differing_part(
    context: &NativeCallContext,
    left: &Dynamic,
    right: &Dynamic,
) -> Native<Option<Part>> {
    for part in parts(context, left, right)? {
        if !matches!(&part.sides, [Some(left), Some(right)] if equal(context, left, right)?) {
            return Ok(Some(part));
        }
    }
    Ok(None)
}

/// Pairs up the parts of two values of one kind.
fn parts(context: &NativeCallContext, left: &Dynamic, right: &Dynamic) -> Native<Vec<Part>> {
    if is_array_or_list(left) && is_array_or_list(right) {
        return Ok(by_position([to_array(context, left)?, to_array(context, right)?], |index| {
            format!("[{index}]")
        }));
    }
    if let (Some(left), Some(right)) = (left.read_lock::<Map>(), right.read_lock::<Map>()) {
        let part = |key: &rhai::Identifier| {
            let is_name = !key.is_empty() && key.chars().all(is_word_character);
            let step = if is_name { format!(".{key}") } else { format!("[{}]", quoted(key, '"')) };
            Part { step, sides: [left.get(key).cloned(), right.get(key).cloned()] }
        };
        return Ok(left.keys().chain(right.keys()).map(part).collect());
    }
    if let (Some(left_hash), Some(right_hash)) = (Hash::within(left), Hash::within(right)) {
        let part = |key: Dynamic| {
            let (shown, stored) = (
                inspect(context.engine(), &key, Layout::BRIEF).map_err(thrown)?,
                Key::of(context.engine(), &key)?,
            );
            let mut sides = [left_hash.get(&stored), right_hash.get(&stored)];
            if left.is::<Set>() {
                sides = sides.map(|side| side.map(|_| key.clone()));
            }
            Ok(Part { step: format!("[{shown}]"), sides })
        };
        return left_hash.keys().into_iter().chain(right_hash.keys()).map(part).collect();
    }
    let (Ok(left), Ok(right)) = (left.as_immutable_string_ref(), right.as_immutable_string_ref())
    else {
        return Ok(Vec::new());
    };
    let texts = [left.as_str(), right.as_str()];
    Ok(if texts.iter().any(|text| text.contains('\n')) {
        by_position(texts.map(|text| text.split('\n').map(Into::into).collect()), |index| {
            format!(" line {}", index + 1)
        })
    } else if texts.iter().all(|text| text.len() >= LONG_TEXT) {
        by_position(texts.map(|text| text.chars().map(Into::into).collect()), |index| {
            format!(" character {}", index + 1)
        })
    } else {
        Vec::new()
    })
}

fn by_position(items: [Vec<Dynamic>; 2], step: impl Fn(usize) -> String) -> Vec<Part> {
    let part = |index| Part {
        step: step(index),
        sides: items.each_ref().map(|items| items.get(index).cloned()),
    };
    (0..items[0].len().max(items[1].len())).map(part).collect()
}
