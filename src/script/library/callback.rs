//! Calling the function that a script has passed, in the way that its parameters ask for.

use rhai::{Array, Dynamic, EvalAltResult, FnPtr, NativeCallContext, Position};

use super::iteration::has_parts;
use crate::script::Native;
use crate::script::callee::Callee;
use crate::script::host::thrown;
use crate::script::integers::type_name;

#[derive(Clone)]
pub struct Callback {
    function: Callee,
    form: Form,
}

#[derive(Clone, Copy)]
enum Form {
    This,
    Item,
    ItemAndIndex,
    /// The item is an array with this many parts.
    Parts(usize),
    /// Rhai tries each way in turn.
    Unknown,
}

impl Callback {
    /// A function of several parameters gets the parts of each item.
    pub fn new(context: &NativeCallContext, function: FnPtr) -> Self {
        let function = Callee::new(context, function);
        let form = match parameter_count(context, &function) {
            None => Form::Unknown,
            Some(0) => Form::This,
            Some(1) => Form::Item,
            Some(count) => Form::Parts(count),
        };
        Self { function, form }
    }

    /// For the methods that Rhai's arrays have, where a second parameter gets the item's index.
    pub fn indexed(context: &NativeCallContext, function: FnPtr, items: &Dynamic) -> Self {
        match Self::new(context, function) {
            Self { function, form: Form::Parts(2) } if !has_parts(items) => {
                Self { function, form: Form::ItemAndIndex }
            }
            other => other,
        }
    }

    pub fn call(
        &self,
        context: &NativeCallContext,
        mut item: Dynamic,
        index: usize,
    ) -> Native<Dynamic> {
        let function = &self.function;
        match self.form {
            Form::Item => function.call(context, None, [item]),
            Form::ItemAndIndex => function.call(context, None, [item, (index as i64).into()]),
            Form::Parts(count) => match item.try_cast_result::<Array>() {
                Ok(parts) if parts.len() == count => function.call(context, None, parts),
                Ok(parts) => Err(thrown(format!(
                    "the closure has {count} parameters, but this item has {} part(s)",
                    parts.len()
                ))),
                Err(other) => Err(thrown(format!(
                    "the closure has {count} parameters, but this item is one {}",
                    type_name(context.engine(), &other)
                ))),
            },
            Form::This | Form::Unknown => self.call_in_place(context, &mut item, index),
        }
    }

    /// A function that takes the item as `this` may change it.
    pub fn call_in_place(
        &self,
        context: &NativeCallContext,
        item: &mut Dynamic,
        index: usize,
    ) -> Native<Dynamic> {
        match self.form {
            Form::This => self.function.call(context, Some(item), []),
            Form::Unknown => {
                let index = [Dynamic::from_int(index as i64)];
                self.function.pointer().call_raw_with_extra_args(
                    context.fn_name(),
                    context,
                    Some(item),
                    [],
                    index,
                    Some(0),
                )
            }
            Form::Item => self.function.call_on_copy(context, item),
            _ => self.call(context, item.clone(), index),
        }
    }

    /// The function, if its one parameter gets the item.
    pub fn of_item(&self) -> Option<&Callee> {
        matches!(self.form, Form::Item).then_some(&self.function)
    }

    /// Calls a function that is a test.
    pub fn holds(
        &self,
        context: &NativeCallContext,
        item: &mut Dynamic,
        index: usize,
    ) -> Native<bool> {
        verdict(context, &self.call_in_place(context, item, index)?)
    }
}

/// A function that is called as Rhai's own methods of arrays call it: with the item as `this` or as an
/// argument, and perhaps its index. Rhai tries each way in turn, and copies the arguments for each.
pub struct RhaiCallback {
    function: Callee,
    parameters: Option<usize>,
    method: &'static str,
}

impl RhaiCallback {
    pub fn new(context: &NativeCallContext, method: &'static str, function: FnPtr) -> Self {
        let function = Callee::new(context, function);
        Self { parameters: parameter_count(context, &function), function, method }
    }

