//! Functions that read and write files, read environment variables, and print to standard error.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use rhai::Array;
use rhai::plugin::*;

use super::text::text::lines;
use crate::language::host::thrown;
use crate::language::values::inspect;
use crate::language::{Host, Native};
use crate::support::files::{self as disk, FileError};
use crate::support::platform;

#[export_module]
pub mod files {
    /// The text of a file, with `\n` for each line ending. It may be UTF-8, or UTF-16 with a
    /// byte-order mark. A path starts from the current folder.
    ///
    /// ```console
    /// >> read_file("rustfmt.toml").split(" ")[0]
    /// => "use_small_heuristics"
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn read_file(context: NativeCallContext, path: &str) -> Native<String> {
        read_in_encoding(&context, path, UTF_8)?.map_err(thrown)
    }

    /// The lines of a file, without their endings.
    ///
    /// ```console
    /// >> read_lines("data/answers.txt").first(3)
    /// => ["aback", "abash", "abate"]
    /// ```
    /// @in-ruby
    #[rhai_fn(volatile, return_raw)]
    pub fn read_lines(context: NativeCallContext, path: &str) -> Native<Array> {
        lines(&read_file(context, path)?)
    }

    /// Makes `text` the whole of a file, in one step, so that a crash cannot leave half of it.
    ///
    /// ```console
    /// >> write_file("/dev/null", (1..=10).join("\n"))
    /// => nil
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn write_file(context: NativeCallContext, path: &str, text: &str) -> Native<()> {
        Host::of(context.engine()).check_changing()?;
        disk::write_atomically(Path::new(path), text).map_err(thrown)
    }

    /// Adds `text` to the end of a file, which is made if there is none.
    ///
    /// ```console
    /// >> append_file("/dev/null", "won in 4\n")
    /// => nil
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn append_file(context: NativeCallContext, path: &str, text: &str) -> Native<()> {
        Host::of(context.engine()).check_changing()?;
        disk::append(Path::new(path), text).map_err(thrown)
    }

    /// The value of an environment variable, or `nil`.
    ///
    /// ```console
    /// >> env("JOTTO_WORDS") ?? "words.txt"
    /// => "words.txt"
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn env(context: NativeCallContext, name: &str) -> Native<Dynamic> {
        Host::of(context.engine()).check_reading()?;
        platform::mark_entry_unrepeatable();
        match std::env::var(name) {
            Err(std::env::VarError::NotPresent) => Ok(Dynamic::UNIT),
            value => value.map(Into::into).map_err(thrown),
        }
    }

    /// Prints a value and ends the line, as `puts` does, but to where errors go.
    ///
    /// ```console
    /// >> eprint("no such word")
    /// no such word
    /// => nil
    /// ```
    #[rhai_fn(volatile, return_raw)]
    pub fn eprint(context: NativeCallContext, value: Dynamic) -> Native<()> {
        let line = inspect::as_line(context.engine(), &value).map_err(thrown)?;
        Host::of(context.engine()).console.write_error(&line);
        Ok(())
    }
}

/// Reads a file for a script. The outer error is an interrupt.
pub fn read_in_encoding(
    context: &NativeCallContext,
    path: &str,
    encoding: &'static Encoding,
) -> Native<Result<String, FileError>> {
    let (host, path) = (Host::of(context.engine()), Path::new(path).to_owned());
    let (given, access) = (host.given_files.borrow().clone(), host.access.borrow().clone());
    // The read runs on its own thread, because a pipe or a terminal may never answer.
    let text =
        host.interrupt.run_detached(move || given.read_in_encoding(&path, &access, encoding));
    Ok(text.map_err(thrown)?.map(|text| text.replace("\r\n", "\n")))
}
