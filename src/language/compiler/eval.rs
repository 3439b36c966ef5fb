//! Sends the string given to `eval` through the same compiler as every other source.

use std::rc::Rc;

use rhai::{Dynamic, EvalAltResult, EvalContext, Expr, Expression, ParseErrorType, Position};

use super::Compiler;
use crate::language::integers::mismatch;
use crate::language::rewrites::{ModuleNames, Surroundings, TopLevel};
use crate::language::tree::{CustomNode, ScopeUse, node};
use crate::language::{Native, Source};

pub fn apply(compiler: &Rc<Compiler>, module: Option<&Rc<ModuleNames>>, expression: &mut Expr) {
    if let Expr::FnCall(call, _) = expression
        && call.name == "eval"
        && !call.is_qualified()
        && let [code] = &mut call.args[..]
    {
        let position = code.start_position();
        let (compiler, module) = (compiler.clone(), module.cloned());
        *expression = node(Eval { compiler, module, position }, [std::mem::take(code)], position);
    }
}

struct Eval {
    compiler: Rc<Compiler>,
    module: Option<Rc<ModuleNames>>,
    position: Position,
}

impl CustomNode for Eval {
    fn scope_use(&self) -> ScopeUse<'_> {
        ScopeUse::Whole
    }

    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        let code = context.eval_expression_tree(&inputs[0])?.flatten();
        let Ok(text) = code.as_immutable_string_ref() else {
            let mut error = mismatch(context.engine(), "string", &code);
            error.set_position(self.position);
            return Err(error);
        };
        let sizes = |context: &EvalContext| {
            (context.scope().len(), context.global_runtime_state().num_imports())
        };
        let before = sizes(context);
        let result = self.run(context, text.trim());
        // The indices that the parser worked out for variables are wrong once the scope has
        // changed.
        if sizes(context) != before {
            context.global_runtime_state_mut().always_search_scope = true;
        }
        result.or_else(|error| match *error {
            EvalAltResult::Return(value, _) => Ok(value),
            EvalAltResult::Exit(..) => Err(error),
            _ => {
                let source = context.source().unwrap_or_default().to_owned();
                Err(EvalAltResult::ErrorInFunctionCall(
                    "eval".to_owned(),
                    source,
                    error,
                    self.position,
                )
                .into())
            }
        })
    }
}

impl Eval {
    fn run(&self, context: &mut EvalContext, code: &str) -> Native<Dynamic> {
        let engine = context.engine();
        let program = self.compiler.parse(engine, code)?;
        if !program.functions.is_empty() {
            return Err(ParseErrorType::WrongFnDefinition.into());
        }
        let surroundings = Surroundings {
            engine,
            has_variable: &|name| context.scope().contains(name),
            module: self.module.as_ref(),
            source: &Source::new(context.source().unwrap_or("eval"), code),
            top_level: TopLevel::Lasts,
        };
        self.compiler.finish(program, &surroundings).run(context)
    }
}
