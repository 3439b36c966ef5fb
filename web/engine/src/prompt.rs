//! The prompt. Places in a text count UTF-16 units, as JavaScript does.

use std::cell::RefCell;

use guesswork::{Error, NextEntry, Prompt};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::page::PageConsole;

thread_local! {
    /// It is kept here, and not in JavaScript, so that a copy of the memory holds the whole session.
    static PROMPT: RefCell<Option<Prompt>> = const { RefCell::new(None) };
}

fn with_prompt<T>(use_prompt: impl FnOnce(&mut Prompt) -> T) -> T {
    PROMPT
        .with_borrow_mut(|prompt| use_prompt(prompt.as_mut().expect("the prompt has been opened")))
}

#[wasm_bindgen(js_name = openPrompt)]
pub fn open_prompt() -> Result<(), JsError> {
    PROMPT.set(Some(Prompt::new(PageConsole, &crate::options("{}")?)));
    Ok(())
}

/// Runs the first entry of `lines`.
#[wasm_bindgen]
pub fn enter(lines: &str, files: &str) -> Result<String, JsError> {
    run(files, |prompt| prompt.enter_first(lines))
}

#[wasm_bindgen]
pub fn load(path: &str, script: &str, files: &str) -> Result<String, JsError> {
    run(files, |prompt| prompt.load(path, script).map(|()| NextEntry::Empty))
}

#[wasm_bindgen]
pub fn complete(code: &str) -> String {
    let found = with_prompt(|prompt| prompt.complete(code));
    let start = units(&code[..found.start]);
    json!({"start": start, "words": found.words, "signature": found.signature}).to_string()
}

/// Gives the mistakes in a script, with their places.
#[wasm_bindgen]
pub fn check(path: &str, script: &str, files: &str) -> Result<String, JsError> {
    let findings =
        guesswork::check(path, script, &crate::options(files)?).into_iter().map(|finding| {
            let [from, to] =
                [finding.span.start, finding.span.end].map(|end| units(&script[..end]));
            let severity = if finding.is_error { "error" } else { "warning" };
            json!({"from": from, "to": to, "severity": severity, "message": finding.text})
        });
    Ok(Value::from_iter(findings).to_string())
}

#[wasm_bindgen]
pub fn names() -> String {
    json!(with_prompt(|prompt| prompt.names())).to_string()
}

#[wasm_bindgen]
pub fn transcript() -> Result<String, JsError> {
    Ok(with_prompt(|prompt| prompt.transcript())?)
}

/// Gives the coloured parts of `before` and `after` together, which meet at the cursor if there is one.
#[wasm_bindgen]
pub fn colours(before: &str, after: Option<String>) -> String {
    let code = [before, after.as_deref().unwrap_or_default()].concat();
    let (mut byte, mut unit) = (0, 0);
    let mut advance_to = |next: usize| {
        (byte, unit) = (next, unit + units(&code[byte..next]));
        unit
    };
    let parts = Prompt::colours(&code, after.map(|_| before.len()));
    let parts = parts.into_iter().map(|(span, highlight)| {
        let (from, to) = (advance_to(span.start), advance_to(span.end));
        json!({"from": from, "to": to, "highlight": format!("{highlight:?}").to_lowercase()})
    });
    Value::from_iter(parts).to_string()
}

fn run(
    files: &str,
    command: impl FnOnce(&mut Prompt) -> Result<NextEntry, Error>,
) -> Result<String, JsError> {
    let files = serde_json::from_str(files)?;
    with_prompt(|prompt| {
        prompt.set_files(files);
        let ending = match command(prompt) {
            Ok(NextEntry::Unfinished(text)) => json!({"kind": "unfinished", "text": text}),
            Ok(NextEntry::Offered(text)) => json!({"kind": "offered", "text": text}),
            Ok(NextEntry::Waiting(text)) => json!({"kind": "waiting", "text": text}),
            Ok(_) => json!({"kind": "empty"}),
            Err(Error::Exit(status)) => {
                prompt.restart();
                json!({"kind": "exit", "status": status})
            }
            Err(error) => return Err(error.into()),
        };
        Ok(ending.to_string())
    })
}

fn units(text: &str) -> usize {
    text.encode_utf16().count()
}
