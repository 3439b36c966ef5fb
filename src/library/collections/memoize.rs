//! Functions that remember their results.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::FnPtr;
use rhai::plugin::*;
use rustc_hash::FxHashMap;

use crate::language::Native;
use crate::language::callback::Callback;
use crate::language::host::thrown;
use crate::language::names::MEMOIZED;
use crate::language::values::key::Key;
use crate::language::values::sizes::check_length;

struct MemoizedFunction {
    function: Callback,
    /// How many parameters the function has after the first, which is the function itself. It is
    /// `None` if the number is not known.
    parameters: Option<usize>,
    results: RefCell<FxHashMap<Key, Dynamic>>,
}

impl MemoizedFunction {
    fn pointer(self: Rc<Self>) -> Native<FnPtr> {
        #[expect(deprecated, reason = "Rhai marks its volatile API this way")]
        FnPtr::from_fn(MEMOIZED, move |context, arguments| self.call(&context, arguments))
    }

    fn call(
        self: &Rc<Self>,
        context: &NativeCallContext,
        arguments: &[&mut Dynamic],
    ) -> Native<Dynamic> {
        if let Some(wanted) = self.parameters.filter(|&wanted| wanted != arguments.len()) {
            let given = arguments.len();
            return Err(thrown(format!(
                "the memoized closure takes {wanted} argument(s) after the first, which is itself, and was given {given}"
            )));
        }
        let key = match arguments {
            [only] => Key::of(context.engine(), only)?,
            all => Key::of_all(context.engine(), all.iter().map(|argument| &**argument))?,
        };
        if let Some(result) = self.results.borrow().get(&key) {
            return Ok(result.clone());
        }
        let mut values = vec![self.clone().pointer()?.into()];
        values.extend(arguments.iter().map(|argument| argument.flatten_clone()));
        let result = self.function.call(context, None, values)?.flatten();
        let mut results = self.results.borrow_mut();
        check_length(results.len() + 1)?;
        results.insert(key, result.clone());
        Ok(result)
    }
}

#[export_module]
pub mod memoize {
    /// A closure that remembers its result for each set of arguments. `function` gets that closure as
    /// its first parameter, and calls itself through it.
    ///
    /// ```console
    /// >> paths = memoize(|self, x, y| if x * y == 0 { 1 } else { self(x - 1, y) + self(x, y - 1) });
    /// >> paths(20, 20)
    /// => 137846528820
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn memoize(context: NativeCallContext, function: FnPtr) -> Native<FnPtr> {
        let function = Callback::new(&context, function);
        let parameters = function.parameters().map(|count| count.saturating_sub(1));
        if parameters == Some(0) {
            return Err(thrown(
                "the closure's first parameter is itself, and its arguments follow: memoize(|self, n| ...)",
            ));
        }
        Rc::new(MemoizedFunction { function, parameters, results: RefCell::default() }).pointer()
    }
}
