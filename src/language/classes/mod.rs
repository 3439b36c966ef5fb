//! A script's classes and their instances.

mod class;
mod instance;
mod lookup;

pub use class::{Class, Definition, Method};
pub use instance::{Content, Field, Instance};
pub use lookup::{Callee, Caller, MethodName, wrong_count};
