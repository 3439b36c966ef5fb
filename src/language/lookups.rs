//! A pool of Rhai's function lookup caches, for code that starts Rhai's evaluator by itself.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{Caches, EvalContext, GlobalRuntimeState, Module};

/// Rhai's caches, and the imports that they were filled under. They are valid only under the same
/// imports.
pub struct LookupCache {
    pub caches: Caches,
    imports: Vec<Rc<Module>>,
}

/// Holds the caches that no evaluation is using. Nested evaluations each need their own.
#[derive(Default)]
pub struct LookupCachePool(RefCell<Vec<LookupCache>>);

impl LookupCachePool {
    pub fn take(&self, global: &GlobalRuntimeState) -> LookupCache {
        let modules = global.scan_imports_raw().map(|(_, module)| module);
        let imports: Vec<_> =
            modules.filter(|module| module.contains_indexed_global_functions()).cloned().collect();
        match self.0.borrow_mut().pop() {
            Some(spare)
                if spare.imports.iter().map(Rc::as_ptr).eq(imports.iter().map(Rc::as_ptr)) =>
            {
                spare
            }
            _ => LookupCache { caches: Caches::new(), imports },
        }
    }

    pub fn give(&self, lookups: LookupCache) {
        self.0.borrow_mut().push(lookups);
    }

    /// Empties the pool. This is needed when a function is defined, since it may hide one that was
    /// cached.
    pub fn forget(&self) {
        self.0.borrow_mut().clear();
    }
}

/// Whether a script or an imported module has defined the function with this hash.
pub fn is_script_function(context: &EvalContext, hash: u64) -> bool {
    context.iter_namespaces().any(|library| library.contains_fn(hash))
        || context.global_runtime_state().contains_qualified_fn(hash)
}
