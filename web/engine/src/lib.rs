//! The library's public API as the page calls it. Whatever is not a plain text or number goes as JSON.

mod board;
mod page;
mod prompt;

use guesswork::{CountingAllocator, Interrupt, PromptOptions, ReplayedRun};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

/// WebAssembly can have 4 GiB, and one step can take four times the limit before it is stopped.
const MAX_MEMORY_MIB: usize = 512;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// `files` is an object of texts by their paths. With a `script`, the log is held to that one.
#[wasm_bindgen]
pub fn replay(
    log: &str,
    files: &str,
    script: Option<String>,
    picks: &str,
) -> Result<String, JsError> {
    let options = options(files)?;
    let runs = match script {
        Some(script) => {
            let picks: Vec<String> = serde_json::from_str(picks)?;
            guesswork::replay_script(log, &script, &picks, &options)
        }
        None => guesswork::replay(log, &options),
    };
    let row = |ReplayedRun { line, command, script, fault, .. }| json!({"line": line, "command": command, "script": script, "fault": fault});
    Ok(Value::from_iter(runs?.into_iter().map(row)).to_string())
}

fn options(files: &str) -> Result<PromptOptions, JsError> {
    let mut options = PromptOptions::default();
    options.files = serde_json::from_str(files)?;
    options.max_memory = Some(MAX_MEMORY_MIB);
    options.interrupt = page::INTERRUPT.with(Interrupt::clone);
    Ok(options)
}
