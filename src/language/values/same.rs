//! Checks whether a value is unchanged. Unlike `==`, this does not look inside shared objects such
//! as a `Hash`.

use rhai::{Array, Blob, Dynamic, Engine, FnPtr, Map};

use super::hash::Hash;
use super::key::Key;
use crate::language::Native;
use crate::language::host::check_stack;

pub fn is_same(engine: &Engine, before: &Dynamic, after: &Dynamic) -> Native<bool> {
    if before.type_id() != after.type_id() {
        return Ok(false);
    }
    if let (Some(before), Some(after)) = (before.read_lock::<Array>(), after.read_lock::<Array>()) {
        return Ok(before.len() == after.len() && are_same(engine, before.iter().zip(&*after))?);
    }
    if let (Some(before), Some(after)) = (before.read_lock::<Map>(), after.read_lock::<Map>()) {
        return Ok(before.keys().eq(after.keys())
            && are_same(engine, before.values().zip(after.values()))?);
    }
    if let (Some(before), Some(after)) = (before.read_lock::<Blob>(), after.read_lock::<Blob>()) {
        return Ok(*before == *after);
    }
    if let (Some(before), Some(after)) = (before.read_lock::<FnPtr>(), after.read_lock::<FnPtr>()) {
        return Ok(before.fn_name() == after.fn_name());
    }
    if let (Some(before), Some(after)) = (Hash::within(before), Hash::within(after)) {
        return Ok(before.address() == after.address());
    }
    // A value that cannot be a key is an object such as a game. It is shared too, and so counts as unchanged.
    Ok(Key::of(engine, before).ok() == Key::of(engine, after).ok())
}

fn are_same<'a>(
    engine: &Engine,
    pairs: impl Iterator<Item = (&'a Dynamic, &'a Dynamic)>,
) -> Native<bool> {
    check_stack(engine)?;
    for (before, after) in pairs {
        if !is_same(engine, before, after)? {
            return Ok(false);
        }
    }
    Ok(true)
}
