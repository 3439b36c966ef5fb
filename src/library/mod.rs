//! The native functions that scripts call, with a file or a folder for each topic.
//!
//! - `fib` and `factors` are in `numbers.rs`, beside `primes.rs` and `reals.rs`.
//! - `prompt`, `puts` and `gets` are in `io.rs`, beside `files.rs` and `text.rs`.
//! - `Bagels`, `Jotto`, the Number Game's classes, `Game` and `solve` are in `games/`.
//! - `map`, `sum` and their like are in `sequences/`, and `List`, `Hash`, `Set` and `Heap` in
//!   `collections/`.
//!
//! Adding a function takes only its topic's file: write it in the `#[export_module]` there. Its doc
//! comment is what `:help` shows, and its example is replayed as a test. The reference pages are
//! generated from those comments by `UPDATE_REFERENCE=1 cargo test reference`.

mod checks;
pub mod collections;
mod conversions;
mod files;
pub mod formatting;
pub mod games;
pub mod growth;
mod histogram;
pub mod io;
mod json;
mod numbers;
mod plots;
mod primes;
mod printing;
pub mod reals;
mod regex;
pub mod sequences;
mod splitting;
mod tables;
mod text;

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{Dynamic, Engine, Module, combine_with_exported_module, exported_module};

use crate::language::Host;
use crate::language::catalog::{Catalog, Signature};
use crate::language::facts::is_keyword_function;
use crate::language::natives::Natives;
use crate::language::values::ranges;
use games::{bagels, jotto, number_game, solving};

/// A game object that is held by reference: as in Ruby and Java, a copy of the variable is the same
/// game.
pub type Shared<T> = Rc<RefCell<T>>;

/// A group of native functions: a heading of the reference page, and what a sandbox may leave out.
#[derive(Debug, Clone, Copy)]
pub enum Topic {
    Numbers,
    InputAndOutput,
    Files,
    Text,
    Conversions,
    Sequences,
    Collections,
    Tables,
    Checks,
    Bagels,
    Jotto,
    NumberGame,
    Solving,
    /// A topic that another part defines, because it needs more than a script host has, such as
    /// child processes.
    Added {
        title: &'static str,
        module: fn() -> Module,
    },
}

impl Topic {
    /// The topics that this folder defines.
    pub const OWN: [Self; 13] = [
        Self::Numbers,
        Self::InputAndOutput,
        Self::Files,
        Self::Text,
        Self::Conversions,
        Self::Sequences,
        Self::Collections,
        Self::Tables,
        Self::Checks,
        Self::Bagels,
        Self::Jotto,
        Self::NumberGame,
        Self::Solving,
    ];

    /// Whether its functions reach nothing outside the script, so that an arena entrant may have them.
    pub fn is_confined(self) -> bool {
        !matches!(self, Self::Files | Self::Tables | Self::Added { .. })
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Numbers => "Numbers",
            Self::InputAndOutput => "Input and output",
            Self::Text => "Text",
            Self::Conversions => "Any value",
            Self::Files => "Files",
            Self::Sequences => "Sequences",
            Self::Collections => "Collections",
            Self::Tables => "Tables and plots",
            Self::Checks => "Checks",
            Self::Bagels => "Bagels",
            Self::Jotto => "Jotto",
            Self::NumberGame => "The Number Game",
            Self::Solving => "Games and the solver",
            Self::Added { title, .. } => title,
        }
    }

    /// Returns the signatures of the topic's documented functions, in the order of their names.
    pub fn signatures(self) -> Vec<Signature> {
        let mut engine = Engine::new_raw();
        let natives = Natives::default();
        natives.register(&mut engine, self.module());
        let catalog = Catalog::of(&engine, &natives);
        let is_described = |it: &&Signature| {
            !is_keyword_function(&it.name)
                && catalog.named(&it.name).iter().any(|any| !any.doc.is_empty())
        };
        catalog.all().filter(is_described).cloned().collect()
    }

    fn module(self) -> Module {
        match self {
            Self::Numbers => {
                let mut module = exported_module!(numbers::numbers);
                combine_with_exported_module!(&mut module, "primes", primes::primes);
                combine_with_exported_module!(&mut module, "reals", reals::reals);
                module
            }
            Self::Files => exported_module!(files::files),
            Self::Collections => collections::module(),
            Self::InputAndOutput => exported_module!(io::io),
            Self::Text => {
                let mut module = exported_module!(text::text);
                combine_with_exported_module!(&mut module, "regex", regex::regex);
                module
            }
            Self::Conversions => exported_module!(conversions::conversions),
            Self::Sequences => sequences::module(),
            Self::Tables => {
                let mut module = exported_module!(tables::tables);
                combine_with_exported_module!(&mut module, "plots", plots::plots);
                module
            }
            Self::Checks => exported_module!(checks::checks),
            Self::Bagels => exported_module!(bagels::bagels),
            Self::Jotto => exported_module!(jotto::jotto),
            Self::NumberGame => number_game::module(),
            Self::Solving => solving::module(),
            Self::Added { module, .. } => module(),
        }
    }
}

/// Registers the functions of `topics`, and those that every script has whatever its topics.
pub fn install(engine: &mut Engine, natives: &Natives, host: &Rc<Host>, topics: &[Topic]) {
    natives.register(engine, exported_module!(json::json));
    for topic in topics {
        natives.register(engine, topic.module());
    }
    natives.register(engine, exported_module!(growth::growth));
    natives.register(engine, exported_module!(splitting::splitting));
    natives.register(engine, exported_module!(printing::printing));
    growth::install(engine);
    reals::add_short_cuts(&host.short_cuts);
    sequences::add_short_cuts(&host.short_cuts);
    io::install(engine, host);
    text::install(engine);
    ranges::install(engine);
    collections::list::install(engine);
    conversions::install(engine);
    sequences::install(engine, natives);
}

/// Applies Ruby's rule of truth, by which only `false` and `nil` are false.
pub fn is_truthy(value: &Dynamic) -> bool {
    !value.is_unit() && value.as_bool() != Ok(false)
}
