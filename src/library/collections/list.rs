//! The `List` class. What must be quick is written here, and all else is done by an array's functions.

use std::any::TypeId;

use rhai::Array;
use rhai::plugin::*;

use crate::language::Native;
use crate::language::chains::may_hold_code;
use crate::language::host::{check_stack, thrown};
use crate::language::natives::register_as_property;
use crate::language::values::equality::equal;
use crate::language::values::inspect::{Layout, inspect};
use crate::language::values::iteration::{Sequence, to_array};
use crate::language::values::list::{List, data_race, place_of};
use crate::language::values::same::is_same;
use crate::language::values::sizes::check_length;

/// The functions of arrays that take no other sequence, with the numbers of arguments after the array.
const ARRAY_FUNCTIONS: [(&str, &[usize]); 29] = [
    ("+=", &[1]),
    ("append", &[1]),
    ("chop", &[1]),
    ("dedup", &[0, 1]),
    ("drain", &[1, 2]),
    ("extract", &[1, 2]),
    ("find", &[2]),
    ("find_map", &[1, 2]),
    ("for_each", &[1]),
    ("index_of", &[1, 2]),
    ("insert", &[2]),
    ("order", &[0, 1]),
    ("order_by", &[1]),
    ("order_desc", &[0]),
    ("pad", &[2]),
    ("reduce_rev", &[1, 2]),
    ("remove", &[1]),
    ("retain", &[1, 2]),
    ("reverse", &[0]),
    ("set", &[2]),
    ("slice", &[1]),
    ("some", &[1]),
    ("sort", &[0, 1]),
    ("sort_by", &[1]),
    ("sort_desc", &[0]),
    ("splice", &[2, 3]),
    ("split", &[1]),
    ("truncate", &[1]),
    ("zip", &[2]),
];
/// As on an array, these need no parentheses.
const PROPERTIES: [&str; 11] =
    ["count", "first", "flatten", "join", "last", "max", "min", "sample", "sum", "tally", "uniq"];
/// These take the items of a second array, which may be a `List` too.
const TAKING_ITEMS: [&str; 4] = ["+=", "append", "splice", "zip"];

pub fn install(engine: &mut Engine) {
    let [list, any] = [TypeId::of::<List>(), TypeId::of::<Dynamic>()];
    for (name, counts) in ARRAY_FUNCTIONS {
        for &count in counts {
            let types = [vec![list], vec![any; count]].concat();
            engine.register_raw_fn(name, types, move |context, arguments| {
                as_array(&context, name, arguments)
            });
        }
    }
    for name in PROPERTIES {
        register_as_property(engine, name, list);
    }
    for name in ["+", "+=", "append"] {
        engine.register_raw_fn(name, [TypeId::of::<Array>(), list], move |context, arguments| {
            *arguments[1] = to_array(&context, arguments[1])?.into();
            context.call_native_fn_raw(name, true, arguments)
        });
    }
}

/// Calls a function of arrays on the items of the `List` that is the first argument.
fn as_array(
    context: &NativeCallContext,
    name: &str,
    arguments: &mut [&mut Dynamic],
) -> Native<Dynamic> {
    let (list, others) = arguments.split_first_mut().expect("the list is an argument");
    let list = List::within(list).expect("the first argument is a list");
    for other in others.iter_mut().filter(|it| TAKING_ITEMS.contains(&name) && it.is::<List>()) {
        **other = to_array(context, other)?.into();
    }
    let has_code = others.iter().any(|other| may_hold_code(other));
    let mut call = |array: &mut Dynamic| {
        let others = others.iter_mut().map(|other| &mut **other);
        context.call_native_fn_raw(
            name,
            true,
            &mut Vec::from_iter(std::iter::once(array).chain(others)),
        )
    };
    if !has_code {
        let mut items = list.items_mut()?;
        let array = Dynamic::from_array(std::mem::take(&mut *items).into());
        let mut array = scopeguard::guard(array, |array| *items = array.cast::<Array>().into());
        return call(&mut array);
    }
    // A closure may use the list meanwhile, so the function gets a copy.
    let before = Dynamic::from_array(list.to_array()?);
    let mut after = before.clone();
    let result = call(&mut after);
    if !is_same(context.engine(), &before, &after)? {
        if !is_same(context.engine(), &before, &list.to_array()?.into())? {
            return Err(data_race());
        }
        *list.items_mut()? = after.cast::<Array>().into();
    }
    result
}

#[export_module]
pub mod lists {
    pub type List = crate::language::values::list::List;

    /// A shared array, empty or of a sequence's items. Unlike an array, a `List` is not copied when it
    /// is assigned or passed: both names are the same list.
    ///
    /// It has an array's indexes, operators and functions. `shift` and `unshift` take constant time,
    /// so it is the usual queue. A loop over it also sees the items that are pushed meanwhile.
    ///
    /// ```console
    /// >> queue = List([1, 2]); same = queue; same.push(3); [queue.shift(), queue]
    /// => [1, List[2, 3]]
    /// ```
    #[rhai_fn(name = "List", volatile)]
    pub fn new() -> List {
        List::default()
    }

    #[rhai_fn(name = "List", volatile, return_raw)]
    pub fn of(context: NativeCallContext, items: Sequence) -> Native<List> {
        match items.try_cast_result::<Array>() {
            Ok(array) => Ok(array.into()),
            Err(items) => to_array(&context, &items).map(List::from),
        }
    }

