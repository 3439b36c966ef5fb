//! What the worker does for the engine. `src/worker.ts` has the other side.

use std::io;
use std::time::Duration;

use guesswork::{Browser, Console, Interrupt, TextKind};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = page)]
extern "C" {
    fn write(kind: &str, text: &str);
    fn ask(prompt: &str) -> Option<String>;
    /// Whether Stop was pressed since the last call, or within so many milliseconds.
    #[wasm_bindgen(js_name = takeStop)]
    fn take_stop(wait: f64) -> bool;
    fn data(path: &str) -> String;
    /// Calls [`descend`], and tells whether that overflows the stack.
    #[wasm_bindgen(js_name = hasStackLeft)]
    fn has_stack_left() -> bool;
    fn panicked(message: &str);
}

thread_local! {
    pub static INTERRUPT: Interrupt = Interrupt::default();
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| panicked(panic.payload_as_str().unwrap_or("no reason"))));
    Browser { poll, data, has_stack_left }.install();
}

/// Takes some of the browser's stack for each level. The rotation keeps the compiler from making it a loop.
#[wasm_bindgen]
pub fn descend(levels: u32) -> u32 {
    if levels == 0 { 0 } else { descend(levels - 1).rotate_left(1) ^ levels }
}

fn poll(wait: Duration) {
    if take_stop(wait.as_secs_f64() * 1000.0) {
        INTERRUPT.with(Interrupt::raise);
    }
}

pub struct PageConsole;

impl Console for PageConsole {
    fn write(&mut self, text: &str) -> io::Result<()> {
        write("output", text);
        Ok(())
    }

    fn write_as(&mut self, kind: TextKind, text: &str) -> io::Result<()> {
        write(&format!("{kind:?}").to_lowercase(), text);
        Ok(())
    }

    fn draw(&mut self, svg: &str, _: &str) -> io::Result<()> {
        write("picture", svg);
        Ok(())
    }

    fn read_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        let line = ask(prompt);
        poll(Duration::ZERO);
        Ok(line)
    }
}
