//! Sequences whose items are made only as they are asked for.

use std::any::TypeId;
use std::rc::Rc;

use rhai::{
    Dynamic, Engine, EvalContext, Expr, Expression, GlobalRuntimeState, Module, NativeCallContext,
    Position,
};

use super::iteration::{Cursor, Sequence, collect, cursor, has_parts, laziness};
use crate::script::tree::{CustomNode, node, node_in, only_input};
use crate::script::{Host, Native};

/// What `map`, `filter` and their like make of a sequence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Laziness {
    /// An array.
    Eager,
    /// Another lazy sequence.
    Lazy,
    /// Another endless one, which functions that need every item refuse.
    Endless,
}

type Start = dyn Fn(&Engine) -> Native<Cursor>;

/// Each pass through it starts from the beginning.
#[derive(Clone)]
pub struct Lazy {
    start: Rc<Start>,
    pub laziness: Laziness,
    /// Whether a closure of several parameters gets the parts of each item.
    pub has_parts: bool,
}

impl Lazy {
    pub fn new(
        laziness: Laziness,
        has_parts: bool,
        start: impl Fn(&Engine) -> Native<Cursor> + 'static,
    ) -> Self {
        Self { start: Rc::new(start), laziness, has_parts }
    }

    pub fn start(&self, engine: &Engine) -> Native<Cursor> {
        (self.start)(engine)
    }
}

/// What the items of a derived sequence are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Derived {
    /// Some of the source's own.
    Selection,
    /// Arrays of them.
    Groups,
    Other,
}

/// The sequence that `change` makes of `source`: lazy if that is, and otherwise an array.
pub fn derive(
    context: &NativeCallContext,
    source: &Sequence,
    derived: Derived,
    change: impl Fn(Cursor) -> Cursor + 'static,
) -> Native<Dynamic> {
    let source = source.flatten_clone();
    let laziness = laziness(&source);
    if laziness == Laziness::Eager {
        let mut cursor = change(cursor(context.engine(), source)?);
        return collect(std::iter::from_fn(|| cursor(context).transpose())).map(Into::into);
    }
    let has_parts =
        derived == Derived::Groups || (derived == Derived::Selection && has_parts(&source));
    Ok(Dynamic::from(Lazy::new(laziness, has_parts, move |engine| {
        cursor(engine, source.clone()).map(&change)
    })))
}

pub fn install(engine: &mut Engine) {
    let mut loops = Module::new();
    loops.set_iter_result(TypeId::of::<Bound>(), |bound| {
        let Bound { lazy, engine, global } = bound.cast();
        let mut cursor = lazy.start(&engine);
        Box::new(std::iter::from_fn(move || {
            let context = NativeCallContext::from((&*engine, "for", None, &global, Position::NONE));
            match &mut cursor {
                Ok(cursor) => cursor(&context).transpose(),
                Err(error) => Some(Err(std::mem::replace(error, "".into()))),
            }
        }))
    });
    engine.register_global_module(loops.into()).register_type_with_name::<Lazy>("Lazy");
    for name in ["to_string", "to_debug"] {
        engine.register_fn(name, |lazy: Lazy| match lazy.laziness {
            Laziness::Endless => "#<Lazy, endless>",
            _ => "#<Lazy>",
        });
    }
}

/// A lazy sequence with what it needs to call closures, which Rhai does not give to an iterator.
#[derive(Clone)]
struct Bound {
    lazy: Lazy,
    engine: Rc<Engine>,
    global: GlobalRuntimeState,
}

/// Lets a `for` loop over this expression take a lazy sequence.
pub fn bind_for_loop(sequence: &mut Expr) {
    let position = sequence.start_position();
    *sequence = node(Bind, [std::mem::take(sequence)], position);
}

pub fn without_loop_binding(sequence: Expr) -> Expr {
    if node_in::<Bind>(&sequence).is_some() { only_input(sequence) } else { sequence }
}

struct Bind;

impl CustomNode for Bind {
    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        let sequence = context.eval_expression_tree(&inputs[0])?;
        let Some(lazy) = sequence.read_lock::<Lazy>().map(|lazy| lazy.clone()) else {
            return Ok(sequence);
        };
        let engine = Host::of(context.engine()).engine();
        Ok(Dynamic::from(Bound { lazy, engine, global: context.global_runtime_state().clone() }))
    }
}
