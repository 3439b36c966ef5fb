//! Translates Ruby, and checks the resulting Rhai.

use rhai::Expr;

use super::{Purpose, Refusal, Translation, Untranslated};
use crate::language::compiler::Compiler;
use crate::language::tree::each_expression;
use crate::language::vocabulary::Vocabulary;
use crate::ruby;

#[derive(Clone, Copy)]
pub struct CheckedTranslator<'a> {
    pub compiler: &'a Compiler,
    pub known: Vocabulary<'a>,
}

impl CheckedTranslator<'_> {
    /// Returns Rhai that does exactly what this Ruby would. The Ruby is refused if its Rhai does not parse, or if one
    /// of the user's names would shadow another name there.
    pub fn translate(self, text: &str, purpose: Purpose) -> Result<Translation, Refusal> {
        let Self { compiler, known } = self;
        let translation = ruby::translate(text, purpose, known)?;
        let refusal = |reason: String, position: rhai::Position| Refusal {
            why: Untranslated::Refused(reason),
            line: position.line().unwrap_or(1),
        };
        let mut program = compiler.parse(known.engine, &translation.rhai).map_err(|error| {
            refusal(format!("its Rhai would not be valid: {}", error.err_type()), error.position())
        })?;
        let defined: Vec<_> = program
            .functions
            .iter()
            .map(|it| (it.definition.name.clone(), it.definition.params.len()))
            .collect();
        let mut clash = None;
        for body in program.bodies() {
            each_expression(body, |expression| match expression {
                Expr::FnCall(call, position) | Expr::MethodCall(call, position) => {
                    let (name, count) = (&call.name, call.args.len());
                    let is_own = defined.contains(&(name.clone(), count))
                        || known.has_own_function(name, count);
                    if is_own && !translation.own_functions.contains(&(name.to_string(), count)) {
                        clash = Some(refusal(
                            format!(
                                "its Rhai needs the built-in `{name}`, which your own `{name}` would hide"
                            ),
                            *position,
                        ));
                    }
                }
                // In a closure, Rhai resolves a name that is both a variable and a function to the function.
                Expr::Variable(variable, _, position)
                    if variable.0.is_none()
                        && defined.iter().any(|(name, _)| *name == variable.1) =>
                {
                    clash = Some(refusal(
                        format!("`{}` is both a variable and a function", variable.1),
                        *position,
                    ));
                }
                _ => {}
            });
        }
        clash.map_or(Ok(translation), Err)
    }
}
