//! Sequences whose items are made only as they are asked for.

use std::rc::Rc;

use rhai::{Dynamic, Engine, NativeCallContext};

use super::{Items, Sequence, collect, laziness};
use crate::language::Native;

/// What `map`, `filter` and their like make of a sequence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Laziness {
    /// The result is an array.
    Eager,
    /// The result is another lazy sequence.
    Lazy,
    /// The result is another endless sequence, which is refused by functions that need every item.
    Endless,
}

type Start = dyn Fn(&Engine) -> Native<Items>;

/// A lazy sequence. Each pass through it starts from the beginning.
#[derive(Clone)]
pub struct Lazy {
    start: Rc<Start>,
    pub laziness: Laziness,
}

impl Lazy {
    pub fn new(laziness: Laziness, start: impl Fn(&Engine) -> Native<Items> + 'static) -> Self {
        Self { start: Rc::new(start), laziness }
    }

    pub fn start(&self, engine: &Engine) -> Native<Items> {
        (self.start)(engine)
    }
}

/// Returns the sequence that `change` makes of `source`. It is lazy if `source` is, and otherwise
/// an array.
pub fn derive(
    context: &NativeCallContext,
    source: &Sequence,
    change: impl Fn(Items) -> Items + 'static,
) -> Native<Dynamic> {
    let source = source.flatten_clone();
    let laziness = laziness(&source);
    if laziness == Laziness::Eager {
        return collect(change(Items::of(context.engine(), source)?).iter(context)).map(Into::into);
    }
    let lazy = Lazy::new(laziness, move |engine| Items::of(engine, source.clone()).map(&change));
    Ok(Dynamic::from(lazy))
}

pub fn install(engine: &mut Engine) {
    engine.register_type_with_name::<Lazy>("Lazy");
    for name in ["to_string", "to_debug"] {
        engine.register_fn(name, |lazy: Lazy| match lazy.laziness {
            Laziness::Endless => "#<Lazy, endless>",
            _ => "#<Lazy>",
        });
    }
}
