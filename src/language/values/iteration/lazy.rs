//! Sequences whose items are made only as they are asked for.

use std::rc::Rc;

use rhai::{Dynamic, Engine, NativeCallContext};

use super::{Items, Sequence, collect, laziness};
use crate::language::Native;
use crate::language::host::thrown;

/// The kind of result that `map`, `filter` and similar functions give for a sequence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Laziness {
    /// The result is an array.
    Eager,
    /// The result is another lazy sequence.
    Lazy,
    /// The result is another endless sequence, which is refused by functions that need every item.
    Endless,
}

/// How far a pass through a sequence may go.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    All,
    /// The pass is only for showing the sequence. It fails rather than take more than a few items
    /// from its source, or run code that could have effects.
    Preview,
}

const PREVIEW_SOURCE_ITEMS: usize = 200;

impl Extent {
    pub fn items(self, engine: &Engine, sequence: &Sequence) -> Native<Items> {
        match sequence.read_lock::<Lazy>() {
            Some(lazy) => lazy.start(engine, self),
            None => Items::of(engine, sequence.clone()).map(|items| self.limit(items)),
        }
    }

    pub fn limit(self, source: Items) -> Items {
        if self == Self::All {
            return source;
        }
        source.filter_map(|_, item, index| match index {
            PREVIEW_SOURCE_ITEMS => Err(thrown("the preview ends here")),
            _ => Ok(Some(item)),
        })
    }
}

type Start = dyn Fn(&Engine, Extent) -> Native<Items>;

/// A lazy sequence. Each pass through it starts from the beginning.
#[derive(Clone)]
pub struct Lazy {
    start: Rc<Start>,
    pub laziness: Laziness,
}

impl Lazy {
    pub fn new(
        laziness: Laziness,
        start: impl Fn(&Engine, Extent) -> Native<Items> + 'static,
    ) -> Self {
        Self { start: Rc::new(start), laziness }
    }

    pub fn start(&self, engine: &Engine, extent: Extent) -> Native<Items> {
        (self.start)(engine, extent)
    }
}

/// Returns the sequence that `change` makes of `source`. It is lazy if `source` is, and otherwise
/// an array.
pub fn derive(
    context: &NativeCallContext,
    source: &Sequence,
    change: impl Fn(Items) -> Items + 'static,
) -> Native<Dynamic> {
    derive_calling(context, source, true, change)
}

/// Works like [`derive`] for a `change` that calls a closure. `is_harmless` tells whether it may run
/// just to show the sequence.
pub fn derive_calling(
    context: &NativeCallContext,
    source: &Sequence,
    is_harmless: bool,
    change: impl Fn(Items) -> Items + 'static,
) -> Native<Dynamic> {
    let source = source.flatten_clone();
    let laziness = laziness(&source);
    if laziness == Laziness::Eager {
        return collect(change(Items::of(context.engine(), source)?).iter(context)).map(Into::into);
    }
    let lazy = Lazy::new(laziness, move |engine, extent| match extent {
        Extent::Preview if !is_harmless => Err(thrown("this sequence has no preview")),
        _ => extent.items(engine, &source).map(&change),
    });
    Ok(Dynamic::from(lazy))
}
