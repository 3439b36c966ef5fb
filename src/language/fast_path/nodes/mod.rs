//! A file for each kind of syntax, with the function that builds its term and the code that runs it.

mod array_cursor;
mod assignments;
mod branches;
mod calls;
mod catching;
mod chains;
mod closure_calls;
mod closures;
mod conditions;
mod construction;
mod folds;
mod imported;
mod literals;
mod loops;
mod native_calls;
mod operators;
mod patterns;
mod rewritten;
mod switch;
mod variables;

pub use assignments::{assignment, declaration};
pub use branches::{
    BlockTerm, branch, break_or_continue, first_not_nil, junction, return_or_throw,
};
pub use calls::function_call;
pub use catching::try_block;
pub use chains::ChainUse;
pub use closures::{closure, share};
pub use folds::{fold_or_chain, has_fold};
pub use literals::{array, literal, map, text};
pub use loops::{do_loop, for_loop, while_loop};
pub use operators::operator;
pub use patterns::pattern_step;
pub use rewritten::rewritten;
pub use switch::switch;
pub use variables::{Variable, qualified_variable};
