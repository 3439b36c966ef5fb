//! `import`, relative to the importing file, through the same compiler as every other source.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rhai::{Engine, EvalAltResult, GlobalRuntimeState, Module, ModuleResolver, Position, Scope};

use super::compiler::Compiler;
use super::host::thrown;
use super::{Native, Source, implicit_let};
use crate::files::FileError;

/// Clones share their modules.
#[derive(Clone)]
pub struct Imports {
    compiler: Rc<Compiler>,
    /// `None` while a module's own code is running.
    loaded: Rc<RefCell<HashMap<PathBuf, Option<Rc<Module>>>>>,
    /// Modules that are part of the binary, and come before any file of their name.
    built_in: Rc<RefCell<Vec<Source>>>,
}

impl Imports {
    pub fn new(compiler: Rc<Compiler>) -> Self {
        Self { compiler, loaded: Rc::default(), built_in: Rc::default() }
    }

    pub fn provide(&self, module: Source) {
        self.built_in.borrow_mut().push(module);
    }

    /// Makes the next `import` of each file read it again.
    pub fn forget(&self) {
        self.loaded.borrow_mut().clear();
    }

    fn load(
        &self,
        engine: &Engine,
        global: &mut GlobalRuntimeState,
        scope: &mut Scope<'_>,
        source: &Source,
    ) -> Native<Rc<Module>> {
        let ast = self.compiler.compile(engine, source)?;
        let importer_variables = scope.len();
        implicit_let::declare(ast.statements(), scope);
        let module = Module::eval_ast_as_new_raw(
            engine,
            scope,
            global,
            &self.compiler.quicken(engine, &ast),
        );
        scope.rewind(importer_variables);
        Ok(module?.into())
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
        let folder = global.source().and_then(|importer| Path::new(importer).parent());
        let file = folder.unwrap_or(Path::new("")).join(path).with_extension("rhai");
        let identity = file.canonicalize().unwrap_or_else(|_| file.clone());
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
        let built_in =
            self.built_in.borrow().iter().find(|module| Path::new(module.name()) == file).cloned();
        let source =
            built_in.map_or_else(|| Source::read(&file), Ok).map_err(|error| match error {
                FileError::Read { cause, .. } if cause.kind() == ErrorKind::NotFound => {
                    EvalAltResult::ErrorModuleNotFound(file.display().to_string(), at).into()
                }
                other => refusal(other.to_string()),
            })?;
        self.compiler.remember_module(&source);
        self.loaded.borrow_mut().insert(identity.clone(), None);
        let module = self.load(engine, global, scope, &source);
        match &module {
            Ok(module) => self.loaded.borrow_mut().insert(identity, Some(module.clone())),
            Err(_) => self.loaded.borrow_mut().remove(&identity),
        };
        module.map_err(|error| {
            EvalAltResult::ErrorInModule(source.name().to_owned(), error, at).into()
        })
    }
}
