//! The `Heap` class.

use std::rc::Rc;

use rhai::FnPtr;
use rhai::plugin::*;

use crate::language::Native;
use crate::language::callback::Callback;
use crate::language::host::thrown;
use crate::language::values::inspect::{Layout, inspect};
use crate::language::values::iteration::{Sequence, visit_all};

#[export_module]
pub mod heaps {
    pub type Heap = crate::language::values::heap::Heap;

    /// A priority queue, empty or of a sequence's items. The least item comes first, or the one with
    /// the least `key`, and equal ones come in the order in which they were pushed. Like a `List`, it
    /// is shared.
    ///
    /// It has `push(item)`, `pop()`, `first()`, `len()`, `is_empty()` and `clear()`. `pop` and `first`
    /// give `nil` if it is empty. As a sequence, it has its items in order.
    ///
    /// ```console
    /// >> jobs = Heap(); jobs.push([2, "eat"]); jobs.push([1, "cook"]); [jobs.pop(), jobs.length]
    /// => [[1, "cook"], 1]
    /// >> Heap(["fig", "apple", "pear"], |word| -word.length)
    /// => Heap["apple", "pear", "fig"]
    /// ```
    #[rhai_fn(name = "Heap", volatile)]
    pub fn new() -> Heap {
        Heap::default()
    }

    #[rhai_fn(name = "Heap", volatile)]
    pub fn with_key(context: NativeCallContext, key: FnPtr) -> Heap {
        ordered_by(&context, key)
    }

    #[rhai_fn(name = "Heap", volatile, return_raw)]
    pub fn of(context: NativeCallContext, items: Sequence) -> Native<Heap> {
        filled(&context, Heap::default(), items)
    }

    #[rhai_fn(name = "Heap", volatile, return_raw)]
    pub fn of_with_key(context: NativeCallContext, items: Sequence, key: FnPtr) -> Native<Heap> {
        filled(&context, ordered_by(&context, key), items)
    }

    #[rhai_fn(pure, volatile, return_raw)]
    pub fn push(context: NativeCallContext, heap: &mut Heap, item: Dynamic) -> Native<()> {
        heap.push(&context, item)
    }

    #[rhai_fn(pure, volatile, return_raw)]
    pub fn pop(context: NativeCallContext, heap: &mut Heap) -> Native<Dynamic> {
        heap.pop(context.engine()).map(Option::unwrap_or_default)
    }

    #[rhai_fn(name = "first", get = "first", pure)]
    pub fn first(heap: &mut Heap) -> Dynamic {
        heap.first().unwrap_or_default()
    }

    #[rhai_fn(name = "len", name = "length", get = "length", pure)]
    pub fn len(heap: &mut Heap) -> i64 {
        heap.len() as i64
    }

    #[rhai_fn(get = "len", pure)]
    pub fn len_property(heap: &mut Heap) -> i64 {
        len(heap)
    }

    #[rhai_fn(name = "is_empty", get = "is_empty", pure)]
    pub fn is_empty(heap: &mut Heap) -> bool {
        heap.len() == 0
    }

    #[rhai_fn(pure, volatile)]
    pub fn clear(heap: &mut Heap) {
        heap.clear();
    }

    #[rhai_fn(name = "to_string", name = "to_debug", return_raw)]
    pub fn show(context: NativeCallContext, heap: Heap) -> Native<String> {
        inspect(context.engine(), &Dynamic::from(heap), Layout::Plain).map_err(thrown)
    }
}

fn filled(
    context: &NativeCallContext,
    heap: heaps::Heap,
    mut items: Sequence,
) -> Native<heaps::Heap> {
    visit_all(context, &mut items, |item, _| heap.push(context, item.take()))?;
    Ok(heap)
}

fn ordered_by(context: &NativeCallContext, key: FnPtr) -> heaps::Heap {
    let key = Callback::new(context, key);
    heaps::Heap::with_key(Rc::new(move |context, item| key.on_item(context, item, 0)))
}
