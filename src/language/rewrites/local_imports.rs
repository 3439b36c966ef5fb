//! Makes an `import` inside a function look beside that function's file.
//!
//! Rhai forgets the name of the source while a function of the main script runs.

use rhai::{Dynamic, EvalContext, Expression, ImmutableString, Stmt};

use crate::language::tree::{CustomNode, Program, Visitor, visit};
use crate::language::{Native, Source};

pub fn apply(program: &mut Program, source: &Source) {
    for function in &mut program.functions {
        let mut search = HasImport(false);
        visit(&mut function.body, &mut search);
        if search.0 {
            function.wrap_body(InSource(source.name().into()));
        }
    }
}

struct HasImport(bool);

impl Visitor for HasImport {
    fn statement(&mut self, statement: &mut Stmt) {
        self.0 |= matches!(statement, Stmt::Import(..));
    }
}

/// Runs its one input under the name of a source.
struct InSource(ImmutableString);

impl CustomNode for InSource {
    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        let outer = context.global_runtime_state_mut().source.replace(self.0.clone());
        let result = context.eval_expression_tree(&inputs[0]);
        context.global_runtime_state_mut().source = outer;
        result
    }
}
