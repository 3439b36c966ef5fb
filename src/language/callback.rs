//! The one way in which native code calls a function that a script has passed to it.

use std::rc::Rc;

use rhai::{Dynamic, Engine, FnPtr, NativeCallContext};
use smallvec::{SmallVec, smallvec};

use super::Native;
use super::direct_calls::{Binding, DirectCalls, DirectItemCalls};
use super::host::{EngineTag, thrown};
use super::integers::type_name;
use super::scalar::discard;
use super::values::lazy::Lazy;
use super::values::loans::BorrowedItem;
use super::values::parts::{has_parts, holds_items_with_parts, take_apart};

type Arguments = SmallVec<[Dynamic; 3]>;

/// A function pointer, looked up once for many calls.
#[derive(Clone)]
pub struct Callback {
    pointer: FnPtr,
    binding: Option<Binding>,
    direct_calls: Rc<dyn DirectCalls>,
    /// The number of parameters. It is unknown for a native function, and for a name that several
    /// functions share.
    parameters: Option<usize>,
    /// Whether a parameter after the one for the item gets the item's index.
    takes_index: bool,
}

impl Callback {
    /// Makes a callback that, if it has several parameters, gets the parts of each item.
    pub fn new(context: &NativeCallContext, pointer: FnPtr) -> Self {
        let direct_calls = EngineTag::of(context.engine()).direct_calls.clone();
        let binding = direct_calls.binding_of(&pointer);
        let declared = match binding {
            Some(binding) if pointer.is_anonymous() => direct_calls.compiled_parameters(binding),
            _ => None,
        };
        let declared = declared.or_else(|| declared_parameters(context, &pointer));
        let parameters = declared.and_then(|count| count.checked_sub(pointer.curry().len()));
        Self { pointer, binding, direct_calls, parameters, takes_index: false }
    }

    /// Makes a callback for a method that Rhai's own arrays have too. As in Rhai, an extra
    /// parameter gets the item's index, unless the items are pairs or other groups that the library
    /// has made.
    pub fn indexed(context: &NativeCallContext, pointer: FnPtr, items: &Dynamic) -> Self {
        let callback = Self::new(context, pointer);
        let takes_index = callback.parameters > Some(1) && !holds_items_with_parts(items);
        Self { takes_index, ..callback }
    }

    /// Returns the number of arguments that the function takes, if that is known.
    pub fn parameters(&self) -> Option<usize> {
        self.parameters
    }

    /// Whether the function is a closure with no loops and no side effects.
    pub fn is_pure(&self, context: &NativeCallContext) -> bool {
        let is_data = |value: &Dynamic| !value.is_fnptr() && !value.is::<Lazy>();
        EngineTag::of(context.engine()).pure_closures.borrow().contains(self.pointer.fn_name())
            && self.pointer.iter_curry().all(is_data)
    }

    /// Whether the function is a closure that names a parameter, and never uses `this`.
    pub fn expects_item_as_parameter(&self, context: &NativeCallContext) -> bool {
        EngineTag::of(context.engine())
            .closures_by_parameter
            .borrow()
            .contains(self.pointer.fn_name())
    }

    /// Calls the function with exactly these arguments. An argument that is a shared value is only
    /// borrowed, so the function cannot change it.
    #[inline]
    pub fn call(
        &self,
        context: &NativeCallContext,
        mut this: Option<&mut Dynamic>,
        mut arguments: impl AsMut<[Dynamic]>,
    ) -> Native<Dynamic> {
        let arguments = arguments.as_mut();
        if let Some(binding) = self.binding
            && let Some(result) = self.direct_calls.call(
                context,
                binding,
                &self.pointer,
                this.as_deref_mut(),
                arguments,
            )
        {
            return result;
        }
        self.call_through_rhai(context, this, arguments)
    }

    fn call_through_rhai(
        &self,
        context: &NativeCallContext,
        this: Option<&mut Dynamic>,
        arguments: &mut [Dynamic],
    ) -> Native<Dynamic> {
        let copies: Arguments = arguments.iter_mut().map(|it| it.take().flatten()).collect();
        self.pointer.call_raw(context, this, copies).map(Dynamic::flatten)
    }

    /// Calls the function with an item of a sequence, in the way that its parameters ask for. A
    /// function with no parameter gets the item as `this`, and may change it.
    pub fn on_item(
        &self,
        context: &NativeCallContext,
        item: &mut Dynamic,
        index: usize,
    ) -> Native<Dynamic> {
        if self.parameters == Some(1) {
            let item = BorrowedItem::new(item);
            return self.call(context, None, [item.value().clone()]);
        }
        self.on_item_after(context, None, item, index)
    }

    /// Calls the function as a predicate, and returns whether the item passes.
    pub fn holds(
        &self,
        context: &NativeCallContext,
        item: &mut Dynamic,
        index: usize,
    ) -> Native<bool> {
        verdict(context.engine(), &self.on_item(context, item, index)?)
    }

