//! The basics that every other module uses: randomness, interrupts, memory, files and the console.

pub mod bars;
pub mod chance;
pub mod console;
pub mod digest;
pub mod files;
pub mod interrupt;
pub mod memory;
pub mod platform;
pub mod printable;
pub mod table;
#[cfg(test)]
pub mod testing;
