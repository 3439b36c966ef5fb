//! A scriptable REPL for numbers and code-breaking games, as a library.
//!
//! A [`Session`] evaluates entries over your own [`Console`], with your own functions. A [`Game`] can
//! be given to [`solve`], which finds a [`Strategy`]. A [`Prompt`], [`replay`] and a [`Board`] are for
//! front ends such as the page in `web/`. None of these touches the standard streams,
//! handles a signal or starts a process.
//!
//! ```
//! use guesswork::{Game, Preset, SolveOptions, solve};
//!
//! let game = Game::builder(Preset::Bulls).length(2).build()?;
//! let solution = solve(&game, &SolveOptions::default())?;
//! assert_eq!((solution.total, solution.is_optimal), (451, true));
//! assert_eq!(solution.strategy.guess_after(&[]).as_deref(), Some("01"));
//! # Ok::<(), guesswork::Error>(())
//! ```
//!
//! The default feature `cli` adds the `guesswork` command: the terminal, the command line and child
//! processes. `examples/embed.rs` runs without it.

#![warn(missing_docs)]
#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "parts of each layer serve only the command")
)]

mod api;
mod games;
mod language;
mod library;
mod numbers;
mod repl;
mod ruby;
mod support;
mod transcript;

#[cfg(feature = "cli")]
mod classroom;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod editor;
#[cfg(feature = "cli")]
mod process;
#[cfg(feature = "cli")]
mod report;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod internals;

pub use api::{
    Board, Completions, Console, DailyResults, Error, Finding, Game, GameBuilder, NextEntry,
    Prompt, PromptOptions, ReplayedRun, Session, SessionBuilder, Solution, SolveOptions, Strategy,
    TextKind, Value, check, replay, replay_script, solve,
};
#[cfg(feature = "cli")]
pub use cli::main;
pub use games::rules::{GuessRule, Preset};
pub use games::solver::Objective;
pub use num_bigint::BigInt;
pub use repl::Highlight;
pub use support::interrupt::Interrupt;
pub use support::memory::CountingAllocator;
#[cfg(target_family = "wasm")]
pub use support::platform::Browser;
