//! An error that carries its own hint.

use rhai::{Dynamic, Engine, EvalAltResult, Position};

#[derive(Debug, Clone)]
pub struct Explained {
    pub message: String,
    pub hint: String,
}

impl Explained {
    /// Registers the type, so that a script that catches such an error can print its message.
    pub fn install(engine: &mut Engine) {
        engine.register_type_with_name::<Self>("error");
        for name in ["to_string", "to_debug"] {
            engine.register_fn(name, |error: Self| error.message);
        }
    }

    pub fn into_error(self, position: Position) -> Box<EvalAltResult> {
        EvalAltResult::ErrorRuntime(Dynamic::from(self), position).into()
    }

    pub fn within(error: &EvalAltResult) -> Option<Self> {
        match error {
            EvalAltResult::ErrorRuntime(value, _) => value.read_lock::<Self>().map(|it| it.clone()),
            _ => None,
        }
    }
}
