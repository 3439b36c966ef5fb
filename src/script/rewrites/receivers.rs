//! Lets `a.filter(|x| x < a.max())` work.
//!
//! Rhai locks a variable while a chain of its methods runs, and calls a closure that uses it a data
//! race. A method that only reads its receiver can have a copy.

use std::collections::HashMap;

use rhai::{
    ASTFlags, Dynamic, EvalAltResult, EvalContext, Expr, Expression, ImmutableString, Map, Position,
};

use super::lent_this::closures_using_this;
use crate::script::Native;
use crate::script::tree::{
    CustomNode, Program, captures, closure_constant, closure_name, copy_of, each_expression,
    each_link, next_link, node,
};

/// These get a copy even where a script defines them.
const ITERATING_METHODS: [&str; 2] = ["each", "factors"];
const READING_METHODS: &str = "all any at chars combinations count digits downcase drop drop_while each_cons \
    each_slice extract factorize filter find find_map first flat_map flatten group_by index_of inject keys last lazy len \
    length lines map max max_by min min_by order order_by order_desc permutations product reduce reduce_rev reject reversed \
    ruby_at ruby_first ruby_last shuffle slice some sort_by sorted split step strip sub_string sum take take_while tally to_array to_chars to_hash to_lower to_string \
    to_upper uniq upcase values with_index zip";

pub fn apply(program: &mut Program) {
    let using_this = closures_using_this(program);
    let definitions = program.functions.iter().map(|function| &function.definition);
    let parameters: HashMap<ImmutableString, usize> =
        definitions.map(|it| (it.name.clone(), it.params.len())).collect();
    for body in program.bodies() {
        each_expression(body, |chain| {
            let (Expr::Dot(sides, ..) | Expr::Index(sides, ..)) = chain else { return };
            let variable = match &sides.lhs {
                Expr::Variable(variable, ..) => Some(variable.1.clone()),
                Expr::ThisPtr(_) => None,
                _ => return,
            };
            let own_parameters = |closure: &mut Expr| {
                let captured = captures(closure).count();
                let name = closure_name(closure_constant(closure)?)?;
                Some((parameters.get(&name)?.saturating_sub(captured), name))
            };
            let (mut is_used, mut first_method, mut is_comparer) = (false, None, false);
            each_link(chain, &mut |operand| {
                let Expr::MethodCall(call, _) = operand else { return };
                if first_method.is_none() {
                    first_method = Some(call.name.clone());
                    is_comparer = call.name == "sort_by"
                        && call
                            .args
                            .first_mut()
                            .and_then(own_parameters)
                            .is_none_or(|(count, _)| count != 1);
                }
                is_used |= call.args.iter_mut().any(|argument| match &variable {
                    Some(variable) => captures(argument).any(|name| name == variable),
                    // For a closure with no parameter, `this` is the item.
                    None => own_parameters(argument)
                        .is_some_and(|(count, name)| count > 0 && using_this.contains(&name)),
                });
            });
            let Some(method) = first_method.filter(|_| is_used && !is_comparer) else { return };
            if ITERATING_METHODS.contains(&method.as_str()) {
                replace_receiver(chain, copy_of);
            } else if READING_METHODS.split(' ').any(|name| name == method)
                && !parameters.contains_key(&method)
            {
                replace_receiver(chain, |receiver| {
                    let position = receiver.position();
                    node(ReceiverCopy { method, position }, [receiver], position)
                });
            }
        });
    }
}

/// Cuts a chain before its first method call, and changes the part before the cut.
fn replace_receiver(chain: &mut Expr, replace: impl FnOnce(Expr) -> Expr) {
    if !starts_with_method(chain) {
        let Some(mut rest) = cut_before_method(chain) else { return };
        if let Expr::Dot(sides, ..) = &mut rest {
            sides.lhs = std::mem::take(chain);
        }
        *chain = rest;
    }
    if let Expr::Dot(sides, ..) = chain {
        sides.lhs = replace(std::mem::take(&mut sides.lhs));
    }
}

fn starts_with_method(link: &mut Expr) -> bool {
    match next_link(link) {
        Some(Expr::Dot(sides, ..) | Expr::Index(sides, ..)) => {
            matches!(sides.lhs, Expr::MethodCall(..))
        }
        _ => matches!(link, Expr::Dot(sides, ..) if matches!(sides.rhs, Expr::MethodCall(..))),
    }
}

/// Gives the links from the first method call on. `None` after `?.`, which must skip all of them.
fn cut_before_method(link: &mut Expr) -> Option<Expr> {
    if link.options().contains(ASTFlags::NEGATED) {
        return None;
    }
    let next = next_link(link)?;
    if !starts_with_method(next) {
        return cut_before_method(next);
    }
    let mut rest = std::mem::take(next);
    if let Expr::Dot(sides, ..) = &mut rest {
        *next = std::mem::take(&mut sides.lhs);
    }
    if let Expr::Index(_, flags, _) = link {
        *flags |= ASTFlags::BREAK;
    }
    Some(rest)
}

struct ReceiverCopy {
    method: ImmutableString,
    position: Position,
}

impl CustomNode for ReceiverCopy {
    fn evaluate(&self, context: &mut EvalContext, inputs: &[Expression]) -> Native<Dynamic> {
        let receiver = context.eval_expression_tree(&inputs[0])?.flatten();
        // An object's own method of that name may change it, and the change would be lost.
        if receiver
            .read_lock::<Map>()
            .is_some_and(|object| object.contains_key(self.method.as_str()))
        {
            let place = format!("the object of its method '{}'", self.method);
            return Err(EvalAltResult::ErrorDataRace(place, self.position).into());
        }
        Ok(receiver)
    }
}
