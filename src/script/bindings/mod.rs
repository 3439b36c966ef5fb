//! The native functions, by topic. Each doc comment is what `:help` and the reference page show,
//! and its example is replayed as a test.

mod bagels;
mod checks;
mod formatting;
mod growth;
mod histogram;
mod io;
mod jotto;
pub mod number_game;
mod numbers;
pub mod programs;
mod ranges;
mod sequences;
pub mod solving;
mod text;

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{Dynamic, Engine, Module, exported_module};

use super::Host;
use super::catalog::{Catalog, Signature};

/// A game object. As in Ruby and Java, a copy of the variable is the same game.
pub type Shared<T> = Rc<RefCell<T>>;

/// A group of native functions: a heading of the reference page, and what a sandbox may leave out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Numbers,
    InputAndOutput,
    Text,
    Sequences,
    Checks,
    Bagels,
    Jotto,
    NumberGame,
    Solving,
    Programs,
}

impl Topic {
    pub const ALL: [Self; 10] = [
        Self::Numbers,
        Self::InputAndOutput,
        Self::Text,
        Self::Sequences,
        Self::Checks,
        Self::Bagels,
        Self::Jotto,
        Self::NumberGame,
        Self::Solving,
        Self::Programs,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Numbers => "Numbers",
            Self::InputAndOutput => "Input and output",
            Self::Text => "Text",
            Self::Sequences => "Ranges and arrays",
            Self::Checks => "Checks",
            Self::Bagels => "Bagels",
            Self::Jotto => "Jotto",
            Self::NumberGame => "The Number Game",
            Self::Solving => "Games and the solver",
            Self::Programs => "Other programs",
        }
    }

    /// What the topic's doc comments describe, by name.
    pub fn signatures(self) -> Vec<Signature> {
        let mut engine = Engine::new_raw();
        engine.register_global_module(self.module().into());
        let catalog = Catalog::of(&engine);
        let is_described =
            |it: &&Signature| catalog.named(&it.name).iter().any(|any| !any.doc.is_empty());
        catalog.all().filter(is_described).cloned().collect()
    }

    fn module(self) -> Module {
        match self {
            Self::Numbers => exported_module!(numbers::numbers),
            Self::InputAndOutput => exported_module!(io::io),
            Self::Text => exported_module!(text::text),
            Self::Sequences => exported_module!(sequences::sequences),
            Self::Checks => exported_module!(checks::checks),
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
    engine.register_global_module(exported_module!(growth::growth).into());
    io::install(engine, host);
    text::install(engine);
    ranges::install(engine);
    sequences::install(engine);
}

/// Ruby's rule: only `false` and `nil` are false.
fn is_truthy(value: &Dynamic) -> bool {
    !value.is_unit() && value.as_bool() != Ok(false)
}
