//! Registers the modules of native functions, and keeps a way to what an engine hides of them.

use std::any::TypeId;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rhai::packages::{Package, StandardPackage};
use rhai::{Dynamic, Engine, GlobalRuntimeState, Module, RhaiFunc};

type RhaiItems = Box<dyn Iterator<Item = Result<Dynamic, Box<rhai::EvalAltResult>>>>;

#[derive(Default)]
pub struct Natives {
    modules: RefCell<Vec<Rc<Module>>>,
    /// Rhai shows a function or an iterator only in a module that is imported.
    imported: OnceCell<GlobalRuntimeState>,
}

impl Natives {
    /// The module's functions hide those of the same name and types that were registered before.
    pub fn register(&self, engine: &mut Engine, mut module: Module) {
        module.build_index();
        let module = Rc::new(module);
        engine.register_global_module(module.clone());
        self.modules.borrow_mut().push(module);
    }

    /// Gives `None` for a function that was registered by itself, and not in a module.
    pub fn function(&self, hash: u64) -> Option<RhaiFunc> {
        Some(self.imported().get_qualified_fn(hash, false)?.0.into_owned())
    }

    /// The items of a sequence that only Rhai knows, such as `range(0.0, 1.0, 0.1)`.
    pub fn standard_items(&self, sequence: &Dynamic) -> Option<RhaiItems> {
        let type_id: TypeId = sequence.type_id();
        Some(self.imported().get_iter(type_id)?(sequence.clone()))
    }

    fn imported(&self) -> &GlobalRuntimeState {
        self.imported.get_or_init(|| {
            let mut global = Engine::new_raw().new_global_runtime_state();
            global.push_import("", StandardPackage::new().as_shared_module());
            for module in self.modules.borrow().iter() {
                global.push_import("", module.clone());
            }
            global
        })
    }
}
