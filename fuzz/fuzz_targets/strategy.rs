#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| guesswork::internals::fuzz_targets::strategy(text));