    /// Adds an item at the front of a `List` or an array.
    ///
    /// ```console
    /// >> queue = List([2]); queue.unshift(1); queue
    /// => List[1, 2]
    /// ```
    #[rhai_fn(pure, volatile, return_raw)]
    pub fn unshift(list: &mut List, item: Dynamic) -> Native<()> {
        let mut items = list.items_mut()?;
        check_length(items.len() + 1).map(|()| items.push_front(item))
    }

    #[rhai_fn(name = "unshift")]
    pub fn unshift_array(array: &mut Array, item: Dynamic) {
        array.insert(0, item);
    }

    #[rhai_fn(pure, volatile, return_raw)]
    pub fn push(list: &mut List, item: Dynamic) -> Native<()> {
        let mut items = list.items_mut()?;
        check_length(items.len() + 1).map(|()| items.push_back(item))
    }

    #[rhai_fn(pure, volatile, return_raw)]
    pub fn pop(list: &mut List) -> Native<Dynamic> {
        Ok(list.items_mut()?.pop_back().unwrap_or_default())
    }

    #[rhai_fn(pure, volatile, return_raw)]
    pub fn shift(list: &mut List) -> Native<Dynamic> {
        Ok(list.items_mut()?.pop_front().unwrap_or_default())
    }

    #[rhai_fn(pure, volatile, return_raw)]
    pub fn clear(list: &mut List) -> Native<()> {
        list.items_mut().map(|mut items| items.clear())
    }

    #[rhai_fn(name = "len", name = "length", get = "length", pure, return_raw)]
    pub fn len(list: &mut List) -> Native<i64> {
        Ok(list.items()?.len() as i64)
    }

    #[rhai_fn(get = "len", pure, return_raw)]
    pub fn len_property(list: &mut List) -> Native<i64> {
        len(list)
    }

    #[rhai_fn(name = "is_empty", get = "is_empty", pure, return_raw)]
    pub fn is_empty(list: &mut List) -> Native<bool> {
        Ok(list.items()?.is_empty())
    }

    #[rhai_fn(name = "at", name = "get", pure, return_raw)]
    pub fn at(list: &mut List, index: i64) -> Native<Dynamic> {
        let items = list.items()?;
        Ok(place_of(index, items.len()).map_or(Dynamic::UNIT, |place| items[place].clone()))
    }

    #[rhai_fn(pure, return_raw)]
    pub fn first(list: &mut List) -> Native<Dynamic> {
        at(list, 0)
    }

    #[rhai_fn(pure, return_raw)]
    pub fn last(list: &mut List) -> Native<Dynamic> {
        at(list, -1)
    }

    #[rhai_fn(pure, return_raw)]
    pub fn contains(context: NativeCallContext, list: &mut List, value: Dynamic) -> Native<bool> {
        for item in list.items()?.iter() {
            if equal(&context, item, &value)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[rhai_fn(name = "+", return_raw)]
    pub fn joined(context: NativeCallContext, list: List, more: Array) -> Native<List> {
        context.call_native_fn::<Array>("+", (list.to_array()?, more)).map(List::from)
    }

    #[rhai_fn(name = "+", return_raw)]
    pub fn joined_lists(context: NativeCallContext, list: List, more: List) -> Native<List> {
        joined(context, list, more.to_array()?)
    }

    #[rhai_fn(name = "*", return_raw)]
    pub fn repeated(context: NativeCallContext, list: List, times: i64) -> Native<List> {
        context.call_native_fn::<Array>("*", (list.to_array()?, times)).map(List::from)
    }

    #[rhai_fn(name = "==", return_raw)]
    pub fn same(context: NativeCallContext, left: List, right: List) -> Native<bool> {
        Ok(left.address() == right.address() || same_as_array(context, left, right.to_array()?)?)
    }

    #[rhai_fn(name = "==", return_raw)]
    pub fn same_as_array(context: NativeCallContext, left: List, right: Array) -> Native<bool> {
        check_stack(context.engine())?;
        equal(&context, &left.to_array()?.into(), &right.into())
    }

    #[rhai_fn(name = "==", return_raw)]
    pub fn array_same(context: NativeCallContext, left: Array, right: List) -> Native<bool> {
        same_as_array(context, right, left)
    }

    #[rhai_fn(name = "!=", return_raw)]
    pub fn different(context: NativeCallContext, left: List, right: List) -> Native<bool> {
        same(context, left, right).map(|same| !same)
    }

    #[rhai_fn(name = "!=", return_raw)]
    pub fn different_from_array(
        context: NativeCallContext,
        left: List,
        right: Array,
    ) -> Native<bool> {
        same_as_array(context, left, right).map(|same| !same)
    }

    #[rhai_fn(name = "!=", return_raw)]
    pub fn array_different(context: NativeCallContext, left: Array, right: List) -> Native<bool> {
        different_from_array(context, right, left)
    }

    #[rhai_fn(name = "to_string", name = "to_debug", return_raw)]
    pub fn show(context: NativeCallContext, list: List) -> Native<String> {
        inspect(context.engine(), &Dynamic::from(list), Layout::Plain).map_err(thrown)
    }
}
