//! Keeps the entry in `hash[key].split().len()`.
//!
//! Rhai lets `split` take its copy of the entry, which leaves `nil`, and then writes that back because
//! `len` might have changed something. A tag on the key tells that from `hash[key] = nil`.

use rhai::{Dynamic, EvalContext, Expr, Expression};

use crate::script::Native;
use crate::script::library::collections::PASSED_KEY;
use crate::script::tree::{CustomNode, next_link, node, node_in, operand_before};

/// Tags each index that has a `.` and at least one more link after it.
pub fn tag_keys(link: &mut Expr) {
    let is_index = matches!(link, Expr::Index(..));
    let Some(next) = next_link(link) else { return };
    tag_keys(next);
    let goes_on = matches!(next, Expr::Dot(..))
        && next_link(next).and_then(operand_before).is_some_and(|member| !empties_target(member));
    if is_index
        && goes_on
        && let Some(key) = operand_before(next)
    {
        let position = key.start_position();
        *key = node(TagKey, [std::mem::take(key)], position);
    }
}

fn empties_target(member: &Expr) -> bool {
    matches!(member, Expr::MethodCall(call, _) if call.name == "take" && call.args.is_empty())
}

/// An index as it was written.
pub fn untagged_key(key: &mut Expr) -> &mut Expr {
    let is_tagged = node_in::<TagKey>(key).is_some();
    match (is_tagged, key) {
        (true, Expr::Custom(custom, _)) => &mut custom.inputs[0],
        (_, key) => key,
    }
}

struct TagKey;

impl CustomNode for TagKey {
    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        let mut key = context.eval_expression_tree(&inputs[0])?.flatten();
        key.set_tag(PASSED_KEY);
        Ok(key)
    }
}
