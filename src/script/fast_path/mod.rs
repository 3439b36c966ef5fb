//! Wins back the speed that growing integers cost.
//!
//! With Rhai's fast operators off, every `+` is looked up like a function. This pass replaces
//! operators, and the assignments, branches and loops around them, by nodes that work on plain
//! numbers directly. It is only a short cut: whatever it leaves alone, and whatever a node cannot do,
//! takes the ordinary way.

mod control;
mod rewrite;
mod term;
mod update;

use std::rc::Rc;

use rhai::Stmt;

use super::tree::{CustomNode, block_of, visit};
use rewrite::Rewrite;
use term::Term;

pub fn apply(statements: &mut [Stmt]) {
    visit(statements, &mut Rewrite);
}

pub fn function_body(mut statements: Vec<Stmt>) -> Rc<dyn CustomNode> {
    apply(&mut statements);
    let body: Rc<Term> =
        rewrite::sequence(&statements).unwrap_or_else(|| Term::Body(block_of(statements)).into());
    body
}
