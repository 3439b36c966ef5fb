//! Rhai's memory of which function each call means, for code that starts Rhai's evaluator by itself.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{Caches, GlobalRuntimeState, Module};

/// The caches hold only among the same imports.
pub struct Lookups {
    pub caches: Caches,
    imports: Vec<Rc<Module>>,
}

/// Holds the lookups that no evaluation is using. Nested evaluations each need their own.
#[derive(Default)]
pub struct SpareLookups(RefCell<Vec<Lookups>>);

impl SpareLookups {
    pub fn take(&self, global: &GlobalRuntimeState) -> Lookups {
        let modules = global.scan_imports_raw().map(|(_, module)| module);
        let imports: Vec<_> =
            modules.filter(|module| module.contains_indexed_global_functions()).cloned().collect();
        match self.0.borrow_mut().pop() {
            Some(spare)
                if spare.imports.iter().map(Rc::as_ptr).eq(imports.iter().map(Rc::as_ptr)) =>
            {
                spare
            }
            _ => Lookups { caches: Caches::new(), imports },
        }
    }

    pub fn give(&self, lookups: Lookups) {
        self.0.borrow_mut().push(lookups);
    }

    /// A new function may hide one that was found before.
    pub fn forget(&self) {
        self.0.borrow_mut().clear();
    }
}