    /// `so_far` is the result that `reduce` passes before the item.
    #[inline]
    pub fn call(
        &self,
        context: &NativeCallContext,
        so_far: Option<Dynamic>,
        item: &mut Dynamic,
        index: usize,
    ) -> Native<Dynamic> {
        let (function, index) = (&self.function, Dynamic::from_int(index as i64));
        let (pointer, name) = (function.pointer(), self.method);
        let result = match (so_far, self.parameters) {
            (None, Some(2)) if pointer.is_anonymous() => {
                function.call(context, None, [item.clone(), index])
            }
            (Some(so_far), Some(2)) if pointer.is_anonymous() => {
                function.call(context, None, [so_far, item.clone()])
            }
            (None, _) => {
                return pointer.call_raw_with_extra_args(
                    name,
                    context,
                    Some(item),
                    [],
                    [index],
                    Some(0),
                );
            }
            (Some(so_far), _) => {
                return pointer.call_raw_with_extra_args(
                    name,
                    context,
                    Some(item),
                    [so_far],
                    [index],
                    Some(1),
                );
            }
        };
        result.map_err(|error| self.failure(context, error))
    }

    /// The result for each item.
    pub fn map(&self, context: &NativeCallContext, items: &mut [Dynamic]) -> Native<Array> {
        let mut results = Array::with_capacity(items.len());
        if self.parameters == Some(1) {
            let keep = |_: &Dynamic, result| {
                results.push(result);
                Ok(())
            };
            let calls = self.function.call_on_each(context, items, keep);
            return calls.map(|()| results).map_err(|error| self.failure(context, error));
        }
        for (index, item) in items.iter_mut().enumerate() {
            results.push(self.call(context, None, item, index)?);
        }
        Ok(results)
    }

    /// The item is `this`, and never an argument.
    pub fn call_on_this(
        &self,
        context: &NativeCallContext,
        item: &mut Dynamic,
        index: usize,
    ) -> Native<Dynamic> {
        let (function, index) = (&self.function, [Dynamic::from_int(index as i64)]);
        let result = match self.parameters.filter(|_| function.pointer().is_anonymous()) {
            Some(0) => function.call(context, Some(item), []),
            Some(1) => function.call(context, Some(item), index),
            _ => {
                let pointer = function.pointer();
                return pointer.call_raw_with_extra_args(
                    self.method,
                    context,
                    Some(item),
                    [],
                    index,
                    None,
                );
            }
        };
        result.map_err(|error| self.failure(context, error))
    }

    fn failure(
        &self,
        context: &NativeCallContext,
        error: Box<EvalAltResult>,
    ) -> Box<EvalAltResult> {
        let source = context.call_source().unwrap_or_default().to_owned();
        EvalAltResult::ErrorInFunctionCall(self.method.into(), source, error, Position::NONE).into()
    }
}

/// What a test gave. Rhai would take 1 for false and Ruby 0 for true, so only `nil` may stand in.
#[inline]
pub fn verdict(context: &NativeCallContext, result: &Dynamic) -> Native<bool> {
    match result.as_bool() {
        Ok(truth) => Ok(truth),
        Err(_) if result.is_unit() => Ok(false),
        Err(_) => Err(thrown(format!(
            "the test must give true or false, but gave {}; write a comparison, as in `x % 2 == 1`",
            type_name(context.engine(), result)
        ))),
    }
}

/// `None` for a native function, and for a name that several functions have.
pub fn parameter_count(context: &NativeCallContext, callee: &Callee) -> Option<usize> {
    let function = callee.pointer();
    if let Some(count) = callee.closure_parameters() {
        return count.checked_sub(function.curry().len());
    }
    let all = context.iter_namespaces().flat_map(|library| library.iter_script_fn_info());
    let mut counts =
        all.filter(|(_, _, name, ..)| *name == function.fn_name()).map(|(.., count, _)| count);
    let count = counts.next()?;
    (function.is_anonymous() || counts.next().is_none())
        .then_some(count)?
        .checked_sub(function.curry().len())
}
