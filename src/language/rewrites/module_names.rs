//! Ties a module's code to the module's own functions.
//!
//! Rhai looks a function up by name wherever it is called, so a module could reach its importer's
//! function of the same name, and a closure or `Fn` that left the module could reach nothing. Each
//! function of a module gets a name that is unique in the session, and the module's code uses that.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use rhai::{
    Dynamic, Engine, EvalContext, Expr, Expression, FnCallExpr, FnCallHashes, FnPtr,
    ImmutableString, Module, ScriptFuncDef,
};

use crate::language::Native;
use crate::language::globals::Globals;
use crate::language::names::{MODULE_SEPARATOR, written_name};
use crate::language::rhai_quirks::GETTER_PREFIX;
use crate::language::tree::{CustomNode, Program, each_expression, free_variable, node};

/// Registers the functions that show a function pointer's name, so that a script sees the written
/// name.
pub fn install(engine: &mut Engine) {
    for name in ["name".to_owned(), format!("{GETTER_PREFIX}name")] {
        engine.register_fn(name, |function: FnPtr| written_name(function.fn_name()).to_owned());
    }
    engine.register_fn("to_string", |function: FnPtr| {
        format!("Fn({})", written_name(function.fn_name()))
    });
}

#[derive(Debug)]
pub struct ModuleNames {
    /// The module's number among those loaded in the session.
    number: usize,
    pub globals: Rc<Globals>,
    /// Rhai's hash of each unique name, by the written name and the number of parameters.
    hashes: HashMap<(ImmutableString, usize), u64>,
    names: HashSet<ImmutableString>,
    closures: HashMap<ImmutableString, FnPtr>,
}

impl ModuleNames {
    /// The variable among a module's exports that holds its `ModuleNames`. No script can write the
    /// name.
    pub const VARIABLE: &str = "$names";

    pub fn of(exports: &rhai::Module) -> Option<Rc<Self>> {
        exports.get_var_value(Self::VARIABLE)
    }

    pub fn new(number: usize, program: &Program) -> Self {
        let (globals, hashes, names, closures) = Default::default();
        let mut module = Self { number, globals, hashes, names, closures };
        for function in program.functions.iter().filter(|function| function.extends.is_none()) {
            let name = function.definition.name.clone();
            let renamed = ScriptFuncDef {
                name: module.unique(&name),
                this_type: None,
                ..function.definition.clone()
            };
            if function.is_closure() {
                module.closures.insert(name, renamed.into());
            } else {
                module.names.insert(name.clone());
                module
                    .hashes
                    .insert((name, renamed.params.len()), Module::new().set_script_fn(renamed));
            }
        }
        module
    }

    pub fn unique(&self, name: &str) -> ImmutableString {
        format!("{name}{MODULE_SEPARATOR}{}", self.number).into()
    }

    /// Renames the module's functions and their uses. `variables` are the names that the module
    /// declares without `let`.
    pub fn apply(self: &Rc<Self>, program: &mut Program, variables: &[ImmutableString]) {
        // A method that is added to a built-in class is visible to all code, and so keeps its name.
        for function in program.functions.iter_mut().filter(|function| function.extends.is_none()) {
            function.definition.name = self.unique(&function.definition.name);
        }
        for body in program.bodies() {
            each_expression(body, |expression| match expression {
                Expr::FnCall(call, _) | Expr::MethodCall(call, _) if !call.is_qualified() => {
                    self.redirect(call)
                }
                Expr::DynamicConstant(value, _) => {
                    value.deep_scan(|part| self.rename_pointer(part))
                }
                _ if let Some(name) = free_variable(expression)
                    && self.names.contains(name)
                    && !variables.contains(name)
                    && let Ok(pointer) = FnPtr::new(self.unique(name)) =>
                {
                    *expression =
                        Expr::DynamicConstant(Box::new(pointer.into()), expression.position());
                }
                _ => {}
            });
        }
    }

    /// Points a call at the module's own function by changing its hash. The call keeps its written
    /// name, by which Rhai also finds a map's method or a native function.
    fn redirect(self: &Rc<Self>, call: &mut FnCallExpr) {
        if !call.hashes.is_native_only()
            && let Some(&hash) = self.hashes.get(&(call.name.clone(), call.args.len()))
        {
            call.hashes = FnCallHashes::from_script_and_native(hash, call.hashes.native());
        }
        if let ("Fn", [name]) | ("is_def_fn", [.., name, _]) =
            (call.name.as_str(), &mut call.args[..])
        {
            let position = name.position();
            *name = node(OwnName(self.clone()), [std::mem::take(name)], position);
        }
    }

    fn rename_pointer(&self, value: &mut Dynamic) {
        let Some(mut pointer) = value.write_lock::<FnPtr>() else { return };
        let name = pointer.fn_name();
        let named = || self.names.get(name).and_then(|name| FnPtr::new(self.unique(name)).ok());
        if let Some(mut renamed) = self.closures.get(name).cloned().or_else(named) {
            renamed.set_curry(pointer.iter_curry().cloned());
            *pointer = renamed;
        }
    }
}

/// Wraps a function name that is known only at run time, and makes it unique if the module has that
/// function.
struct OwnName(Rc<ModuleNames>);

impl CustomNode for OwnName {
    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        let name = context.eval_expression_tree(&inputs[0])?;
        let own = name.as_immutable_string_ref().ok().filter(|name| self.0.names.contains(&**name));
        let unique = own.map(|name| self.0.unique(&name));
        Ok(unique.map_or(name, Into::into))
    }
}
