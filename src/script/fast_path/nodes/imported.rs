//! Calls of a function that a module exports, with the module's name before it or without.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{EvalAltResult, FnCallExpr, ImmutableString, Module};

use crate::script::fast_path::entry::Function;
use crate::script::fast_path::machine::Machine;
use crate::script::fast_path::runtime::{Binding, Definition};
use crate::script::fast_path::term::Stop;
use crate::script::module::unique_name;

enum Prefix {
    Module(ImmutableString),
    /// With Rhai's hash of the call.
    None(u64),
}

pub struct ImportedName {
    prefix: Prefix,
    name: ImmutableString,
    arguments: usize,
    /// What the name means in the module that had it last.
    last: RefCell<Option<(Rc<Module>, Option<Binding>)>>,
}

impl ImportedName {
    pub fn of(call: &FnCallExpr) -> Option<Self> {
        let prefix = match &call.namespace.path[..] {
            [] if !call.hashes.is_native_only() => Prefix::None(call.hashes.script()),
            [module] => Prefix::Module(module.name.clone()),
            _ => return None,
        };
        let (name, arguments) = (call.name.clone(), call.args.len());
        Some(Self { prefix, name, arguments, last: RefCell::default() })
    }

    /// The function, and its module. `None` unless it is compiled.
    pub fn find(&self, machine: &Machine) -> Option<(Rc<Function>, Rc<Module>)> {
        let (_, module) =
            machine.global().iter_imports_raw().find(|(name, module)| match &self.prefix {
                Prefix::Module(prefix) => *name == prefix,
                Prefix::None(hash) => module.contains_qualified_fn(*hash),
            })?;
        let mut last = self.last.borrow_mut();
        last.take_if(|(known, _)| !Rc::ptr_eq(known, module));
        let (_, binding) =
            last.get_or_insert_with(|| (module.clone(), self.binding(machine, module)));
        match machine.runtime.function((*binding)?) {
            Definition::Compiled(function) => Some((function, module.clone())),
            _ => None,
        }
    }

    fn binding(&self, machine: &Machine, module: &Module) -> Option<Binding> {
        let definition = module.get_script_fn(&self.name, self.arguments)?;
        let name = unique_name(module, &self.name).filter(|_| definition.this_type.is_none())?;
        Some(machine.runtime.binding_like(definition, &name))
    }

    /// Gives an error in the function the name and the source by which Rhai knows the export.
    #[cold]
    pub fn rename_error(&self, machine: &Machine, module: &Module, stop: Stop) -> Stop {
        let Some(mut error) = machine.end_error() else { return stop };
        if let EvalAltResult::ErrorInFunctionCall(name, source, ..) = &mut *error {
            (*name, *source) = (self.name.to_string(), module.id().unwrap_or_default().to_owned());
        }
        machine.fail(error)
    }
}
