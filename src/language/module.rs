//! Running a module's code, and what its importers get from it.

use std::collections::HashSet;
use std::rc::Rc;

use rhai::{
    AST, Dynamic, EncapsulatedEnviron, Engine, EvalContext, Expression, FnAccess, FnNamespace,
    GlobalRuntimeState, Module, Position, Scope, ScriptFuncDef, Stmt,
};

use super::compiler::{Compiled, Compiler};
use super::host::Host;
use super::names::{class_number, written_name};
use super::rewrites::{Environment, InModule, ModuleNames, Surroundings, TopLevel};
use super::rhai_quirks::is_closure_name;
use super::tree::{CustomNode, Program, Visitor, free_variable, node, visit};
use super::{Native, Source};

pub struct LoadedModule {
    exports: Rc<Module>,
    /// The exported functions, under the names that the script wrote.
    public: Vec<Rc<ScriptFuncDef>>,
    /// All the module's functions, by their unique names.
    functions: Module,
    /// The name of a dummy variable in `functions`. A library that has this variable already has the module's
    /// functions.
    marker: String,
}

impl LoadedModule {
    pub fn load(
        engine: &Engine,
        compiler: &Rc<Compiler>,
        global: &mut GlobalRuntimeState,
        importer: &Scope<'_>,
        source: &Source,
    ) -> Native<Self> {
        let number = compiler.remember_module(source);
        let mut program = compiler.parse(engine, source.text())?;
        compiler.remember_functions(&program, source);
        let mut scope = copies_of_mentioned(&mut program, importer);
        let names = Rc::new(ModuleNames::new(number, &program));
        let environment = Environment::default();
        for function in &mut program.functions {
            function.wrap_body(InModule {
                environment: environment.clone(),
                source: source.name().into(),
            });
        }
        let (has_variable, module) = (&|_: &str| false, Some(&names));
        let surroundings =
            Surroundings { engine, has_variable, module, source, top_level: TopLevel::Lasts };
        let mut compiled = compiler.finish(program, &surroundings);
        for name in &compiled.undeclared {
            scope.push_dynamic(name.as_str(), Dynamic::UNIT);
        }

        let mut module = Self {
            exports: Rc::default(),
            public: Vec::new(),
            functions: Module::new(),
            marker: names.unique("").into(),
        };
        module.functions.set_var(module.marker.as_str(), ());
        for function in std::mem::take(&mut compiled.functions) {
            let is_named =
                !is_closure_name(&function.name) && class_number(&function.name).is_none();
            if function.access == FnAccess::Public && is_named {
                let name = written_name(&function.name).into();
                module.public.push(ScriptFuncDef { name, ..function.clone() }.into());
            }
            module.functions.set_script_fn(function);
        }
        module.add_functions_to(engine, global);

        let code = node(ModuleCode { compiled, environment }, [], Position::NONE);
        let mut ast = AST::new([Stmt::Expr(code.into())], Module::new());
        ast.set_source(source.name());
        // Rhai records constants for `global::` only outside all blocks.
        let depth = std::mem::take(&mut global.scope_level);
        let exports = Module::eval_ast_as_new_raw(engine, &mut scope, global, &ast);
        global.scope_level = depth;
        let mut exports = exports?;
        for function in &module.public {
            exports.set_script_fn(function.clone());
        }
        exports.set_var(ModuleNames::VARIABLE, names).build_index();
        module.exports = exports.into();
        Ok(module)
    }

    /// Adds the module's functions to the first library, because Rhai looks for a closure's
    /// function there, wherever the closure is called.
    pub fn add_functions_to(&self, engine: &Engine, global: &mut GlobalRuntimeState) {
        if !global.lib[0].contains_var(&self.marker) {
            Host::of(engine).change_functions(global, |functions| {
                functions.merge(&self.functions);
            });
        }
    }

    pub fn exports(&self) -> Rc<Module> {
        self.exports.clone()
    }

    /// Returns the exports for `import "name";`, which makes the functions callable without a
    /// prefix. They cannot hide Rhai's own functions. They do hide guesswork's, so that a library
    /// may have its own `fib`.
    pub fn with_global_names(&self) -> Rc<Module> {
        let standard: HashSet<(String, usize)> = Engine::new()
            .collect_fn_metadata(
                None,
                |info| Some((info.metadata.name.to_string(), info.metadata.num_params)),
                true,
            )
            .into_iter()
            .collect();
        let mut exports = Module::clone(&self.exports);
        for function in &self.public {
            // As a method, a script's function has one more parameter than it declares.
            let counts = [function.params.len(), function.params.len() + 1];
            if !counts.iter().any(|&count| standard.contains(&(function.name.to_string(), count))) {
                let hash = exports.set_script_fn(function.clone());
                #[expect(deprecated, reason = "its successor takes only native functions")]
                exports.update_fn_namespace(hash, FnNamespace::Global);
            }
        }
        exports.build_index();
        exports.into()
    }
}

/// Copies the importer's variables that the module's top-level statements name. This lets a module read `ARGS`, for
/// example, but not change the original.
fn copies_of_mentioned(program: &mut Program, importer: &Scope<'_>) -> Scope<'static> {
    struct Copies<'a, 'b>(&'a Scope<'b>, Scope<'static>);
    impl Visitor for Copies<'_, '_> {
        fn expression(&mut self, expression: &mut rhai::Expr) {
            if let Some(name) = free_variable(expression).filter(|name| !self.1.contains(name))
                && let Some(value) = self.0.get(name)
            {
                self.1.push_dynamic(name.as_str(), value.flatten_clone());
            }
        }

        fn statement(&mut self, statement: &mut Stmt) {
            if let Stmt::Assignment(assignment) = statement {
                self.expression(&mut assignment.1.lhs);
            }
        }
    }
    let mut copies = Copies(importer, Scope::new());
    visit(&mut program.statements, &mut copies);
    copies.1
}

/// Runs a module's statements, and then records its imports and constants for its functions.
struct ModuleCode {
    compiled: Compiled,
    environment: Environment,
}

impl CustomNode for ModuleCode {
    fn evaluate(&self, context: &mut EvalContext, _: &[Expression]) -> Native<Dynamic> {
        let before = context.global_runtime_state().num_imports();
        let result = self.compiled.run(context);
        let global = context.global_runtime_state();
        let imports = global.scan_imports_raw().skip(before);
        self.environment.get_or_init(|| EncapsulatedEnviron {
            lib: Default::default(),
            imports: imports.map(|(name, module)| (name.clone(), module.clone())).collect(),
            constants: global.constants.clone(),
        });
        result
    }
}
