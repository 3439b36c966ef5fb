#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| guesswork::fuzz_targets::ruby(text));
