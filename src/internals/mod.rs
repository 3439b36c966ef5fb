//! What the project's own tests and fuzzers need of its insides. This is no part of the API.
//!
//! These tests are in `tests/suite/`, because a unit test that reaches the native functions would
//! have them compiled a second time, together with the whole language.

pub mod fuzz_targets;
mod lexers;

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::classroom::graders::all_topics;
use crate::language::Host;
pub use crate::language::Signature;
use crate::library::Topic;
use crate::ruby::MixedSession;
use crate::support::chance::Chance;
use crate::support::console::Silent;
use crate::support::interrupt::Interrupt;

/// Returns the text of each page of the reference, by its path within `docs/`.
pub fn reference_pages() -> BTreeMap<String, String> {
    crate::repl::reference_pages(&all_topics())
}

/// Returns the functions that the reference describes.
pub fn documented_functions() -> Vec<Signature> {
    all_topics().into_iter().flat_map(Topic::signatures).collect()
}

/// Returns the native functions of a session, with Rhai's own.
pub fn native_functions() -> Vec<Signature> {
    silent_session().vocabulary().catalog().all().cloned().collect()
}

/// Returns a session that prints nothing and has no input.
fn silent_session() -> MixedSession {
    let host = Host::new(Rc::new(Silent), Interrupt::default(), Chance::from_seed(0), None);
    MixedSession::new(host, &Topic::OWN)
}
