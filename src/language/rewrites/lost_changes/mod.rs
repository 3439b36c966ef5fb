//! Finds the changes to a copy that nothing reads afterwards, and puts a [`Watch`] on each.
//!
//! Arrays, maps and strings are values, so a parameter, a loop's variable and `let row = grid[i]` hold
//! copies. [`lowering`] turns a function into a [`flow`] of reads and changes, and [`verdicts`] tells
//! from that which changes are unread. [`methods`] knows which calls change their receiver.
//!
//! [`Watch`]: crate::language::chains::Watch

mod call_or_method;
mod chains;
mod flow;
mod hints;
mod lost_assignment;
mod lowering;
mod methods;
mod origins;
mod verdicts;

use std::collections::HashMap;

use rhai::Engine;

use crate::language::tree::Program;
pub use call_or_method::CallOrMethod;
pub use lost_assignment::LostAssignment;
use lowering::{Closure, Lowering, Use};
use methods::Methods;
pub use methods::ScriptMethods;
use origins::OuterNames;

/// What becomes of the top-level variables when a source ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TopLevel {
    /// Later code may read them, as at the prompt.
    Lasts,
    /// Nothing runs after the source.
    Ends,
    /// The source is translated Ruby, whose translator has refused each change that would be lost.
    Unchecked,
}

/// `has_variable` says whether a name is an outer variable that has no `let` in the program.
pub fn apply(
    program: &mut Program,
    engine: &Engine,
    script_methods: &ScriptMethods,
    has_variable: &dyn Fn(&str) -> bool,
    top_level: TopLevel,
) {
    if top_level == TopLevel::Unchecked {
        return;
    }
    let methods = Methods { engine, script_methods, own_functions: &program.function_names() };
    let outer_names = OuterNames::of(program, has_variable);
    let mut closures = HashMap::new();
    for function in program.functions.iter_mut().filter(|function| function.is_closure()) {
        let parameters = function.definition.params.to_vec();
        let closure =
            Closure { parameters, body: std::mem::take(&mut function.body), is_done: false };
        closures.insert(function.definition.name.clone(), closure);
    }
    let mut lowering = Lowering::new(methods, &mut closures, top_level == TopLevel::Ends);
    let flow = lowering.statements(&mut program.statements, Use::Used);
    lowering.mark_lost_changes(&flow);
    for function in program.functions.iter_mut().filter(|function| !function.is_closure()) {
        Lowering::new(methods, &mut closures, true).function(
            &function.definition,
            &mut function.body,
            &outer_names,
        );
    }
    for function in program.functions.iter_mut() {
        if let Some(closure) = closures.remove(&function.definition.name) {
            function.body = closure.body;
        }
    }
}
