//! The library's public API as the page calls it. Whatever is not a plain text or number goes as JSON.

mod board;
mod page;
mod prompt;

use guesswork::{CountingAllocator, Interrupt, PromptOptions};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

/// WebAssembly can have 4 GiB, and one step can take four times the limit before it is stopped.
const MAX_MEMORY_MIB: usize = 512;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// `files` is an object of texts by their paths.
#[wasm_bindgen]
pub fn replay(log: &str, files: &str) -> Result<String, JsError> {
    let runs = guesswork::replay(log, &options(files)?)?;
    let rows =
        runs.iter().map(|it| json!({"line": it.line, "command": it.command, "fault": it.fault}));
    Ok(Value::from_iter(rows).to_string())
}

fn options(files: &str) -> Result<PromptOptions, JsError> {
    let mut options = PromptOptions::default();
    options.files = serde_json::from_str(files)?;
    options.max_memory = Some(MAX_MEMORY_MIB);
    options.interrupt = page::INTERRUPT.with(Interrupt::clone);
    Ok(options)
}
