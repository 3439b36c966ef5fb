//! Gives a module's function the imports and constants of its module, wherever it is called.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use rhai::{
    Dynamic, EncapsulatedEnviron, EvalContext, Expression, GlobalRuntimeState, ImmutableString,
};

use crate::language::Native;
use crate::language::tree::CustomNode;

/// The imports and constants of a module, known once its own code has run.
pub type Environment = Rc<OnceCell<EncapsulatedEnviron>>;

/// Wraps the body of each function of a module, and of a script's function that imports one.
pub struct InModule {
    pub environment: Environment,
    pub source: ImmutableString,
}

type Constants = Option<Rc<RefCell<BTreeMap<ImmutableString, Dynamic>>>>;

/// The caller's source, imports and constants, which are restored after the call.
pub struct CallerState {
    source: Option<ImmutableString>,
    imports: usize,
    /// This is `None` while the module's own code is running, since its constants are then in place
    /// already.
    constants: Option<Constants>,
}

impl InModule {
    pub fn enter(&self, global: &mut GlobalRuntimeState) -> CallerState {
        let (source, imports) = (global.source.replace(self.source.clone()), global.num_imports());
        let constants = self.environment.get().map(|environment| {
            global.extend(environment.imports.iter().cloned());
            std::mem::replace(&mut global.constants, environment.constants.clone())
        });
        CallerState { source, imports, constants }
    }
}

impl CallerState {
    pub fn restore(self, global: &mut GlobalRuntimeState) {
        global.source = self.source;
        global.truncate_imports(self.imports);
        if let Some(constants) = self.constants {
            global.constants = constants;
        }
    }
}

impl CustomNode for InModule {
    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        let mut imports = self.environment.get().into_iter().flat_map(|it| &it.imports);
        let mut frame = context.new_frame();
        if imports.any(|(_, module)| module.contains_indexed_global_functions()) {
            frame = frame.with_new_caching_layer();
        }
        let outside = self.enter(frame.global_runtime_state_mut());
        let result = frame.eval_expression_tree(&inputs[0]);
        outside.restore(frame.global_runtime_state_mut());
        result
    }
}
