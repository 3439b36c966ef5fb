//! Input and output through the host's console: `prompt`, `gets`, `puts` and `write`. `sleep` is
//! here too.

use std::rc::Rc;
use std::time::Duration;

use rhai::FnPtr;
use rhai::plugin::*;

use super::is_truthy;
use crate::language::callback::Callback;
use crate::language::host::thrown;
use crate::language::values::inspect;
use crate::language::{Host, Native};

/// Sends the output of Rhai's `print` and `debug` to the host's console.
pub fn install(engine: &mut Engine, host: &Rc<Host>) {
    // Neither callback can return an error, but a failure stays with the host and ends the script.
    let (for_print, for_debug) = (host.clone(), host.clone());
    engine.on_print(move |text| drop(for_print.talk(|console| console.say(text))));
    engine.on_debug(move |text, _, _| drop(for_debug.talk(|console| console.say(text))));
}

#[export_module]
pub mod io {
    /// Prints a value and ends the line. The parentheses may be left out.
    ///
    /// ```console
    /// >> puts "fib(10) = " + fib(10)
    /// fib(10) = 55
    /// => nil
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn puts(context: NativeCallContext, value: Dynamic) -> Native<()> {
        let line = inspect::as_line(context.engine(), &value).map_err(thrown)?;
        Host::of(context.engine()).talk(|console| console.write(&line))
    }

    #[rhai_fn(name = "puts", volatile, return_raw)]
    pub fn puts_nothing(context: NativeCallContext) -> Native<()> {
        puts(context, Dynamic::UNIT)
    }

    /// Prints a value and stays on the line.
    ///
    /// ```console
    /// >> write("x = "); puts 3
    /// x = 3
    /// => nil
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn write(context: NativeCallContext, value: Dynamic) -> Native<()> {
        let text = inspect::as_text(context.engine(), &value).map_err(thrown)?;
        let host = Host::of(context.engine());
        if !text.is_empty() {
            host.talk(|console| console.write(&text))?;
            host.is_mid_line.set(!text.ends_with('\n'));
        }
        Ok(())
    }

    /// Reads a line, without its line ending. At the end of input it gives `nil`.
    ///
    /// ```console
    /// >> write("Name? "); gets()
    /// Name? Ada
    /// => "Ada"
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn gets(context: NativeCallContext) -> Native<Dynamic> {
        let line = Host::of(context.engine()).talk(|console| console.read_line(""))?;
        Ok(line.map_or(Dynamic::UNIT, Into::into))
    }

    /// Writes `message` and reads a line, until `accept` takes one, and prints `error` for each that
    /// it does not. Only `false` and `nil` refuse a line. The end of input ends the program.
    ///
    /// ```console
    /// >> prompt("Age? ", "Enter a positive number", |s| s.to_i() > 0)
    /// Age? soon
    /// Enter a positive number
    /// Age? 21
    /// => "21"
    /// ```
    /// @in-ruby
    #[rhai_fn(volatile, return_raw)]
    pub fn prompt(
        context: NativeCallContext,
        message: &str,
        error: &str,
        accept: FnPtr,
    ) -> Native<String> {
        let host = Host::of(context.engine());
        let accept = Callback::new(&context, accept);
        loop {
            let line = host.talk(|console| console.ask(message))?;
            if is_truthy(&accept.call(&context, None, [line.as_str().into()])?) {
                return Ok(line);
            }
            host.talk(|console| console.say(error))?;
        }
    }

    // Rhai's own `sleep` would not wake for Ctrl-C.
    #[rhai_fn(volatile, return_raw)]
    pub fn sleep(context: NativeCallContext, seconds: f64) -> Native<()> {
        let duration = Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX);
        Host::of(context.engine()).interrupt.sleep(duration).map_err(thrown)
    }

    #[rhai_fn(name = "sleep", volatile, return_raw)]
    pub fn sleep_whole_seconds(context: NativeCallContext, seconds: i64) -> Native<()> {
        sleep(context, seconds as f64)
    }
}
