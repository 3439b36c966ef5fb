//! Every name that a session knows, native or the user's own.

use std::cell::OnceCell;
use std::rc::Rc;

use rhai::{Dynamic, Engine, FnNamespace, GlobalRuntimeState, Module, ScriptFuncDef};

use super::catalog::{Catalog, Signature};
use super::classes::Class;
use super::globals::Globals;
use super::host::catalog_of;
use super::integers::type_name;
use super::names::{INSTANCE, class_number, is_pattern_variable, module_number};
use super::rewrites::ModuleNames;
use super::rhai_quirks::is_closure_name;
use super::tree::is_constructor;
use super::variables::Variables;

#[derive(Clone, Copy)]
pub struct Vocabulary<'a> {
    pub engine: &'a Engine,
    /// Holds the engine's catalog once it has been asked for.
    pub catalog: &'a OnceCell<Rc<Catalog>>,
    pub global: &'a GlobalRuntimeState,
    pub globals: &'a Globals,
    pub variables: &'a Variables,
}

impl<'a> Vocabulary<'a> {
    pub fn catalog(self) -> &'a Catalog {
        self.catalog.get_or_init(|| catalog_of(self.engine))
    }

    /// Returns the variables, newest first.
    pub fn variables(self) -> impl Iterator<Item = (&'a str, &'a Dynamic)> {
        let all = self.variables.scope.iter_raw().map(|(name, _, value)| (name, value));
        let written = all.filter(|(name, _)| !is_pattern_variable(name));
        written.map(|(name, value)| (if name == INSTANCE { "this" } else { name }, value))
    }

    /// Returns the names of the constants, which a function sees as well.
    pub fn constants(self) -> impl Iterator<Item = &'a str> {
        self.variables().filter(|(_, value)| value.is_read_only()).map(|(name, _)| name)
    }

    pub fn variable(self, name: &str) -> Option<&'a Dynamic> {
        self.variables.get(if name == "this" { INSTANCE } else { name })
    }

    pub fn type_of(self, value: &Dynamic) -> String {
        type_name(self.engine, value)
    }

    /// Returns the user's own functions, and the constructors of each class.
    pub fn own_functions(self) -> impl Iterator<Item = Signature> + 'a {
        let constructors = self.classes().into_iter().flat_map(|class| class.constructors());
        self.own_definitions().map(Signature::of_script).chain(constructors)
    }

    /// Returns the user's own classes, including those that came from `import "name";`.
    pub fn classes(self) -> Vec<Rc<Class>> {
        let mut classes = self.globals.defined_classes();
        let unnamed = self.global.iter_imports().filter(|(alias, _)| alias.is_empty());
        for module in unnamed.filter_map(|(_, exports)| ModuleNames::of(exports)) {
            let mut imported = module.globals.defined_classes();
            imported.retain(|class| classes.iter().all(|nearer| nearer.name != class.name));
            classes.extend(imported);
        }
        classes
    }

    /// Returns the class of this name, which may have a module's prefix, as in `lib::Point`.
    pub fn class(self, name: &str) -> Option<Rc<Class>> {
        let (classes, name) = match name.split_once("::") {
            Some((alias, name)) => (self.classes_in(alias), name),
            None => (self.classes(), name),
        };
        classes.into_iter().find(|class| class.name == name)
    }

    /// Returns the user's own functions, including those that came from `import "name";`.
    fn own_definitions(self) -> impl Iterator<Item = &'a ScriptFuncDef> {
        let written = self.global.lib[0].iter_script_fn_info();
        let imported =
            self.global.iter_imports().flat_map(|(_, module)| module.iter_script_fn_info());
        let all =
            written.chain(imported.filter(|(namespace, ..)| *namespace == FnNamespace::Global));
        all.map(|(.., definition)| &**definition)
            .filter(|it| !is_closure_name(&it.name) && module_number(&it.name).is_none())
            .filter(|it| !is_constructor(it) && class_number(&it.name).is_none())
    }

    pub fn has_own_function(self, name: &str, parameters: usize) -> bool {
        self.own_definitions().any(|it| it.name == name && it.params.len() == parameters)
    }

    pub fn is_built_in(self, name: &str) -> bool {
        !self.catalog().named(name).is_empty()
    }

    /// Returns the alias of an imported module that has a function or variable of this name. The
    /// alias is empty after an `import` with no `as`.
    pub fn module_with(self, name: &str) -> Option<&'a str> {
        let mut modules = self.global.iter_imports();
        let (alias, _) = modules.find(|(_, module)| {
            module.contains_var(name)
                || module.iter_script_fn_info().any(|(_, _, own, ..)| own == name)
        })?;
        Some(alias)
    }

    /// Returns what the newest import with this alias has exported.
    pub fn module(self, alias: &str) -> Option<&'a Module> {
        self.global.iter_imports().find(|(other, _)| *other == alias).map(|(_, module)| module)
    }

    pub fn module_aliases(self) -> impl Iterator<Item = &'a str> {
        self.global.iter_imports().map(|(alias, _)| alias).filter(|alias| !alias.is_empty())
    }

    /// Returns a module's functions and the constructors of its classes, sorted by name.
    pub fn functions_in(self, alias: &str) -> Vec<Signature> {
        let Some(module) = self.module(alias) else { return Vec::new() };
        let definitions = module.iter_script_fn_info().map(|(.., definition)| &**definition);
        let mut all: Vec<Signature> =
            definitions.filter(|it| !is_constructor(it)).map(Signature::of_script).collect();
        all.extend(self.classes_in(alias).iter().flat_map(Class::constructors));
        all.sort_by_key(|it| (it.name.clone(), it.parameters.len()));
        all
    }

    pub fn classes_in(self, alias: &str) -> Vec<Rc<Class>> {
        self.module(alias)
            .and_then(ModuleNames::of)
            .map_or(Vec::new(), |names| names.globals.defined_classes())
    }

    /// Returns the variables and constants that a module exports.
    pub fn variables_in(
        self,
        alias: &str,
    ) -> impl Iterator<Item = (&'a str, &'a Dynamic)> + use<'a> {
        self.module(alias)
            .into_iter()
            .flat_map(Module::iter_var)
            .filter(|(name, _)| *name != ModuleNames::VARIABLE)
    }

    /// Returns the name of everything that can be called without a dot. A name may be repeated.
    pub fn function_names(self) -> impl Iterator<Item = String> + 'a {
        let natives = self.catalog().all().filter(|it| !it.is_property).map(|it| it.name.clone());
        self.own_functions().map(|it| it.name).chain(natives)
    }

    /// Returns every overload of this name, the user's own first. The name may have a module's prefix, as in `lib::f`.
    pub fn signatures(self, name: &str) -> Vec<Signature> {
        if let Some((alias, name)) = name.split_once("::") {
            return self.functions_in(alias).into_iter().filter(|it| it.name == name).collect();
        }
        let own = self.own_definitions().filter(|it| it.name == name);
        let mut signatures: Vec<Signature> = own.map(Signature::of_script).collect();
        signatures.sort_by_key(|it| it.parameters.len());
        signatures.dedup();
        match self.class(name) {
            Some(class) => signatures.extend(class.constructors()),
            None => signatures.extend_from_slice(self.catalog().named(name)),
        }
        signatures
    }

    /// Returns the native methods and properties of a script type. The printing methods are left
    /// out, since every type has them.
    pub fn methods_of(self, type_name: &'a str) -> impl Iterator<Item = &'a Signature> {
        let is_printing = |it: &Signature| matches!(it.name.as_str(), "to_string" | "to_debug");
        self.catalog().all().filter(move |it| it.is_method_of(type_name) && !is_printing(it))
    }
}
