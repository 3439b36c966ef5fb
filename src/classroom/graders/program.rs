//! The script function `spawn`, and the `Program` that it returns.

use std::cell::RefCell;
use std::time::Duration;

use rhai::plugin::*;

use super::submission::Launch;
use crate::language::{Host, Native, as_text, mismatch, thrown, to_float};
use crate::library::Shared;
use crate::process::{self, Conversation, Keystroke};

pub(super) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// A string, or an array of strings of which any will do.
pub(super) type Texts = Dynamic;

#[export_module]
pub mod program {
    pub type Program = Shared<Conversation>;

    /// Starts a program on a pseudo-terminal. The command is split into words, with no shell. The
    /// program, and all that it started, is ended when the script no longer holds it.
    ///
    /// ```console
    /// >> spawn("guesswork -e 6*7").read_line()
    /// => "42"
    /// ```
    #[rhai_fn(name = "spawn", volatile, return_raw)]
    pub fn spawn(context: NativeCallContext, command: &str) -> Native<Program> {
        let command: process::Command = command.parse().map_err(thrown)?;
        spawn_submission(context, Launch::new(command, DEFAULT_TIMEOUT))
    }

    #[rhai_fn(name = "spawn", volatile, return_raw)]
    pub fn spawn_submission(context: NativeCallContext, command: Launch) -> Native<Program> {
        let host = Host::of(context.engine());
        host.check_changing()?;
        let interrupt = &host.interrupt;
        let started =
            Conversation::start(&command.next_command(), command.time_budget.one_turn, interrupt);
        Ok(RefCell::new(started.map_err(thrown)?).into())
    }

    /// Types a line. The program need not be reading yet, and the line is not echoed.
    ///
    /// ```console
    /// >> p = spawn("guesswork -e gets().upcase()"); p.send("hello"); p.read_line()
    /// => "HELLO"
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn send(context: NativeCallContext, program: Program, line: Dynamic) -> Native<()> {
        let line = as_text(context.engine(), &line).map_err(thrown)?;
        program.borrow_mut().press(Keystroke::Line(&line)).map_err(thrown)
    }

    /// Types Ctrl-D, the end of input.
    ///
    /// ```console
    /// >> p = spawn("guesswork"); p.send_end(); p.wait()
    /// => 0
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn send_end(program: Program) -> Native<()> {
        program.borrow_mut().press(Keystroke::EndOfInput).map_err(thrown)
    }

    /// Waits until the program shows a text, or any in an array, and gives its output up to the end
    /// of that text. Throws if the program ends first, or if the time limit passes.
    ///
    /// ```console
    /// >> spawn("guesswork -e Bagels().play()").expect("? ")
    /// => "Welcome to the game of Bagels\nHow many digits? "
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn expect(context: NativeCallContext, program: Program, texts: Texts) -> Native<String> {
        program.borrow_mut().expect(&strings(context.engine(), texts)?).map_err(thrown)
    }

    /// Like `expect`, but nothing may come before the text: it throws at the first character that
    /// differs. Gives the text that came.
    ///
    /// ```console
    /// >> spawn("guesswork -e 1<2").expect_next(["true", "false"])
    /// => "true"
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn expect_next(
        context: NativeCallContext,
        program: Program,
        texts: Texts,
    ) -> Native<String> {
        program.borrow_mut().expect_next(&strings(context.engine(), texts)?).map_err(thrown)
    }

    /// Throws unless the next line is this one. Spaces at its end make no difference.
    ///
    /// ```console
    /// >> p = spawn("guesswork -e 6*7"); p.expect_line("42"); p.wait()
    /// => 0
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn expect_line(program: Program, line: &str) -> Native<()> {
        program.borrow_mut().expect_line(line).map_err(thrown)
    }

    /// Throws unless the program ends with status 0 and no more output.
    ///
    /// ```console
    /// >> try { spawn("guesswork -e exit(3)").expect_end() } catch (error) { puts error }
    /// expected: the end, with status 0
    /// but got:  the end: the program ended with status 3
    /// => nil
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn expect_end(program: Program) -> Native<()> {
        program.borrow_mut().expect_end().map_err(thrown)
    }

    /// The program's next line, without its line ending, or `nil` after its last one.
    ///
    /// ```console
    /// >> p = spawn("guesswork -e 6*7"); [p.read_line(), p.read_line()]
    /// => ["42", nil]
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn read_line(program: Program) -> Native<Dynamic> {
        Ok(program.borrow_mut().read_line().map_err(thrown)?.map_or(Dynamic::UNIT, Into::into))
    }

    /// Waits for the program to end, and gives its exit status.
    ///
    /// ```console
    /// >> spawn("guesswork -e exit(3)").wait()
    /// => 3
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn wait(program: Program) -> Native<i64> {
        Ok(program.borrow_mut().wait().map_err(thrown)?.status().into())
    }

    /// Ends the program, and all that it started, now.
    ///
    /// ```console
    /// >> p = spawn("guesswork -e 'loop {}'"); p.kill(); p
    /// => #<Program was ended by signal 9>
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn kill(program: Program) -> Native<()> {
        program.borrow_mut().kill().map_err(thrown)
    }

    /// The time limit of each wait for the program, in seconds. It can be set.
    ///
    /// ```console
    /// >> p = spawn("guesswork"); p.timeout = 0.5; p.timeout
    /// => 0.5
    /// ```
    #[rhai_fn(get = "timeout", volatile)]
    pub fn timeout(program: Program) -> f64 {
        program.borrow().timeout.as_secs_f64()
    }

    #[rhai_fn(set = "timeout", return_raw)]
    pub fn set_timeout(program: &mut Program, seconds: Dynamic) -> Native<()> {
        let seconds = to_float(&seconds).filter(|&seconds| seconds > 0.0);
        let seconds =
            seconds.ok_or_else(|| thrown("a time limit is a positive number of seconds"))?;
        program.borrow_mut().timeout =
            Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        Ok(())
    }

    #[rhai_fn(name = "to_string", name = "to_debug")]
    pub fn show(program: Program) -> String {
        program.borrow().exit().map_or("#<Program>".to_owned(), |exit| format!("#<Program {exit}>"))
    }
}

pub(super) fn strings(engine: &Engine, texts: Texts) -> Native<Vec<String>> {
    let texts = if texts.is_array() { texts.cast::<rhai::Array>() } else { vec![texts] };
    if texts.is_empty() {
        return Err(thrown("the array holds no text to expect"));
    }
    let string =
        |text: &Dynamic| text.clone().into_string().map_err(|_| mismatch(engine, "string", text));
    texts.iter().map(string).collect()
}
