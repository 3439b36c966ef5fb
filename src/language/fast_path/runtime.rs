//! The fast path's state for a whole session: its compiled functions, caches and spare stacks.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rhai::{Engine, ImmutableString, Module, ScriptFuncDef};
use rustc_hash::FxHashMap;

use super::entry::CompiledFunction;
use super::method_table::{MethodCall, MethodTable};
use super::slot::Slot;
use super::slots::Slots;
use crate::language::classes::Method;
use crate::language::direct_calls::Binding;
use crate::language::host::{EngineTag, Host};
use crate::language::lookups::LookupCachePool;
use crate::language::names::written_name;

#[derive(Clone, Default)]
pub enum BoundFunction {
    #[default]
    None,
    Compiled(Rc<CompiledFunction>),
    LeftToRhai,
}

#[derive(Default)]
struct BindingEntry {
    definition: BoundFunction,
    /// Whether there is a typed method such as `fn int.half()`, which a method call tries first.
    has_typed_method: bool,
    /// Whether there is a typed method or a definition. Each call site with this name shares the flag.
    has_method: Rc<Cell<bool>>,
}

pub struct Runtime {
    pub host: Rc<Host>,
    functions: RefCell<Vec<BindingEntry>>,
    /// The bindings, by Rhai's hash of the name and the number of parameters.
    by_hash: RefCell<FxHashMap<u64, Binding>>,
    /// The newest function of each name.
    by_name: RefCell<FxHashMap<ImmutableString, Binding>>,
    method_tables: RefCell<FxHashMap<MethodCall, Rc<MethodTable>>>,
    spare_slots: RefCell<Vec<Vec<Slot>>>,
    pub lookups: Rc<LookupCachePool>,
}

impl Drop for Runtime {
    // The tables are cleared to break reference cycles: a recursive method holds the table that holds it.
    fn drop(&mut self) {
        self.method_tables.get_mut().values().for_each(|table| table.clear());
    }
}

impl Runtime {
    pub fn new(host: Rc<Host>, lookups: Rc<LookupCachePool>) -> Self {
        Self {
            host,
            functions: RefCell::default(),
            by_hash: RefCell::default(),
            by_name: RefCell::default(),
            method_tables: RefCell::default(),
            spare_slots: RefCell::default(),
            lookups,
        }
    }

    pub fn of(engine: &Engine) -> Rc<Self> {
        let runtime: Rc<dyn Any> = EngineTag::of(engine).direct_calls.clone();
        runtime.downcast().expect("only a runtime is installed")
    }

    pub(super) fn binding(&self, hash: u64) -> Binding {
        *self.by_hash.borrow_mut().entry(hash).or_insert_with(|| {
            let mut functions = self.functions.borrow_mut();
            functions.push(BindingEntry::default());
            Binding(functions.len() - 1)
        })
    }

    /// Returns the binding for a function with this name, and as many parameters as `definition`
    /// has.
    pub(super) fn binding_like(&self, definition: &ScriptFuncDef, name: &str) -> Binding {
        let untyped = ScriptFuncDef { name: name.into(), this_type: None, ..definition.clone() };
        self.binding(Module::new().set_script_fn(untyped))
    }

    /// Returns `None` unless the method is compiled.
    pub(super) fn compiled_method(&self, method: &Method) -> Option<Rc<CompiledFunction>> {
        self.compiled(self.binding_like(&method.definition, &method.definition.name))
    }

    pub(super) fn method_table(&self, call: MethodCall) -> Rc<MethodTable> {
        self.method_tables.borrow_mut().entry(call).or_default().clone()
    }

    pub(super) fn binding_named(&self, name: &str) -> Option<Binding> {
        self.by_name.borrow().get(name).copied()
    }

    pub(super) fn define(
        &self,
        definition: &ScriptFuncDef,
        compiled: Option<Rc<CompiledFunction>>,
    ) {
        self.lookups.forget();
        let binding = |name: &str| self.binding_like(definition, name);
        if definition.this_type.is_some() {
            for Binding(index) in [&definition.name, written_name(&definition.name)].map(binding) {
                let entry = &mut self.functions.borrow_mut()[index];
                entry.has_typed_method = true;
                entry.has_method.set(true);
            }
            return;
        }
        let binding = binding(&definition.name);
        let entry = &mut self.functions.borrow_mut()[binding.0];
        entry.has_method.set(true);
        entry.definition = compiled.map_or(BoundFunction::LeftToRhai, BoundFunction::Compiled);
        self.by_name.borrow_mut().insert(definition.name.clone(), binding);
    }

    #[inline]
    pub(super) fn function(&self, binding: Binding) -> BoundFunction {
        self.functions.borrow()[binding.0].definition.clone()
    }

    /// Returns `None` unless the function is compiled.
    #[inline(always)]
    pub(super) fn compiled(&self, binding: Binding) -> Option<Rc<CompiledFunction>> {
        match &self.functions.borrow()[binding.0].definition {
            BoundFunction::Compiled(function) => Some(function.clone()),
            _ => None,
        }
    }

    /// Returns the flag that tells whether a script has defined the function, or a typed method of its
    /// name.
    pub(super) fn has_method(&self, binding: Binding) -> Rc<Cell<bool>> {
        self.functions.borrow()[binding.0].has_method.clone()
    }

    #[inline]
    pub(super) fn method(&self, binding: Binding) -> BoundFunction {
        match &self.functions.borrow()[binding.0] {
            BindingEntry { has_typed_method: true, .. } => BoundFunction::LeftToRhai,
            entry => entry.definition.clone(),
        }
    }

    #[inline]
    pub(super) fn take_slots(&self) -> Slots {
        Slots::new(self.spare_slots.borrow_mut().pop().unwrap_or_default())
    }

    #[inline(always)]
    pub(super) fn give_slots(&self, slots: &mut Slots) {
        self.spare_slots.borrow_mut().push(slots.take_memory());
    }
}