    /// Prepares calls of [`Self::on_item`], which is quicker for a whole sequence.
    #[inline]
    pub fn item_calls<'a>(&'a self, context: &'a NativeCallContext<'a>) -> ItemCalls<'a> {
        let direct = match self.binding {
            Some(binding) if self.parameters == Some(1) => {
                self.direct_calls.item_calls(context, binding, &self.pointer)
            }
            _ => None,
        };
        ItemCalls { callback: self, context, direct }
    }

    /// Works like [`Self::on_item`], but passes `first` before the item. For `reduce`, that is the
    /// result so far.
    pub fn on_item_after(
        &self,
        context: &NativeCallContext,
        first: Option<Dynamic>,
        item: &mut Dynamic,
        index: usize,
    ) -> Native<Dynamic> {
        let mut arguments = Arguments::from_iter(first);
        let index = Dynamic::from_int(index as i64);
        let Some(for_item) = self.parameters.and_then(|all| all.checked_sub(arguments.len()))
        else {
            return self.try_each_form(context, arguments.pop(), item, index);
        };
        if for_item == 0 {
            return self.call(context, Some(item), arguments);
        }
        let takes_index = for_item == 2 && self.takes_index && !has_parts(item);
        if for_item > 1 && !takes_index {
            arguments.extend(take_apart(context.engine(), item.clone(), for_item)?);
            return self.call(context, None, arguments);
        }
        let item = BorrowedItem::new(item);
        arguments.push(item.value().clone());
        if takes_index {
            arguments.push(index);
        }
        self.call(context, None, arguments)
    }

    /// Calls the function as Rhai's `for_each` does: the item is `this`, and a parameter gets its
    /// index.
    pub fn on_this(
        &self,
        context: &NativeCallContext,
        item: &mut Dynamic,
        index: usize,
    ) -> Native<Dynamic> {
        let index = Dynamic::from_int(index as i64);
        let arguments: Arguments = match self.parameters {
            Some(0) => smallvec![],
            Some(_) => smallvec![index],
            None => {
                let name = context.fn_name();
                return self.pointer.call_raw_with_extra_args(
                    name,
                    context,
                    Some(item),
                    [],
                    [index],
                    None,
                );
            }
        };
        self.call(context, Some(item), arguments)
    }

    /// Calls a function whose parameters are unknown. Rhai tries the item as `this`, then as an
    /// argument, and then together with its index.
    fn try_each_form(
        &self,
        context: &NativeCallContext,
        first: Option<Dynamic>,
        item: &mut Dynamic,
        index: Dynamic,
    ) -> Native<Dynamic> {
        let (pointer, name, item) = (&self.pointer, context.fn_name(), Some(item));
        match first {
            None => pointer.call_raw_with_extra_args(name, context, item, [], [index], Some(0)),
            Some(first) => {
                pointer.call_raw_with_extra_args(name, context, item, [first], [index], Some(1))
            }
        }
    }
}

/// Calls one function with many items.
pub struct ItemCalls<'a> {
    callback: &'a Callback,
    context: &'a NativeCallContext<'a>,
    direct: Option<Box<dyn DirectItemCalls + 'a>>,
}

impl ItemCalls<'_> {
    #[inline(always)]
    pub fn call(&mut self, item: &mut Dynamic, index: usize) -> Native<Dynamic> {
        match &mut self.direct {
            Some(direct) => direct.call(item),
            None => self.callback.on_item(self.context, item, index),
        }
    }

    /// Calls the function as a predicate, and returns whether the item passes.
    #[inline(always)]
    pub fn holds(&mut self, item: &mut Dynamic, index: usize) -> Native<bool> {
        let result = self.call(item, index)?;
        let passes = verdict(self.context.engine(), &result);
        discard(result);
        passes
    }
}

/// Converts a predicate's result to a `bool`. `nil` counts as false. Any other type is an error,
/// because Rhai would take 1 for false and Ruby would take 0 for true.
#[inline]
pub fn verdict(engine: &Engine, result: &Dynamic) -> Native<bool> {
    match result.as_bool() {
        Ok(truth) => Ok(truth),
        Err(_) if result.is_unit() => Ok(false),
        Err(_) => Err(thrown(format!(
            "the test must give true or false, but gave {}; write a comparison, as in `x % 2 == 1`",
            type_name(engine, result)
        ))),
    }
}

fn declared_parameters(context: &NativeCallContext, pointer: &FnPtr) -> Option<usize> {
    let all = context.iter_namespaces().flat_map(|library| library.iter_script_fn_info());
    let mut counts =
        all.filter(|(_, _, name, ..)| *name == pointer.fn_name()).map(|(.., count, _)| count);
    let count = counts.next()?;
    if pointer.is_anonymous() || counts.next().is_none() { Some(count) } else { None }
}
