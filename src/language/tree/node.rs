//! Expressions that native code evaluates, carried through Rhai as custom syntax.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use rhai::{
    CustomExpr, Dynamic, Engine, EvalContext, Expr, Expression, ImmutableString, Position,
    ScriptFuncDef,
};

use crate::language::Native;
use crate::language::rhai_quirks::with_compiled_body;

const KEY: &str = "guesswork_node";

pub trait CustomNode: Any {
    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic>;

    fn scope_use(&self) -> ScopeUse<'_> {
        ScopeUse::None
    }
}

/// The variables that a node uses directly, and not through its inputs.
pub enum ScopeUse<'a> {
    None,
    Variables(&'a [ImmutableString]),
    This,
    Whole,
}

/// A function's statements as a block, whose variables the caller removes.
pub struct Body(pub Expr);

impl CustomNode for Body {
    fn evaluate(&self, context: &mut EvalContext, _: &[Expression]) -> Native<Dynamic> {
        #[expect(deprecated, reason = "Rhai marks its volatile API this way")]
        let result = context.eval_expression_tree_raw(&(&self.0).into(), false);
        // The result is flattened, because a `switch` or a `break` can give a captured variable's shared value.
        result.map(Dynamic::flatten)
    }
}

/// Makes an expression that `node` evaluates. The `inputs` stay part of the tree, where later
/// passes find them.
pub fn node(
    node: impl CustomNode,
    inputs: impl IntoIterator<Item = Expr>,
    position: Position,
) -> Expr {
    shared_node(Rc::new(node), inputs, position)
}

pub fn shared_node(
    node: Rc<dyn CustomNode>,
    inputs: impl IntoIterator<Item = Expr>,
    position: Position,
) -> Expr {
    let custom = CustomExpr {
        inputs: inputs.into_iter().collect(),
        tokens: [KEY.into()].into_iter().collect(),
        state: Dynamic::from(node),
        scope_may_be_changed: false,
        self_terminated: false,
    };
    Expr::Custom(custom.into(), position)
}

pub fn any_node_in(expression: &Expr) -> Option<Rc<dyn CustomNode>> {
    let Expr::Custom(custom, _) = expression else { return None };
    custom.state.read_lock::<Rc<dyn CustomNode>>().map(|node| node.clone())
}

pub fn node_in<T: CustomNode>(expression: &Expr) -> Option<Rc<T>> {
    let node: Rc<dyn Any> = any_node_in(expression)?;
    node.downcast().ok()
}

/// Unwraps a node that has one input, and returns that input.
pub fn only_input(node: Expr) -> Expr {
    match node {
        Expr::Custom(mut custom, _) if custom.inputs.len() == 1 => custom.inputs.remove(0),
        _ => unreachable!("the node has one input"),
    }
}

/// Registers the custom syntax through which an engine evaluates nodes.
#[derive(Debug, Default)]
pub struct Nodes {
    /// Carries a function's new body to the parser.
    body: RefCell<Dynamic>,
}

impl Nodes {
    pub fn install(engine: &mut Engine) -> Rc<Self> {
        let nodes = Rc::new(Self::default());
        let for_parser = nodes.clone();
        engine.register_custom_syntax_without_look_ahead_raw(
            KEY,
            move |_, state| {
                *state = for_parser.body.take();
                Ok(None)
            },
            false,
            |context, inputs, state| match state.read_lock::<Rc<dyn CustomNode>>() {
                Some(node) => node.evaluate(context, inputs),
                None => Err(format!("{KEY} is a reserved name").into()),
            },
        );
        nodes
    }

    /// Returns the definition with the node as its body.
    pub fn with_body(
        &self,
        engine: &Engine,
        definition: ScriptFuncDef,
        body: Rc<dyn CustomNode>,
    ) -> ScriptFuncDef {
        *self.body.borrow_mut() = Dynamic::from(body);
        with_compiled_body(engine, definition, KEY)
    }
}
