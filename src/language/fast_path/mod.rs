//! Runs functions, closures and loops without walking Rhai's syntax tree.
//!
//! [`builder`] turns the tree into [`term`]s, in which each variable is a numbered slot and each
//! call remembers its function. A term evaluates its operands in Rhai's order and tries a short
//! cut. If that does not apply, it takes the [`slow_path`]: it gives the values to Rhai, which does
//! that one operation. So Rhai decides every unusual case and words nearly every error.
//!
//! Rhai copies an array or a map that is passed to a function. Here it is borrowed, and copied only
//! if one side changes it: see [`slots`] and [`item_loans`]. The [`last_reads`] of a value move it.

mod builder;
mod containers;
mod entry;
mod held;
mod item_loans;
mod last_reads;
mod machine;
mod mentions;
mod method_table;
mod native;
mod nodes;
mod pointers;
mod runtime;
mod sharing;
mod slot;
mod slots;
mod slow_path;
mod term;
mod value;

use std::rc::Rc;

use rhai::{Engine, Expr, Position, ScriptFuncDef, Stmt};

use super::chains;
use super::globals::Globals;
use super::rewrites::TopLevel;
use super::tree::{Body, CustomNode, Visitor, block_of, node, visit};
use builder::Builder;
use entry::FunctionBody;
use mentions::Mentioned;
pub use runtime::Runtime;
use sharing::can_notice_sharing;

/// Prepares statements that Rhai's evaluator will run. Each loop, and both blocks of each `try`, are compiled if they
/// can be. A fold outside them, such as `items.sum(|x| x * k)`, is compiled too, if the variables that it captures can
/// then stay unshared.
pub fn apply(engine: &Engine, globals: &Globals, statements: &mut [Stmt], top_level: TopLevel) {
    let runtime = &Runtime::of(engine);
    if runtime.host.uses_fast_path.get() {
        let notices_sharing = top_level != TopLevel::Ends || can_notice_sharing(engine, statements);
        let mut replace =
            Replace { engine, runtime, globals, top_level, notices_sharing, open_tries: 0 };
        visit(statements, &mut replace);
    }
    chains::apply(statements);
}

/// Compiles a function if it can be compiled, and registers it. `install` is given the node that runs the body, and
/// makes the definition that Rhai gets. For a closure, `captured` is the number of leading parameters that are captured
/// variables.
pub fn function(
    engine: &Engine,
    globals: &Globals,
    definition: ScriptFuncDef,
    captured: usize,
    mut body: Vec<Stmt>,
    install: impl FnOnce(ScriptFuncDef, Rc<dyn CustomNode>) -> ScriptFuncDef,
) -> ScriptFuncDef {
    let runtime = &Runtime::of(engine);
    let (compiled, node): (_, Rc<dyn CustomNode>) = if runtime.host.uses_fast_path.get()
        && !Mentioned::collect_and_unindex(&mut body).needs_whole_scope
    {
        let builder = Builder::new(engine, runtime, globals);
        let function = Rc::new(builder.function(&definition, captured, body));
        (Some(function.clone()), function)
    } else {
        apply(engine, globals, &mut body, TopLevel::Lasts);
        (None, Rc::new(Body(block_of(body))))
    };
    let (name, parameters) = (definition.name.clone(), definition.params.to_vec());
    let definition = install(definition, Rc::new(FunctionBody { name, parameters, code: node }));
    runtime.define(&definition, compiled);
    definition
}

struct Replace<'a> {
    engine: &'a Engine,
    runtime: &'a Runtime,
    globals: &'a Globals,
    top_level: TopLevel,
    /// Whether these statements, or code that runs after them, can notice that a variable is shared.
    notices_sharing: bool,
    open_tries: usize,
}

impl Replace<'_> {
    fn compiled(&self, statements: &mut [Stmt], position: Position) -> Option<Expr> {
        if Mentioned::collect_and_unindex(statements).needs_whole_scope {
            return None;
        }
        let mut builder = Builder::new(self.engine, self.runtime, self.globals);
        builder.outside_notices_sharing = self.notices_sharing;
        builder.last_reads.error_ends_all =
            self.top_level == TopLevel::Ends && self.open_tries == 0;
        let code = builder.code(statements.iter_mut().map(std::mem::take).collect());
        Some(node(code, [], position))
    }
}

impl Visitor for Replace<'_> {
    fn enter(&mut self, expression: &mut Expr) {
        if !self.notices_sharing && nodes::has_fold(self.runtime, expression) {
            let alone = &mut [Stmt::Expr(expression.clone().into())];
            if let Some(compiled) = self.compiled(alone, expression.start_position()) {
                *expression = compiled;
            }
        }
    }

    fn enter_statement(&mut self, statement: &mut Stmt) {
        let position = statement.position();
        match statement {
            Stmt::While(..) | Stmt::Do(..) | Stmt::For(..) => {
                if let Some(compiled) = self.compiled(std::slice::from_mut(statement), position) {
                    *statement = Stmt::Expr(compiled.into());
                }
            }
            Stmt::TryCatch(parts, _) => {
                self.open_tries += 1;
                for block in [parts.body.statements_mut(), parts.branch.statements_mut()] {
                    if let Some(compiled) = self.compiled(block, position) {
                        *block = [Stmt::Expr(compiled.into())].into_iter().collect();
                    }
                }
            }
            _ => {}
        }
    }

    fn statement(&mut self, statement: &mut Stmt) {
        if matches!(statement, Stmt::TryCatch(..)) {
            self.open_tries -= 1;
        }
    }
}
