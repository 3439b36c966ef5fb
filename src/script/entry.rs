//! Deciding whether an entry is Rhai or a line of Ruby, and checking the Rhai made for the latter.

use rhai::Expr;

use super::compiler::Compiler;
use super::ruby::{self, Translation, Untranslated};
use super::tree::each_expression;
use super::vocabulary::Vocabulary;

/// The Rhai that gives exactly what this Ruby would.
pub fn ruby_in_rhai(
    text: &str,
    compiler: &Compiler,
    known: Vocabulary<'_>,
) -> Result<String, Untranslated> {
    let Translation { rhai, own_functions } = ruby::translate(text, known)?;
    let refuse = |reason: String| Err(Untranslated::Refused(reason));
    let mut program = match compiler.parse(known.engine, &rhai) {
        Ok(program) => program,
        Err(error) => return refuse(format!("its Rhai would not be valid: {}", error.err_type())),
    };
    let defined: Vec<_> = program
        .functions
        .iter()
        .map(|it| (it.definition.name.clone(), it.definition.params.len()))
        .collect();
    let mut clash = None;
    for body in program.bodies() {
        each_expression(body, |expression| match expression {
            Expr::FnCall(call, _) | Expr::MethodCall(call, _) => {
                let (name, count) = (&call.name, call.args.len());
                let is_own =
                    defined.contains(&(name.clone(), count)) || known.has_own_function(name, count);
                if is_own && !own_functions.contains(&(name.to_string(), count)) {
                    clash = Some(format!(
                        "its Rhai needs the built-in `{name}`, which your own `{name}` would hide"
                    ));
                }
            }
            // In a closure, Rhai takes such a name for the function.
            Expr::Variable(variable, ..)
                if variable.0.is_none() && defined.iter().any(|(name, _)| *name == variable.1) =>
            {
                clash = Some(format!("`{}` is both a variable and a function", variable.1));
            }
            _ => {}
        });
    }
    clash.map_or(Ok(rhai), refuse)
}
