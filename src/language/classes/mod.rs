//! A script's classes and their instances.

mod class;
mod field_id;
mod instance;
mod lookup;

pub use class::{Class, Definition, Method};
pub use field_id::FieldId;
pub use instance::{Content, Field, Instance};
pub use lookup::{Callee, Caller, MethodName, wrong_count};
