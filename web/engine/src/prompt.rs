//! The prompt. Places in a text count UTF-16 units, as JavaScript does.

use guesswork::{Error, NextEntry};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::page::PageConsole;

#[wasm_bindgen]
pub struct Prompt(guesswork::Prompt);

#[wasm_bindgen]
impl Prompt {
    #[wasm_bindgen(constructor)]
    pub fn new(seed: u32, files: &str) -> Result<Self, JsError> {
        let mut options = crate::options(files)?;
        options.seed = Some(seed.into());
        Ok(Self(guesswork::Prompt::new(PageConsole, &options)))
    }

    pub fn enter(&mut self, lines: &str) -> Result<String, JsError> {
        describe(self.0.enter(lines))
    }

    pub fn load(&mut self, path: &str, script: &str) -> Result<String, JsError> {
        describe(self.0.load(path, script).map(|()| NextEntry::Empty))
    }

    pub fn complete(&self, code: &str) -> String {
        let found = self.0.complete(code);
        let start = units(&code[..found.start]);
        json!({"start": start, "words": found.words, "signature": found.signature}).to_string()
    }

    pub fn transcript(&self) -> Result<String, JsError> {
        Ok(self.0.transcript()?)
    }
}

/// Of `before` and `after` together, which meet at the cursor if there is one.
#[wasm_bindgen]
pub fn colours(before: &str, after: Option<String>) -> String {
    let code = [before, after.as_deref().unwrap_or_default()].concat();
    let (mut byte, mut unit) = (0, 0);
    let mut advance_to = |next: usize| {
        (byte, unit) = (next, unit + units(&code[byte..next]));
        unit
    };
    let parts = guesswork::Prompt::colours(&code, after.map(|_| before.len()));
    let parts = parts.into_iter().map(|(span, highlight)| {
        let (from, to) = (advance_to(span.start), advance_to(span.end));
        json!({"from": from, "to": to, "highlight": format!("{highlight:?}").to_lowercase()})
    });
    Value::from_iter(parts).to_string()
}

fn describe(ending: Result<NextEntry, Error>) -> Result<String, JsError> {
    let fields = match ending {
        Ok(NextEntry::Unfinished(text)) => json!({"kind": "unfinished", "text": text}),
        Ok(NextEntry::Offered(text)) => json!({"kind": "offered", "text": text}),
        Ok(_) => json!({"kind": "empty"}),
        Err(Error::Exit(status)) => json!({"kind": "exit", "status": status}),
        Err(error) => return Err(error.into()),
    };
    Ok(fields.to_string())
}

fn units(text: &str) -> usize {
    text.encode_utf16().count()
}
