//! Registers the modules of native functions, and gives access to the functions and iterators that
//! an engine keeps private.

use std::any::TypeId;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rhai::packages::{Package, StandardPackage};
use rhai::{Dynamic, Engine, FnNamespace, GlobalRuntimeState, Module, RhaiFunc};
use rustc_hash::FxHashMap;

use super::rhai_quirks::GETTER_PREFIX;

type RhaiItems = Box<dyn Iterator<Item = Result<Dynamic, Box<rhai::EvalAltResult>>>>;

#[derive(Default)]
pub struct Natives {
    modules: RefCell<Vec<Rc<Module>>>,
    standard_library: OnceCell<GlobalRuntimeState>,
}

impl Natives {
    /// Registers a module. Its functions hide any of the same name and types that were registered
    /// before.
    pub fn register(&self, engine: &mut Engine, module: Module) {
        let module = Rc::new(module);
        engine.register_global_module(module.clone());
        self.modules.borrow_mut().push(module);
    }

    /// Returns the functions with these hashes. A function that was registered directly with the engine, and not in a
    /// module, is left out.
    pub fn functions(&self, hashes: &[u64]) -> FxHashMap<u64, RhaiFunc> {
        let mut all = Module::new();
        StandardPackage::init(&mut all);
        all.register_lazy_functions();
        for module in self.modules.borrow().iter() {
            all.merge(module);
        }
        for &hash in hashes {
            #[expect(deprecated, reason = "its successor takes only new functions")]
            all.update_fn_namespace(hash, FnNamespace::Global);
        }
        let global = importing(all);
        let function =
            |&hash: &u64| Some((hash, global.get_qualified_fn(hash, true)?.0.into_owned()));
        hashes.iter().filter_map(function).collect()
    }

    /// Returns the items of a sequence that only Rhai knows, such as `range(0.0, 1.0, 0.1)`.
    pub fn standard_items(&self, sequence: &Dynamic) -> Option<RhaiItems> {
        let global = self.standard_library.get_or_init(|| {
            let mut module = Module::new();
            StandardPackage::init(&mut module);
            importing(module)
        });
        let type_id: TypeId = sequence.type_id();
        Some(global.get_iter(type_id)?(sequence.clone()))
    }
}

/// Returns a state in which the module is imported, since Rhai hands out functions and iterators
/// only from imported modules.
fn importing(mut module: Module) -> GlobalRuntimeState {
    module.build_index();
    let mut global = Engine::new_raw().new_global_runtime_state();
    global.push_import("", module);
    global
}

/// Lets a method with no arguments be written as a property of this type too.
pub fn register_as_property(engine: &mut Engine, name: &'static str, receiver: TypeId) {
    engine.register_raw_fn(
        format!("{GETTER_PREFIX}{name}"),
        [receiver],
        move |context, arguments| context.call_native_fn_raw(name, true, arguments),
    );
}
