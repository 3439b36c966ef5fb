//! Writes the JavaScript side of a WebAssembly file: `guesswork-bindings FILE FOLDER`.
//!
//! Unlike an installed `wasm-bindgen`, this always has the version that the engine was built with.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [file, folder] = &arguments[..] else { return Err("expected FILE FOLDER".into()) };
    let mut bindings = wasm_bindgen_cli_support::Bindgen::new();
    bindings.input_path(file).out_name("engine").web(true)?.typescript(true);
    Ok(bindings.remove_name_section(true).remove_producers_section(true).generate(folder)?)
}
