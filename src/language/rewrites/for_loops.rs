//! Makes Rhai's `for` iterate through [`Items`], as the library does, and take pairs apart.

use std::any::TypeId;
use std::cell::Cell;
use std::rc::Rc;

use rhai::{
    Dynamic, Engine, EvalContext, Expression, FlowControl, Ident, ImmutableString, Module,
    NativeCallContext, Position, Stmt,
};

use crate::language::tree::{CustomNode, ScopeUse, node, node_in, only_input};
use crate::language::values::iteration::{Items, Sequence};
use crate::language::values::parts::{has_parts, holds_items_with_parts, take_apart, with_parts};
use crate::language::{Host, Native};

type RhaiItems = Box<dyn Iterator<Item = Native<Dynamic>>>;

/// The items of one loop, wrapped in a type for which Rhai has an iterator registered.
#[derive(Clone)]
struct LoopItems(Rc<Cell<Option<RhaiItems>>>);

pub fn install(engine: &mut Engine) {
    let mut module = Module::new();
    module.set_iter_result(TypeId::of::<LoopItems>(), |items| {
        items.cast::<LoopItems>().0.take().expect("each loop makes its own items")
    });
    engine.register_global_module(module.into());
}

pub fn apply(item: &Ident, counter: Option<&Ident>, parts: &mut FlowControl) {
    let position = parts.expr.start_position();
    let start = StartLoop { has_counter: counter.is_some(), position };
    parts.expr = node(start, [std::mem::take(&mut parts.expr)], position);
    if let Some(counter) = counter {
        let split = SplitPair([item.name.clone(), counter.name.clone()]);
        parts.body.statements_mut().insert(0, Stmt::Expr(node(split, [], position).into()));
    }
}

/// Undoes [`apply`] for the fast path, which calls [`loop_items`] by itself.
pub fn as_written(mut parts: FlowControl) -> FlowControl {
    if let Some(start) = node_in::<StartLoop>(&parts.expr) {
        parts.expr = only_input(parts.expr);
        if start.has_counter {
            parts.body.statements_mut().remove(0);
        }
    }
    parts
}

/// Returns the items of a loop. If the loop has two variables, the caller must take apart each item
/// for which [`has_parts`] is true.
pub fn loop_items(engine: &Engine, sequence: Sequence, has_counter: bool) -> Native<Items> {
    let are_pairs = has_counter && holds_items_with_parts(&sequence);
    let items = Items::of(engine, sequence)?;
    if !has_counter {
        return Ok(items);
    }
    Ok(items.filter_map(move |context, item, _| {
        if are_pairs || has_parts(&item) {
            return Ok(Some(with_parts(take_apart(context.engine(), item, 2)?)));
        }
        Ok(Some(item))
    }))
}

/// Returns a copy of the pair in a loop's first variable, if it holds one. A closure may have
/// captured that variable.
pub fn copy_if_pair(variable: &Dynamic) -> Option<Dynamic> {
    let item = variable.read_lock::<Dynamic>()?;
    if has_parts(&item) { Some(item.clone()) } else { None }
}

/// Wraps the sequence of a loop, and turns it into [`LoopItems`].
struct StartLoop {
    has_counter: bool,
    position: Position,
}

impl CustomNode for StartLoop {
    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        let sequence = context.eval_expression_tree(&inputs[0])?;
        let mut items =
            loop_items(context.engine(), sequence, self.has_counter).map_err(|mut error| {
                error.set_position(self.position);
                error
            })?;
        // Rhai gives an iterator no context, and a lazy sequence needs one to call closures.
        let engine = Host::of(context.engine()).engine();
        let global = context.global_runtime_state().clone();
        let items = std::iter::from_fn(move || {
            let context = NativeCallContext::from((&*engine, "for", None, &global, Position::NONE));
            items.next(&context).transpose()
        });
        Ok(Dynamic::from(LoopItems(Rc::new(Cell::new(Some(Box::new(items)))))))
    }
}

/// The first statement of a loop with two variables. It holds their names, and gives each its part
/// of a pair.
struct SplitPair([ImmutableString; 2]);

impl CustomNode for SplitPair {
    fn scope_use(&self) -> ScopeUse<'_> {
        ScopeUse::Variables(&self.0)
    }

    fn evaluate(&self, context: &mut EvalContext, _: &[Expression]) -> Native<Dynamic> {
        let engine = context.engine();
        let scope = context.scope_mut();
        let Some(pair) = scope.get(&self.0[0]).and_then(copy_if_pair) else {
            return Ok(Dynamic::UNIT);
        };
        for (name, part) in self.0.iter().zip(take_apart(engine, pair, 2)?) {
            if let Some(mut variable) = scope.get_mut(name).and_then(Dynamic::write_lock::<Dynamic>)
            {
                *variable = part;
            }
        }
        Ok(Dynamic::UNIT)
    }
}
