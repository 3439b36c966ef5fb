//! Finds variables and calls whose names are not defined.

use rhai::{EvalAltResult, Expr, FnCallExpr, Namespace, Position};

use super::Inspector;
use super::types::{Type, full_name};
use crate::language::classes::wrong_count;
use crate::language::closest;
use crate::language::explained::Explained;
use crate::language::facts::is_keyword_function;
use crate::language::names::{is_word_character, written_name};
use crate::language::rhai_quirks::errors::FailedCall;
use crate::language::rhai_quirks::is_closure_name;
use crate::language::tree::free_variable;

const GLOBAL: &str = "global";

impl Inspector<'_> {
    pub(super) fn check_variable(&mut self, expression: &Expr) {
        let Expr::Variable(variable, _, position) = expression else { return };
        let (name, namespace) = (&variable.1, &variable.2);
        if matches!(&namespace.path[..], [only] if only.name == GLOBAL) {
            self.check_global_constant(name, *position);
        } else if !namespace.is_empty() {
            self.check_variable_of_module(namespace, name, *position);
        } else if free_variable(expression).is_some() && !self.may_be_variable(name) {
            self.report(
                EvalAltResult::ErrorVariableNotFound(name.to_string(), Position::NONE),
                *position,
                true,
            );
        }
    }

    /// Checks whether a name may have a value although no `let` in scope declares it.
    fn may_be_variable(&self, name: &str) -> bool {
        let (body, survey) = (&self.body, self.survey);
        let is_outer = match &body.function {
            None => !self.is_script && survey.outermost_variables.contains(name),
            // What a closure captures is checked where the closure is written.
            Some(function) if is_closure_name(function) => true,
            Some(function) => {
                survey.called_with_scope.contains(function) || self.known.globals.has_constant(name)
            }
        };
        let is_tested = survey.calls("is_def_var") && survey.keys.contains(name);
        is_outer
            || body.implicit.contains(name)
            || body.parameters.iter().any(|parameter| parameter == name)
            || survey.blanked_words.contains(name)
            || survey.calls("eval")
            || is_tested
            || self.known.own_functions().any(|function| function.name == name)
    }

    /// Reports `global::NAME` if there is no such constant. Only the script is checked, since a module may see its
    /// importer's constants.
    fn check_global_constant(&mut self, name: &str, position: Position) {
        let is_known =
            self.known.globals.has_constant(name) || self.survey.blanked_words.contains(name);
        if self.is_script && self.survey.is_whole && !is_known {
            let hint = "`global::` reaches the constants that are outside all blocks".to_owned();
            self.explain(format!("variable not found: {GLOBAL}::{name}"), hint, position, true);
        }
    }

    fn check_variable_of_module(&mut self, namespace: &Namespace, name: &str, position: Position) {
        let Some(alias) = self.loaded_module(namespace) else { return };
        let variables = || self.known.variables_in(alias).map(|(name, _)| name);
        if variables().all(|other| other != name) && !self.survey.blanked_words.contains(name) {
            let hint = match closest(name, variables()) {
                Some(nearest) => format!("did you mean `{alias}::{nearest}`?"),
                None => "a module shows a variable to its importers with `export`".to_owned(),
            };
            self.explain(
                format!("the module `{alias}` has no variable `{name}`"),
                hint,
                position,
                true,
            );
        }
    }

    /// Returns the alias in `namespace` if everything that its module exports is known. If nothing imports that alias,
    /// this reports a mistake.
    fn loaded_module<'n>(&mut self, namespace: &'n Namespace) -> Option<&'n str> {
        let [module] = &namespace.path[..] else { return None };
        let (alias, survey) = (&module.name, self.survey);
        let imports = self.imports.iter().filter(|import| import.alias == *alias).count();
        if alias != GLOBAL
            && !survey.module_aliases.contains(alias)
            && !survey.blanked_words.contains(alias.as_str())
            && !survey.calls("eval")
        {
            let hint = match closest(alias, self.known.module_aliases()) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => format!("import it first: `import \"{alias}\" as {alias};`"),
            };
            self.explain(format!("module not found: {alias}"), hint, module.pos, true);
        }
        if imports == 1 && self.known.module(alias).is_some() { Some(alias) } else { None }
    }

    pub(super) fn check_call(&mut self, call: &FnCallExpr, position: Position) {
        let (name, count) = (full_name(call), call.args.len());
        let is_written = call.name.starts_with(is_word_character)
            && !is_keyword_function(written_name(&call.name));
        if !is_written || self.survey.blanked_words.contains(call.name.as_str()) {
            return;
        }
        let types: Vec<Type> = call.args.iter().map(|argument| self.type_of(argument)).collect();
        let copies = types.iter().enumerate().filter(|(_, argument)| argument.is_copied());
        self.given_copies.extend(copies.map(|(index, _)| (call.name.clone(), count, index)));
        if let Some(class) = self.class_called(call) {
            if let Err(error) = class.init(count)
                && !self.known.has_own_function(&name, count)
            {
                self.report(*error, position, true);
            }
        } else if call.is_qualified() {
            self.check_call_of_module(call, position);
        } else if !self.may_be_function(&name, count) {
            self.report(failed_call(&name, &types), position, true);
        }
    }

    fn may_be_function(&self, name: &str, count: usize) -> bool {
        let (catalog, survey) = (self.known.catalog(), self.survey);
        let is_defined = survey.functions.contains(&(name.to_owned(), count));
        let is_own = || {
            self.known.global.lib[0].get_script_fn(name, count).is_some()
                || self.known.has_own_function(name, count)
        };
        let unnamed_imports = self.imports.iter().filter(|import| import.alias.is_empty()).count();
        let are_imports_loaded = unnamed_imports
            == self.known.global.iter_imports().filter(|(alias, _)| alias.is_empty()).count();
        catalog.callable(name, count).next().is_some()
            || catalog.has_unlisted(name, count)
            || self.bindings.has(name)
            || (survey.calls("is_def_fn") && survey.keys.contains(name))
            // A module can call its importer's functions.
            || (is_defined && (!self.is_script || is_own()))
            || !are_imports_loaded
    }

    fn check_call_of_module(&mut self, call: &FnCallExpr, position: Position) {
        let Some(alias) = self.loaded_module(&call.namespace) else { return };
        let (functions, name, count) =
            (self.known.functions_in(alias), &call.name, call.args.len());
        let namesakes: Vec<_> =
            functions.iter().filter(|function| function.name == name.as_str()).collect();
        if namesakes.is_empty() {
            let nearest = closest(name, functions.iter().map(|function| &function.name));
            let hint = nearest
                .map(|nearest| format!("did you mean `{alias}::{nearest}`?"))
                .unwrap_or_default();
            self.explain(
                format!("the module `{alias}` has no public function `{name}`"),
                hint,
                position,
                true,
            );
        } else if namesakes.iter().all(|function| function.parameters.len() != count) {
            let namesakes: Vec<_> = namesakes.into_iter().cloned().collect();
            self.report(
                *wrong_count(&format!("`{alias}::{name}`"), count, &namesakes),
                position,
                true,
            );
        }
    }

    pub(super) fn explain(
        &mut self,
        message: String,
        hint: String,
        position: Position,
        is_certain: bool,
    ) {
        self.report(*Explained { message, hint }.into_error(position), position, is_certain);
    }
}

/// Returns the error that Rhai gives when no function takes these arguments.
pub fn failed_call(name: &str, arguments: &[Type]) -> EvalAltResult {
    let argument_types =
        arguments.iter().map(|argument| argument.native_name().unwrap_or("any")).collect();
    EvalAltResult::ErrorFunctionNotFound(FailedCall { name, argument_types }.text(), Position::NONE)
}
