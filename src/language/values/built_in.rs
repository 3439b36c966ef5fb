//! The native functions that instances, patterns and `==` need, whatever library a session has.

use std::any::TypeId;

use rhai::plugin::*;
use rhai::{Array, Map};

use super::equality::{arrays_equal, maps_equal};
use super::inspect::{Layout, inspect};
use super::list::List;
use crate::language::Native;
use crate::language::classes::Instance;
use crate::language::host::thrown;
use crate::language::integers::{rhai_type_name, type_name};
use crate::language::names::{CHECK_PARTS, PART};
use crate::language::natives::Natives;

pub fn install(engine: &mut Engine, natives: &Natives) {
    engine.register_type_with_name::<Instance>("instance");
    natives.register(engine, exported_module!(built_in));
    let types = [TypeId::of::<Dynamic>(), TypeId::of::<i64>()];
    engine.register_raw_fn(CHECK_PARTS, types, |context, arguments| {
        check_parts(context.engine(), arguments[0], arguments[1].as_int()? as usize)
    });
    engine.register_raw_fn(PART, types, |_, arguments| {
        let index = arguments[1].as_int()? as usize;
        take_part(arguments[0], index)
    });
}

/// Checks that a pattern of `count` parts can take the value apart.
pub fn check_parts(engine: &Engine, whole: &Dynamic, count: usize) -> Native<()> {
    let length = match (whole.read_lock::<Array>(), List::within(whole)) {
        (Some(array), _) => array.len(),
        (_, Some(list)) => list.items()?.len(),
        _ => {
            let found = type_name(engine, whole);
            return Err(thrown(format!(
                "this pattern takes an array apart, but the value is {found}"
            )));
        }
    };
    if length != count {
        return Err(thrown(format!(
            "this pattern has {count} part(s), but the value has {length}"
        )));
    }
    Ok(())
}

/// Moves a part out of the variable that holds a pattern's value. A `List` keeps its items.
fn take_part(whole: &mut Dynamic, index: usize) -> Native<Dynamic> {
    if let Some(list) = List::within(whole) {
        return Ok(list.items()?.get(index).cloned().unwrap_or_default());
    }
    Ok(whole.as_array_mut()?.get_mut(index).map(Dynamic::take).unwrap_or_default())
}

#[export_module]
mod built_in {
    #[rhai_fn(name = "type_of__in_class_", pure)]
    pub fn type_of_value(context: NativeCallContext, value: &mut Dynamic) -> ImmutableString {
        rhai_type_name(context.engine(), value)
    }

    #[rhai_fn(name = "==", pure)]
    pub fn same(left: &mut Instance, right: Instance) -> bool {
        *left == right
    }

    #[rhai_fn(name = "!=", pure)]
    pub fn different(left: &mut Instance, right: Instance) -> bool {
        *left != right
    }

    #[rhai_fn(name = "==", pure, return_raw)]
    pub fn same_arrays(context: NativeCallContext, left: &mut Array, right: Array) -> Native<bool> {
        arrays_equal(&context, left, &right)
    }

    #[rhai_fn(name = "!=", pure, return_raw)]
    pub fn different_arrays(
        context: NativeCallContext,
        left: &mut Array,
        right: Array,
    ) -> Native<bool> {
        arrays_equal(&context, left, &right).map(|same| !same)
    }

    #[rhai_fn(name = "==", pure, return_raw)]
    pub fn same_maps(context: NativeCallContext, left: &mut Map, right: Map) -> Native<bool> {
        maps_equal(&context, left, &right)
    }

    #[rhai_fn(name = "!=", pure, return_raw)]
    pub fn different_maps(context: NativeCallContext, left: &mut Map, right: Map) -> Native<bool> {
        maps_equal(&context, left, &right).map(|same| !same)
    }

    #[rhai_fn(name = "to_string", name = "to_debug", return_raw)]
    pub fn show(context: NativeCallContext, instance: Instance) -> Native<String> {
        inspect(context.engine(), &Dynamic::from(instance), Layout::Plain).map_err(thrown)
    }
}
