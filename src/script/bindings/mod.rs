//! The native functions, by topic. Each doc comment is what `:help` and the reference page show,
//! and its example is replayed as a test.

mod bagels;
mod io;
mod jotto;
pub mod number_game;
mod numbers;
pub mod programs;
mod sequences;
pub mod solving;
mod text;

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{Dynamic, Engine, Module, exported_module};

use super::Host;

/// A game object. As in Ruby and Java, a copy of the variable is the same game.
pub type Shared<T> = Rc<RefCell<T>>;

/// A group of native functions: a heading of the reference page, and what a sandbox may leave out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Numbers,
    InputAndOutput,
    Text,
    Sequences,
    Bagels,
    Jotto,
    NumberGame,
    Solving,
    Programs,
}

impl Topic {
    pub const ALL: [Self; 9] = [
        Self::Numbers,
        Self::InputAndOutput,
        Self::Text,
        Self::Sequences,
        Self::Bagels,
        Self::Jotto,
        Self::NumberGame,
        Self::Solving,
        Self::Programs,
    ];

    pub fn module(self) -> Module {
        match self {
            Self::Numbers => exported_module!(numbers::numbers),
            Self::InputAndOutput => exported_module!(io::io),
            Self::Text => exported_module!(text::text),
            Self::Sequences => exported_module!(sequences::sequences),
            Self::Bagels => exported_module!(bagels::bagels),
            Self::Jotto => exported_module!(jotto::jotto),
            Self::NumberGame => number_game::module(),
            Self::Solving => solving::module(),
            Self::Programs => programs::module(),
        }
    }
}

pub fn install(engine: &mut Engine, host: &Rc<Host>, topics: &[Topic]) {
    for topic in topics {
        engine.register_global_module(topic.module().into());
    }
    io::install(engine, host);
    sequences::install(engine);
}

/// Ruby's rule: only `false` and `nil` are false.
fn is_truthy(value: &Dynamic) -> bool {
    !value.is_unit() && value.as_bool() != Ok(false)
}
