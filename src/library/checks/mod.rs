//! The functions for scripts that are tests.

mod difference;

use rhai::plugin::*;
use rhai::{Array, FnPtr};

use super::is_truthy;
use crate::language::explained::Explained;
use crate::language::host::{catalog_of, thrown};
use crate::language::names::is_word_character;
use crate::language::rhai_quirks::errors::{FailedCall, text_without_position};
use crate::language::values::inspect::{Layout, as_text, inspect};
use crate::language::{Callback, Host, Native};
use difference::first_difference;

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

    /// Throws, showing both values, unless `left == right`. A message may follow them. Of collections and long
    /// strings, it also says where they first differ.
    ///
    /// ```console
    /// >> try { assert_eq(fib(10), 56) } catch (error) { puts error }
    /// assertion failed: 55 != 56
    /// => nil
    /// >> try { assert_eq([1, #{n: 2}], [1, #{n: 3}]) } catch (error) { puts error }
    /// assertion failed: [1, #{"n": 2}] != [1, #{"n": 3}]
    /// at [1].n: 2 != 3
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
        let place = first_difference(&context, &left, &right)?.map(|place| format!("\n{place}"));
        let [left, right] = [left, right]
            .map(|value| inspect(context.engine(), &value, Layout::BRIEF).map_err(thrown));
        let separator = if message.is_empty() { "" } else { ": " };
        Err(thrown(format!(
            "assertion failed: {message}{separator}{} != {}{}",
            left?,
            right?,
            place.unwrap_or_default()
        )))
    }

    /// Calls `code`, and throws unless that throws. It gives what was thrown. With a `text`, the error must contain it.
    ///
    /// ```console
    /// >> assert_throws(|| fib(-1), "negative").length > 0
    /// => true
    /// >> try { assert_throws(|| fib(1)) } catch (error) { puts error }
    /// assertion failed: nothing was thrown, and the result was 1
    /// => nil
    /// ```
    #[rhai_fn(return_raw)]
    pub fn assert_throws(context: NativeCallContext, code: FnPtr) -> Native<Dynamic> {
        assert_throws_text(context, code, "")
    }

    #[rhai_fn(name = "assert_throws", return_raw)]
    pub fn assert_throws_text(
        context: NativeCallContext,
        code: FnPtr,
        text: &str,
    ) -> Native<Dynamic> {
        let engine = context.engine();
        let error = match without_parameters(&context, code)?.call(&context, None, []) {
            Err(error) => error,
            Ok(result) => {
                let result = inspect(engine, &result, Layout::BRIEF).map_err(thrown)?;
                return Err(thrown(format!(
                    "assertion failed: nothing was thrown, and the result was {result}"
                )));
            }
        };
        let value = match error.unwrap_inner() {
            // A misspelt name is a mistake in the test, which must not make it pass.
            EvalAltResult::ErrorVariableNotFound(..) => return Err(error),
            EvalAltResult::ErrorFunctionNotFound(call, _) if is_unknown(engine, call) => {
                return Err(error);
            }
            inner if !inner.is_catchable() || Host::of(engine).is_stopped() => return Err(error),
            inner if let Some(explained) = Explained::within(inner) => explained.message.into(),
            EvalAltResult::ErrorRuntime(value, _) => value.clone(),
            other => text_without_position(other).into(),
        };
        let message = as_text(engine, &value).map_err(thrown)?;
        if message.contains(text) {
            Ok(value)
        } else {
            Err(thrown(format!(
                "assertion failed: the error {message:?} does not contain {text:?}"
            )))
        }
    }

    /// Calls `code` with `lines` as all that is typed, and gives its result. Each line is printed after its question.
    ///
    /// ```console
    /// >> with_input(["soon", 21], || prompt("Age? ", "Enter a number", |s| s.to_i() > 0))
    /// Age? soon
    /// Enter a number
    /// Age? 21
    /// => "21"
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn with_input(context: NativeCallContext, lines: Array, code: FnPtr) -> Native<Dynamic> {
        let lines = lines
            .iter()
            .map(|line| as_text(context.engine(), line))
            .collect::<Result<_, _>>()
            .map_err(thrown)?;
        let code = without_parameters(&context, code)?;
        Host::of(context.engine())
            .script_console
            .with_input(lines, || code.call(&context, None, []))
    }

    /// Calls `code`, and gives what that prints, which is not shown.
    ///
    /// ```console
    /// >> output_of(|| with_input(["Ada"], || { write("Name? "); puts `Hello, ${gets()}` }))
    /// => "Name? Ada\nHello, Ada\n"
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn output_of(context: NativeCallContext, code: FnPtr) -> Native<String> {
        let (host, code) = (Host::of(context.engine()), without_parameters(&context, code)?);
        let was_mid_line = host.is_mid_line.get();
        let (result, output) = host.script_console.capture(|| code.call(&context, None, []));
        host.is_mid_line.set(was_mid_line);
        if result.is_err() && !output.is_empty() {
            // The output may explain the error, which matters more than a failure to show it.
            let _ = host.talk(|console| console.write(&output));
            host.is_mid_line.set(!output.ends_with('\n'));
        }
        result.map(|_| output)
    }

    /// Opens the prompt inside the running function, with its variables and `this`. `:continue` goes on, with any
    /// changes that were made.
    ///
    /// ```console
    /// >> fn half(n) { breakpoint(); n / 2 } half(7)
    /// ...
    /// >> n += 1
    /// => 8
    /// >> :continue
    /// => 4
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn breakpoint() -> Native<()> {
        // The compiler replaces each call that is written out.
        Err(thrown("a breakpoint must be written as `breakpoint()`, in the code that is to stop"))
    }
}

fn without_parameters(context: &NativeCallContext, code: FnPtr) -> Native<Callback> {
    let code = Callback::new(context, code);
    if code.parameters().is_some_and(|count| count > 0) {
        return Err(thrown(format!(
            "`{}` takes a closure with no parameters, as in `|| play(3)`",
            context.fn_name()
        )));
    }
    Ok(code)
}

/// Whether a call has failed for another reason than the types of its arguments.
fn is_unknown(engine: &Engine, failed_call: &str) -> bool {
    let name = FailedCall::parse(failed_call).name;
    name.starts_with(is_word_character) && catalog_of(engine).named(name).is_empty()
}
