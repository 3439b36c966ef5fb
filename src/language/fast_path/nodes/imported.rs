//! Calls of a function that a module exports, with the module's name before it or without.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{EvalAltResult, FnCallExpr, ImmutableString, Module};

use crate::language::direct_calls::Binding;
use crate::language::fast_path::entry::CompiledFunction;
use crate::language::fast_path::machine::Machine;
use crate::language::fast_path::runtime::BoundFunction;
use crate::language::fast_path::term::EarlyEnd;
use crate::language::rewrites::ModuleNames;

enum CallPrefix {
    Module(ImmutableString),
    /// The call has no module prefix. The number is Rhai's hash of the call.
    None(u64),
}

pub struct ImportedName {
    prefix: CallPrefix,
    name: ImmutableString,
    arguments: usize,
    /// A cache of the module in which the name was last found, and of the name's binding there.
    last: RefCell<Option<(Rc<Module>, Option<Binding>)>>,
}

impl ImportedName {
    pub fn of(call: &FnCallExpr) -> Option<Self> {
        let prefix = match &call.namespace.path[..] {
            [] if !call.hashes.is_native_only() => CallPrefix::None(call.hashes.script()),
            [module] => CallPrefix::Module(module.name.clone()),
            _ => return None,
        };
        let (name, arguments) = (call.name.clone(), call.args.len());
        Some(Self { prefix, name, arguments, last: RefCell::default() })
    }

    /// Returns the function and its module, or `None` unless the function is compiled.
    pub fn find(&self, machine: &Machine) -> Option<(Rc<CompiledFunction>, Rc<Module>)> {
        let (_, module) =
            machine.global().iter_imports_raw().find(|(name, module)| match &self.prefix {
                CallPrefix::Module(prefix) => *name == prefix,
                CallPrefix::None(hash) => module.contains_qualified_fn(*hash),
            })?;
        let mut last = self.last.borrow_mut();
        last.take_if(|(known, _)| !Rc::ptr_eq(known, module));
        let (_, binding) =
            last.get_or_insert_with(|| (module.clone(), self.binding(machine, module)));
        match machine.runtime.function((*binding)?) {
            BoundFunction::Compiled(function) => Some((function, module.clone())),
            _ => None,
        }
    }

    fn binding(&self, machine: &Machine, module: &Module) -> Option<Binding> {
        let definition = module.get_script_fn(&self.name, self.arguments)?;
        if definition.this_type.is_some() {
            return None;
        }
        let names = ModuleNames::of(module)?;
        Some(machine.runtime.binding_like(definition, &names.unique(&self.name)))
    }

    /// Rewrites an error from the function so that it has the exported name and the module's source, as Rhai's own
    /// error would.
    #[cold]
    pub fn rename_error(&self, machine: &Machine, module: &Module, stop: EarlyEnd) -> EarlyEnd {
        let Some(mut error) = machine.end_error() else { return stop };
        if let EvalAltResult::ErrorInFunctionCall(name, source, ..) = &mut *error {
            (*name, *source) = (self.name.to_string(), module.id().unwrap_or_default().to_owned());
        }
        machine.fail(error)
    }
}
