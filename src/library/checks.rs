//! `assert` and `assert_eq`, for scripts that are tests.

use rhai::plugin::*;

use super::is_truthy;
use crate::language::Native;
use crate::language::host::thrown;
use crate::language::values::inspect::{Layout, inspect};

#[export_module]
pub mod checks {
    /// Throws if `condition` is `false` or `nil`. A message may follow it.
    ///
    /// ```console
    /// >> try { assert(fib(3) == 3, "three") } catch (error) { puts error }
    /// assertion failed: three
    /// => nil
    /// ```
    /// @in-ruby
    #[rhai_fn(return_raw)]
    pub fn assert(condition: Dynamic) -> Native<()> {
        if is_truthy(&condition) { Ok(()) } else { Err(thrown("assertion failed")) }
    }

    #[rhai_fn(name = "assert", return_raw)]
    pub fn assert_with_message(condition: Dynamic, message: &str) -> Native<()> {
        assert(condition).map_err(|_| thrown(format!("assertion failed: {message}")))
    }

    /// Throws, showing both values, unless `left == right`. A message may follow them.
    ///
    /// ```console
    /// >> try { assert_eq(fib(10), 56) } catch (error) { puts error }
    /// assertion failed: 55 != 56
    /// => nil
    /// ```
    /// @in-ruby
    #[rhai_fn(return_raw)]
    pub fn assert_eq(context: NativeCallContext, left: Dynamic, right: Dynamic) -> Native<()> {
        assert_eq_with_message(context, left, right, "")
    }

    #[rhai_fn(name = "assert_eq", return_raw)]
    pub fn assert_eq_with_message(
        context: NativeCallContext,
        left: Dynamic,
        right: Dynamic,
        message: &str,
    ) -> Native<()> {
        if context.call_native_fn("==", (left.clone(), right.clone()))? {
            return Ok(());
        }
        let [left, right] = [left, right]
            .map(|value| inspect(context.engine(), &value, Layout::BRIEF).map_err(thrown));
        let separator = if message.is_empty() { "" } else { ": " };
        Err(thrown(format!("assertion failed: {message}{separator}{} != {}", left?, right?)))
    }
}
