//! The `import` statement. A path is relative to the importing file, and the module goes through
//! the same compiler as every other source.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rhai::{
    Dynamic, Engine, EvalAltResult, EvalContext, GlobalRuntimeState, Module, ModuleResolver,
    Position, Scope,
};

use super::Native;
use super::compiler::Compiler;
use super::host::{Host, thrown};
use super::module::LoadedModule;
use super::names::UNNAMED;
use super::rewrites::ModuleNames;
use crate::support::files::{self, FileError};

/// Returns the file that `import "path"` means in the source of this name.
pub fn imported_file(importer: &str, path: &str) -> PathBuf {
    Path::new(importer).parent().unwrap_or(Path::new("")).join(path).with_extension("rhai")
}

/// Returns a path that is the same however the file is reached.
pub fn identity_of(file: &Path) -> PathBuf {
    file.canonicalize().unwrap_or_else(|_| files::simplified(file))
}

/// Loads modules and caches them. Clones share the cache.
#[derive(Clone)]
pub struct Imports {
    compiler: Rc<Compiler>,
    /// The modules by their paths. An entry is `None` while that module's own code is running.
    loaded: Rc<RefCell<HashMap<PathBuf, Option<Rc<LoadedModule>>>>>,
}

impl Imports {
    pub fn install(engine: &mut Engine, compiler: Rc<Compiler>) -> Self {
        let imports = Self { compiler, loaded: Rc::default() };
        engine.set_module_resolver(imports.clone());
        #[expect(deprecated, reason = "Rhai marks its volatile API this way")]
        engine.on_missing_function(call_imported_method);
        imports
    }

    /// Makes the next `import` of each file read it again.
    pub fn forget(&self) {
        self.loaded.borrow_mut().clear();
    }

    fn find(
        &self,
        engine: &Engine,
        global: &mut GlobalRuntimeState,
        scope: &Scope<'_>,
        path: &str,
        at: Position,
    ) -> Native<Rc<LoadedModule>> {
        let file = imported_file(global.source().unwrap_or_default(), path);
        let identity = identity_of(&file);
        let refusal = |message: String| {
            let mut error = thrown(message);
            error.set_position(at);
            error
        };
        if let Some(module) = self.loaded.borrow().get(&identity) {
            return module
                .clone()
                .ok_or_else(|| refusal(format!("{} imports itself in a circle", file.display())));
        }
        let source = Host::of(engine).read_source(&file).map_err(|error| match error {
            FileError::Read { cause, .. } if cause.kind() == ErrorKind::NotFound => {
                EvalAltResult::ErrorModuleNotFound(file.display().to_string(), at).into()
            }
            other => refusal(other.to_string()),
        })?;
        self.loaded.borrow_mut().insert(identity.clone(), None);
        let module =
            LoadedModule::load(engine, &self.compiler, global, scope, &source).map(Rc::new);
        match &module {
            Ok(module) => self.loaded.borrow_mut().insert(identity, Some(module.clone())),
            Err(_) => self.loaded.borrow_mut().remove(&identity),
        };
        module.map_err(|error| {
            EvalAltResult::ErrorInModule(source.name().to_owned(), error, at).into()
        })
    }
}

impl ModuleResolver for Imports {
    fn resolve(
        &self,
        engine: &Engine,
        importer: Option<&str>,
        path: &str,
        at: Position,
    ) -> Native<Rc<Module>> {
        let mut global = engine.new_global_runtime_state();
        global.source = importer.map(Into::into);
        global.lib.push(Module::new().into());
        self.resolve_raw(engine, &mut global, &mut Scope::new(), path, at)
    }

    fn resolve_raw(
        &self,
        engine: &Engine,
        global: &mut GlobalRuntimeState,
        scope: &mut Scope<'_>,
        path: &str,
        at: Position,
    ) -> Native<Rc<Module>> {
        let unnamed = path.strip_prefix(UNNAMED);
        let module = self.find(engine, global, scope, unnamed.unwrap_or(path), at)?;
        module.add_functions_to(engine, global);
        Ok(if unnamed.is_some() { module.with_global_names() } else { module.exports() })
    }
}

/// Lets `game.play()` reach `fn play()` in an imported module, if only one module has it.
fn call_imported_method(
    name: &str,
    arguments: &mut [&mut Dynamic],
    is_method_call: bool,
    mut context: EvalContext,
) -> Native<Option<Dynamic>> {
    if !is_method_call || !arguments[0].is_map() {
        return Ok(None);
    }
    // The imports come newest first, so a module that was imported again hides its older version.
    let mut modules: Vec<&Module> = Vec::new();
    for (_, module) in context.iter_imports() {
        if modules.iter().all(|newer| newer.id() != module.id()) {
            modules.push(module);
        }
    }
    modules.retain(|module| module.get_script_fn(name, arguments.len() - 1).is_some());
    let [module] = modules[..] else { return Ok(None) };
    ModuleNames::of(module)
        .map(|names| context.call_fn_raw(names.unique(name), true, true, arguments))
        .transpose()
}
